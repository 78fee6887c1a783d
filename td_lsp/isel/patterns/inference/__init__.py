"""Narrows the types of a tree until they are decided."""
