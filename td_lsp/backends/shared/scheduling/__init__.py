"""What llvm-tblgen refuses while it builds the scheduling models, as `-gen-instr-info` and `-gen-subtarget` do."""
