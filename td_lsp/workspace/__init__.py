"""Finds roots, includes and releases, and keeps one root checked. Knows nothing of LSP."""
