"""From one place to another."""
