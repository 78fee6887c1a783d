"""How rename declines."""


class RenameRefused(Exception):
    """Its message tells the user why."""
