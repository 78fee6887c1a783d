"""The kinds of compiled expression."""
