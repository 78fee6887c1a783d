"""Works out what a record means as an operator or a leaf, and what it asks of types."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from td_lsp.analysis.faults import fault
from td_lsp.analysis.records.reading import read_dag, read_record
from td_lsp.analysis.records.record import Record
from td_lsp.base.rules.patterns import INVALID_PATTERN
from td_lsp.isel.patterns.reading.instruction_patterns import explicit_results
from td_lsp.isel.patterns.trees import kinds
from td_lsp.isel.patterns.trees.tree import ANY_NUMBER, Operator, PatternNode, TypeSlot
from td_lsp.isel.patterns.types import constraints
from td_lsp.isel.patterns.types.constraints import Constraint
from td_lsp.isel.patterns.types.typesets import TypeSet
from td_lsp.machine.instructions.operands import Operand
from td_lsp.machine.operators import properties
from td_lsp.machine.operators.nodes import ConstraintKind, SDNode, TypeConstraint

if TYPE_CHECKING:
    from td_lsp.isel.patterns.reading.context import PatternContext

_FLAGS: Final = properties.MAY_LOAD | properties.MAY_STORE | properties.SIDE_EFFECT
_MOST_RESULTS: Final = 1 << 16
_CONSTRAINTS: Final = {
    ConstraintKind.VT: constraints.FIXED,
    ConstraintKind.PTR: constraints.FIXED,
    ConstraintKind.INT: constraints.IS_INTEGER,
    ConstraintKind.FP: constraints.IS_FLOAT,
    ConstraintKind.VEC: constraints.IS_VECTOR,
    ConstraintKind.SAME_AS: constraints.SAME_AS,
    ConstraintKind.VT_SMALLER: constraints.TYPE_SMALLER,
    ConstraintKind.OP_SMALLER: constraints.SMALLER,
    ConstraintKind.ELT_OF_VEC: constraints.ELEMENT_OF,
    ConstraintKind.SUB_VEC: constraints.SUBVECTOR_OF,
    ConstraintKind.VEC_ELT_VT: constraints.HAS_ELEMENT,
    ConstraintKind.SAME_NUM_ELTS: constraints.SAME_COUNT,
    ConstraintKind.SAME_SIZE: constraints.SAME_SIZE,
}
# A record may derive from several of these. The first decides.
_LEAF_CLASSES: Final = {
    "RegisterOperand": kinds.REGISTER_OPERAND,
    "RegisterClass": kinds.REGISTER_CLASS,
    "RegClassByHwMode": kinds.CLASS_BY_MODE,
    "Register": kinds.REGISTER,
    "SubRegIndex": kinds.SUBREGISTER_INDEX,
    "ValueType": kinds.VALUE_TYPE,
    "CondCode": kinds.CONDITION_CODE,
    "ComplexPattern": kinds.COMPLEX_LEAF,
    "PointerLikeRegClass": kinds.POINTER_CLASS,
    "Operand": kinds.OPERAND,
}
_LEAF_WORDS: Final = {
    "node": kinds.PLACEHOLDER,
    "srcvalue": kinds.ANY_VALUE,
    "zero_reg": kinds.ZERO_REGISTER,
    "immAllOnesV": kinds.ALL_ONES,
    "immAllZerosV": kinds.ALL_ZEROS,
    "undef_tied_input": kinds.UNDEFINED_INPUT,
}
# What a leaf is as a node of the DAG, rather than as a value of some type.
_OWN_TYPES: Final = {
    kinds.REGISTER_CLASS: "i32",
    kinds.SUBREGISTER_INDEX: "i32",
    kinds.VALUE_TYPE: "Other",
    kinds.CONDITION_CODE: "Other",
}


def describe_operator(context: PatternContext, record: Record) -> Operator | None:
    if record.derives("Instruction"):
        return _instruction(context, record)
    if record.derives("PatFrags"):
        operator = context.new_operator(kinds.FRAGMENT, record)
        results, operator.arity = context.fragments.signature(record)
        operator.results = _unknown(context, results)
    elif record.derives("Intrinsic"):
        operator = _intrinsic(context, record)
    elif record.derives("SDNode"):
        operator = _sdnode(context, record)
    elif record.derives("SDNodeXForm"):
        operator = context.new_operator(kinds.TRANSFORM, record)
        operator.transform = context.target.transform(record)
        operator.arity = 1
    elif record.derives("ComplexPattern"):
        operator = _complex_call(context, record)
    elif record.name == "set" or (record.name == "implicit" and context.traits.has_implicit):
        operator = context.new_operator(kinds.SET if record.name == "set" else kinds.IMPLICIT, record)
        operator.results = ()
    else:
        return None
    return operator


def describe_leaf(context: PatternContext, record: Record) -> Operator:
    kind = _leaf_kind(context, record)
    leaf = context.new_operator(kind, record)
    if record.derives("ComplexPattern"):
        pattern = leaf.complex = context.target.complex_pattern(record)
        leaf.width = pattern.num_operands
        leaf.properties = pattern.properties
        leaf.effects = pattern.properties & _FLAGS
    elif record.derives("Operand"):
        leaf.width = len(read_dag(record, "MIOperandInfo").operands) or 1
    if kind in _OWN_TYPES:
        leaf.stated_unnamed = Constraint(constraints.STATED, context.space.of_name(_OWN_TYPES[kind]))
    types = _leaf_types(context, leaf, record)
    leaf.stated = leaf.stated_unnamed if types is None else Constraint(constraints.STATED, types, source=record)
    leaf.stated_unnamed = leaf.stated_unnamed or leaf.stated
    return leaf


def _leaf_kind(context: PatternContext, record: Record) -> int:
    for base, kind in _LEAF_CLASSES.items():
        if record.derives(base) and (kind != kinds.POINTER_CLASS or context.traits.has_pointer_classes):
            return kind
    return _LEAF_WORDS.get(record.name, kinds.UNKNOWN_LEAF)


def _leaf_types(context: PatternContext, leaf: Operator, record: Record) -> TypeSet | None:
    space, target, kind = context.space, context.target, leaf.kind
    if kind in (kinds.REGISTER_OPERAND, kinds.REGISTER_CLASS, kinds.CLASS_BY_MODE):
        return space.of_choices(target.class_types(record))
    if kind == kinds.REGISTER:
        context.need_all_classes(record)
        return space.of_choices(target.register_types(record))
    if kind == kinds.VALUE_TYPE:
        return context.types_of(record)
    if leaf.complex is not None:
        return context.types_of(leaf.complex.type_record)
    if kind == kinds.OPERAND:
        return context.types_of(read_record(record, "Type"))
    return space.of_name("iPTR") if kind == kinds.POINTER_CLASS else None


def _unknown(context: PatternContext, count: int) -> tuple[TypeSet, ...]:
    return context.space.unknown.alone if count == 1 else context.space.unknown.alone * count


def _sdnode(context: PatternContext, record: Record) -> Operator:
    operator = context.new_operator(kinds.SDNODE, record)
    node = operator.sdnode = context.target.node(record)
    if not 0 <= node.num_results <= _MOST_RESULTS:
        raise fault(INVALID_PATTERN, record.span, f"'{record.label}' cannot have {node.num_results} results")
    operator.results = _unknown(context, node.num_results)
    operator.arity = max(node.num_operands, ANY_NUMBER)
    operator.properties = node.properties
    operator.effects = node.properties & (_FLAGS | properties.HAS_CHAIN)
    operator.is_commutative = node.properties & properties.COMMUTATIVE != 0
    operator.constraints = [_constraint(context, node, constraint) for constraint in node.constraints + node.made_up]
    positions = {
        position for constraint in operator.constraints for position in (constraint.position, constraint.other)
    }
    operator.constrained = sorted([position for position in positions if position >= 0])
    return operator


def _constraint(context: PatternContext, node: SDNode, constraint: TypeConstraint) -> Constraint:
    space, kind = context.space, _CONSTRAINTS[constraint.kind]
    types = space.pointers() if constraint.kind is ConstraintKind.PTR else space.of_modes(constraint.types)
    if constraint in node.made_up:
        types = context.types_of(read_record(constraint.record, "VT"))
    position = _position(node, constraint.operand)
    other = (
        _position(node, constraint.other) if kind == constraints.SAME_AS or kind >= constraints.SMALLER else position
    )
    return Constraint(kind, types, node.record, position, other, span=node.record.span)


def _position(node: SDNode, number: int) -> int:
    """A profile numbers results and operands in one row, and llvm-tblgen reads the number as unsigned."""
    return -1 - number if 0 <= number < node.num_results else number % (1 << 32) - node.num_results


def _intrinsic(context: PatternContext, record: Record) -> Operator:
    operator = context.new_operator(kinds.INTRINSIC, record)
    intrinsic = operator.intrinsic = context.target.intrinsic(record)
    carrier = context.program.find_record(intrinsic.node_name)
    if carrier is None or not carrier.derives("SDNode"):
        raise fault(INVALID_PATTERN, record.span, f"Error getting SDNode '{intrinsic.node_name}', which it needs")
    node = operator.sdnode = context.target.node(carrier)
    operator.identifier = context.new_operator(kinds.INTRINSIC_ID, record)
    operator.results = _unknown(context, len(intrinsic.results))
    operator.arity = len(intrinsic.parameters) + 1
    operator.properties = intrinsic.properties & ~properties.HAS_CHAIN | node.properties & properties.HAS_CHAIN
    operator.effects = (
        operator.properties & (_FLAGS | properties.HAS_CHAIN)
        | (properties.MAY_LOAD if intrinsic.may_load else 0)
        | (properties.MAY_STORE if intrinsic.may_store else 0)
        | (properties.SIDE_EFFECT if intrinsic.has_side_effects else 0)
    )
    operator.is_commutative = intrinsic.is_commutative
    operator.constrained = list(range(operator.arity))
    signature = [(-1 - index, value_type) for index, value_type in enumerate(intrinsic.results)]
    signature += list(enumerate([context.target.types().pointer, *intrinsic.parameters]))
    for position, value_type in signature:
        types = context.space.of_type(value_type)
        operator.constraints.append(Constraint(constraints.FIXED, types, record, position, position, span=record.span))
    return operator


def _complex_call(context: PatternContext, record: Record) -> Operator:
    operator = context.new_operator(kinds.COMPLEX_CALL, record)
    pattern = operator.complex = context.target.complex_pattern(record)
    operator.width = pattern.num_operands
    types = context.types_of(pattern.type_record)
    # As an operator, an untyped ComplexPattern takes whatever type it is cast to.
    if types.only is not context.target.types().untyped:
        operator.stated = Constraint(constraints.STATED, types, source=record)
    return operator


def _instruction(context: PatternContext, record: Record) -> Operator:
    operator = context.new_operator(kinds.INSTRUCTION, record)
    instruction = operator.instruction = context.target.instruction(record)
    operands = instruction.operands
    defaults = [context.fragments.defaults(operand.record) if operand.has_default else [] for operand in operands]
    if instruction.implicit_defs():
        context.need_all_classes(record)
    implicit = context.target.implicit_type(instruction)
    outputs = len([trees for trees in defaults[: instruction.num_defs] if not trees])
    operator.results = _unknown(context, outputs if implicit is None else outputs + 1)
    explicit = explicit_results(context, instruction)
    typed = operands[: min(instruction.num_defs, explicit)]
    for index, operand in enumerate(typed):
        operator.constraints.append(_operand(context, constraints.OUTPUT, record, operand, operand.record, -1 - index))
    if implicit is not None:
        register = instruction.implicit_defs()[0]
        types = context.space.of_type(implicit)
        operator.constraints.append(
            Constraint(constraints.OUTPUT, types, record, -1 - len(typed), 0, register, record.span)
        )
    operator.inputs = _slots(context, record, operands[explicit:], defaults[explicit:])
    return operator


def _slots(
    context: PatternContext, owner: Record, operands: list[Operand], defaults: list[list[PatternNode]]
) -> list[TypeSlot]:
    last_mandatory = max([index for index, trees in enumerate(defaults) if not trees], default=-1)
    slots = []
    position = 0
    for index, operand in enumerate(operands):
        whole = _operand(context, constraints.INPUT, owner, operand, operand.record, position)
        parts = [_operand(context, constraints.INPUT, owner, operand, part, position) for part in operand.sub_operands]
        for number, part in enumerate(parts if len(parts) > 1 else [], 1):
            part.other = number
        slot = TypeSlot(operand, whole, parts, defaults[index])
        slot.is_skipped = bool(slot.defaults) and index < last_mandatory
        position += 0 if slot.is_skipped else 1
        slots.append(slot)
    return slots


def _operand(
    context: PatternContext, kind: int, owner: Record, operand: Operand, source: Record, position: int
) -> Constraint:
    types = context.operand_types(source)
    if types is None:
        return Constraint(constraints.UNTYPED_OPERAND, context.space.unknown, owner, position, 0, source, operand.span)
    return Constraint(kind, types, owner, position, 0, source, operand.span)


def describe_operand(context: PatternContext, record: Record) -> TypeSet | None:
    """Returns the types that an operand of an instruction takes, or None if its record can't say."""
    space = context.space
    if record.derives("unknown_class"):
        return space.unknown
    if record.derives("Operand"):
        return context.types_of(read_record(record, "Type"))
    kind = _leaf_kind(context, record)
    if kind in (kinds.REGISTER_OPERAND, kinds.REGISTER_CLASS, kinds.CLASS_BY_MODE):
        return space.of_choices(context.target.class_types(record))
    return space.of_name("iPTR") if kind == kinds.POINTER_CLASS else None
