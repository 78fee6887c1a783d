// A made-up target whose types depend on the HwMode in many ways, with `undef` and the other corners of newer releases.
include "llvm/Target/Target.td"

def ModesInstrInfo : InstrInfo;
def Modes : Target { let InstructionSet = ModesInstrInfo; }

def IsWide : Predicate<"Subtarget->isWide()">;
def IsTiny : Predicate<"Subtarget->isTiny()">;
def Wide : HwMode<[IsWide]>;
def Tiny : HwMode<[IsTiny]>;
def XLen : ValueTypeByHwMode<[DefaultMode, Wide], [i32, i64]>;
def YLen : ValueTypeByHwMode<[DefaultMode, Wide, Tiny], [i64, i32, i16]>;
def FLen : ValueTypeByHwMode<[DefaultMode, Wide], [f32, f64]>;
def Only : ValueTypeByHwMode<[Tiny], [i8]>;

let Namespace = "Modes" in {
  foreach n = 0...299 in def R#n : Register<"r"#n>;
  def lo : SubRegIndex<32>;
  def PAIR : Register<"pair"> { let SubRegs = [R0]; let SubRegIndices = [lo]; }
}
let Size = 64 in {
  def GPR : RegisterClass<"Modes", [XLen], 32, (sequence "R%u", 0, 299)>;
  def Pair : RegisterClass<"Modes", [YLen, FLen, i8, i16, i32, i64], 32, (add PAIR)>;
}
def Pointers : RegClassByHwMode<[DefaultMode, Wide], [GPR, GPR]>;

class Inst<dag results, dag inputs> : Instruction {
  let Namespace = "Modes";
  let OutOperandList = results;
  let InOperandList = inputs;
}
def ONE : Inst<(outs unknown:$d), (ins unknown:$a)>;
def MANY : Inst<(outs unknown:$d), (ins variable_ops)>;
def BOTH : Inst<(outs GPR:$d, unknown:$e), (ins Pointers:$a)>;
def KEEP : Inst<(outs), (ins GPR:$v, GPR:$p)>;
def pair : SDNode<"ModesISD::PAIR", SDTypeProfile<2, 1, []>>;
def wide : SDNode<"ModesISD::WIDE", SDTypeProfile<1, -1, []>>;

// Each type as a check of the root, of an operand and of a second result, and in each thing that is made.
foreach type = [XLen, YLen, FLen, i32, i16] in {
  def : Pat<(type (wide type:$a)), (ONE $a)>;
  def : Pat<(i32 (wide (type srcvalue), (type (wide)))), (ONE (type (MANY (type zero_reg))))>;
  def : Pat<([XLen, type] (pair GPR:$a)), (BOTH $a)>;
}
def : Pat<(Only (wide Only:$a)), (ONE $a)>;
def : Pat<(XLen (ctpop XLen:$a)), (MANY $a, (XLen 255), (YLen -1), (XLen R1), (XLen R299), (i16 0xffff))>;
def : Pat<(XLen (cttz Pointers:$a)), (ONE $a)>;
def : Pat<(XLen (sub XLen:$a, (i64 (ctlz i64:$b)))), (MANY $b, $a)>;

// More types than are sorted stably, many of them used equally often.
defvar scalars = [i8, i16, i32, i64, f32, f64];
foreach first = scalars in foreach second = scalars in
  def : Pat<(ValueTypeByHwMode<[DefaultMode, Tiny], [first, second]> (wide i64:$a, i64:$b)), (MANY $a, $b)>;

// A register that is set has its first type in every mode.
let Defs = [R2], Pattern = [(set GPR:$d, R2, ([XLen, XLen] (pair (XLen (bswap GPR:$a)))))] in
def FLAGGED : Inst<(outs GPR:$d), (ins GPR:$a)>;

// No one mode gives both of these their types.
def : Pat<(XLen (mul (i32 (ctlz XLen:$a)), (XLen (wide (i64 (ctlz XLen:$b)))))), (MANY $a, $b)>;

// Lists of operands that end each other, and slots of two bytes.
def : Pat<(i32 (wide i8:$a, i8:$b, i8:$c)), (MANY $a, $b, $c)>;
def : Pat<(i32 (wide i8:$a, i8:$b, i16:$c)), (MANY (i32 (MANY $a, $c)), (i32 (MANY $b, $c)))>;
def : Pat<(i16 (wide i8:$a)), !con((MANY $a), !dag(MANY, !listsplat((i8 1), 130), ?))>;

// `undef`, beside other opcodes and at the root.
def : Pat<(i32 (sra i32:$a, (i32 undef))), (ONE $a)>;
def : Pat<(i32 (sra i32:$a, (i32 imm))), (ONE $a)>;
def : Pat<(i32 (sra i32:$a, (i16 undef))), (ONE $a)>;
def : Pat<(i32 (sra i32:$a, (i8 undef))), (ONE $a)>;
def : Pat<(XLen undef), (MANY)>;
def Anything : ComplexPattern<i16, 1, "selectAnything", [undef, imm]>;
def : Pat<(i16 Anything:$a), (ONE $a)>;

#ifdef SUBREG_TO_REG_HAS_TWO_OPERANDS
def : Pat<(i64 (zext i32:$a)), (SUBREG_TO_REG $a, lo)>;
#endif
#ifdef ATOMICS_TRUNCATE
let IsAtomic = true in {
  def narrowing : PatFrag<(ops node:$v, node:$p), (atomic_store node:$v, node:$p)> { let IsTruncStore = true; }
  def whole : PatFrag<(ops node:$v, node:$p), (atomic_store node:$v, node:$p)> { let IsTruncStore = false; }
}
def : Pat<(narrowing GPR:$v, GPR:$p), (KEEP $v, $p)>;
def : Pat<(whole GPR:$v, GPR:$p), (KEEP $v, $p)>;
#endif
