"""Measures td-lsp. docs/performance.md says how to run these, and what they time."""
