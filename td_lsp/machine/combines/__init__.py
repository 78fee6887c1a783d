"""GlobalISel's combine rules: what they match, what they apply, and what their `$names` stand for."""
