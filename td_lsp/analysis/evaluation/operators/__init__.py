"""What each bang operator computes from known operands."""
