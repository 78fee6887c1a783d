"""Turns syntax trees into typed expressions, shapes and statements."""
