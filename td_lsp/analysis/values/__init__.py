"""Values and their static types."""
