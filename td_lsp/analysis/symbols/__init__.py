"""What the names in the text stand for."""
