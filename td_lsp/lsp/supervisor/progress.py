"""Work-done progress that shows only if the work lasts."""

import asyncio
import os
from typing import Final

from td_lsp.lsp import shapes
from td_lsp.lsp.client import Client
from td_lsp.lsp.shapes import Json
from td_lsp.lsp.supervisor.editor import Editor

_DELAY_SECONDS: Final = 0.25


class Progress:
    def __init__(self, editor: Editor, client: Client, title: str, is_cancellable: bool = False) -> None:
        self.token = f"td-lsp/{os.urandom(8).hex()}"
        self._is_cancellable = is_cancellable
        self._editor = editor
        self._title = title
        self._report: shapes.ProgressValue = {"kind": "report", "percentage": 0}
        self._is_shown = False
        self._is_over = False
        if client.supports("window.workDoneProgress"):
            # Work that can be cancelled was asked for, and the user is looking for a sign of it.
            asyncio.get_running_loop().call_later(0 if is_cancellable else _DELAY_SECONDS, self._create)

    def advance(self, stage: str, fraction: float | None) -> None:
        # The protocol wants a percentage that never falls.
        percentage = max(self._report["percentage"], min(100, int(100 * (fraction or 0))))
        report: shapes.ProgressValue = {"kind": "report", "message": stage, "percentage": percentage}
        if report != self._report:
            self._report = report
            if self._is_shown:
                self._send(report)

    def end(self) -> None:
        if self._is_shown:
            self._send({"kind": "end"})
        self._is_shown, self._is_over = False, True

    def _create(self) -> None:
        if not self._is_over:
            reply = self._editor.send_request_async("window/workDoneProgress/create", {"token": self.token})
            reply.add_done_callback(self._begin)

    def _begin(self, reply: "asyncio.Future[Json]") -> None:
        if not reply.cancelled() and reply.exception() is None:
            self._is_shown = True
            self._send({**self._report, "kind": "begin", "title": self._title, "cancellable": self._is_cancellable})
            if self._is_over:  # Some editors spin from the token's creation to its end.
                self.end()

    def _send(self, value: shapes.ProgressValue) -> None:
        self._editor.notify("$/progress", {"token": self.token, "value": value})
