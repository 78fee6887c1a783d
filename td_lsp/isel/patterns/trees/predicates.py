"""The predicate of a fragment: what it tests, and its C++."""

from typing import Final

from td_lsp.analysis.faults import Fault
from td_lsp.analysis.records.reading import (
    read_ints,
    read_optional_bit,
    read_optional_int,
    read_optional_record,
    read_string,
)
from td_lsp.analysis.records.record import Record
from td_lsp.analysis.values.value import UNSET
from td_lsp.base.diagnostics import Diagnostic
from td_lsp.base.rules.patterns import INVALID_PREDICATE
from td_lsp.releases.patterns import PatternTraits

_ACCESSES: Final = ("IsLoad", "IsStore", "IsAtomic")
_EXTENSIONS: Final = {
    "IsNonExtLoad": "NON_EXTLOAD",
    "IsAnyExtLoad": "EXTLOAD",
    "IsSignExtLoad": "SEXTLOAD",
    "IsZeroExtLoad": "ZEXTLOAD",
}
_ORDERING: Final = "cast<AtomicSDNode>(N)->getMergedOrdering()"
_ORDERINGS: Final = {
    **{
        f"IsAtomicOrdering{name}": f"{_ORDERING} != AtomicOrdering::{name}"
        for name in ("Monotonic", "Acquire", "Release", "AcquireRelease", "SequentiallyConsistent")
    },
    "IsAtomicOrderingAcquireOrStronger": f"!isAcquireOrStronger({_ORDERING})",
    "IsAtomicOrderingWeakerThanAcquire": f"isAcquireOrStronger({_ORDERING})",
    "IsAtomicOrderingReleaseOrStronger": f"!isReleaseOrStronger({_ORDERING})",
    "IsAtomicOrderingWeakerThanRelease": f"isReleaseOrStronger({_ORDERING})",
}
# Setting these fields to false is a test of its own.
_OPPOSITES: Final = {
    "IsTruncStore": "IsNonTruncStore",
    "IsAtomicOrderingAcquireOrStronger": "IsAtomicOrderingWeakerThanAcquire",
    "IsAtomicOrderingReleaseOrStronger": "IsAtomicOrderingWeakerThanRelease",
}
_TRUNCATIONS: Final = ("IsNonTruncStore", "IsTruncStore")
_ENABLING: Final = (*_ACCESSES, "HasNoUse", "HasOneUse")
_REFINING: Final = ("IsUnindexed", "IsTruncStore", *_EXTENSIONS, *_ORDERINGS)


class Predicate:
    """`tests` names the built-in tests that apply: the fields that are true or set, and `_OPPOSITES` of false ones."""

    def __init__(self, record: Record, arguments: list[str], traits: PatternTraits) -> None:
        self.record = record
        self.arguments = arguments
        self.node_code = read_string(record, "PredicateCode")
        self.immediate_code = read_string(record, "ImmediateCode")
        self.uses_operands = _flag(record, "PredicateCodeUsesOperands") is True
        self.tests = {field for field in _ENABLING if _flag(record, field)}
        self.is_always_true = not (self.tests or self.node_code or self.immediate_code)
        self.has_two_gisel_codes = _is_set(record, "GISelLeafPredicateCode") and bool(record.get("GISelPredicateCode"))
        self.node_classes: list[str] = []
        """The C++ class of the root of each alternative."""
        self.memory_type: Record | None = None
        self.scalar_memory_type: Record | None = None
        self.address_spaces: list[int] | None = None
        self.minimum_alignment = 0
        self._traits = traits
        self._code = ""
        if not self.is_always_true:
            self._read_refinements()

    @property
    def name(self) -> str:
        return f"Predicate_{self.record.name}"

    @property
    def immediate_type(self) -> str:
        """The C++ type of `Imm` in the immediate code."""
        if _flag(self.record, "IsAPInt"):
            return "const APInt &"
        return "const APFloat &" if _flag(self.record, "IsAPFloat") else "int64_t"

    @property
    def code(self) -> str:
        """The body of the test."""
        self.check()
        return self._code

    def check(self) -> None:
        """Like llvm-tblgen, this refuses fields that disagree only where a pattern uses the predicate."""
        if not self._code:
            complaint = self._complaint()
            if complaint:
                record = self.record
                message = f"In the predicate of '{record.label}': {complaint}"
                raise Fault(Diagnostic(INVALID_PREDICATE, record.span, message, chain=record.chain()))
            self._code = self._on_immediate() if self.immediate_code else self._on_node()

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
            self.address_spaces = read_ints(record, "AddressSpaces")
            self.tests.add("AddressSpaces")
        if _is_set(record, "MinAlignment"):
            self.minimum_alignment = max(0, read_optional_int(record, "MinAlignment") or 0)
            if self.minimum_alignment:
                self.tests.add("MinAlignment")

    def _refinements(self) -> dict[str, list[str]]:
        """Returns the tests that go with each kind of access."""
        memory = ["MemoryVT", "AddressSpaces"]
        plain = [*memory, "MinAlignment", "IsUnindexed", "ScalarMemoryVT"]
        extensions = list(_EXTENSIONS) if self._traits.has_atomic_extensions else ["IsSignExtLoad", "IsZeroExtLoad"]
        return {
            "IsLoad": [*plain, *_EXTENSIONS],
            "IsStore": [*plain, *_TRUNCATIONS],
            "IsAtomic": [*memory, *extensions, *_ORDERINGS],
        }

    def _complaint(self) -> str:
        refinements = self._refinements()
        ignored = ("AddressSpaces", "MinAlignment", "IsAtomicOrderingWeakerThanRelease")
        if self.immediate_code:
            for test in ("IsLoad", "IsStore", *refinements["IsLoad"], *_TRUNCATIONS):
                if test in self.tests and test not in ignored:
                    return f"{test} cannot be used with ImmLeaf or its subclasses"
            return ""
        if len(set(self.node_classes)) > 1:
            classes = ", ".join(sorted(set(self.node_classes)))
            return f"PatFrags trees do not have consistent class, so N has no one C++ type: {classes}"
        for group in (list(_ACCESSES), list(_EXTENSIONS)):
            clashing = [test for test in group if test in self.tests]
            if len(clashing) > 1:
                return f"{' and '.join(clashing)} are mutually exclusive"
        for test in sorted(self.tests):
            accesses = [access for access in _ACCESSES if test in refinements[access]]
            if accesses and test not in ignored and self.tests.isdisjoint(accesses):
                return f"{test} requires {' or '.join(accesses)}"
        for access in _ACCESSES:
            if access in self.tests and self.tests.isdisjoint(refinements[access]):
                return f"{access} cannot be used by itself: also set a field such as MemoryVT"
        return ""

    def _on_immediate(self) -> str:
        node = self._traits.predicate_node
        if _flag(self.record, "IsAPFloat"):
            value = f"cast<ConstantFPSDNode>({node})->getValueAPF()"
        elif _flag(self.record, "IsAPInt"):
            value = self._traits.predicate_integer
        else:
            value = f"cast<ConstantSDNode>({node})->getSExtValue()"
        return f"    {self.immediate_type} Imm = {value};\n{self.immediate_code}"

    def _on_node(self) -> str:
        node = self._traits.predicate_node
        node_class = self.node_classes[0] if self.node_classes else ""
        declaration = f"SDNode *N = {node}" if node_class == "SDNode" else f"auto *N = cast<{node_class}>({node})"
        lines = [] if self.tests.isdisjoint(_ACCESSES) else self._memory_lines()
        if "HasNoUse" in self.tests:
            lines.append(_reject(self._traits.no_use_test))
        if "HasOneUse" in self.tests:
            lines.append(_reject(self._traits.one_use_test))
        lines.append(self.node_code or "return true;\n")
        return f"    {declaration};\n    (void)N;\n" + "".join(lines)

    def _memory_lines(self) -> list[str]:
        """The table merges predicates whose text is equal, so even the white space follows llvm-tblgen."""
        lines = []
        if self.address_spaces is not None:
            outside = " && ".join([f"AddrSpace != {space % 2**64}" for space in self.address_spaces])
            lines.append("unsigned AddrSpace = cast<MemSDNode>(N)->getAddressSpace();\n")
            lines.append(f" if ({outside})\nreturn false;\n")
        if self.minimum_alignment:
            lines.append(f"if (cast<MemSDNode>(N)->getAlign() < Align({self.minimum_alignment}))\nreturn false;\n")
        if self.memory_type is not None:
            lines.append(_reject(f"cast<MemSDNode>(N)->getMemoryVT() != MVT::{self.memory_type.name}"))
        is_atomic = "IsAtomic" in self.tests
        node = f"cast<{'Atomic' if is_atomic else 'Load' if 'IsLoad' in self.tests else 'Store'}SDNode>(N)"
        if is_atomic:
            lines += [_reject(failure) for test, failure in _ORDERINGS.items() if test in self.tests]
        if "IsUnindexed" in self.tests:
            lines.append(_reject(f"{node}->getAddressingMode() != ISD::UNINDEXED"))
        for test, extension in _EXTENSIONS.items():
            if test in self.tests:
                is_testable = self._traits.has_atomic_extensions or not is_atomic
                failure = f"{node}->getExtensionType() != ISD::{extension}"
                lines.append(_reject(failure) if is_testable else "return false;\n")
        for test, negation in zip(_TRUNCATIONS, ("", "!"), strict=True):
            if test in self.tests:
                lines.append(" " + _reject(f"{negation}{node}->isTruncatingStore()"))
        if self.scalar_memory_type is not None:
            lines.append(_reject(f"{node}->getMemoryVT().getScalarType() != MVT::{self.scalar_memory_type.name}"))
        return lines


def _reject(condition: str) -> str:
    return f"if ({condition}) return false;\n"


def _flag(record: Record, field: str) -> bool | None:
    return read_optional_bit(record, field) if record.has(field) else None


def _is_set(record: Record, field: str) -> bool:
    return record.has(field) and record.get(field) is not UNSET
