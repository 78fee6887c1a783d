"""Generated documents whose lines lead back to the source."""
