"""Patterns that can never be selected."""
