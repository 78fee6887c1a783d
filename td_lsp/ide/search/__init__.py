"""Finds instructions by encoding or mnemonic, and patterns by shape."""
