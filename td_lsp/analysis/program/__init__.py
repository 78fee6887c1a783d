"""One root's statements, what each made and read, and what an edit replaces."""
