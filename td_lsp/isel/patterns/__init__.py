"""Selection patterns: trees, type inference, checks and variants."""
