"""Tells what a second root adds to the one that it includes."""

from typing import Final

from td_lsp.analysis.program.program import Program
from td_lsp.machine.registers.bank import BANK_CLASSES
from td_lsp.syntax.outline import Outline

_MACHINE_CLASSES: Final = (*BANK_CLASSES, "HwMode", "Intrinsic", "Target")


def extension_files(outline: Outline, first_root: str) -> frozenset[str]:
    includes: dict[str, list[str]] = {}
    for link in outline.includes:
        if link.target is not None:
            includes.setdefault(link.span.locate().path, []).append(link.target)
    reached = [first_root]
    for path in reached:
        reached += includes.pop(path, [])
    return frozenset(outline.sources).difference(reached)


def reshapes_machine(program: Program, files: frozenset[str]) -> bool:
    """Both roots share one model of the machine, which must then hold what these files add to it."""
    records = (record for name in _MACHINE_CLASSES for record in program.derived_with_extension(name))
    return any(record.instance is None and record.unit.piece.source.path in files for record in records)
