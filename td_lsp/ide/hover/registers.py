"""A register class's members, types and size."""

import re
from typing import Final

from td_lsp.analysis.records.reading import read_int, read_optional_record, read_record, read_records
from td_lsp.analysis.records.record import Record
from td_lsp.base.markup import markdown_code, markdown_text
from td_lsp.ide.hover.words import bullets, codes, labels, paragraphs
from td_lsp.isel.patterns.trees.places import counted
from td_lsp.machine.target import Target

_NUMBERED: Final = re.compile(r"(\D*)(\d{1,9})(\D*)")
_SHORTEST_RANGE: Final = 3


def class_facts(target: Target, record: Record) -> str:
    """Also takes a RegisterOperand or a RegClassByHwMode."""
    if record.derives("RegisterOperand"):
        return class_facts(target, read_record(record, "RegClass"))
    if record.derives("RegClassByHwMode"):
        pairs = target.hw_modes().pairs(record)
        return bullets(f"{markdown_code(chosen.label)} in {markdown_text(mode.label)}" for mode, chosen in pairs)
    if not record.derives("RegisterClass"):
        return ""
    names = [register.name for register in target.bank().sets.members.get(record)]
    heading = f"**Register class** {markdown_code(record.label)}: {counted(len(names), 'register')}"
    lines = [
        codes(as_ranges(names), 16),
        f"Types: {labels(read_records(record, 'RegTypes'))}",
        f"Size: {_size(target, record)}",
        "Not allocatable" if record.get("isAllocatable") is False else "",
    ]
    return paragraphs(heading, bullets(lines))


def as_ranges(names: list[str]) -> list[str]:
    """Keeps their order, and writes X1, X2, X3 as X1...X3."""
    runs: list[list[str]] = []
    for name in names:
        if runs and _successor(runs[-1][-1]) == name:
            runs[-1].append(name)
        else:
            runs.append([name])
    return [each for run in runs for each in ([f"{run[0]}...{run[-1]}"] if len(run) >= _SHORTEST_RANGE else run)]


def _successor(name: str) -> str:
    parts = _NUMBERED.fullmatch(name)
    return "" if parts is None else f"{parts[1]}{int(parts[2]) + 1}{parts[3]}"


def _size(target: Target, record: Record) -> str:
    by_mode = read_optional_record(record, "RegInfos")
    sizes = (
        {} if by_mode is None else {mode: read_int(info, "RegSize") for mode, info in target.hw_modes().pairs(by_mode)}
    )
    if len(set(sizes.values())) > 1:
        return ", ".join(f"{size} bits in {markdown_text(mode.label)}" for mode, size in sizes.items())
    return counted(next(iter(sizes.values())) if sizes else target.bank().size(record)[0], "bit")
