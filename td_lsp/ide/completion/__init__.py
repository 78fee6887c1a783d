"""Help with what is being typed."""
