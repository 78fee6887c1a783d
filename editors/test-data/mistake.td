// The result misspells a name.
def : Pat<(add GPR:$left, (sub 0, GPR:$right)), (SUBrr GPR:$left, GPR:$rihgt)>;

