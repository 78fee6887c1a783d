// The result misspells a name.
def : Pat<(smin GPR:$left, GPR:$right), (SUBrr GPR:$left, GPR:$rihgt)>;

