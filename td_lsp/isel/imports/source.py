"""Whether GlobalISel can match a source tree, and which names it then knows."""

from typing import Final

from td_lsp.analysis.faults import Fault
from td_lsp.analysis.records.reading import read_bit, read_optional_record, read_record, read_records, read_string
from td_lsp.analysis.records.record import Record
from td_lsp.isel.imports import obstacles, predicates, refusals
from td_lsp.isel.imports.attempt import Attempt
from td_lsp.isel.imports.equivalents import Opcode
from td_lsp.isel.imports.register_classes import any_mode_class
from td_lsp.isel.patterns.trees import kinds
from td_lsp.isel.patterns.trees.tree import PatternNode

_CONSTANTS: Final = frozenset(["G_CONSTANT", "G_FCONSTANT", "G_FRAME_INDEX"])
_CONDITION_FIELDS: Final = {"G_ICMP": "ICmpPredicate", "G_FCMP": "FCmpPredicate"}
_INTRINSICS: Final = frozenset(
    ["G_INTRINSIC", "G_INTRINSIC_W_SIDE_EFFECTS", "G_INTRINSIC_CONVERGENT", "G_INTRINSIC_CONVERGENT_W_SIDE_EFFECTS"]
)
_PLAIN_LEAVES: Final = frozenset(
    [kinds.INTEGER, kinds.INTRINSIC_ID, kinds.REGISTER_CLASS, kinds.VALUE_TYPE, kinds.ANY_VALUE]
)


def match_root(attempt: Attempt) -> None:
    """Raises the first `Obstacle`, in the order in which the operands are written."""
    root = attempt.source
    if not root.is_leaf:
        _match_node(attempt, root)
    elif root.operator.kind == kinds.INTEGER:
        attempt.instructions.add(root.name)
        attempt.need_matchable_type(root)
        if not all(call.predicate.immediate_code for call in root.calls):
            raise Fault(refusals.crash(root, "The source is just a number with a predicate"))
        _keep_operand(attempt, root.name)
    else:
        raise obstacles.leaf_at_root(root)


def matched_record(node: PatternNode) -> Record | None:
    """Returns what a GINodeEquiv must name. All intrinsics are matched through three SDNodes."""
    sdnode = node.operator.sdnode
    return node.operator.record if sdnode is None else sdnode.record


def _match_node(attempt: Attempt, node: PatternNode) -> None:
    record = matched_record(node)
    assert record is not None
    equivalent = attempt.equivalents.nodes.get(record)
    if equivalent is None:
        raise obstacles.no_opcode(node, record)
    attempt.instructions.add(node.name)
    opcode = attempt.opcodes.get(_opcode(attempt, node, equivalent))
    if not read_bit(equivalent, "CheckMMOIsNonAtomic"):
        read_bit(equivalent, "CheckMMOIsAtomic")
    for index in range(len(node.types)):
        attempt.need_matchable_type(node, index, index in opcode.pointer_results)
    predicates.check_node(attempt, node, equivalent)
    if opcode.name not in _CONSTANTS:
        _match_operands(attempt, node, opcode)
    elif opcode.name == "G_FRAME_INDEX" and attempt.traits.names_frame_indexes:
        _keep_operand(attempt, node.name)


def _opcode(attempt: Attempt, node: PatternNode, equivalent: Record) -> Record:
    for_floats = read_optional_record(equivalent, "IfFloatingPoint")
    if for_floats is not None and node.children:
        first = attempt.type_of(node.children[0])
        if first is not None and first.is_fp:
            return for_floats
    if_convergent = read_optional_record(equivalent, "IfConvergent")
    if if_convergent is not None:
        intrinsic = node.operator.intrinsic
        if intrinsic is None:
            cause = f"`{node.operator.label}` is no intrinsic, but its GINodeEquiv sets IfConvergent"
            raise Fault(refusals.crash(node, cause))
        if any(each.name == "IntrConvergent" for each in read_records(intrinsic.record, "IntrProperties")):
            return if_convergent
    return predicates.extending_opcode(node, equivalent) or read_record(equivalent, "I")


def _match_operands(attempt: Attempt, node: PatternNode, opcode: Opcode) -> None:
    children = node.children
    if opcode.name in _CONDITION_FIELDS and _match_condition(attempt, node, _CONDITION_FIELDS[opcode.name]):
        children = children[:-1]
    if opcode.name not in _INTRINSICS:
        for position, child in enumerate(children):
            _match_operand(attempt, child, position in opcode.pointers, position in opcode.immediates)
        return
    intrinsic = node.operator.intrinsic
    if intrinsic is None:
        raise obstacles.not_an_intrinsic(node)
    for position, parameter in enumerate(read_records(intrinsic.record, "ParamTypes")):
        is_pointer = parameter.derives("LLVMQualPointerType") or parameter.derives("LLVMAnyPointerType")
        _match_operand(attempt, children[position + 1], is_pointer, position in intrinsic.immediates)


def _match_condition(attempt: Attempt, comparison: PatternNode, field: str) -> bool:
    """Tells whether the last operand became the predicate of the comparison."""
    if not comparison.children:
        raise Fault(refusals.crash(comparison, f"`{comparison.operator.label}` is a comparison without operands"))
    last = comparison.children[-1]
    if not last.is_leaf:
        return False
    record = last.operator.record
    if record is None or not record.derives("CondCode"):
        raise obstacles.no_condition_code(last)
    _keep_operand(attempt, last.name)
    return read_string(record, field) != ""


def _keep_operand(attempt: Attempt, name: str) -> None:
    if name:
        attempt.operands.add(name)


def _match_operand(attempt: Attempt, node: PatternNode, is_pointer: bool, is_immediate: bool) -> None:
    kind = node.operator.kind
    name = _complex_use(node) if kind == kinds.COMPLEX_CALL else node.name
    if name in attempt.operands:
        return  # It is only compared with the first of that name.
    _keep_operand(attempt, name)
    if len(node.types) != 1:
        raise obstacles.not_one_result(node)
    if kind == kinds.SDNODE and (node.operator.word == "timm" or attempt.is_block(node)):
        return
    if kind == kinds.VALUE_TYPE and not name and attempt.traits.has_type_operands:
        return
    if not is_immediate:
        attempt.need_matchable_type(node, 0, is_pointer)
    if kind == kinds.COMPLEX_CALL:
        _match_complex_call(attempt, node, name)
    elif not node.is_leaf:
        _match_node(attempt, node)
    elif node.calls:
        predicates.check_leaf(node)
    elif kind not in _PLAIN_LEAVES:
        _match_special_leaf(attempt, node)


def _complex_use(node: PatternNode) -> str:
    """Uses with the same operands are one operand, whatever their own names."""
    return ":".join([node.operator.name, *[child.name for child in node.children]])


def _match_complex_call(attempt: Attempt, node: PatternNode, use: str) -> None:
    if node.operator.record not in attempt.equivalents.complex_patterns:
        raise obstacles.no_complex_matcher(node)
    for child in node.children:
        if child.name and attempt.sub_operands.setdefault(child.name, use) != use:
            raise obstacles.shared_sub_operand(child)


def _match_special_leaf(attempt: Attempt, leaf: PatternNode) -> None:
    kind, record = leaf.operator.kind, leaf.operator.record
    if (kind == kinds.REGISTER_OPERAND or kind == kinds.CLASS_BY_MODE) and record is not None:
        if any_mode_class(attempt, record) is None:
            raise Fault(refusals.crash(leaf, f"`{record.label}` has no register class in any HwMode"))
    elif kind == kinds.REGISTER and record is not None:
        wanted = attempt.type_of(leaf)
        if not any(wanted in types.values() for types in attempt.context.target.bank().register_types(record)):
            raise obstacles.classless_register(leaf)
    elif kind == kinds.COMPLEX_LEAF:
        if record not in attempt.equivalents.complex_patterns:
            raise obstacles.no_complex_matcher(leaf)
    elif kind == kinds.ALL_ONES or kind == kinds.ALL_ZEROS:
        attempt.instructions.add(leaf.name)
        attempt.need_matchable_type(leaf)
    else:
        raise obstacles.unmatchable_leaf(leaf)
