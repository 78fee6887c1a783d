// Stand-in for the classes of GlobalISel's combine rules. It has none of LLVM's own rules.

// The words that a rule is written with.
foreach word = ["defs", "root", "match", "apply", "combine", "empty_action", "pattern",
                "wip_match_opcode", "gi_mo", "gi_imm", "MIFlags"] in
  def "" # word;

// A rule leaves Rules unset, and a group lists others there.
class GICombine { list<GICombine> Rules; }
class GICombineGroup<list<GICombine> members> : GICombine { let Rules = members; }
class GICombiner<string generated, list<GICombine> members> : GICombineGroup<members> { string Classname = generated; }

class GICombineRule<dag declared, dag first, dag second = (empty_action)> : GICombine {
  dag Defs = declared;
  dag Action0 = first;
  dag Action1 = second;
  int MaxPermutations = 16;
}

// Several ways to match the same thing.
class GICombinePatFrag<dag results, dag inputs, list<dag> ways> {
  dag OutOperands = results;
  dag InOperands = inputs;
  list<dag> Alternatives = ways;
}

// A C++ variable that the match fills and the rewrite reads.
class GIDefMatchData<string declared> { string Type = declared; }

class GITypeOf<string other> { string OpName = other; }

class GIBuiltinInst;
def GIReplaceReg : GIBuiltinInst;
def GIEraseRoot : GIBuiltinInst;
