// GlobalISel imports the same patterns, but it can't run C++ that was written
// for the DAG. Each such piece needs a counterpart, or its patterns are skipped.
// `td-lsp imports` lists what is still missing: mul_one_use has no
// GISelPredicateCode, and Kite's own nodes have no GINodeEquiv.

def AddressMatcher : GIComplexOperandMatcher<s32, "selectAddress">, GIComplexPatternEquiv<Address>;

def LowBitsRenderer  : GICustomOperandRenderer<"renderLowBits">, GISDNodeXFormEquiv<LowBits>;
def HighBitsRenderer : GICustomOperandRenderer<"renderHighBits">, GISDNodeXFormEquiv<HighBits>;
