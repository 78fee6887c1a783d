"""Value types, registers, instructions and nodes, as instruction selection sees them."""
