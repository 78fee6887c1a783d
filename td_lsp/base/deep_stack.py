"""Runs code that recurses as deeply as the limits allow, which is far more than a default stack holds."""

import os
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from typing import Final, TypeVar

Result = TypeVar("Result")

# Only the pages that are touched cost memory. Windows, and a tight cap on address space, allow less than the first.
_STACK_SIZES: Final = (1 << 30, 255 << 20, 32 << 20)
_BYTES_PER_CALL: Final = 2_600
_SECONDS_TO_CLEAN_UP: Final = 1.0
# On Windows, Ctrl-C does not end a wait: it is heard only afterwards.
_SECONDS_BETWEEN_SIGNALS: Final = 0.2 if os.name == "nt" else None


def call_with_deep_stack(function: Callable[[], Result]) -> Result:
    """Returns what the function returns, or raises what it raises."""
    results: list[Result] = []
    errors: list[BaseException] = []
    ended = threading.Event()

    def work() -> None:
        try:
            results.append(function())
        except BaseException as error:
            errors.append(error)
        ended.set()

    thread = _start(work)
    try:
        while thread.is_alive():
            thread.join(_SECONDS_BETWEEN_SIGNALS)
    except KeyboardInterrupt:
        _interrupt(thread, ended)
        raise
    if errors:
        raise errors[0]
    return results[0]


def _start(work: Callable[[], None]) -> threading.Thread:
    usual_size = threading.stack_size()
    for size in _STACK_SIZES:
        thread = threading.Thread(target=work, daemon=True)
        sys.setrecursionlimit(size // _BYTES_PER_CALL)
        with suppress(RuntimeError, ValueError):
            threading.stack_size(size)
            thread.start()
        threading.stack_size(usual_size)
        if thread.ident is not None:
            return thread
    raise MemoryError


def _interrupt(thread: threading.Thread, ended: threading.Event) -> None:
    """Only the main thread hears Ctrl-C. Passing it on lets the other one remove a half-written file."""
    ctypes = import_module("ctypes")
    ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread.ident), ctypes.py_object(KeyboardInterrupt))
    ended.wait(_SECONDS_TO_CLEAN_UP)
