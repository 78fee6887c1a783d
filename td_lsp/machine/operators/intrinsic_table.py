"""All intrinsics in the order of their IDs, and the clashes between their names."""

import re
from collections.abc import Callable
from typing import Final

from td_lsp.analysis.faults import Fault
from td_lsp.analysis.program.program import Program
from td_lsp.analysis.records.reading import read_string
from td_lsp.analysis.records.record import Record
from td_lsp.base.diagnostics import Diagnostic, Label
from td_lsp.base.rules.target import INVALID_INTRINSIC
from td_lsp.machine.operators.intrinsics import Intrinsic, name_in_ir
from td_lsp.machine.rejection import rejection
from td_lsp.releases.target import TargetTraits

_MANGLED_TYPE: Final = re.compile(
    r".*_.*|(?:a|v|nxv)[0-9].*|[pi][0-9]+|isVoid|Metadata|b?f16|f32|f64|f80|f128|ppcf128|x86amx"
)


class IntrinsicTable:
    def __init__(self, program: Program, traits: TargetTraits) -> None:
        self._names: dict[Record, str] = {}
        self._prefixes: dict[Record, str] = {}
        keys: dict[Record, tuple[str, str]] = {}
        for record in program.derived("Intrinsic"):
            try:
                name, prefix = name_in_ir(record), read_string(record, "TargetPrefix")
            except Fault:
                continue  # Its own check reports it.
            self._names[record] = name
            self._prefixes[record] = prefix
            keys[record] = (prefix if traits.sorts_intrinsics_by_prefix or not prefix else "target", name)
        self.records = sorted(keys, key=keys.__getitem__)
        self.numbers = {record: number for number, record in enumerate(self.records, 1)}

    def clashes(self, describe: Callable[[Record], Intrinsic]) -> list[Diagnostic]:
        found: list[Diagnostic] = []
        targets = set(self._prefixes.values())
        by_name: dict[str, Record] = {}
        for record in self.records:
            name = self._names[record]
            first = by_name.setdefault(name, record)
            parts = name.split(".")
            if first is not record:
                found.append(_clash(record, f"Intrinsic '{name}' is already defined", first))
            elif not self._prefixes[record] and len(parts) > 1 and parts[1] and parts[1] in targets:
                message = (
                    f"target independent intrinsic '{name}' has prefix 'llvm.{parts[1]}' that conflicts with "
                    f"intrinsics for target '{parts[1]}': set its TargetPrefix"
                )
                found.append(rejection(INVALID_INTRINSIC, record, record.span, message).diagnostic)
            else:
                found += self._suffix_clash(record, parts, by_name, describe)
        return found

    def _suffix_clash(
        self, record: Record, parts: list[str], by_name: dict[str, Record], describe: Callable[[Record], Intrinsic]
    ) -> list[Diagnostic]:
        """An overloaded intrinsic is called by its name and its types, which another's name must not look like."""
        for length in range(2, len(parts)):
            stem = by_name.get(".".join(parts[:length]))
            if stem is None or self._prefixes[stem] != self._prefixes[record]:
                continue
            try:
                if not describe(stem).is_overloaded:
                    continue
            except Fault:
                continue
            if not _MANGLED_TYPE.fullmatch(parts[length]):
                break
            message = (
                f"intrinsic '{self._names[record]}' cannot share prefix '{'.'.join(parts[: length + 1])}' "
                f"with another overloaded intrinsic '{self._names[stem]}'"
            )
            return [_clash(record, message, stem)]
        return []


def _clash(record: Record, message: str, other: Record) -> Diagnostic:
    labels = (Label(other.span, "the other intrinsic"),)
    return rejection(INVALID_INTRINSIC, record, record.span, message, labels).diagnostic
