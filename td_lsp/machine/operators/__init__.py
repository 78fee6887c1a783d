"""What source patterns are made of: SDNodes, ComplexPatterns and intrinsics."""
