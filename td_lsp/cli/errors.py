"""How a command gives up without a place in a file to point at."""


class CommandError(Exception):
    """Ends the command with this message and exit status 1."""


class UsageError(CommandError):
    """Ends the command with this message and exit status 2."""
