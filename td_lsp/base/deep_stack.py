"""Runs code that recurses as deeply as the limits allow, which is far more than a default stack holds."""

import sys
import threading
from collections.abc import Callable
from typing import Final, TypeVar

Result = TypeVar("Result")

# Only the pages that are touched cost memory. Windows, and a tight cap on address space, allow less than the first.
_STACK_SIZES: Final = (1 << 30, 255 << 20, 32 << 20)
_BYTES_PER_CALL: Final = 2_600


def call_with_deep_stack(function: Callable[[], Result]) -> Result:
    """Returns what the function returns, or raises what it raises."""
    results: list[Result] = []
    errors: list[BaseException] = []

    def work() -> None:
        try:
            results.append(function())
        except BaseException as error:
            errors.append(error)

    _start(work).join()
    if errors:
        raise errors[0]
    return results[0]


def _start(work: Callable[[], None]) -> threading.Thread:
    usual_size = threading.stack_size()
    for size in _STACK_SIZES:
        thread = threading.Thread(target=work, daemon=True)
        sys.setrecursionlimit(size // _BYTES_PER_CALL)
        try:
            threading.stack_size(size)
            thread.start()
        except (RuntimeError, ValueError):
            continue
        finally:
            threading.stack_size(usual_size)
        return thread
    raise MemoryError
