"""Selection patterns as typed trees, for any selector."""
