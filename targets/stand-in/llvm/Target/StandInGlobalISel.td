// Stand-in for GlobalISel's generic instructions, and for what ties them to the nodes of the selection DAG.

class LLT;
foreach width = [32, 64] in
  def s#width : LLT;

// Operands with the same def have the same type.
class TypedOperand<bit pointer = 0> : Operand<untyped> {
  bit IsPointer = pointer;
  bit IsImmediate = 0;
}

foreach number = 0...1 in
  let OperandType = "OPERAND_GENERIC_" # number in {
    def type#number : TypedOperand;
    def ptype#number : TypedOperand<pointer = 1>;
  }

class GenericInstruction : StandInCopy<(ins)>;

class StandInGeneric<dag inputs, dag results = (outs type0:$result)> : GenericInstruction {
  let OutOperandList = results;
  let InOperandList = inputs;
}

// Says that a generic instruction does what a node does.
class GINodeEquiv<Instruction generic, SDNode selected> {
  Instruction I = generic;
  SDNode Node = selected;
  bit CheckMMOIsAtomic = 0;
  bit CheckMMOIsNonAtomic = 0;

  // Other opcodes for some uses of the node.
  Instruction IfSignExtend; Instruction IfZeroExtend; Instruction IfFloatingPoint; Instruction IfConvergent;
}

// The C++ that takes the place of a ComplexPattern, or of an SDNodeXForm.
class GIComplexOperandMatcher<LLT root, string method> { LLT Type = root; string MatcherFn = method; }
class GIComplexPatternEquiv<ComplexPattern replaced> { ComplexPattern SelDAGEquivalent = replaced; }
class GICustomOperandRenderer<string method> { string RendererFn = method; }
class GISDNodeXFormEquiv<SDNodeXForm replaced> { SDNodeXForm SelDAGEquivalent = replaced; }

multiclass StandInOpcode<SDNode selected, dag inputs, dag results = (outs type0:$result)> {
  def "" : StandInGeneric<inputs, results>;
  def StandIn#NAME : GINodeEquiv<!cast<Instruction>(NAME), selected>;
}

defvar StandInTwoValues = (ins type0:$left, type0:$right);

foreach operation = [add, sub, mul, and, or, xor, shl, fadd] in
  defm G_#!toupper(!cast<string>(operation)) : StandInOpcode<operation, StandInTwoValues>;

defm G_LSHR      : StandInOpcode<srl, StandInTwoValues>;
defm G_UMULH     : StandInOpcode<mulhu, StandInTwoValues>;
defm G_CTPOP     : StandInOpcode<ctpop, (ins type1:$value)>;
defm G_SITOFP    : StandInOpcode<sint_to_fp, (ins type1:$value)>;
defm G_CONSTANT  : StandInOpcode<imm, (ins unknown:$value)>;
defm G_INTRINSIC : StandInOpcode<intrinsic_wo_chain, (ins unknown:$which, variable_ops), (outs)>;
defm G_BR        : StandInOpcode<br, (ins unknown:$block), (outs)>;
defm G_STORE     : StandInOpcode<st, (ins type0:$value, ptype1:$to), (outs)>;

foreach name = ["LOAD", "SEXTLOAD", "ZEXTLOAD"] in
  def G_#name : StandInGeneric<(ins ptype1:$from)>;

def StandInG_LOAD : GINodeEquiv<G_LOAD, ld> {
  let IfSignExtend = G_SEXTLOAD;
  let IfZeroExtend = G_ZEXTLOAD;
}
