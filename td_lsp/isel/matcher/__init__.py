"""From checked patterns to the encoded table and its C++."""
