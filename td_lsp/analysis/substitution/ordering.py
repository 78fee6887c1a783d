"""llvm-tblgen's order of names: by bytes, except that runs of digits compare as numbers."""

import re
from typing import Final

from td_lsp.analysis.records.record import ANONYMOUS_NAME, Record
from td_lsp.base.spans import Span

_DIGITS: Final = re.compile(r"[0-9]+")


def _by_length(digits: re.Match[str]) -> str:
    return f"0{chr(len(digits[0]))}{digits[0]}"


def name_key(record: Record) -> str:
    if record.unit.evaluator.numbering.is_exact or "anonymous_" not in record.name:
        return _DIGITS.sub(_by_length, record.name)
    # A `defm` takes its number before its arguments make instances.
    return _key_at(record, record.unit.position, record.index + (0 if record.instance is None else 1))


def _key_at(record: Record, position: int, index: int) -> str:
    """In the editor an anonymous number means nothing, so the place that would decide it stands in."""
    number = f"anonymous_{position}_{index if record.is_anonymous else 0}_"
    return _DIGITS.sub(_by_length, ANONYMOUS_NAME.sub(number, record.name))


def by_name(records: list[Record]) -> list[Record]:
    if not records or records[0].unit.evaluator.numbering.is_exact:
        return sorted(records, key=name_key)
    keys: dict[Record, str] = {}
    numbered: set[Span] = set()
    for record in sorted(records, key=Record.order):
        if record.is_anonymous and record.origin is not None and record.span not in numbered:
            # The first instance of an anonymous def keeps the number from where the def was written.
            numbered.add(record.span)
            keys[record] = _key_at(record, record.origin.target.unit.position, record.span.start)
        else:
            keys[record] = name_key(record)
    return sorted(records, key=keys.__getitem__)
