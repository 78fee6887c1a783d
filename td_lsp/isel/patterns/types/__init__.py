"""Type sets, and the constraints that narrow them."""
