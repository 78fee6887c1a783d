"""Finds the named inputs of a source pattern, and the destinations of its `set`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from td_lsp.analysis.records.record import Record
from td_lsp.analysis.substitution.identity import is_same_record
from td_lsp.base.diagnostics import Label
from td_lsp.base.rules.patterns import INCONSISTENT_NAME, INVALID_PATTERN, INVALID_SET
from td_lsp.isel.patterns.inference.operand_checks import void_fault
from td_lsp.isel.patterns.inference.propagation import Forest, Inference
from td_lsp.isel.patterns.reading.inlining import inline_all
from td_lsp.isel.patterns.trees import kinds
from td_lsp.isel.patterns.trees.places import fault_at, place_of
from td_lsp.isel.patterns.trees.tree import Operator, PatternNode, same_types, subject

if TYPE_CHECKING:
    from td_lsp.isel.patterns.reading.context import PatternContext


class Bindings:
    """Named nodes are inferred on their own first, as in llvm-tblgen. That narrows the leaves under them."""

    def __init__(self, context: PatternContext, inference: Inference) -> None:
        self._context = context
        self._inference = inference
        self.inputs: dict[str, PatternNode] = {}
        self.outputs: dict[str, PatternNode] = {}
        self.registers: list[Record] = []
        """The physical registers that are set."""

    def add(self, node: PatternNode) -> None:
        if node.name:
            node = self._resolved(node)
        kind = node.operator.kind
        if kind == kinds.SET:
            if not node.children:
                raise fault_at(INVALID_SET, node, "set requires operands: destinations, then the value")
            for destination in node.children[:-1]:
                self._add_destination(self._resolved(destination))
            self.add(node.children[-1])
        elif kind == kinds.IMPLICIT:
            for child in node.children:
                if child.operator.kind != kinds.REGISTER:
                    raise fault_at(INVALID_SET, child, "implicitly defined value should be a register")
                self._add_destination(child)
        else:
            for child in node.children:
                if not child.types:
                    raise void_fault(child)
                self.add(child)
            self._add_input(node)

    def _resolved(self, node: PatternNode) -> PatternNode:
        if node.operator.kind >= kinds.FIRST_LEAF:
            self._inference.visit(node)
            return node
        forest = Forest(inline_all(self._context, self._inference, [node]))
        if not forest.trees:
            raise fault_at(INVALID_PATTERN, node, f"{subject(node)} is a fragment without alternatives")
        self._inference.settle(forest, None)
        return forest.trees[0]

    def _add_input(self, node: PatternNode) -> None:
        operator = node.operator
        kind, name = operator.kind, node.name
        if not name or kind == kinds.ANY_VALUE:
            if kind == kinds.REGISTER_CLASS or kind == kinds.REGISTER_OPERAND:
                message = f"Input {operator.label} must be named, as in {operator.label}:$name"
                raise fault_at(INVALID_PATTERN, node, message)
            if node.transform is not None:
                raise fault_at(INVALID_PATTERN, node, "Cannot specify a transform function for a non-input value")
            return
        if operator.record is None:
            message = f"Input ${name} must be an identifier: say what it matches, as in i32:${name} or GPR:${name}"
            raise fault_at(INVALID_PATTERN, node, message)
        first = self.inputs.setdefault(name, node)
        if first is node:
            return
        is_same = _is_same_operator(first.operator, operator)
        if is_same and node.types and first.types:
            self._inference.tie(first, 0, node, 0, self._context.same_name)
        if not is_same or not same_types(first, node):
            message = f"All ${name} inputs must agree with each other"
            if not is_same:
                message += f", but one is {first.operator.label} and another is {operator.label}"
            raise fault_at(INCONSISTENT_NAME, node, message, (Label(place_of(first), "first bound here"),))

    def _add_destination(self, node: PatternNode) -> None:
        kind, record = node.operator.kind, node.operator.record
        if kind == kinds.REGISTER and record is not None:
            self.registers.append(record)
        elif kind not in (
            kinds.REGISTER_CLASS,
            kinds.REGISTER_OPERAND,
            kinds.CLASS_BY_MODE,
            kinds.POINTER_CLASS,
            kinds.VALUE_TYPE,
        ):
            message = "set destination should be a register, or a register class or a type with a name, as in GPR:$dst"
            raise fault_at(INVALID_SET, node, message)
        elif not node.name:
            raise fault_at(INVALID_SET, node, f"set destination must have a name, as in {node.operator.label}:$dst")
        elif self.outputs.setdefault(node.name, node) is not node:
            raise fault_at(INVALID_SET, node, f"cannot set '{node.name}' multiple times")


def _is_same_operator(first: Operator, second: Operator) -> bool:
    """To llvm-tblgen, all intrinsics with the same effects are one SDNode."""
    if first.sdnode is not None:
        return first.sdnode is second.sdnode
    return first.record is not None and second.record is not None and is_same_record(first.record, second.record)
