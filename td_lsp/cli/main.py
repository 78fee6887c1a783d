"""Chooses the command, runs it, and turns every way of ending into an exit status."""

import argparse
import gc
import os
import re
import signal
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from typing import Any, Final, NoReturn

from td_lsp.base.markup import terminal_line
from td_lsp.cli.errors import CommandError, UsageError
from td_lsp.cli.process import Terminated, stand_in_for_closed_streams, unwind_on_signals
from td_lsp.version import VERSION_AND_ENGINE

_SIGNALLED: Final = 128
PIPE_CLOSED: Final = 141
_ONE_DASH_FLAG: Final = re.compile(r"-[a-z][a-z0-9-]+(=\S*)?")

# Each is a module of this package with `add_arguments(parser)` and `run(arguments)`, imported only when it is used.
COMMANDS: Final = {
    "check": "print every diagnostic",
    "matcher": "write what llvm-tblgen -gen-dag-isel writes",
    "records": "write the defs as llvm-tblgen --print-records does",
    "diff": "say what has changed in meaning since a git revision, or against another folder",
    "select": "run the matcher on the DAGs in a log",
    "locate": "name the check and the patterns at an index of the matcher table",
    "find": "find instructions by encoding or mnemonic, and patterns by their dag",
    "imports": "say of each pattern whether GlobalISel imports it",
    "graph": "draw a DAG of a log",
}


def main() -> NoReturn:
    words = sys.argv[1:]
    stand_in_for_closed_streams()
    if not words or words[0] not in COMMANDS:
        sys.exit(run(words))
    unwind_on_signals()
    gc.disable()
    status = run(words)
    with suppress(OSError):
        sys.stdout.flush()
        sys.stderr.flush()
    os._exit(status)  # Freeing millions of objects one by one would take seconds.


def run(words: Sequence[str]) -> int:
    try:
        arguments = _parser(words[0] if words else "").parse_args(_with_two_dashes(words))
        return _serve() if arguments.command is None else _run_command(arguments)
    except SystemExit as stop:
        return stop.code if isinstance(stop.code, int) else 0
    except KeyboardInterrupt as stop:
        return _SIGNALLED + (stop.number if isinstance(stop, Terminated) else signal.SIGINT)
    except BrokenPipeError:
        return PIPE_CLOSED
    except CommandError as error:
        return _complain(str(error), 2 if isinstance(error, UsageError) else 1)
    except MemoryError:
        return _complain("out of memory", 1)
    except Exception as error:
        if os.environ.get("TD_LSP_DEBUG"):
            raise
        return _complain(f"internal error: {type(error).__name__}: {error} (TD_LSP_DEBUG=1 shows where)", 1)


def _with_two_dashes(words: Sequence[str]) -> list[str]:
    """LLVM's tools take a long flag with one dash. argparse would read `-dump-json` as `-d` with a path."""
    end = words.index("--") if "--" in words else len(words)
    return [f"-{word}" if _ONE_DASH_FLAG.fullmatch(word) else word for word in words[:end]] + list(words[end:])


def _serve() -> int:
    from td_lsp.server import serve

    return serve()


def _run_command(arguments: argparse.Namespace) -> int:
    from td_lsp.base.deep_stack import call_with_deep_stack
    from td_lsp.base.helper import stop_helpers, wait_for_helpers

    try:
        status: int = call_with_deep_stack(lambda: arguments.run(arguments))
    except BaseException:
        stop_helpers()
        raise
    finally:
        wait_for_helpers()
    return status


def _complain(message: str, status: int) -> int:
    with suppress(OSError):
        print(f"td-lsp: error: {terminal_line(message)}", file=sys.stderr)
    return status


class _PrintVersion(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: Any, **__: Any) -> NoReturn:
        print(f"td-lsp {VERSION_AND_ENGINE}")
        parser.exit()


def _parser(chosen: str) -> argparse.ArgumentParser:
    description = "A language server and checker for LLVM's TableGen. Without a command, it serves LSP on stdio."
    parser = argparse.ArgumentParser(prog="td-lsp", description=description)
    parser.add_argument("--version", action=_PrintVersion, nargs=0, help="print the version and exit")
    parser.add_argument("--stdio", action="store_true", help="serve LSP on stdio (the default)")
    parser.add_argument("--clientProcessId", help=argparse.SUPPRESS)  # VS Code's client adds it.
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
        if name == chosen:
            module = import_module(f"td_lsp.cli.{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    return parser
