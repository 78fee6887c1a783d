"""The way back to the editor."""

import asyncio
from typing import Protocol

from td_lsp.lsp.shapes import Json


class Editor(Protocol):
    def notify(self, method: str, params: Json) -> None: ...

    def send_request_async(self, method: str, params: Json) -> "asyncio.Future[Json]": ...


def send_and_forget(editor: Editor, method: str, params: Json = None) -> None:
    """Sends a request whose answer, or refusal, changes nothing."""
    editor.send_request_async(method, params).add_done_callback(lambda reply: reply.cancelled() or reply.exception())
