"""What builds, but is probably wrong: one file or folder a rule."""
