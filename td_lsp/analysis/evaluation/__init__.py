"""Runs compiled statements and expressions, on demand."""
