"""Reads the flags of a run of llvm-tblgen."""

import shlex
from collections.abc import Iterable

from td_lsp.backends.registry import BACKENDS
from td_lsp.checks.protocol import Run


def runs_of(command_lines: Iterable[str]) -> list[Run]:
    runs = []
    for line in command_lines:
        options = {name: value for name, _, value in (word.lstrip("-").partition("=") for word in shlex.split(line))}
        runs += [Run(backend, options) for backend in BACKENDS if backend.flag.lstrip("-") in options]
    return runs
