"""Lists that lose a member because a later assignment replaces them."""
