// Each Pat turns a piece of the DAG (its source) into instructions (its result).
// Hover on any node or operand to see the types that were inferred, and why.

// Constants. Both patterns match a small one. The first is tried first, since
// its predicate makes it more complex.
def : Pat<(simm12:$value), (ADDri (XLenVT X0), simm12:$value)>;
def : Pat<(XLenVT imm:$value), (ADDri (LUI (HighBits imm:$value)), (LowBits imm:$value))>;

// `and` is commutative, so the matcher also gets a variant with `not` on the left.
def : Pat<(and GPR:$value, (not GPR:$mask)), (ANDN GPR:$value, GPR:$mask)>;

// An ImmArg parameter arrives as a target constant, which timm matches and imm does not.
def : Pat<(int_kite_clamp GPR:$value, timm:$width), (CLAMP GPR:$value, timm:$width)>;

let Predicates = [HasMul] in {
  def : Pat<(add GPR:$sum, (mul_one_use GPR:$left, GPR:$right)), (MAC GPR:$sum, GPR:$left, GPR:$right)>;

  // EXTRACT_SUBREG takes one half of a pair...
  def : Pat<(mulhu GPR:$left, GPR:$right), (EXTRACT_SUBREG (MULWIDE GPR:$left, GPR:$right), sub_hi)>;
}

// ...and REG_SEQUENCE builds a pair: its class, then each value with its place.
def : Pat<(kite_pair GPR:$low, GPR:$high), (REG_SEQUENCE GPRPair, GPR:$low, sub_lo, GPR:$high, sub_hi)>;

// The rounding mode is left to its default.
let Predicates = [HasFloat] in {
  def : Pat<(fadd FPR:$left, FPR:$right), (FADD FPR:$left, FPR:$right)>;
  def : Pat<(sint_to_fp GPR:$value), (FCVT GPR:$value)>;
}
