"""What evaluation keeps: the global names, the frames of variables, and who is reading."""
