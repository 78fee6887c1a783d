// A made-up target whose patterns reach the rare opcodes and corners of the matcher. It needs LLVM's own headers.
include "llvm/Target/Target.td"

def RareInstrInfo : InstrInfo;
def Rare : Target { let InstructionSet = RareInstrInfo; }

let Namespace = "Rare" in {
  foreach n = 0...139 in def part#n : SubRegIndex<32, !mul(n, 32)>;
  def A0 : Register<"a0">;
  def FLAGS : Register<"flags">;
  def COUNT : Register<"count">;
  foreach n = 0...299 in def R#n : Register<"r"#n>;
  foreach n = 0...3 in {
    def X#n : Register<"x"#n>;
    def V#n : Register<"v"#n>;
    def H#n : Register<"h"#n>;
  }
  def BIG : Register<"big"> {
    let SubRegs = !foreach(n, !range(140), !cast<Register>("R"#n));
    let SubRegIndices = !foreach(n, !range(140), !cast<SubRegIndex>("part"#n));
  }
}

def GPR : RegisterClass<"Rare", [i32], 32, (add A0, (sequence "R%u", 0, 299))>;
def Long : RegisterClass<"Rare", [i64, f64], 64, (sequence "X%u", 0, 3)>;
def Half : RegisterClass<"Rare", [i16, i8], 16, (sequence "H%u", 0, 3)>;
def Vec : RegisterClass<"Rare", [v4i32, v2f64, v16i8, nxv4i32, nxv2f64], 128, (sequence "V%u", 0, 3)>;
def Flags : RegisterClass<"Rare", [i32], 32, (add FLAGS)>;
def Count : RegisterClass<"Rare", [i64], 64, (add COUNT)>;
def Big : RegisterClass<"Rare", [untyped], 32, (add BIG)> { let Size = 4480; }
foreach n = 0...135 in def Pick#n : RegisterClass<"Rare", [i32], 32, (add !cast<Register>("R"#!add(n, 150)))>;
def GPROperand : RegisterOperand<GPR>;

class Inst<dag results, dag inputs, list<dag> pattern = []> : Instruction {
  let Namespace = "Rare";
  let OutOperandList = results;
  let InOperandList = inputs;
  let Pattern = pattern;
}
class Op<string name, int results, int operands, list<SDTypeConstraint> types = [], list<SDNodeProperty> traits = []>
    : SDNode<"RareISD::"#name, SDTypeProfile<results, operands, types>, traits>;

def ONE : Inst<(outs GPR:$d), (ins GPR:$a)>;
def TWO : Inst<(outs GPR:$d), (ins GPR:$a, GPR:$b)>;
def WIDE : Inst<(outs Long:$d), (ins Long:$a)>;
def VEC : Inst<(outs Vec:$d), (ins Vec:$a)>;
def VZERO : Inst<(outs Vec:$d), (ins)>;
def MANY : Inst<(outs GPR:$d), (ins variable_ops)>;
def CONSTS : Inst<(outs GPR:$d), (ins i1imm:$a, i8imm:$b, i16imm:$c, i32imm:$e, i64imm:$f)>;
let mayLoad = true in def LOAD : Inst<(outs GPR:$d), (ins GPR:$a)>;
let mayStore = true in def STORE : Inst<(outs), (ins GPR:$v, GPR:$a)>;
let usesCustomInserter = true in def SLOW : Inst<(outs GPR:$d), (ins GPR:$a)>;
let CodeSize = 3 in def LONGER : Inst<(outs GPR:$d), (ins GPR:$a)>;

// Numbers at the edges of their encodings.
foreach value = [0, -1, 63, 64, -64, -65, 127, 128, 8191, 8192, 0x7fffffffffffffff, 0x8000000000000000] in {
  def : Pat<(i64 value), (WIDE (IMPLICIT_DEF))>;
  def : Pat<(sub i64:$a, value), (WIDE $a)>;
  def : Pat<(and i64:$a, value), (WIDE $a)>;
  def : Pat<(xor (or i64:$a, value), i64:$a), (WIDE $a)>;
}
def : Pat<(and i64:$a, 0x100000001), (WIDE $a)>;
def : Pat<(ctpop (i32 7)), (CONSTS 1, -128, 300, -70000, 0x8000000000000000)>;
def : Pat<(ctpop (i32 0xffffffff)), (CONSTS 0, 255, 0x8000, 0xfffffffe, 0xfffffffe)>;
def : Pat<(ctpop (i32 8)), (CONSTS 0, 255, 0x8000, 0xfffffffe, 0xfffffffe)>;
def : Pat<(ctpop (i32 8)), (CONSTS 0, -1, -32768, -2, 0xfffffffe)>;
def : Pat<(ctpop (i32 9)), (MANY (i128 0x8000000080), (i4 15), (i32 0x80000000))>;

// Order: cost, code size, added complexity, and a duplicate that leaves the table.
def : Pat<(bswap i32:$a), (SLOW $a)>;
def : Pat<(bswap i32:$a), (ONE (ONE $a))>;
def : Pat<(bswap i32:$a), (LONGER $a)>;
def : Pat<(bswap i32:$a), (ONE $a)>;
def : Pat<(bswap i32:$b), (ONE $b)>;
let AddedComplexity = -5 in def : Pat<(bswap (bswap i32:$a)), (i32 $a)>;
def : Pat<(fabs f64:$a), (WIDE $a)>;

// Operands and slots past the short forms.
def wide : Op<"WIDE", 1, 11, [SDTCisVT<0, i32>]>;
def : Pat<(wide i32:$a, i32:$b, i32:$a, i32:$a, i32:$b, (i32 5), (i16 6), i64:$c, i64:$e, (i32 imm:$f), (i32 7)),
          (MANY $a, $b, $c, $e, imm:$f)>;
def : Pat<(wide i32:$a, i32:$b, i32:$c, i32:$d, i32:$e, i32:$f, i32:$g, i32:$h, (i32 imm:$i), A0, R299),
          (MANY $a, $b, $c, $d, $e, $f, $g, $h, imm:$i)>;
def : Pat<(wide (not i32:$a), i32:$b, (not i32:$a), (i32 1), (not i32:$b), (i32 2), (not i32:$c), i32:$e,
                (not i32:$e), i32:$f, i32:$f),
          (MANY $a, $b, $c, $e, $f)>;
def : Pat<(i32 (setcc (not i32:$a), (not i32:$b), SETEQ)), (TWO $a, $b)>;
def : Pat<(i32 (setcc i32:$a, i32:$b, SETNE)), (TWO $a, $b)>;
def : Pat<(i32 (setcc i32:$a, i32:$b, SETLT)), (TWO $b, $a)>;
def : Pat<(i32 (selectcc i32:$a, i32:$b, i32:$a, i32:$b, SETLT)), (TWO $b, $a)>;
def : Pat<(sext_inreg i32:$a, i8), (ONE $a)>;
def : Pat<(sext_inreg nxv4i32:$a, nxv4i8), (VEC $a)>;
foreach type = [v4i32, v16i8, nxv4i32] in {
  def : Pat<(type immAllZerosV), (VZERO)>;
  def : Pat<(type immAllOnesV), (VEC (type (VZERO)))>;
  def : Pat<(type (sub immAllZerosV, type:$a)), (VEC $a)>;
  def : Pat<(type (sub immAllOnesV, type:$a)), (VEC $a)>;
}
def : Pat<(nxv2f64 undef), (VEC (nxv2f64 V1))>;
def : Pat<(v2f64 undef), (VEC (v2f64 zero_reg))>;

// Registers, classes and subregister indices with large enum values.
def : Pat<(ctlz (i32 0)), (TWO A0, R299)>;
def : Pat<(ctlz (i64 0)), (WIDE (i64 X1))>;
foreach n = [0, 7, 50, 70, 99, 135] in {
  def : Pat<(rotl i32:$a, (i32 n)), (COPY_TO_REGCLASS $a, !cast<RegisterClass>("Pick"#n))>;
  def : Pat<(rotr (i32 1), (i32 n)), (i32 (EXTRACT_SUBREG (untyped (IMPLICIT_DEF)), !cast<SubRegIndex>("part"#n)))>;
}
def : Pat<(i32 (cttz i32:$a)), (COPY_TO_REGCLASS $a, GPROperand)>;

// Chains, glue, memory and variadic nodes.
def nothing : Op<"NOTHING", 0, 0, [], [SDNPHasChain]>;
def glue_in : Op<"GLUE_IN", 0, 1, [SDTCisVT<0, i32>], [SDNPInGlue]>;
def glue_out : Op<"GLUE_OUT", 0, 1, [SDTCisVT<0, i32>], [SDNPOutGlue]>;
def glued_value : Op<"GLUED", 1, 1, [SDTCisVT<0, i32>, SDTCisVT<1, i32>], [SDNPOutGlue]>;
def plain : Op<"PLAIN", 0, 1, [SDTCisVT<0, i32>]>;
def call : Op<"CALL", 0, -1, [SDTCisPtrTy<0>], [SDNPHasChain, SDNPOptInGlue, SDNPOutGlue, SDNPVariadic]>;
def gather : Op<"GATHER", 1, -1, [SDTCisVT<0, i32>], [SDNPVariadic]>;
def NOP : Inst<(outs), (ins), [(nothing)]>;
def USE : Inst<(outs), (ins GPR:$a)>;
def : Pat<(glue_in i32:$a), (USE $a)>;
def : Pat<(glue_out i32:$a), (USE $a)>;
def : Pat<(plain i32:$a), (USE $a)>;
def : Pat<(plain (glued_value i32:$a)), (USE $a)>;
def : Pat<(glued_value (i32 1)), (ONE (ONE A0))>;
def : Pat<(call i32:$a), (USE $a)>;
def : Pat<(gather i32:$a, i32:$b), (MANY $a, SETEQ, $b)>;
def : Pat<(i32 (load i32:$a)), (ONE (LOAD $a))>;
def : Pat<(i32 (abs (load i32:$a))), (ONE (LOAD $a))>;
def : Pat<(i32 (mul (load i32:$a), (load i32:$b))), (TWO (LOAD $a), (LOAD $b))>;
def : Pat<(store (i32 (not (load i32:$a))), i32:$a), (STORE (ONE (LOAD $a)), $a)>;
def : Pat<(i32 (zextloadi8 i32:$a)), (i32 $a)>;
def quiet : Op<"QUIET", 0, 0>;
def QUIET : Inst<(outs), (ins), [(quiet)]>;
def : Pat<(nothing), (QUIET)>;

// Several results, in and out of order, and results in physical registers.
def pair : Op<"PAIR", 2, 1, [SDTCisVT<0, i32>, SDTCisInt<1>, SDTCisVT<2, i32>]>;
def triple : Op<"TRIPLE", 3, 1, [SDTCisVT<0, i32>, SDTCisVT<1, i32>, SDTCisVT<2, i32>, SDTCisVT<3, i32>]>;
def SWAPPED : Inst<(outs GPR:$x, Long:$y), (ins GPR:$a), [(set GPR:$x, Long:$y, (pair GPR:$a))]>;
def REVERSED : Inst<(outs GPR:$y, GPR:$x), (ins GPR:$a), [(set GPR:$x, GPR:$y, (pair (not GPR:$a)))]>;
def THREE : Inst<(outs GPR:$x, GPR:$y, GPR:$z), (ins GPR:$a), [(set GPR:$x, GPR:$y, GPR:$z, (triple GPR:$a))]>;
let Defs = [FLAGS] in
def FLAGGED : Inst<(outs GPR:$x), (ins GPR:$a), [(set GPR:$x, FLAGS, (pair (bswap GPR:$a)))]>;
let Defs = [FLAGS, COUNT] in
def COUNTED : Inst<(outs GPR:$x), (ins GPR:$a), [(set GPR:$x, COUNT, (pair (ctpop GPR:$a)))]>;
def : Pat<(bitreverse i32:$a), (ONE (THREE $a))>;
def loads : Op<"LOADS", 2, 1, [SDTCisVT<0, i32>, SDTCisVT<1, i32>, SDTCisVT<2, i32>], [SDNPHasChain]>;
def LOADS : Inst<(outs GPR:$y, GPR:$x), (ins GPR:$a), [(set GPR:$x, GPR:$y, (loads GPR:$a))]>;

// Default operands.
def always : OperandWithDefaultOps<OtherVT, (ops (i32 14), (i32 zero_reg))> { let MIOperandInfo = (ops i32imm, GPR); }
def tied : OperandWithDefaultOps<i32, (ops (i32 undef_tied_input))>;
def mode : OperandWithDefaultOps<i32, (ops (i32 2))>;
def DEFAULTS : Inst<(outs GPR:$d), (ins always:$p, GPR:$a, tied:$t, mode:$m)>;
def : Pat<(sdiv i32:$a, 1), (DEFAULTS $a)>;
def : Pat<(sdiv i32:$a, 2), (DEFAULTS $a, $a)>;
def : Pat<(sdiv i32:$a, 3), (DEFAULTS $a, $a, 9)>;

// ComplexPatterns: at the root, with operands, with a chain, and more than have short forms.
def address : Operand<i32> { let MIOperandInfo = (ops GPR, i32imm); }
def LEA : Inst<(outs GPR:$d), (ins address:$a)>;
def rooted : ComplexPattern<i32, 2, "selectRooted", [add, frameindex, or]>;
def split : ComplexPattern<i32, 2, "selectSplit">;
def chained : ComplexPattern<i32, 2, "selectChained", [], [SDNPHasChain, SDNPMayLoad, SDNPMemOperand]>;
def : Pat<(i32 rooted:$a), (LEA rooted:$a)>;
def : Pat<(udiv (split i32:$a, i32:$b), (split i32:$a, i32:$b)), (LEA $b, $a)>;
def : Pat<(urem chained:$a, split:$b), (TWO (LOAD (LEA chained:$a)), (LEA split:$b))>;
foreach n = 0...9 in {
  def choice#n : ComplexPattern<i32, 1, "selectChoice<"#n#">">;
  def : Pat<(srem i32:$a, (!cast<ComplexPattern>("choice"#n) i32:$b)), (TWO $a, $b)>;
}

// Predicates: with equal code, with operands, and more than fit a byte.
def twice : SDNodeXForm<imm, [{ return twice(N); }]>;
def widened : SDNodeXForm<add, [{ return widened(N); }]>;
foreach n = 0...11 in {
  def small#n : ImmLeaf<i32, "return Imm < "#!div(n, 2)#" || Imm == "#!and(n, 9)#";", twice>;
  def : Pat<(shl i32:$a, !cast<ImmLeaf>("small"#n):$b), (TWO $a, (twice imm:$b))>;
}
let PredicateCodeUsesOperands = true in
def disjoint : PatFrag<(ops node:$x, node:$y), (add node:$x, node:$y), [{ return disjoint(Operands); }]>;
def : Pat<(smin (disjoint i32:$a, (not i32:$b)), i32:$c), (TWO (TWO $a, $b), (widened $c))>;
def : Pat<(umin (disjoint i32:$a, (sub i32:$b, i32:$c)), i32:$c), (TWO (TWO $a, $b), $c)>;
foreach n = 0...259 in
  def : Pat<(smax i32:$a, (i32 n)), (ONE $a)>, Requires<[Predicate<"Subtarget->has("#n#")">]>;
