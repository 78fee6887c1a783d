// The editor tests put this at the top of the example's KitePatterns.td.
def : Pat<(smin GPR:$left, GPR:$right), (SUBrr GPR:$left, GPR:$rihgt)>;

