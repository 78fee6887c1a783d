"""Which predicates of fragments GlobalISel can test."""

from typing import Final

from td_lsp.analysis.records.reading import read_optional_record, read_optional_string, read_string
from td_lsp.analysis.records.record import Record
from td_lsp.isel.imports import obstacles
from td_lsp.isel.imports.attempt import Attempt
from td_lsp.isel.patterns.trees.predicates import Predicate
from td_lsp.isel.patterns.trees.tree import PatternNode

_ACCESSES: Final = frozenset(["IsLoad", "IsStore", "IsAtomic"])
_USES: Final = frozenset(["HasNoUse", "HasOneUse"])
_PLAIN_LOADS: Final = frozenset(["IsNonExtLoad", "IsAnyExtLoad"])
_EXTENDING_OPCODES: Final = {"IsSignExtLoad": "IfSignExtend", "IsZeroExtLoad": "IfZeroExtend"}
_CONVERSIONS: Final = frozenset([*_PLAIN_LOADS, *_EXTENDING_OPCODES, "IsTruncStore", "IsNonTruncStore"])
_EXACT: Final = ("Monotonic", "Acquire", "Release", "AcquireRelease", "SequentiallyConsistent")
_BOUNDS: Final = ("AcquireOrStronger", "WeakerThanAcquire", "ReleaseOrStronger", "WeakerThanRelease")
_EXACT_ORDERINGS: Final = frozenset([f"IsAtomicOrdering{name}" for name in _EXACT])
_ORDERING_BOUNDS: Final = frozenset([f"IsAtomicOrdering{name}" for name in _BOUNDS])


def check_root(attempt: Attempt, root: PatternNode) -> None:
    """A root is screened first, by a list of tests that is not quite that of `check_node`."""
    for call in root.calls:
        predicate = call.predicate
        if not (predicate.immediate_code or _may_be_on_root(attempt, predicate) or _has_code(predicate)):
            raise obstacles.untestable_predicate(root, predicate.record)


def check_node(attempt: Attempt, node: PatternNode, equivalent: Record) -> None:
    """One test that GlobalISel knows is enough: it then passes over the fragment's `PredicateCode`."""
    for call in node.calls:
        predicate = call.predicate
        if predicate.immediate_code or _is_built_in(attempt, node, predicate, equivalent):
            continue
        if _USES.isdisjoint(predicate.tests) and not _has_code(predicate):
            raise obstacles.untestable_predicate(node, predicate.record)


def check_leaf(leaf: PatternNode) -> None:
    for call in leaf.calls:
        if not read_optional_string(call.predicate.record, "GISelLeafPredicateCode"):
            raise obstacles.untestable_leaf(leaf, call.predicate.record)


def extending_opcode(node: PatternNode, equivalent: Record) -> Record | None:
    """Returns the opcode that an extending load has in place of the plain one."""
    for call in node.calls:
        tests = call.predicate.tests
        if "IsLoad" in tests or "IsAtomic" in tests:
            opcode = _extending_opcode(tests, equivalent)
            if opcode is not None:
                return opcode
    return None


def _extending_opcode(tests: set[str], equivalent: Record) -> Record | None:
    for test, field in _EXTENDING_OPCODES.items():
        opcode = read_optional_record(equivalent, field) if test in tests else None
        if opcode is not None:
            return opcode
    return None


def _has_code(predicate: Predicate) -> bool:
    return read_string(predicate.record, "GISelPredicateCode") != ""


def _tests_address(predicate: Predicate) -> bool:
    return not _ACCESSES.isdisjoint(predicate.tests) and bool(predicate.address_spaces or predicate.minimum_alignment)


def _is_unindexed(tests: set[str]) -> bool:
    return "IsUnindexed" in tests and ("IsLoad" in tests or "IsStore" in tests)


def _may_be_on_root(attempt: Attempt, predicate: Predicate) -> bool:
    tests = predicate.tests
    if not (_USES.isdisjoint(tests) and _CONVERSIONS.isdisjoint(tests)):
        return True
    if _is_unindexed(tests) or _tests_address(predicate):
        return True
    is_atomic = "IsAtomic" in tests
    knows_type = is_atomic or "IsLoad" in tests or ("IsStore" in tests and attempt.traits.tests_stored_type_at_root)
    if knows_type and predicate.memory_type is not None:
        return True
    return is_atomic and not (_EXACT_ORDERINGS.isdisjoint(tests) and _ORDERING_BOUNDS.isdisjoint(tests))


def _is_built_in(attempt: Attempt, node: PatternNode, predicate: Predicate, equivalent: Record) -> bool:
    tests = predicate.tests
    is_atomic = "IsAtomic" in tests
    is_load = "IsLoad" in tests or (is_atomic and attempt.traits.tests_atomic_extension)
    if predicate.has_unset_space:
        raise obstacles.unset_address_space(node, predicate.record)
    if _tests_address(predicate) or (is_load and not _PLAIN_LOADS.isdisjoint(tests)):
        return True
    is_truncating = "IsStore" in tests and "IsTruncStore" in tests
    has_own_opcode = _extending_opcode(tests, equivalent) is not None
    if not is_truncating and (has_own_opcode or "IsNonTruncStore" in tests):
        return True
    memory_type = predicate.memory_type
    if memory_type is not None and not _ACCESSES.isdisjoint(tests):
        if memory_type.derives("HwModeSelect") or not attempt.context.target.types().of(memory_type).has_llt:
            raise obstacles.no_memory_type(node, predicate.record)
        return True
    if is_truncating or _is_unindexed(tests) or not _ORDERING_BOUNDS.isdisjoint(tests):
        return True
    return is_atomic and not _EXACT_ORDERINGS.isdisjoint(tests)
