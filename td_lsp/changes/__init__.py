"""Compares two versions of a program by meaning, looking only at what the edits between them can reach."""
