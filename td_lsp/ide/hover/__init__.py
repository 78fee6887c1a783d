"""What is shown about the text under the pointer."""
