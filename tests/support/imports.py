"""A small target for GlobalISel, on LLVM's real headers. Only R0 and R1 have a `half`, and nothing has a `stray`."""

FLAG = "-gen-global-isel"
TOY = """\
include "llvm/Target/Target.td"
def ToyInfo : InstrInfo;
def Toy : Target { let InstructionSet = ToyInfo; }
let Namespace = "Toy" in {
  def lo : SubRegIndex<32>;
  def hi : SubRegIndex<32, 32>;
  def half : SubRegIndex<16>;
  def stray : SubRegIndex<32>;
  foreach n = 0...1 in def H#n : Register<"h"#n>;
  let SubRegIndices = [half] in
    foreach n = 0...1 in def R#n : RegisterWithSubRegs<"r"#n, [!cast<Register>("H"#n)]>;
  foreach n = 2...3 in def R#n : Register<"r"#n>;
  let SubRegIndices = [lo, hi] in {
    def D0 : RegisterWithSubRegs<"d0", [R0, R1]>;
    def D1 : RegisterWithSubRegs<"d1", [R2, R3]>;
  }
  foreach name = ["F0", "V0", "FLAGS", "LOOSE", "U0"] in def name : Register<name>;
}
def HR : RegisterClass<"Toy", [i16], 16, (add H0, H1)>;
def GPR : RegisterClass<"Toy", [i32], 32, (sequence "R%u", 0, 3)>;
def DR : RegisterClass<"Toy", [i64], 64, (add D0, D1)>;
def FPR : RegisterClass<"Toy", [f32, bf16], 32, (add F0)>;
def VR : RegisterClass<"Toy", [v2i32, v4bf16], 64, (add V0)>;
def UR : RegisterClass<"Toy", [untyped], 64, (add U0)> { let Size = 64; }
def CCR : RegisterClass<"Toy", [i32], 32, (add FLAGS)> { let isAllocatable = 0; }
def GPROp : RegisterOperand<GPR>;
class I<dag results, dag inputs, list<dag> pattern = []> : Instruction {
  let Namespace = "Toy";
  let OutOperandList = results;
  let InOperandList = inputs;
  let Pattern = pattern;
  let mayLoad = 1;
}
def mem : Operand<i32> { let MIOperandInfo = (ops GPR, i32imm); }
def ONE : I<(outs GPR:$d), (ins GPR:$a)>;
def TWO : I<(outs GPR:$d), (ins GPR:$a, GPR:$b)>;
def IMM : I<(outs GPR:$d), (ins i32imm:$a)>;
def ANY : I<(outs GPR:$d), (ins unknown:$a)>;
def MEM : I<(outs GPR:$d), (ins mem:$a)>;
def WIDE : I<(outs DR:$d), (ins GPR:$a)>;
def PAIR : I<(outs GPR:$d, GPR:$e), (ins GPR:$a)>;
def PUT : I<(outs), (ins GPR:$a, GPR:$b)>;
def FONE : I<(outs FPR:$d), (ins FPR:$a)>;
def JUMP : I<(outs), (ins unknown:$a)>;
let Defs = [FLAGS] in def TEST : I<(outs), (ins GPR:$a)>;
let Defs = [FLAGS] in def ONEF : I<(outs GPR:$d), (ins GPR:$a)>;
let mayStore = 1 in def STORE : I<(outs), (ins GPR:$a, GPR:$b)>;
def ANY2 : I<(outs GPR:$d), (ins unknown:$a, unknown:$b)>;
def own : SDNode<"Toy::OWN", SDTIntUnaryOp>;
def both : SDNode<"Toy::BOTH", SDTypeProfile<2, 1, [SDTCisVT<0, i32>, SDTCisVT<1, i32>, SDTCisVT<2, i32>]>>;
def G_BOTH : GenericInstruction {
  let OutOperandList = (outs type0:$d, type0:$e);
  let InOperandList = (ins type0:$a);
  let hasSideEffects = 0;
}
def : GINodeEquiv<G_BOTH, both>;
def Plain : ComplexPattern<i32, 2, "plain">;
def Known : ComplexPattern<i32, 2, "known">;
def KnownPtr : ComplexPattern<iPTR, 2, "known">;
def : GIComplexOperandMatcher<s32, "known">, GIComplexPatternEquiv<Known>;
def : GIComplexOperandMatcher<s32, "known">, GIComplexPatternEquiv<KnownPtr>;
def PlainX : SDNodeXForm<imm, [{ return 0; }]>;
def KnownX : SDNodeXForm<imm, [{ return 0; }]>;
def TargetX : SDNodeXForm<timm, [{ return 0; }]>;
def : GICustomOperandRenderer<"known">, GISDNodeXFormEquiv<KnownX>;
def : GICustomOperandRenderer<"target">, GISDNodeXFormEquiv<TargetX>;
class Unary<SDPatternOperator op, code test = ""> : PatFrag<(ops node:$a), (op node:$a), test>;
class Binary<SDPatternOperator op, code test = ""> : PatFrag<(ops node:$a, node:$b), (op node:$a, node:$b), test>;
"""
