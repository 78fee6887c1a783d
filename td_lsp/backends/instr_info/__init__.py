"""`-gen-instr-info`: the descriptors of instructions, and the mappings between them."""
