"""Writes results and diagnostics."""

import errno
import os
import sys
from collections.abc import Iterable, Sequence
from contextlib import nullcontext, suppress
from typing import BinaryIO, TextIO

from td_lsp.base.markup import log_text, terminal_line
from td_lsp.base.text import encode
from td_lsp.cli.errors import CommandError, UsageError
from td_lsp.cli.formats.text import format_text
from td_lsp.workspace.checking.findings import Finding
from td_lsp.workspace.storage.atomic_file import replacing
from td_lsp.workspace.storage.paths import canonical


def write_output(path: str | None, content: str | Iterable[str], only_if_changed: bool = False) -> None:
    """Writes to stdout if there is no path or it is `-`. A file is replaced whole or not at all."""
    parts = [content] if isinstance(content, str) else content
    file = None if path == "-" else path
    try:
        with nullcontext(sys.stdout.buffer) if file is None else replacing(file, only_if_changed) as stream:
            _write(stream, parts)
    except BrokenPipeError:
        raise
    except OSError as error:
        if os.name == "nt" and file is None and error.errno == errno.EINVAL:  # So Windows tells of a closed pipe.
            raise BrokenPipeError from error
        name = "to stdout" if file is None else f"'{file}'"
        raise CommandError(f"cannot write {name}: {error.strerror or error}") from error


def protect_inputs(outputs: Iterable[str | None], inputs: Iterable[str]) -> None:
    sources = {canonical(path) for path in inputs}
    for path in outputs:
        if path is not None and path != "-" and canonical(path) in sources:
            raise UsageError(f"will not replace '{path}': it is one of the inputs")


def _write(stream: BinaryIO, parts: Iterable[str]) -> None:
    for part in parts:
        stream.write(encode(part))
    stream.flush()


def uses_colour(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def print_findings(findings: Sequence[Finding]) -> None:
    """Prints diagnostics beside a command's result, on stderr."""
    if findings:
        _write_aside(format_text(findings, uses_colour(sys.stderr)))


def print_notice(message: str | None, kind: str = "note") -> None:
    if message:
        _write_aside(log_text(f"td-lsp: {kind}: {terminal_line(message)}\n"))


def _write_aside(text: str) -> None:
    """The result and the exit status stand, even if stderr takes nothing."""
    with suppress(OSError):
        sys.stderr.write(text)
        sys.stderr.flush()
