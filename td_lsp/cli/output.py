"""Writes results and diagnostics."""

import os
import sys
from collections.abc import Iterable, Sequence
from typing import BinaryIO, TextIO

from td_lsp.base.markup import terminal_line
from td_lsp.base.text import encode
from td_lsp.cli.errors import CommandError, UsageError
from td_lsp.cli.formats.text import format_text
from td_lsp.workspace.checking.findings import Finding
from td_lsp.workspace.storage.atomic_file import replacing
from td_lsp.workspace.storage.paths import canonical


def write_output(path: str | None, content: str | Iterable[str], only_if_changed: bool = False) -> None:
    """Writes to stdout if there is no path or it is `-`. A file is replaced whole or not at all."""
    parts = [content] if isinstance(content, str) else content
    if path is None or path == "-":
        sys.stdout.flush()
        _write(sys.stdout.buffer, parts)
        return
    try:
        with replacing(path, only_if_changed) as stream:
            _write(stream, parts)
    except OSError as error:
        raise CommandError(f"cannot write '{path}': {error.strerror or error}") from error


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
        sys.stderr.write(format_text(findings, uses_colour(sys.stderr)))


def print_notice(message: str | None, kind: str = "note") -> None:
    if message:
        print(f"td-lsp: {kind}: {terminal_line(message)}", file=sys.stderr)
