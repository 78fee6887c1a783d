"""The registry of rules, one module an area."""
