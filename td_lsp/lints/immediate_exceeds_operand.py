"""Patterns that let through constants which the instruction's operand can't take."""

from dataclasses import replace
from typing import ClassVar, Final

from td_lsp.analysis.records.record import Record
from td_lsp.base.diagnostics import Diagnostic, Label, Rule, Severity
from td_lsp.checks.protocol import KITE
from td_lsp.isel.debugger.immediates import USUAL_WIDTH, Immediate, immediate_of
from td_lsp.isel.patterns.inference.operand_checks import input_constraints
from td_lsp.isel.patterns.trees import kinds
from td_lsp.isel.patterns.trees.pattern import RecordPatterns, SelectionPattern
from td_lsp.isel.patterns.trees.places import diagnostic_at
from td_lsp.isel.patterns.trees.tree import PatternNode, subject
from td_lsp.lints.shared.collisions import colliding_numbers
from td_lsp.lints.shared.pattern_lint import SOME_INSTANCES, PatternLint
from td_lsp.machine.encodings.encodings import Encodings, is_encoded
from td_lsp.machine.encodings.layout import mask_of
from td_lsp.machine.encodings.operands import EncodedOperand, encoded_operands
from td_lsp.machine.instructions.instruction import Instruction
from td_lsp.machine.instructions.operands import Operand

IMMEDIATE_EXCEEDS_OPERAND: Final = Rule(
    "immediate-exceeds-operand",
    Severity.WARNING,
    "A pattern's immediate may exceed the instruction's operand",
    "The pattern gives the operand a constant that the operand's own ImmLeaf refuses. Where the operand has none, it "
    "gives it two that its field can't tell apart. Nothing is said if an SDNodeXForm lies between, or if C++ that "
    "td-lsp can't decide may keep the constant out. It is a hint for a lane, and for an operand of the target's own "
    "node." + SOME_INSTANCES,
    faulty=KITE + "def : Pat<(srl (not GPR:$a), simm12:$n), (SHRri (XORri $a, -1), imm:$n)>;",
    fixed=KITE + "def : Pat<(srl (not GPR:$a), uimm5:$n), (SHRri (XORri $a, -1), imm:$n)>;",
)


class ImmediateExceedsOperand(PatternLint):
    rules: ClassVar[tuple[Rule, ...]] = (IMMEDIATE_EXCEEDS_OPERAND,)

    def lint(self, record: Record, checked: RecordPatterns) -> list[Diagnostic]:
        found: list[Diagnostic] = []
        for pattern in checked.patterns:
            for node in pattern.result.preorder():
                instruction = node.operator.instruction
                if instruction is None or not any(_is_constant(child) for child in node.children):
                    continue
                for asked, child in zip(input_constraints(node), node.children, strict=False):
                    operands = [slot.operand for slot in node.operator.inputs if slot.constraint is asked]
                    if asked.source is not None and _is_constant(child):
                        found += self._problems(pattern, child, instruction, asked.source, operands)
        return found

    def _problems(
        self,
        pattern: SelectionPattern,
        given: PatternNode,
        instruction: Instruction,
        kind: Record,
        operands: list[Operand],
    ) -> list[Diagnostic]:
        matched = given if given.operator.kind == kinds.INTEGER else _matched_by(pattern, given.name, kind)
        if matched is None:
            return []
        width = _width_of(matched)
        tests = [immediate_of(call.predicate.record, width) for call in matched.calls]
        leaf = tests[0] if tests else None
        if matched is not given and (leaf is None or len(tests) > 1 or not leaf.is_range()):
            return []  # Something else bounds it, as the length of a vector does a lane.
        wanted = immediate_of(kind, 64)
        label = instruction.record.label
        if wanted is not None:
            value = _refused(wanted, [matched.value] if leaf is None else leaf.samples(), width)
            may_be = "is out of range" if leaf is None else f"may be {value}, which is out of range"
            reason = None if value is None else f"{may_be} for the operand '{kind.label}' of '{label}'"
        else:
            pair = None if leaf is None or len(operands) != 1 else self._colliding(leaf, instruction, operands[0])
            reason = None if pair is None else f"may be out of range for '{label}', which encodes {pair} alike"
        if reason is None:
            return []
        labels = (Label(operands[0].span if len(operands) == 1 else kind.span, "the instruction's operand"),)
        found = diagnostic_at(IMMEDIATE_EXCEEDS_OPERAND, matched, f"The immediate {subject(matched)} {reason}", labels)
        return [replace(found, severity=Severity.HINT) if _may_be_bounded(pattern, matched) else found]

    def _colliding(self, leaf: Immediate, instruction: Instruction, operand: Operand) -> str | None:
        record = instruction.record
        encoding = self.target.model(Encodings).of(record) if is_encoded(record) else None
        if encoding is None or encoding.is_variable_length:
            return None
        parts = [each for each in encoded_operands(instruction, encoding) if each.operand is operand and each.mask]
        return colliding_numbers(leaf, parts[0], parts[0].mask) if len(parts) == 1 and _is_plain(parts[0]) else None


def _is_plain(operand: EncodedOperand) -> bool:
    """A decoder or a parser of its own hints at more than the field holds, such as a number that a prefix extends."""
    parser = operand.kind.get("ParserMatchClass") if operand.kind.has("ParserMatchClass") else None
    return not operand.has("DecoderMethod") and not (isinstance(parser, Record) and parser.name != "ImmAsmOperand")


def _is_constant(node: PatternNode) -> bool:
    """In a result, a name may stand for a constant however it is written."""
    kind = node.operator.kind
    return kind in (kinds.INTEGER, kinds.SDNODE, kinds.BARE_NAME, kinds.OPERAND, kinds.VALUE_TYPE)


def _matched_by(pattern: SelectionPattern, name: str, kind: Record) -> PatternNode | None:
    """Returns the named node, if it has a test other than the operand's own, and nothing above it tests it too."""
    pending = [pattern.source] if name else []
    while pending:
        node = pending.pop()
        if node.name == name:
            is_own = any(call.predicate.record is kind for call in node.calls)
            return node if node.calls and not is_own else None
        if node.operator.complex is None and not any(call.predicate.node_code for call in node.calls):
            pending += node.children
    return None


def _may_be_bounded(pattern: SelectionPattern, matched: PatternNode) -> bool:
    """The target's own lowering chooses the operands of its own nodes, and a vector's length bounds a lane."""
    parents = [node.operator.sdnode for node in pattern.source.preorder() if matched in node.children]
    return any(each and (not each.opcode.startswith("ISD::") or "VECTOR" in each.opcode) for each in parents)


def _width_of(node: PatternNode) -> int:
    only = node.types[0].only if node.types else None
    return only.size if only is not None and 0 < only.size <= 64 else USUAL_WIDTH


def _refused(wanted: Immediate, values: list[int], width: int) -> int | None:
    """The operand may take the bits of a negative number as unsigned."""
    for value in [] if wanted.is_transformed else values:
        if wanted.accepts(value) is False and wanted.accepts(value & mask_of(width)) is False:
            return value
    return None
