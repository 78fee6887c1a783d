// Stand-in for the classes that patterns are written with, and a few common fragments.

foreach name = ["set", "node", "srcvalue"] in
  def name;

// A pattern that mentions null_frag is ignored.
foreach name = ["null_frag", "immAllOnesV", "immAllZerosV"] in
  def name : SDPatternOperator;

class Pattern<dag source, list<dag> results> {
  dag PatternToMatch = source;
  list<dag> ResultInstrs = results;
  list<Predicate> Predicates = []<Predicate>;
  int AddedComplexity = 0;
  bit GISelShouldIgnore = 0;
}

class Pat<dag source, dag result> : Pattern<source, [result]>;

// A complexity of -1 means three for each operand.
class ComplexPattern<ValueType type, int operands, string function, list<SDNode> opcodes = [],
                     list<SDNodeProperty> traits = [], int weight = -1> {
  ValueType Ty = type;
  int NumOperands = operands;
  string SelectFunc = function;
  list<SDNode> RootNodes = opcodes;
  list<SDNodeProperty> Properties = traits;
  int Complexity = weight;
  bit WantsRoot = 0;
  bit WantsParent = 0;
}

class SDNodeXForm<SDNode input, code body> {
  SDNode Opcode = input;
  code XFormFunction = body;
}

def NOOP_SDNodeXForm : SDNodeXForm<imm, "">;

class PatFrags<dag parameters, list<dag> alternatives, code test = "", SDNodeXForm transform = NOOP_SDNodeXForm>
    : SDPatternOperator {
  dag Operands = parameters;
  list<dag> Fragments = alternatives;
  SDNodeXForm OperandTransform = transform;

  // Conditions in C++, on the node N or on its constant Imm.
  code PredicateCode = test;
  code ImmediateCode = "";
  code GISelPredicateCode = "";
  bit PredicateCodeUsesOperands = 0;

  // Built-in conditions. One that is left unset is not tested.
  bit HasNoUse; bit HasOneUse;
  bit IsLoad; bit IsStore; bit IsAtomic; bit IsUnindexed; bit IsTruncStore;
  bit IsNonExtLoad; bit IsAnyExtLoad; bit IsSignExtLoad; bit IsZeroExtLoad;
  bit IsAtomicOrderingMonotonic; bit IsAtomicOrderingSequentiallyConsistent; bit IsAtomicOrderingAcquireRelease;
  bit IsAtomicOrderingAcquire; bit IsAtomicOrderingAcquireOrStronger;
  bit IsAtomicOrderingRelease; bit IsAtomicOrderingReleaseOrStronger;
  ValueType MemoryVT; ValueType ScalarMemoryVT; int MinAlignment; list<int> AddressSpaces;
}

class PatFrag<dag parameters, dag tree, code test = "", SDNodeXForm transform = NOOP_SDNodeXForm>
    : PatFrags<parameters, [tree], test, transform>;

class OutPatFrag<dag parameters, dag tree> : PatFrag<parameters, tree>;

class PatLeaf<dag tree, code test = "", SDNodeXForm transform = NOOP_SDNodeXForm>
    : PatFrag<(ops), tree, test, transform>;

class ImmLeaf<ValueType type, code test, SDNodeXForm transform = NOOP_SDNodeXForm, SDNode constant = imm>
    : PatFrag<(ops), (type constant), "", transform> {
  let ImmediateCode = test;
  bit FastIselShouldIgnore = 0;
  bit IsAPInt = 0;
  bit IsAPFloat = 0;
}

class TImmLeaf<ValueType type, code test, SDNodeXForm transform = NOOP_SDNodeXForm>
    : ImmLeaf<type, test, transform, timm>;

def not : PatFrag<(ops node:$value), (xor node:$value, -1)>;

// Each kind of access narrows the one that it is built on.
class StandInLoad<SDPatternOperator base> : PatFrag<(ops node:$from), (base node:$from)> { let IsLoad = 1; }
class StandInStore<SDPatternOperator base> : PatFrag<(ops node:$value, node:$to), (base node:$value, node:$to)> {
  let IsStore = 1;
}

def unindexedload  : StandInLoad<ld> { let IsUnindexed = 1; }
def load           : StandInLoad<unindexedload> { let IsNonExtLoad = 1; }
def extload        : StandInLoad<unindexedload> { let IsAnyExtLoad = 1; }
def sextload       : StandInLoad<unindexedload> { let IsSignExtLoad = 1; }
def zextload       : StandInLoad<unindexedload> { let IsZeroExtLoad = 1; }
def unindexedstore : StandInStore<st> { let IsUnindexed = 1; }
def store          : StandInStore<unindexedstore> { let IsTruncStore = 0; }
def truncstore     : StandInStore<unindexedstore> { let IsTruncStore = 1; }

foreach type = [i8, i16] in {
  foreach base = [extload, sextload, zextload] in
    def base#type : StandInLoad<base> { let MemoryVT = type; }

  def truncstore#type : StandInStore<truncstore> { let MemoryVT = type; }
}
