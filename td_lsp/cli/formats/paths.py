"""Paths as people like to read them."""

import os


def shown_path(path: str) -> str:
    """Returns the path from the current folder if the file is under it, and otherwise the whole path."""
    return path.removeprefix(os.path.join(os.path.realpath(os.getcwd()), ""))
