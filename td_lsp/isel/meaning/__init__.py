"""What patterns compute: each instruction's meaning is learnt from the target's own patterns, to test the others."""
