"""Editor features, one module each, as plain functions that return plain data."""
