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
        self.targets = {prefix for prefix in self._prefixes.values() if prefix}
        self.is_complete = len(keys) == len(program.derived("Intrinsic"))
        """False if one has no usable name."""

    def clashes(self, describe: Callable[[Record], Intrinsic]) -> list[Diagnostic]:
        found: list[Diagnostic] = []
        first: Record | None = None
        stem: Record | None = None
        for record in self.records:
            name, prefix = self._names[record], self._prefixes[record]
            if first is not None and self._names[first] == name:
                found.append(_clash(record, f"Intrinsic '{name}' is already defined", first))
                continue
            if first is not None and self._prefixes[first] != prefix:
                stem = None
            first = record
            if not prefix and name.removeprefix("llvm.").partition(".")[0] in self.targets:
                found.append(_target_clash(record, name))
            # llvm-tblgen holds one overloaded name against those that follow, and passes over the first that differs.
            if stem is None:
                stem = record if _is_overloaded(record, describe) else None
            elif name.startswith(self._names[stem] + "."):
                found += self._suffix_clash(record, stem)
            else:
                stem = None
        return found

    def _suffix_clash(self, record: Record, stem: Record) -> list[Diagnostic]:
        """An overloaded intrinsic is called by its name and its types, which another's name must not look like."""
        name, start = self._names[record], self._names[stem]
        suffix = name[len(start) + 1 :].partition(".")[0]
        if not _MANGLED_TYPE.fullmatch(suffix):
            return []
        message = f"intrinsic '{name}' cannot share prefix '{start}.{suffix}' with the overloaded intrinsic '{start}'"
        return [_clash(record, message, stem)]


def _is_overloaded(record: Record, describe: Callable[[Record], Intrinsic]) -> bool:
    try:
        return describe(record).is_overloaded
    except Fault:
        return False


def _target_clash(record: Record, name: str) -> Diagnostic:
    target = name.removeprefix("llvm.").partition(".")[0]
    message = (
        f"target independent intrinsic '{name}' has prefix 'llvm.{target}' that conflicts with "
        f"intrinsics for target '{target}': set its TargetPrefix"
    )
    return rejection(INVALID_INTRINSIC, record, record.span, message).diagnostic


def _clash(record: Record, message: str, other: Record) -> Diagnostic:
    labels = (Label(other.span, "the other intrinsic"),)
    return rejection(INVALID_INTRINSIC, record, record.span, message, labels).diagnostic
