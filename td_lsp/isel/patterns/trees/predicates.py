"""The predicate of a fragment: what it tests."""

from typing import Final

from td_lsp.analysis.records.reading import (
    read_list,
    read_optional_bit,
    read_optional_int,
    read_optional_record,
    read_string,
)
from td_lsp.analysis.records.record import Record
from td_lsp.analysis.values.value import UNSET

ACCESSES: Final = ("IsLoad", "IsStore", "IsAtomic")
_EXTENSIONS: Final = ("IsNonExtLoad", "IsAnyExtLoad", "IsSignExtLoad", "IsZeroExtLoad")
_ORDERINGS: Final = """
    Monotonic Acquire Release AcquireRelease SequentiallyConsistent
    AcquireOrStronger WeakerThanAcquire ReleaseOrStronger WeakerThanRelease
"""
# Setting these fields to false is a test of its own.
_OPPOSITES: Final = {
    "IsTruncStore": "IsNonTruncStore",
    "IsAtomicOrderingAcquireOrStronger": "IsAtomicOrderingWeakerThanAcquire",
    "IsAtomicOrderingReleaseOrStronger": "IsAtomicOrderingWeakerThanRelease",
}
_ENABLING: Final = (*ACCESSES, "HasNoUse", "HasOneUse")
_REFINING: Final = (
    "IsUnindexed",
    "IsTruncStore",
    *_EXTENSIONS,
    *[f"IsAtomicOrdering{name}" for name in _ORDERINGS.split()],
)


class Predicate:
    """`tests` names the built-in tests that apply: the fields that are true or set, and `_OPPOSITES` of false ones."""

    def __init__(self, record: Record, arguments: list[str]) -> None:
        self.record = record
        self.arguments = arguments
        self.node_code = read_string(record, "PredicateCode")
        self.immediate_code = read_string(record, "ImmediateCode")
        self.is_apint = bool(self.immediate_code and _flag(record, "IsAPInt"))
        self.is_apfloat = bool(self.immediate_code and _flag(record, "IsAPFloat"))
        self.uses_operands = _flag(record, "PredicateCodeUsesOperands") is True
        self.tests = {field for field in _ENABLING if _flag(record, field)}
        self.is_always_true = not (self.tests or self.node_code or self.immediate_code)
        self.has_two_gisel_codes = _is_set(record, "GISelLeafPredicateCode") and bool(record.get("GISelPredicateCode"))
        self.node_classes: list[str] = []
        """The C++ class of the root of each alternative."""
        self.memory_type: Record | None = None
        self.scalar_memory_type: Record | None = None
        self.address_spaces: list[int] | None = None
        self.has_unset_space = False
        self.minimum_alignment = 0
        if not self.is_always_true:
            self._read_refinements()

    @property
    def name(self) -> str:
        return f"Predicate_{self.record.name}"

    def _read_refinements(self) -> None:
        record = self.record
        for field in _REFINING:
            value = _flag(record, field)
            if value:
                self.tests.add(field)
            elif value is not None and field in _OPPOSITES:
                self.tests.add(_OPPOSITES[field])
        if _is_set(record, "MemoryVT"):
            self.memory_type = read_optional_record(record, "MemoryVT")
            self.tests.add("MemoryVT")
        if _is_set(record, "ScalarMemoryVT"):
            self.scalar_memory_type = read_optional_record(record, "ScalarMemoryVT")
            self.tests.add("ScalarMemoryVT")
        if _is_set(record, "AddressSpaces"):
            spaces = read_list(record, "AddressSpaces")
            self.address_spaces = [space if isinstance(space, int) else 0 for space in spaces]
            self.has_unset_space = UNSET in spaces and not self.tests.isdisjoint(ACCESSES)
            self.tests.add("AddressSpaces")
        if _is_set(record, "MinAlignment"):
            self.minimum_alignment = max(0, read_optional_int(record, "MinAlignment") or 0)
            if self.minimum_alignment:
                self.tests.add("MinAlignment")


def _flag(record: Record, field: str) -> bool | None:
    return read_optional_bit(record, field) if record.has(field) else None


def _is_set(record: Record, field: str) -> bool:
    return record.has(field) and record.get(field) is not UNSET
