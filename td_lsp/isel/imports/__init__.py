"""Decides which patterns GlobalISel imports, as `-gen-global-isel` does, and says what stops the others."""
