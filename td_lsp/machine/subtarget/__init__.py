"""Subtarget features, the processors that have them, and the predicates that ask for them."""
