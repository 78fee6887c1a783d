"""Starts the language server."""

import gc
import os
import sys
from typing import NoReturn

from td_lsp.lsp.supervisor.process import WorkerProcess


def serve() -> NoReturn:
    """Serves LSP on stdio, then ends the process."""
    # The worker imports the engine on one core while we import pygls on the other.
    spare = WorkerProcess()
    gc.disable()
    import asyncio

    from td_lsp.lsp.messages import Greeting
    from td_lsp.lsp.supervisor.handlers import run

    gc.freeze()
    gc.enable()
    greeting = spare.receive()
    if not isinstance(greeting, Greeting):
        sys.exit(f"td-lsp: the analysis process {spare.describe_end()} as it started")
    try:
        status = asyncio.run(run(spare, greeting))
    except KeyboardInterrupt:
        status = 1
    sys.stderr.flush()
    os._exit(status)  # A normal exit would wait for the thread that reads stdin.
