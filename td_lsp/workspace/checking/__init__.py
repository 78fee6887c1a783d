"""Keeps a root checked, and reports what was found."""
