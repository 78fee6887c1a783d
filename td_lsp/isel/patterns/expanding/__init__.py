"""From the patterns as written to those that a selector takes."""
