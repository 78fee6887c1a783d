// A root for -gen-global-isel-combiner -combiners=KiteCombiner. A combine rule
// rewrites generic instructions before they are selected.

include "Kite.td"
include "llvm/Target/GlobalISel/Combine.td"

// Results are written like inputs, and come first.
def doubled : GICombinePatFrag<(outs root:$twice), (ins $value), [
  (pattern (G_MUL $twice, $value, 2)),
  (pattern (G_SHL $twice, $value, 1))
]>;

// x * 2 - y needs no multiplier. The new register $sum takes its type from $result.
def add_to_itself : GICombineRule<
  (defs root:$result),
  (match (G_SUB $result, $twice, $y), (doubled $twice, $x),
         [{ return MRI.hasOneNonDBGUse(${twice}.getReg()); }]),
  (apply (G_ADD $sum, $x, $x), (G_SUB $result, $sum, $y))>;

def KiteCombiner : GICombiner<"KiteCombinerImpl", [add_to_itself]>;
