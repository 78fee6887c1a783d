"""Subregister indices that reach beyond the registers that have them."""

from collections.abc import Iterator
from typing import ClassVar, Final

from td_lsp.analysis.faults import Fault
from td_lsp.analysis.records.reading import read_int, read_optional_record, read_records
from td_lsp.analysis.records.record import Record
from td_lsp.base.diagnostics import Diagnostic, Label, Rule, Severity
from td_lsp.checks.protocol import KITE, Check
from td_lsp.machine.rejection import found_in

_WIDE: Final = (
    KITE
    + """def low : SubRegIndex<32>;
def high : SubRegIndex<32, %d>;
def Doubles : RegisterTuples<[low, high], [(add F0, F2), (add F1, F3)]>;
def DPR : RegisterClass<"Kite", [f64], 64, (add Doubles)>;"""
)
SUBREGISTER_PAST_END: Final = Rule(
    "subregister-past-end",
    Severity.WARNING,
    "A subregister ends past its register",
    "The offset and size of its SubRegIndex add up to more bits than any register with that index has. Debug "
    "information and partial spills use these numbers. Write -1 for one that is unknown.",
    faulty=_WIDE % 64,
    fixed=_WIDE % 32,
)


class SubregisterPastEnd(Check):
    rules: ClassVar[tuple[Rule, ...]] = (SUBREGISTER_PAST_END,)

    def check_whole(self) -> Iterator[list[Diagnostic]]:
        widths: dict[Record, int] = {}
        # For an index, the widest class with a register that states it, and that register's def.
        widest: dict[Record, tuple[Record, Record]] = {}
        try:
            bank = self.target.bank()
            for register_class in bank.classes():
                width = widths[register_class] = self._width(register_class)
                for owner in dict.fromkeys([each.record for each in bank.sets.members.get(register_class)]):
                    for index in read_records(owner, "SubRegIndices"):
                        if index not in widest or width > widths[widest[index][0]]:
                            widest[index] = register_class, owner
                yield []
            for index, (register_class, owner) in widest.items():
                end, width = _end_of(index), widths[register_class]
                # The index of a tuple with gaps counts from the start of a larger register, which has it too.
                if 0 < width < end and not any(bank.has_index(each, index) for each in widths if widths[each] >= end):
                    yield [_finding(index, owner, register_class, width)]
        except Fault:
            return  # The back ends report it.

    def _width(self, register_class: Record) -> int:
        """Returns the most in any HwMode."""
        by_mode = read_optional_record(register_class, "RegInfos")
        infos = [] if by_mode is None else read_records(by_mode, "Objects")
        return max([self.target.bank().size(register_class)[0], *[read_int(info, "RegSize") for info in infos]])


def _end_of(index: Record) -> int:
    if read_optional_record(index, "SubRegRanges") is not None:
        return 0
    size, offset = read_int(index, "Size"), read_int(index, "Offset")
    return max(size, 0) + max(offset, 0)


def _finding(index: Record, owner: Record, register_class: Record, width: int) -> Diagnostic:
    message = f"'{index.label}' ends at bit {_end_of(index)}, past the {width} bits of '{owner.label}'"
    labels = (Label(owner.span, "this has the index"), Label(register_class.span, f"its widest class has {width} bits"))
    return found_in(index, Diagnostic(SUBREGISTER_PAST_END, index.span, message, labels))
