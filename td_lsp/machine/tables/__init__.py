"""Searchable tables and their enums. They need no target."""
