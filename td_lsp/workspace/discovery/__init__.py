"""Finds a file's root, include folders and release."""
