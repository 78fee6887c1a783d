"""Lexer, preprocessor and parser. Never knows what a name means."""
