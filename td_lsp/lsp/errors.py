"""The protocol's errors. Workers use these too, and cannot afford to import lsprotocol."""

from typing import Final

INVALID_PARAMS: Final = -32602
INTERNAL_ERROR: Final = -32603
CONTENT_MODIFIED: Final = -32801
REQUEST_FAILED: Final = -32803


class RequestError(Exception):
    """A request that cannot be met. The editor shows the message to the user."""

    def __init__(self, message: str, code: int = REQUEST_FAILED) -> None:
        super().__init__(message)
        self.code = code
