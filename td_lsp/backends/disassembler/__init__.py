"""`-gen-disassembler`, which turns bits back into instructions."""
