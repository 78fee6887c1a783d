"""`-gen-searchable-tables`."""
