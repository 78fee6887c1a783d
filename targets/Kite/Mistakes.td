// Deliberate mistakes. Open this file, read each message, and try its quick fix.
// It is a root of its own, so Kite.td stays free of errors.

include "Kite.td"

// ---- Errors, which llvm-tblgen reports too ----

// $right is a float, but SUBrr takes integers.
def : Pat<(sra GPR:$left, (fp_to_sint FPR:$right)), (SUBrr GPR:$left, $right)>;

// Nothing says how wide the constant is.
def : Pat<(rotl GPR:$value, 1), (ADDrr GPR:$value, GPR:$value)>;

// $unused is matched and then forgotten.
def : Pat<(udiv GPR:$left, GPR:$unused), (ADDrr GPR:$left, GPR:$left)>;

// The result misspells $right.
def : Pat<(smin GPR:$left, GPR:$right), (SUBrr GPR:$left, GPR:$rihgt)>;

// MAC takes three operands.
def : Pat<(sdiv GPR:$left, GPR:$right), (MAC GPR:$left, GPR:$right)>;

// The second half has no subregister index.
def : Pat<(kite_pair GPR:$half, GPR:$half), (REG_SEQUENCE GPRPair, GPR:$half, sub_lo, GPR:$half)>;

// The pattern loads, but the instruction says that it does not.
let mayLoad = false in
def LOADS : KiteInst<(outs GPR:$rd), (ins mem:$address), "loads $rd, $address",
                     [(set GPR:$rd, (sextloadi8 Address:$address))]>;

// There is no operand $source to tie.
let Constraints = "$rd = $source" in
def INC : KiteInst<(outs GPR:$rd), (ins GPR:$rs), "inc $rd">;

// ---- A warning that llvm-tblgen gives too ----

// The DAG keeps constants on the right of a commutative node.
def : Pat<(mul 2, GPR:$value), (ADDrr GPR:$value, GPR:$value)>;

// ---- Patterns that llvm-tblgen accepts in silence ----

// SUBrr's own pattern is the same and is tried first.
def : Pat<(sub GPR:$left, GPR:$right), (ADDrr GPR:$left, (SUBrr (XLenVT X0), GPR:$right))>;

// $width is an ImmArg, so imm never matches it.
def : Pat<(int_kite_clamp GPR:$value, imm:$width), (CLAMP GPR:$value, imm:$width)>;

// A GPR has no halves.
def : Pat<(ctpop (XLenVT GPR:$value)), (XLenVT (EXTRACT_SUBREG GPR:$value, sub_lo))>;

// The matcher never tests that $offset fits in 5 bits.
def : Pat<(sextloadi16 (Address GPR:$base, uimm5:$offset)), (LOAD GPR:$base, uimm5:$offset)>;
