"""Whether one source pattern matches every DAG that another does."""

from typing import Final

from td_lsp.analysis.records.record import Record
from td_lsp.isel.patterns.trees import kinds
from td_lsp.isel.patterns.trees.tree import PatternNode
from td_lsp.isel.patterns.types.typesets import TypeSet

_ANY_VALUE: Final = frozenset(
    (
        kinds.BARE_NAME,
        kinds.REGISTER_CLASS,
        kinds.REGISTER_OPERAND,
        kinds.CLASS_BY_MODE,
        kinds.POINTER_CLASS,
        kinds.REGISTER,
        kinds.ANY_VALUE,
    )
)

Test = tuple[Record | None, int, int]
"""What a node asks of the DAG: an operator, its number of operands or a constant's value, and its rough type."""


def _matches_any_value(node: PatternNode) -> bool:
    kind = node.operator.kind
    return kind in _ANY_VALUE or (kind == kinds.VALUE_TYPE and node.name != "")


def tested_children(node: PatternNode) -> list[PatternNode]:
    """The operands of a ComplexPattern are its outputs, which the matcher does not look at."""
    return node.children if node.operator.complex is None else []


def _rough_type(node: PatternNode) -> int:
    """Tells types apart, except for scalar integers, which often depend on the HwMode."""
    only = node.types[0].only if node.types else None
    return only.number if only is not None and (only.is_vector or only.is_fp) else 0


def any_value_test(node: PatternNode) -> Test:
    """Returns the test of a leaf that would match whatever has this node's type."""
    return None, 0, -1 - _rough_type(node)


def test_of(node: PatternNode) -> Test:
    if _matches_any_value(node):
        return any_value_test(node)
    if node.operator.kind == kinds.INTEGER:
        return None, node.value, _rough_type(node)
    return node.operator.record, len(tested_children(node)), _rough_type(node)


def covers(general: PatternNode, specific: PatternNode, bound: dict[str, str]) -> bool:
    """Types that depend on the HwMode count as equal, so the answer is only certain once the modes are expanded.

    `bound` holds, for each name of the general pattern so far, the specific pattern's name at that place.
    """
    if not _binds(general.name, specific.name, bound) or not _has_predicates(specific, general):
        return False
    for position, types in enumerate(general.types):
        if position >= len(specific.types) or _differ(types, specific.types[position]):
            return False
    if _matches_any_value(general):
        return True
    if _matches_any_value(specific) or test_of(general)[:2] != test_of(specific)[:2]:
        return False
    if general.operator.complex is not None:
        return all(_binds(output.name, "", bound) for output in general.children)
    return all(covers(child, specific.children[position], bound) for position, child in enumerate(general.children))


def _binds(name: str, counterpart: str, bound: dict[str, str]) -> bool:
    """A repeated name demands one value in both places, which the other pattern has to demand as well."""
    if name in bound:
        return counterpart != "" and bound[name] == counterpart
    if name:
        bound[name] = counterpart
    return True


def _has_predicates(specific: PatternNode, general: PatternNode) -> bool:
    for call in general.calls:
        predicate = call.predicate
        # One that reads its operands may get them in another order.
        if predicate.uses_operands or not any(own.predicate.record is predicate.record for own in specific.calls):
            return False
    return True


def _differ(first: TypeSet, second: TypeSet) -> bool:
    return first.meaning is not second.meaning and first.meaning.is_simple and second.meaning.is_simple
