"""What users can configure, and where they write it."""
