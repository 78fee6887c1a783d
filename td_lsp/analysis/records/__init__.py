"""Records and the classes that shape them."""
