"""Generates small TableGen programs, and holds both modes of the evaluator against llvm-tblgen on them."""
