"""The start of a worker process, and its end of the pipe."""

import contextlib
import gc
import os
import pickle
import signal
import sys
import threading
import traceback
from queue import SimpleQueue
from typing import BinaryIO, Final, NoReturn

from td_lsp.base.deep_stack import call_with_deep_stack

_PR_SET_PDEATHSIG: Final = 1


def main() -> NoReturn:
    gc.disable()
    _end_with_server()
    # The reading thread should get its turn soon, however busy the other is.
    sys.setswitchinterval(0.001)
    # Whatever prints by mistake must not reach the pipe.
    output = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    arrivals: SimpleQueue[object] = SimpleQueue()
    threading.Thread(target=_read, args=(arrivals,), daemon=True).start()
    try:
        call_with_deep_stack(lambda: _work(arrivals, output))
    except (BrokenPipeError, SystemExit):
        pass
    except BaseException:
        traceback.print_exc()
    os._exit(1)


def _work(arrivals: SimpleQueue[object], output: BinaryIO) -> NoReturn:
    from td_lsp.lsp.worker.catalog import Catalog
    from td_lsp.lsp.worker.scheduler import Scheduler
    from td_lsp.syntax.table import load_table
    from td_lsp.workspace.storage.cache import DiskCache

    def send(message: object) -> None:
        output.write(pickle.dumps(message))
        output.flush()

    catalog = Catalog()
    send(catalog.greeting)
    cache = DiskCache()
    load_table(cache)  # The server is still starting, so that time is free.
    Scheduler(arrivals, send, catalog, cache).run()


def _read(arrivals: SimpleQueue[object]) -> NoReturn:
    try:
        while True:
            arrivals.put(pickle.load(sys.stdin.buffer))
    finally:
        os._exit(0)


def _end_with_server() -> None:
    """The end of the pipe ends a worker too, but only once compiled code lets the reading thread run."""
    if sys.platform == "linux":
        with contextlib.suppress(ImportError, OSError, AttributeError):
            import ctypes

            ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
