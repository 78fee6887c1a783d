"""What is drawn over a whole file."""
