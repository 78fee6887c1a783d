// Deliberate mistakes. Open this file and read each message. Where a comment says
// so, try the quick fix: the other mistakes can be mended in too many ways.
// It is a root of its own, so Kite.td stays free of errors.

include "Kite.td"

// ---- Errors, which llvm-tblgen reports too ----

// $right is a float, but SUBrr takes integers.
def : Pat<(sra GPR:$left, (fp_to_sint FPR:$right)), (SUBrr GPR:$left, $right)>;

// Nothing says how wide the constant is. Try the quick fix.
def : Pat<(rotl GPR:$value, 1), (ADDrr GPR:$value, GPR:$value)>;

// $unused is matched and then forgotten. Try the quick fix.
def : Pat<(udiv GPR:$left, GPR:$unused), (ADDrr GPR:$left, GPR:$left)>;

// The result misspells $right. Try the quick fix.
def : Pat<(smin GPR:$left, GPR:$right), (SUBrr GPR:$left, GPR:$rihgt)>;

// MAC takes three operands.
def : Pat<(sdiv GPR:$left, GPR:$right), (MAC GPR:$left, GPR:$right)>;

// The second half has no subregister index.
def : Pat<(kite_pair GPR:$half, GPR:$half), (REG_SEQUENCE GPRPair, GPR:$half, sub_lo, GPR:$half)>;

// The pattern loads, but the instruction says that it does not. Try the quick fix.
let mayLoad = false in
def LOADS : KiteInst<(outs GPR:$rd), (ins mem:$address), "loads $rd, $address",
                     [(set GPR:$rd, (sextloadi8 Address:$address))]>, LoadWord<0xd0>;

// There is no operand $source to tie.
let Constraints = "$rd = $source" in
def INC : KiteInst<(outs GPR:$rd), (ins GPR:$rs1), "inc $rd, $rs1">, Encoding<0xd1>;

// ---- Errors of other back ends ----

// HALT has the opcode of RET, so the disassembler can't tell them apart.
def HALT : KiteInst<(outs), (ins), "halt">, Word<0x93>;

// The assembly string misspells $rs1. Try the quick fix.
def NEG : KiteInst<(outs GPR:$rd), (ins GPR:$rs1), "neg $rd, $sr1">, Encoding<0xd2>;

// A model is complete unless it says otherwise, and this one leaves ABS out.
def ABS : KiteInst<(outs GPR:$rd), (ins GPR:$rs1), "abs $rd, $rs1">, Encoding<0xd3>;
def StrictModel : SchedMachineModel;
def : ProcessorModel<"strict", StrictModel, []>;
let SchedModel = StrictModel in
def : InstRW<[WriteALU], (sub (instregex "."), ADDrr, ABS)>;

// ---- A warning that llvm-tblgen gives too ----

// The DAG keeps constants on the right of a commutative node. Try the quick fix.
def : Pat<(mul 2, GPR:$value), (ADDrr GPR:$value, GPR:$value)>;

// ---- Patterns that llvm-tblgen accepts in silence ----

// The operands are the wrong way round.
def : Pat<(add GPR:$left, (sub 0, GPR:$right)), (SUBrr $right, $left)>;

// SUBrr's own pattern is the same and is tried first.
def : Pat<(sub GPR:$left, GPR:$right), (ADDrr GPR:$left, (SUBrr (XLenVT X0), GPR:$right))>;

// $width is an ImmArg, so imm never matches it. Try the quick fix.
def : Pat<(int_kite_clamp GPR:$value, imm:$width), (CLAMP GPR:$value, imm:$width)>;

// A GPR has no halves.
def : Pat<(ctpop (XLenVT GPR:$value)), (XLenVT (EXTRACT_SUBREG GPR:$value, sub_lo))>;

// The matcher never tests that $offset fits in 5 bits.
def : Pat<(sextloadi16 (Address GPR:$base, uimm5:$offset)), (LOAD GPR:$base, uimm5:$offset)>;
