"""What shows of llvm-tblgen's substitution in stages: anonymous numbers, and errors in values that nothing uses."""
