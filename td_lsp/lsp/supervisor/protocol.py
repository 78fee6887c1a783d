"""JSON-RPC over pygls, with parameters left as JSON, and the protocol's errors for messages out of shape or order.

pygls has no public way to send an error without an id, or to take a response that it has not parsed. This module uses
its private members for that, so `pyproject.toml` pins its minor version.
"""

import json
import logging
import re
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from enum import Enum, auto
from typing import BinaryIO, Final

import attrs
import cattrs
from lsprotocol import types
from pygls.exceptions import JsonRpcException, JsonRpcInternalError
from pygls.io_ import StdinAsyncReader, run_async
from pygls.protocol import JsonRPCNotification, JsonRPCProtocol, JsonRPCRequestMessage
from pygls.server import JsonRPCServer

from td_lsp.lsp.shapes import Json

# An escaped backslash, a surrogate pair, or (the group) a surrogate alone.
_ESCAPE: Final = re.compile(rb"\\\\|\\ud[89ab]..\\ud[c-f]..|(\\ud[89a-f]..)")
_LOG: Final = logging.getLogger("td-lsp")


class Phase(Enum):
    NEW = auto()
    SERVING = auto()
    SHUT_DOWN = auto()


class Protocol(JsonRPCProtocol):
    phase = Phase.NEW

    def structure_message(self, data: dict[str, object]) -> Json:
        """Handlers check what they read. Generating converters for `initialize` alone would delay the start."""
        return data

    def handle_message(self, message: object) -> None:
        if not isinstance(message, dict):
            self.refuse(None, types.ErrorCodes.InvalidRequest, "A message must be an object")
            return
        identifier, method = message.get("id"), message.get("method")
        if type(identifier) not in (int, str):
            identifier = None
        if method is None and ("result" in message or "error" in message):
            self._take_response(identifier, message)
        elif message.get("jsonrpc") != self.VERSION or not isinstance(method, str):
            self.refuse(identifier, types.ErrorCodes.InvalidRequest, "Not a JSON-RPC 2.0 request")
        elif "id" not in message:
            self._take_notification(method, message.get("params"))
        elif identifier is None:
            self.refuse(None, types.ErrorCodes.InvalidRequest, "An id must be an integer or a string")
        else:
            self._take_request(identifier, method, message.get("params"))

    def refuse(self, identifier: int | str | None, code: types.ErrorCodes, message: str) -> None:
        self._send_data({"jsonrpc": self.VERSION, "id": identifier, "error": {"code": code, "message": message}})

    def _take_request(self, identifier: int | str, method: str, params: Json) -> None:
        if self.phase is Phase.NEW and method != types.INITIALIZE:
            self.refuse(identifier, types.ErrorCodes.ServerNotInitialized, "The first request must be 'initialize'")
        elif self.phase is Phase.SHUT_DOWN:
            self.refuse(identifier, types.ErrorCodes.InvalidRequest, "The server has shut down")
        elif self.phase is Phase.SERVING and method == types.INITIALIZE:
            self.refuse(identifier, types.ErrorCodes.InvalidRequest, "The server is already initialized")
        elif method not in self.fm.features:
            self.refuse(identifier, types.ErrorCodes.MethodNotFound, f"Unknown request '{method}'")
        else:
            super().handle_message(JsonRPCRequestMessage(identifier, method, self.VERSION, params))

    def _take_notification(self, method: str, params: Json) -> None:
        if method == types.CANCEL_REQUEST:
            if isinstance(params, dict) and isinstance(params.get("id"), int | str):
                self._handle_cancel_notification(params["id"])
        elif method in self.fm.builtin_features and (self.phase is Phase.SERVING or method == types.EXIT):
            super().handle_message(JsonRPCNotification(method, self.VERSION, params))

    def _take_response(self, identifier: int | str | None, message: dict[str, object]) -> None:
        if identifier is not None and identifier in self._result_types:
            failure = types.ResponseError(types.ErrorCodes.InternalError, str(message.get("error")))
            self._handle_response(identifier, message.get("result"), failure if "error" in message else None)

    def _send_response(self, msg_id: int | str, result: Json = None, error: types.ResponseError | None = None) -> None:
        outcome = {"result": result} if error is None else {"error": {"code": error.code, "message": error.message}}
        self._send_data({"jsonrpc": self.VERSION, "id": msg_id, **outcome})


class Server(JsonRPCServer):
    protocol: Protocol

    def __init__(self) -> None:
        super().__init__(Protocol, _shallow_converter)
        logging.getLogger("pygls").setLevel(logging.CRITICAL)  # It logs every refusal with a traceback.

    async def read_until_end(self, stdin: BinaryIO, stdout: BinaryIO) -> None:
        self.protocol.set_writer(_Output(stdout))
        reader = StdinAsyncReader(stdin, ThreadPoolExecutor(1))
        await run_async(threading.Event(), reader, self.protocol, error_handler=self.report_server_error)

    def report_server_error(self, error: Exception, source: object) -> None:
        if isinstance(error, json.JSONDecodeError | UnicodeDecodeError | RecursionError):
            self.protocol.refuse(None, types.ErrorCodes.ParseError, "The message is not valid JSON")
        elif isinstance(error, JsonRpcInternalError) or not isinstance(error, JsonRpcException):
            _LOG.error("%s", error, exc_info=sys.exception())


class _Output:
    """Replaces bytes that were not UTF-8 in a source file: Neovim drops a message that holds a lone surrogate."""

    def __init__(self, stream: BinaryIO) -> None:
        self._stream = stream

    def write(self, data: bytes) -> None:
        if rb"\ud" in data:
            data = _ESCAPE.sub(lambda escape: rb"\ufffd" if escape[1] else escape[0], data)
        try:
            self._stream.write(data)
            self._stream.flush()
        except OSError:
            pass  # The editor is gone, and the end of our input follows.

    def close(self) -> None:
        self._stream.close()


def _shallow_converter() -> cattrs.Converter:
    def members(message: JsonRPCNotification | JsonRPCRequestMessage) -> dict[str, object]:
        return attrs.asdict(message, recurse=False, filter=lambda member, value: value is not None)

    converter = cattrs.Converter()
    for kind in (JsonRPCNotification, JsonRPCRequestMessage):
        converter.register_unstructure_hook(kind, members)
    return converter
