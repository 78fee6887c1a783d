"""What several lints have in common."""
