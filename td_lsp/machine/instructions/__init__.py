"""Instructions: operands, ties, encodings and assembly."""
