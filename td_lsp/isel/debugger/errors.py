"""How the debugger turns a question down."""


class BadQuestion(Exception):
    """It names a stage, node, feature, pattern or index that does not exist. The message is for the user."""
