"""Files on disk and in the editor, and the cache."""
