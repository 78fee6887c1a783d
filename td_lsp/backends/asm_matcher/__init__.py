"""`-gen-asm-matcher`, which finds the instruction for a line of assembly."""
