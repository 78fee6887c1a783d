"""Whether the matcher can test each node of a source, and build each node of a result."""

from typing import Final

from td_lsp.analysis.records.reading import read_record
from td_lsp.base.diagnostics import Diagnostic
from td_lsp.base.rules.patterns import (
    INVALID_CAST,
    INVALID_COMPLEX_PATTERN,
    MISPLACED_NODE,
    OPERAND_COUNT,
    UNCAPTURED_OPERAND,
)
from td_lsp.isel.matcher.predicate_code import PredicateCodes
from td_lsp.isel.patterns.inference.operand_checks import input_constraints, void_fault
from td_lsp.isel.patterns.trees import kinds
from td_lsp.isel.patterns.trees.places import diagnostic_at, fault_at
from td_lsp.isel.patterns.trees.predicates import Predicate
from td_lsp.isel.patterns.trees.tree import Operator, PatternNode, Scope, TypeSlot, subject
from td_lsp.releases.patterns import PatternTraits

_UNMATCHABLE: Final = {
    kinds.OPERAND: "is an Operand, which describes a machine operand but matches nothing. Match imm or an ImmLeaf",
    kinds.PLACEHOLDER: "only stands for an operand of a fragment. Match a register class or a type",
    kinds.ZERO_REGISTER: "belongs in a result",
    kinds.UNDEFINED_INPUT: "belongs in a result",
}


class Walk:
    """The nodes of a source that the matcher visits, in its order."""

    def __init__(self, source: PatternNode) -> None:
        self.nodes: list[PatternNode] = []
        self.tested: list[PatternNode] = []
        """Those that it looks into. At a name that it has seen, it only compares."""
        self.names: set[str] = set()
        self._visit(source)

    def _visit(self, node: PatternNode) -> None:
        self.nodes.append(node)
        if (node.name or node.aliases) and self._is_repeat(node):
            return
        self.tested.append(node)
        if node.operator.kind == kinds.COMPLEX_CALL:
            return
        if is_masking(node):
            self._visit(node.children[0])
            return
        for child in node.children:
            self._visit(child)

    def _is_repeat(self, node: PatternNode) -> bool:
        is_repeat = node.name in self.names
        if node.name:
            self.names.add(node.name)
        for alias in node.aliases:
            name = _alias_key(alias.scope, alias.name)
            is_repeat = is_repeat or name in self.names
            self.names.add(name)
        return is_repeat


def _alias_key(scope: Scope, name: str) -> str:
    return f"{scope.number}:{name}"


def is_masking(node: PatternNode) -> bool:
    """Whether it is `and` or `or` with a constant of several bits, which the matcher tests in one step."""
    if len(node.children) < 2 or node.calls:
        return False
    mask = node.children[1]
    if mask.operator.kind != kinds.INTEGER or mask.calls or node.operator.word not in ("and", "or"):
        return False
    low = mask.value & 0xFFFF_FFFF
    return low == 0 or low & (low - 1) != 0


def check_source(source: PatternNode, codes: PredicateCodes) -> list[Diagnostic]:
    """Raises an error, and returns warnings."""
    walk = Walk(source)
    warnings = []
    for node in walk.tested:
        kind, label = node.operator.kind, node.operator.label
        if kind == kinds.COMPLEX_LEAF and not node.name:
            message = f"We expect complex pattern uses to have names, as in {label}:$name"
            raise fault_at(INVALID_COMPLEX_PATTERN, node, message)
        if kind >= kinds.OPERAND and kind in _UNMATCHABLE:
            raise fault_at(MISPLACED_NODE, node, f"Unknown leaf kind: '{label}' {_UNMATCHABLE[kind]}")
        if kind == kinds.INSTRUCTION or kind == kinds.TRANSFORM:
            raise fault_at(MISPLACED_NODE, node, f"Cannot use '{label}' in an input pattern: it belongs in the result")
        for call in node.calls:
            codes.of(call.predicate)
            if call.scope is not None:
                warnings += _uncaptured(node, call.predicate, call.scope, walk)
    return warnings


def _uncaptured(node: PatternNode, predicate: Predicate, scope: Scope, walk: Walk) -> list[Diagnostic]:
    """llvm-tblgen loses the predicate's name for an operand when it inlines that operand, and says nothing."""
    lost = [name for name in predicate.arguments if _alias_key(scope, name) not in walk.names]
    if not lost:
        return []
    message = (
        f"The predicate of '{predicate.record.label}' reads its operands, but the matcher does not capture "
        f"${lost[0]}, so the table will be invalid. Write that operand out instead of using a fragment for it"
    )
    return [diagnostic_at(UNCAPTURED_OPERAND, node, message)]


def check_result(node: PatternNode, traits: PatternTraits) -> None:
    """A named node is taken from the source. All others must be made."""
    kind = node.operator.kind
    if kind == kinds.INTEGER and not traits.emits_pointer_constants:
        _check_sized(node)
    if not node.name and _is_register_by_mode(node.operator):
        message = f"RegisterByHwMode in SelectionDAG patterns is not yet supported: {subject(node)} cannot be emitted"
        raise fault_at(MISPLACED_NODE, node, message)
    if node.name or is_constant_operand(node.operator):
        return
    if kind >= kinds.FIRST_LEAF:
        message = (
            f"unhandled leaf node: {subject(node)} cannot be made into an operand. "
            "Without a name from the source, a leaf is a number, a register, a register class or a subregister index"
        )
        raise fault_at(MISPLACED_NODE, node, message)
    if kind != kinds.INSTRUCTION and kind != kinds.TRANSFORM:
        message = (
            f"Unknown node in result pattern: '{node.operator.label}' is neither an instruction nor an SDNodeXForm, "
            "so it needs a name from the source"
        )
        raise fault_at(MISPLACED_NODE, node, message)
    for index, child in enumerate(node.children):
        if kind == kinds.TRANSFORM and not child.types:
            raise void_fault(child)
        # Among variadic operands, llvm-tblgen leaves out a leaf that it can't make.
        is_leaf = child.operator.kind >= kinds.FIRST_LEAF
        is_plain = (
            not is_leaf or child.name or is_constant_operand(child.operator) or _is_register_by_mode(child.operator)
        )
        if is_plain or kind == kinds.TRANSFORM or index < len(input_constraints(node)):
            check_result(child, traits)
        if child.operator.width < 1:
            _check_values(node, child)
    for slot in node.operator.inputs:
        for default in slot.defaults:
            is_doubtful = not is_constant_operand(default.operator) or not traits.emits_pointer_constants
            if is_doubtful and _takes_defaults(node, slot):
                check_result(default, traits)


def _check_sized(constant: PatternNode) -> None:
    types = constant.types[0]
    if types.only is not None and types.only.name == "iPTR":
        message = (
            f"The constant {constant.value} has the type iPTR, which has no size, and this release of llvm-tblgen "
            "crashes on that in a result. Give it a type such as i32 or i64"
        )
        raise fault_at(INVALID_CAST, constant, message)


def _check_values(node: PatternNode, empty: PatternNode) -> None:
    """A ComplexPattern without operands yields no value, so the children after it must make up for it."""
    values = [child.operator.width if child.name else 1 for child in node.children]
    widths = [1] if node.operator.kind == kinds.TRANSFORM else []
    for slot in node.operator.inputs:
        if not slot.defaults or not _takes_defaults(node, slot):
            widths.append(slot.width)
    for width in widths:
        while width > 0 and values:
            width -= values.pop(0)
        if width > 0:
            message = (
                f"The operands given to '{node.operator.label}' yield too few values for it: "
                f"the ComplexPattern '{empty.operator.label}' has no operands, so {subject(empty)} yields none"
            )
            raise fault_at(OPERAND_COUNT, empty, message)


def _takes_defaults(node: PatternNode, slot: TypeSlot) -> bool:
    asked = input_constraints(node)
    return slot.constraint not in asked and not any(part in asked for part in slot.parts)


def _is_register_by_mode(operator: Operator) -> bool:
    return (
        operator.kind == kinds.REGISTER_OPERAND
        and operator.record is not None
        and operator.record.derives("RegisterByHwMode")
    )


def is_constant_operand(operator: Operator) -> bool:
    if operator.kind == kinds.REGISTER_OPERAND and operator.record is not None:
        # A class that depends on the HwMode has no one number to emit.
        return read_record(operator.record, "RegClass").derives("RegisterClass") and not _is_register_by_mode(operator)
    return operator.kind in (
        kinds.INTEGER,
        kinds.REGISTER,
        kinds.ZERO_REGISTER,
        kinds.UNDEFINED_INPUT,
        kinds.REGISTER_CLASS,
        kinds.SUBREGISTER_INDEX,
    )
