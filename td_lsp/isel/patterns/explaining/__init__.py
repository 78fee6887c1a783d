"""Puts types, and how they came about, into words."""
