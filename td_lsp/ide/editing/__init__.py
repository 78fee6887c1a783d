"""Features that change the user's text."""
