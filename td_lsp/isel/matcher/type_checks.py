"""Which types the matcher must test: those that don't follow from the operators and from its earlier tests."""

from td_lsp.analysis.faults import Fault
from td_lsp.base.rules.patterns import TYPE_CONTRADICTION
from td_lsp.isel.matcher.matchability import Walk
from td_lsp.isel.patterns.expanding.modes import in_mode, viable_modes
from td_lsp.isel.patterns.explaining.wording import describe_types
from td_lsp.isel.patterns.inference.propagation import Inference, Unexplained
from td_lsp.isel.patterns.trees import kinds
from td_lsp.isel.patterns.trees.pattern import SelectionPattern
from td_lsp.isel.patterns.trees.places import fault_at
from td_lsp.isel.patterns.trees.tree import PatternNode, same_types, subject
from td_lsp.isel.patterns.types import constraints
from td_lsp.isel.patterns.types.context import TypeContext
from td_lsp.machine.operators.properties import ASSOCIATIVE


def type_checks(context: TypeContext, source: PatternNode) -> list[int]:
    """Returns a mask of the results to test, for each node that the matcher visits."""
    inference = Inference(context, False, None)
    inference.is_probing = True
    blank = _without_types(source, context)
    inference.settle_tree(blank)
    typed = Walk(source).nodes
    masks = []
    for position, node in enumerate(Walk(blank).nodes):
        mask = 0
        for index, types in enumerate(typed[position].types):
            if node.types[index].meaning is not types.meaning:
                inference.change(node, index, types, context.inlined, None, 0)
                inference.settle_tree(blank)
                mask |= 1 << index
        masks.append(mask)
    return masks


def _without_types(node: PatternNode, context: TypeContext) -> PatternNode:
    children = node.children
    blank = node.with_children([_without_types(child, context) for child in children] if children else children)
    unknown = context.space.unknown.alone
    blank.types = unknown if len(node.types) == 1 else unknown * len(node.types)
    return blank


def check_testable(context: TypeContext, pattern: SelectionPattern) -> None:
    """Without the pattern's casts, operators assume legal types. So a cast to another type may contradict them."""
    suspect = _suspect(context, pattern.source)
    if suspect is not None and not _is_testable(context, pattern, pattern.source):
        message = (
            f"Type contradiction: {subject(suspect)} is {describe_types(context, suspect.types[0])}, but no register "
            "class makes that a legal type for the operators here (type set is empty for each HW mode)"
        )
        raise fault_at(TYPE_CONTRADICTION, suspect, message)
    mixed = _mixed(pattern.source) if pattern.variants else None
    blamed = mixed or suspect
    if blamed is not None and not all(_is_testable(context, pattern, variant) for variant in pattern.variants):
        message = (
            f"Type contradiction: llvm-tblgen also matches this pattern with operands reordered, and then the types at "
            f"{subject(blamed)} do not fit (type set is empty for each HW mode)"
        )
        notes = ("The operands of a commutative or associative node must be able to trade places.",)
        raise fault_at(TYPE_CONTRADICTION, blamed, message, notes=notes)


def _is_testable(context: TypeContext, pattern: SelectionPattern, source: PatternNode) -> bool:
    try:
        if context.traits.matcher_keeps_modes:
            type_checks(context, source)
        else:
            for mode in viable_modes(pattern):
                type_checks(context, in_mode(context.space, source, mode))
    except (Unexplained, Fault):
        return False
    return True


def _mixed(node: PatternNode) -> PatternNode | None:
    """Returns a node whose variants move a value to where one of another type was."""
    operator = node.operator
    is_associative = operator.properties & ASSOCIATIVE != 0
    if operator.is_commutative or is_associative:
        first = 0 if operator.identifier is None else 1
        moved = node.children[first : first + 2] + ([node] if is_associative else [])
        if any(not same_types(each, moved[0]) for each in moved):
            return node
    for child in node.children:
        found = _mixed(child) if child.children else None
        if found is not None:
            return found
    return None


def _suspect(context: TypeContext, node: PatternNode) -> PatternNode | None:
    """Returns a node for which the assumptions of operators may be wrong."""
    for types in node.types:
        if types.anywhere & ~context.harmless_types:
            return node
    for child in node.children:
        found = _suspect(context, child)
        if found is not None:
            return found
    # Between integers and floats, "smaller" picks integers.
    if node.operator.kind == kinds.SDNODE and node.types and node.types[0].anywhere & context.space.floats:
        asked = [constraint.kind for constraint in node.operator.constraints]
        if constraints.SMALLER in asked and constraints.IS_FLOAT not in asked[: asked.index(constraints.SMALLER)]:
            return node
    return None
