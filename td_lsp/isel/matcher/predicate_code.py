"""The C++ that tests a fragment's predicate on a node of the SelectionDAG."""

from typing import Final

from td_lsp.analysis.faults import Fault
from td_lsp.analysis.program.memos import RecordMap
from td_lsp.analysis.values.value import UNSET
from td_lsp.base.diagnostics import Diagnostic
from td_lsp.base.rules.patterns import INVALID_PREDICATE
from td_lsp.isel.patterns.trees.predicates import ACCESSES, Predicate
from td_lsp.machine.target import Target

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
_TRUNCATIONS: Final = ("IsNonTruncStore", "IsTruncStore")


class PredicateCodes:
    def __init__(self, target: Target) -> None:
        self._traits = target.release.patterns
        self._codes: RecordMap[str] = RecordMap(target.program)

    def of(self, predicate: Predicate) -> str:
        """Returns the body of the test. Like llvm-tblgen, it refuses fields that disagree only when it is asked."""
        record = predicate.record
        code = self._codes.entries.get(record)
        if code is not None:
            return code
        complaint = self._complaint(predicate)
        if complaint:
            message = f"In the predicate of '{record.label}': {complaint}"
            raise Fault(Diagnostic(INVALID_PREDICATE, record.span, message, chain=record.chain()))
        code = self._on_immediate(predicate) if predicate.immediate_code else self._on_node(predicate)
        return self._codes.put(record, code)

    def _refinements(self) -> dict[str, list[str]]:
        """Returns the tests that go with each kind of access."""
        memory = ["MemoryVT", "AddressSpaces"]
        plain = [*memory, "MinAlignment", "IsUnindexed", "ScalarMemoryVT"]
        extensions = list(_EXTENSIONS) if self._traits.has_atomic_extensions else ["IsSignExtLoad", "IsZeroExtLoad"]
        truncations = list(_TRUNCATIONS) if self._traits.has_atomic_truncations else []
        return {
            "IsLoad": [*plain, *_EXTENSIONS],
            "IsStore": [*plain, *_TRUNCATIONS],
            "IsAtomic": [
                *memory,
                *extensions,
                *_ORDERINGS,
                *truncations,
            ],
        }

    def _complaint(self, predicate: Predicate) -> str:
        refinements = self._refinements()
        ignored = ("AddressSpaces", "MinAlignment", "IsAtomicOrderingWeakerThanRelease")
        if predicate.immediate_code:
            for test in ("IsLoad", "IsStore", *refinements["IsLoad"], *_TRUNCATIONS):
                if test in predicate.tests and test not in ignored:
                    return f"{test} cannot be used with ImmLeaf or its subclasses"
            is_stated = predicate.record.has("IsAPInt") and predicate.record.get("IsAPInt") is not UNSET
            return "" if is_stated else "ImmediateCode needs a value for IsAPInt, as an ImmLeaf has"
        if predicate.has_unset_space:
            return "AddressSpaces element must be integer, but one is unset"
        if len(set(predicate.node_classes)) > 1:
            classes = ", ".join(sorted(set(predicate.node_classes)))
            return f"PatFrags trees do not have consistent class, so N has no one C++ type: {classes}"
        for group in (list(ACCESSES), list(_EXTENSIONS)):
            clashing = [test for test in group if test in predicate.tests]
            if len(clashing) > 1:
                return f"{' and '.join(clashing)} are mutually exclusive"
        for test in sorted(predicate.tests):
            accesses = [access for access in ACCESSES if test in refinements[access]]
            if accesses and test not in ignored and predicate.tests.isdisjoint(accesses):
                return f"{test} requires {' or '.join(accesses)}"
        for access in ACCESSES:
            if access in predicate.tests and predicate.tests.isdisjoint(refinements[access]):
                return f"{access} cannot be used by itself: also set a field such as MemoryVT"
        return ""

    def _on_immediate(self, predicate: Predicate) -> str:
        node = self._traits.predicate_node
        if predicate.is_apfloat:
            value = f"cast<ConstantFPSDNode>({node})->getValueAPF()"
        elif predicate.is_apint:
            value = self._traits.predicate_integer
        else:
            value = f"cast<ConstantSDNode>({node})->getSExtValue()"
        declared = "const APInt &" if predicate.is_apint else "const APFloat &" if predicate.is_apfloat else "int64_t"
        return f"    {declared} Imm = {value};\n{predicate.immediate_code}"

    def _on_node(self, predicate: Predicate) -> str:
        node = self._traits.predicate_node
        node_class = predicate.node_classes[0] if predicate.node_classes else ""
        declaration = f"SDNode *N = {node}" if node_class == "SDNode" else f"auto *N = cast<{node_class}>({node})"
        lines = [] if predicate.tests.isdisjoint(ACCESSES) else self._memory_lines(predicate)
        if "HasNoUse" in predicate.tests:
            lines.append(_reject(self._traits.no_use_test))
        if "HasOneUse" in predicate.tests:
            lines.append(_reject(self._traits.one_use_test))
        lines.append(predicate.node_code or "return true;\n")
        return f"    {declaration};\n    (void)N;\n" + "".join(lines)

    def _memory_lines(self, predicate: Predicate) -> list[str]:
        """The table merges predicates whose text is equal, so even the white space follows llvm-tblgen."""
        lines = []
        if predicate.address_spaces is not None:
            outside = " && ".join([f"AddrSpace != {space % 2**64}" for space in predicate.address_spaces])
            lines.append("unsigned AddrSpace = cast<MemSDNode>(N)->getAddressSpace();\n")
            lines.append(f" if ({outside})\nreturn false;\n")
        if predicate.minimum_alignment:
            lines.append(f"if (cast<MemSDNode>(N)->getAlign() < Align({predicate.minimum_alignment}))\nreturn false;\n")
        if predicate.memory_type is not None:
            lines.append(_reject(f"cast<MemSDNode>(N)->getMemoryVT() != MVT::{predicate.memory_type.name}"))
        is_atomic = "IsAtomic" in predicate.tests
        node = f"cast<{'Atomic' if is_atomic else 'Load' if 'IsLoad' in predicate.tests else 'Store'}SDNode>(N)"
        if is_atomic:
            lines += [_reject(failure) for test, failure in _ORDERINGS.items() if test in predicate.tests]
        if "IsUnindexed" in predicate.tests:
            lines.append(_reject(f"{node}->getAddressingMode() != ISD::UNINDEXED"))
        for test, extension in _EXTENSIONS.items():
            if test in predicate.tests:
                is_testable = self._traits.has_atomic_extensions or not is_atomic
                failure = f"{node}->getExtensionType() != ISD::{extension}"
                lines.append(_reject(failure) if is_testable else "return false;\n")
        for test, negation in zip(_TRUNCATIONS, ("", "!"), strict=True):
            if test in predicate.tests and is_atomic:
                sizes = f"{node}->getMemoryVT().getSizeInBits()", f"{node}->getVal().getValueSizeInBits()"
                lines.append(_reject((" == " if negation else " != ").join(sizes)))
            elif test in predicate.tests:
                lines.append(" " + _reject(f"{negation}{node}->isTruncatingStore()"))
        if predicate.scalar_memory_type is not None:
            lines.append(_reject(f"{node}->getMemoryVT().getScalarType() != MVT::{predicate.scalar_memory_type.name}"))
        return lines


def _reject(condition: str) -> str:
    return f"if ({condition}) return false;\n"
