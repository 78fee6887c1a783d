"""The checks that inference makes on its way: operand counts, REG_SEQUENCE, and constants."""

from td_lsp.analysis.faults import Fault
from td_lsp.base.diagnostics import Diagnostic, Label
from td_lsp.base.rules.patterns import (
    INTEGER_OUT_OF_RANGE,
    INVALID_PATTERN,
    INVALID_PREDICATE,
    INVALID_REG_SEQUENCE,
    INVALID_SET,
    MISPLACED_NODE,
    OPERAND_COUNT,
)
from td_lsp.isel.patterns.explaining.wording import describe_types
from td_lsp.isel.patterns.trees import kinds
from td_lsp.isel.patterns.trees.places import counted, fault_at, whole_of
from td_lsp.isel.patterns.trees.tree import ANY_NUMBER, PatternNode, subject
from td_lsp.isel.patterns.types import constraints
from td_lsp.isel.patterns.types.constraints import Constraint
from td_lsp.isel.patterns.types.context import TypeContext


def check_operands(node: PatternNode) -> None:
    operator = node.operator
    kind, given = operator.kind, len(node.children)
    if kind == kinds.INSTRUCTION:
        if operator.word == "REG_SEQUENCE":
            _check_reg_sequence(node)
        if len(operator.constraints) > len(operator.results):
            message = (
                f"'{operator.label}' has an operand with defaults among its outs, and no pattern of its own. "
                "llvm-tblgen crashes on that in a result: move the operand to its ins"
            )
            raise fault_at(INVALID_PATTERN, node, message)
    elif kind == kinds.SET or kind == kinds.IMPLICIT:
        message = f"'{operator.label}' is only allowed at the top of an instruction's own Pattern"
        notes = ("A Pat matches the value itself, and its result says where the value goes.",)
        raise fault_at(INVALID_SET, node, message, notes=notes)
    elif kind == kinds.FRAGMENT:
        raise fault_at(MISPLACED_NODE, node, f"The fragment '{operator.label}' cannot be a default operand")
    elif operator.arity != ANY_NUMBER and operator.arity != given:
        if operator.intrinsic is not None:
            needed = counted(operator.arity - 1, "operand")
            message = f"Intrinsic '{operator.intrinsic.name}' expects {needed}, not {given - 1}"
        elif kind == kinds.TRANSFORM:
            message = f"Node transform '{operator.label}' requires one operand, not {given}"
        else:
            message = f"{operator.label} node requires exactly {counted(operator.arity, 'operand')}, not {given}"
        raise _count_fault(node, operator.arity, message)
    else:
        _check_constrained(node)


def _check_constrained(node: PatternNode) -> None:
    """Each operand that a constraint mentions must be there, and have a result."""
    given = len(node.children)
    for position in node.operator.constrained:
        if position >= given:
            message = (
                f"Invalid operand number in type constraint: '{node.operator.label}' constrains operand "
                f"{position + 1}, but has {given} here"
            )
            raise fault_at(OPERAND_COUNT, node, message)
        if not node.children[position].types:
            raise void_fault(node.children[position])


def _count_fault(node: PatternNode, needed: int, message: str, notes: tuple[str, ...] = ()) -> Fault:
    """Points at the first operand too many, or else at the operator."""
    record = node.operator.record
    labels = () if record is None else (Label(record.span, f"'{record.label}' is defined here"),)
    if needed < len(node.children) and node.fragment is None:
        return Fault(Diagnostic(OPERAND_COUNT, whole_of(node.children[needed]), message, labels, notes=notes))
    return fault_at(OPERAND_COUNT, node, message, labels, notes)


def _check_reg_sequence(node: PatternNode) -> None:
    given = len(node.children)
    notes = ("It is written (REG_SEQUENCE Class, value, index, value, index, ...).",)
    if given < 3 or given % 2 == 0:
        needed = "at least 3 operands" if given < 3 else "an odd number of operands"
        message = (
            f"REG_SEQUENCE requires {needed}, not {given}: a register class, then a value and an index for each part"
        )
        raise fault_at(INVALID_REG_SEQUENCE, node, message)
    for index in range(0, given, 2):
        child = node.children[index]
        record = child.operator.record
        if record is None or not record.derives("SubRegIndex" if index else "RegisterClass"):
            needed = f"a SubRegIndex for operand {index} (from 0)" if index else "a RegisterClass for first operand"
            message = f"REG_SEQUENCE requires {needed}, not {subject(child)}"
            raise fault_at(INVALID_REG_SEQUENCE, child, message, notes=notes)


def input_constraints(node: PatternNode) -> list[Constraint]:
    """Returns what an instruction asks of each of its children, short of the variadic ones.

    An operand with sub-operands takes one child that yields them all, or else a child for each.
    """
    asked: list[Constraint] = []
    given = len(node.children)
    for slot in node.operator.inputs:
        if slot.defaults and (slot.is_skipped or len(asked) >= given):
            continue
        if slot.parts and (len(asked) >= given or node.children[len(asked)].operator.width < slot.width):
            asked.extend(slot.parts)
        else:
            asked.append(slot.constraint)
    instruction = node.operator.instruction
    if len(asked) > given or (len(asked) < given and instruction is not None and not instruction.is_variadic):
        raise _input_count_fault(node, len(asked))
    for index, constraint in enumerate(asked):
        if constraint.kind == constraints.UNTYPED_OPERAND:
            raise untyped_operand_fault(node, node.children[index], constraint)
    return asked


def untyped_operand_fault(owner: PatternNode, operand: PatternNode, constraint: Constraint) -> Fault:
    role = "gives its result" if operand is owner else "takes this"
    source = "?" if constraint.source is None else constraint.source.label
    message = f"'{owner.operator.label}' {role} as '{source}', which gives no type to an operand"
    return fault_at(INVALID_PATTERN, operand, message)


def _input_count_fault(node: PatternNode, needed: int) -> Fault:
    label, given = node.operator.label, len(node.children)
    listed = []
    for slot in node.operator.inputs:
        if not slot.is_skipped:
            parts = f" (or its {slot.width} sub-operands)" if slot.width > 1 else ""
            listed.append(
                f"{slot.operand.record.label}:${slot.operand.name}{' (optional)' if slot.defaults else parts}"
            )
    takes = f"it takes {', '.join(listed) or 'none'}"
    if needed > given:
        message = f"Instruction '{label}' expects more than the provided {given} operands: {takes}"
    else:
        message = f"Instruction '{label}' was provided {given} operands but expected only {needed}: {takes}"
    return _count_fault(node, needed, message)


def check_range(node: PatternNode, context: TypeContext) -> None:
    """A constant must fit its type, as signed or as unsigned."""
    types = node.types[0]
    if not types.is_exact or 0 <= node.value <= 1:
        return
    for mask in types.lanes.values():
        value_type = context.space.types[mask.bit_length() - 1]
        bits = value_type.size
        if 0 < bits <= context.traits.widest_checked_type and not -(1 << bits - 1) <= node.value < 1 << bits:
            message = (
                f"Integer value '{node.value}' is out of range for type '{value_type.name}', "
                f"which holds {-(1 << bits - 1)} to {(1 << bits) - 1}"
            )
            raise fault_at(INTEGER_OUT_OF_RANGE, node, message)


def void_fault(node: PatternNode) -> Fault:
    message = f"Cannot have void nodes inside of patterns: '{node.operator.label}' has no result to be an operand"
    return fault_at(INVALID_PATTERN, node, message)


def unknown_leaf_fault(node: PatternNode) -> Fault:
    record = node.operator.record
    message = f"Unknown node flavor used in pattern: '{node.operator.label}' cannot be a leaf"
    if record is not None and (record.derives("Instruction") or record.derives("Intrinsic")):
        message += f". To use it as an operator, write ({record.label})"
    return fault_at(MISPLACED_NODE, node, message)


def type_operand_fault(owner: PatternNode, operand: PatternNode) -> Fault:
    message = f"{owner.operator.label} expects a VT operand here, the name of a type such as i8, not {subject(operand)}"
    return fault_at(INVALID_PATTERN, operand, message)


def trivial_cast_fault(node: PatternNode, context: TypeContext) -> Fault:
    types = describe_types(context, node.types[0])
    message = (
        f"A trivial bitconvert node should not have predicate calls: this one is from {types} to {types}, so it is "
        f"never in the DAG and the predicate of '{node.calls[0].predicate.record.label}' cannot be tested"
    )
    return fault_at(INVALID_PREDICATE, node, message)
