"""What a typed pattern must satisfy."""
