"""Patterns as data."""
