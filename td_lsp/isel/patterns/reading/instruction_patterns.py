"""An instruction's own `Pattern`: holds it against the operand lists, and derives the result that it implies."""

from __future__ import annotations

from typing import TYPE_CHECKING

from td_lsp.analysis.faults import Fault, fault
from td_lsp.analysis.records.record import Record
from td_lsp.analysis.substitution.identity import is_same_record
from td_lsp.analysis.values.value import Dag, ListValue, Value
from td_lsp.base.diagnostics import Diagnostic, Label
from td_lsp.base.rules.patterns import INVALID_PATTERN, INVALID_SET, OPERAND_MISMATCH
from td_lsp.base.spans import Span
from td_lsp.isel.patterns.explaining.names import listed, rename_fixes, suggestions
from td_lsp.isel.patterns.inference.propagation import Inference, Unexplained
from td_lsp.isel.patterns.reading.binding import Bindings
from td_lsp.isel.patterns.reading.parsing import Parser, mentions_null_frag
from td_lsp.isel.patterns.trees import kinds
from td_lsp.isel.patterns.trees.places import fault_at, place_of, with_name
from td_lsp.isel.patterns.trees.tree import Operator, PatternNode
from td_lsp.machine.instructions.instruction import Instruction
from td_lsp.machine.instructions.operands import Operand

if TYPE_CHECKING:
    from td_lsp.isel.patterns.reading.context import PatternContext


def own_pattern(record: Record) -> list[Value]:
    """Returns the dags of an instruction's pattern: none if it is unset or uses `null_frag`."""
    stated = record.get("Pattern")
    if not isinstance(stated, ListValue) or any(mentions_null_frag(item) for item in stated.items):
        return []
    return stated.items


def explicit_results(context: PatternContext, instruction: Instruction) -> int:
    """Returns how many operands are results: as many as the pattern sets, or else all of `(outs ...)`."""
    try:
        dags = own_pattern(instruction.record)
        if not dags or sum([_destinations(dag) for dag in dags]) == instruction.num_defs:
            return instruction.num_defs
        return len(OwnPattern(context, Inference(context, False, None), instruction, dags).outputs)
    except (Fault, Unexplained):
        return instruction.num_defs


def _destinations(value: Value) -> int:
    if not isinstance(value, Dag) or not isinstance(value.operator, Record) or value.operator.name != "set":
        return 0
    return len([each for each in value.operands[:-1] if not (isinstance(each, Record) and each.derives("Register"))])


class OwnPattern:
    """Only the first tree is matched. The others just name what else the instruction sets."""

    def __init__(
        self, context: PatternContext, inference: Inference, instruction: Instruction, dags: list[Value]
    ) -> None:
        self._context = context
        self._inference = inference
        self._instruction = instruction
        record = instruction.record
        parser = Parser(context, inference, True)
        for dag in dags:
            if not isinstance(dag, Dag):
                raise fault(INVALID_PATTERN, record.span_of("Pattern"), "Each element of a Pattern must be a dag")
        trees = [parser.tree(dag, record.span) for dag in dags]
        bindings = Bindings(context, inference)
        for tree in trees:
            if tree.types:
                message = (
                    "Top-level forms in instruction pattern should have void types, "
                    f"but '{tree.operator.label}' has a result: write (set Class:$dst, ...) round it"
                )
                raise fault_at(INVALID_SET, tree, message)
            bindings.add(tree)
        self.top = trees[0]
        self.source = self.top.children[-1] if self.top.operator.kind == kinds.SET else self.top
        self.registers = bindings.registers
        self.outputs = self._match_outputs(bindings.outputs)
        self.inputs = self._match_inputs(bindings.inputs)
        written = list(bindings.outputs)
        order = [written.index(output.name) for output in self.outputs]
        self.result_order = () if order == sorted(order) else tuple(order)

    def result(self, operator: Operator) -> PatternNode:
        """Returns the instruction, applied to the inputs in the order of its operands."""
        operands = []
        for node in self.inputs:
            operand = node.clone()
            operand.calls = ()
            operands.append(with_explicit_transform(self._context, operand))
        result = PatternNode(operator, operands, place_of(self.outputs[0]) if self.outputs else self.top.span, None)
        for index, output in enumerate(self.outputs):
            if index >= len(result.types):
                message = f"${output.name} is set, but it is no result of '{operator.label}': list it in (outs ...)"
                raise fault_at(OPERAND_MISMATCH, output, message)
            self._inference.follow(result, index, output, 0, self._context.inlined)
        return result

    def _match_outputs(self, outputs: dict[str, PatternNode]) -> list[PatternNode]:
        operands = self._instruction.operands[: len(outputs)]
        names = [operand.name for operand in operands]
        for name, node in outputs.items():
            if name not in names:
                missing = [other for other in names if other not in outputs]
                message = f"'{name}' set but does not appear in operand list"
                if missing:
                    message = f"Operand ${name} does not exist in operand list as a result: expected {listed(missing)}"
                fixes = rename_fixes(node.name_span, name, suggestions(name, missing, []))
                raise fault_at(OPERAND_MISMATCH, node, message, self._lists(), fixes=fixes)
        for operand in operands:
            _check_class(operand, outputs[operand.name], f"Operand ${operand.name} class mismatch")
        return [outputs[name] for name in names]

    def _match_inputs(self, inputs: dict[str, PatternNode]) -> list[PatternNode]:
        operands = self._instruction.operands[len(self.outputs) :]
        fragments = self._context.fragments
        matched, missing = [], []
        for operand in operands:
            node = inputs.get(operand.name)
            if node is not None:
                _check_class(operand, node, f"Operand ${operand.name}'s register class disagrees")
                matched.append(node)
            elif not (operand.has_default and fragments.defaults(operand.record)):
                missing.append(operand)
        if len(matched) < len(inputs):
            names = [operand.name for operand in operands]
            node = next(node for name, node in inputs.items() if name not in names)
            wanted = [operand.name for operand in missing]
            message = f"Input operand ${node.name} occurs in pattern but not in operands list"
            message += f", and {listed(wanted)} does not appear in the instruction pattern" if wanted else ""
            fixes = rename_fixes(node.name_span, node.name, suggestions(node.name, wanted, names))
            raise fault_at(OPERAND_MISMATCH, node, message, self._lists(), fixes=fixes)
        if missing:
            message = f"Operand ${missing[0].name} does not appear in the instruction pattern"
            labels = (Label(_declaration(missing[0]), "declared here"),)
            raise Fault(Diagnostic(OPERAND_MISMATCH, self.top.extent or self.top.span, message, labels))
        return matched

    def _lists(self) -> tuple[Label, ...]:
        return tuple([Label(_declaration(operand), "an operand") for operand in self._instruction.operands[:1]])


def _declaration(operand: Operand) -> Span:
    return with_name(operand.span, operand.name_span)


def _check_class(operand: Operand, node: PatternNode, headline: str) -> None:
    """A leaf repeats the operand's own class, unless it is a type or a ComplexPattern."""
    leaf = node.operator
    if not node.is_leaf or leaf.record is None or leaf.kind == kinds.VALUE_TYPE or leaf.complex is not None:
        return
    if not is_same_record(leaf.record, operand.record):
        message = f"{headline}: it is {operand.record.label} in the operand list, but {leaf.label} in the pattern"
        raise fault_at(OPERAND_MISMATCH, node, message, (Label(_declaration(operand), "declared here"),))


def with_explicit_transform(context: PatternContext, node: PatternNode) -> PatternNode:
    """In a result, the transform that a fragment attached to a node becomes an operator above it."""
    operator = None if node.transform is None else context.operator(node.transform)
    if operator is None:
        return node
    node.transform = None
    above = PatternNode(operator, [node], node.span, None)
    above.types = context.space.unknown.alone * len(node.types)
    above.fragment = node.fragment
    return above
