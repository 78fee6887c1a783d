"""What the features share: what is written at a place, and what it means."""
