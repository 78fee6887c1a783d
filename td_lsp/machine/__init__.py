"""What a target describes: types, HwModes, registers, instructions and subtargets. Knows nothing of patterns."""
