"""Type sets, and inference over them."""
