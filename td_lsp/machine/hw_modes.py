"""Hardware modes, and values that are selected by them."""

from contextlib import suppress
from typing import Final

from td_lsp.analysis.faults import Fault, follow_on
from td_lsp.analysis.program.program import Program
from td_lsp.analysis.records.reading import read_records, read_string
from td_lsp.analysis.records.record import Record
from td_lsp.base.diagnostics import Diagnostic
from td_lsp.base.rules.target import INVALID_HW_MODE
from td_lsp.machine.headers import declares, has_asserts
from td_lsp.machine.rejection import Remembered, problems_of, rejection
from td_lsp.releases.target import TargetTraits

DEFAULT_MODE: Final = 0
DEFAULT_NAME: Final = "DefaultMode"
_KINDS: Final = (
    ("ValueType", "ValueType"),
    ("RegClassByHwMode", "RegisterClass"),
    ("RegisterByHwMode", "Register"),
    ("RegInfoByHwMode", "RegInfo"),
    ("SubRegRangeByHwMode", "SubRegRange"),
    ("EncodingByHwMode", "InstructionEncoding"),
)


class HwMode:
    __slots__ = ("name", "number", "predicates", "record")

    def __init__(self, number: int, record: Record | None, predicates: list[Record]) -> None:
        self.number = number
        self.record = record
        self.name = DEFAULT_NAME if record is None else record.label
        if record is not None and record.is_anonymous:
            self.name = f"<{', '.join([predicate.label for predicate in predicates])}>"
        self.predicates = predicates

    @property
    def condition(self) -> str:
        """The C++ test. Raises Fault if a predicate has none."""
        if self.record is not None and not self.record.has("Predicates"):
            return f'MF->getSubtarget().checkFeatures("{read_string(self.record, "Features")}")'
        conditions = [read_string(predicate, "CondString") for predicate in self.predicates]
        return " && ".join([f"({condition})" for condition in conditions if condition])


class HwModes:
    """The target's modes: the default, then the others by name."""

    def __init__(self, program: Program, traits: TargetTraits) -> None:
        self._traits = traits
        self.have_features = declares(program, "HwMode", "Features")
        self._asserts_lists = has_asserts(program, "HwModeSelect")
        modes = dict.fromkeys(program.derived("HwMode"))
        for selection in program.derived("HwModeSelect"):
            with suppress(Fault):  # Its own check reports it.
                modes.update(dict.fromkeys(read_records(selection, "Modes")))  # Some may be written in place.
        self._records = [mode for mode in program.by_name(list(modes)) if mode.name != DEFAULT_NAME]
        self._numbers = {mode: number for number, mode in enumerate(self._records, 1)}
        self._all: list[HwMode] = []
        self.described: Remembered[HwMode] = Remembered(program, self._describe)
        self.selections: Remembered[dict[int, Record]] = Remembered(program, self._select, is_checked=False)

    def all(self) -> list[HwMode]:
        if len(self._all) <= len(self._records):
            self._all = [HwMode(DEFAULT_MODE, None, []), *[self.described.get(mode) for mode in self._records]]
        return self._all

    def without_condition(self) -> dict[int, Diagnostic]:
        """Returns the modes on which no pattern can depend, since a predicate of theirs has no C++."""
        faults: dict[int, Diagnostic] = {}
        for record in self._records:
            with suppress(Fault):  # Its own check reports it.
                for predicate in self.described.get(record).predicates:
                    for problem in problems_of(lambda each: read_string(each, "CondString"), predicate):
                        faults[self._numbers[record]] = problem
        return faults

    def _number(self, mode: Record) -> int:
        if mode not in self._numbers and mode.name != DEFAULT_NAME:
            # It is written in place in a field that nothing had read.
            self._records.append(mode)
            self._numbers[mode] = len(self._records)
        return self._numbers.get(mode, DEFAULT_MODE)

    def _describe(self, record: Record) -> HwMode:
        if self.have_features:
            read_string(record, "Features")  # llvm-tblgen rejects a mode without them.
        predicates = read_records(record, "Predicates") if record.has("Predicates") else []
        for predicate in predicates if self._traits.reads_unused_modes else []:
            read_string(predicate, "CondString")
        return HwMode(self._number(record), record, predicates)

    def pairs(self, record: Record) -> list[tuple[Record, Record]]:
        """Returns each mode of a HwModeSelect with its value."""
        modes = read_records(record, "Modes")
        objects = read_records(record, "Objects")
        if len(modes) == len(objects):
            return list(zip(modes, objects, strict=True))
        if self._asserts_lists:
            raise follow_on(record.span)
        message = (
            f"In '{record.label}' the lists Modes and Objects should have the same size, "
            f"but there are {len(modes)} modes and {len(objects)} values"
        )
        raise rejection(INVALID_HW_MODE, record, record.span, message)

    def _select(self, record: Record) -> dict[int, Record]:
        chosen: dict[int, Record] = {}
        for mode, value in self.pairs(record):
            number = self._number(mode)
            if number not in chosen:
                chosen[number] = value
            elif self._traits.rejects_repeated_modes:
                for base, kind in _KINDS:
                    if record.derives(base):
                        message = f"duplicate {kind} entry for HwMode {mode.label}: {value.label}"
                        raise rejection(INVALID_HW_MODE, record, record.span_of("Modes"), message)
        return {number: chosen[number] for number in sorted(chosen)}
