"""An instruction's TwoOperandAliasConstraint, which lets one written operand stand for two."""

from typing import Final

from td_lsp.analysis.records.reading import read_string
from td_lsp.backends.shared.assembly import INSTRUCTION
from td_lsp.base.diagnostics import Diagnostic, Rule, Severity
from td_lsp.machine.assembly.arguments import misspelt_operand
from td_lsp.machine.instructions.instruction import Instruction
from td_lsp.machine.strings import place_in_string, place_of_string, span_in_string
from td_lsp.machine.target import Target

_NEGATE: Final = '" in def NEG : KiteInst<(outs GPR:$rd), (ins GPR:$rs), "neg $rd, $rs">;'
INVALID_TWO_OPERAND_ALIAS: Final = Rule(
    "invalid-two-operand-alias",
    Severity.ERROR,
    "A TwoOperandAliasConstraint does not name two operands of the assembly string",
    "It reads `$source = $destination`. An input that is tied to a result goes by the result's name.",
    faulty=INSTRUCTION + 'let TwoOperandAliasConstraint = "$rs1 = $rd' + _NEGATE,
    fixed=INSTRUCTION + 'let TwoOperandAliasConstraint = "$rs = $rd' + _NEGATE,
)
_FIELD: Final = "TwoOperandAliasConstraint"


def check_two_operand_alias(target: Target, instruction: Instruction, written: list[str | None]) -> list[Diagnostic]:
    """`written` has the operand of each token, or None for literal text."""
    record = instruction.record
    constraint = read_string(record, _FIELD)
    if not constraint:
        return []
    source, _, destination = constraint.partition("=")
    if not destination:
        message = "Missing '=' in two-operand alias constraint: write '$source = $destination'"
        return [Diagnostic(INVALID_TWO_OPERAND_ALIAS, place_of_string(record, _FIELD), message)]
    names = [_parsed_as(target, instruction, name or "") for name in written]
    found: list[Diagnostic] = []
    for role, side, offset in (("source", source, 0), ("destination", destination, len(source) + 1)):
        word = side.strip(" \t")
        start = offset + side.find(word)
        end = start + len(word)
        if word.startswith("$") and word[1:] in names:
            continue
        span = place_in_string(record, _FIELD, start, end)
        if word.startswith("$"):
            message = f"Unknown {role} two-operand alias operand '{word[1:]}': the assembly string does not have it"
            name_span = span_in_string(record, _FIELD, start + 1, end)
            known = [name for name in names if name]
            found.append(misspelt_operand(INVALID_TWO_OPERAND_ALIAS, record, span, name_span, message, word[1:], known))
        else:
            found.append(Diagnostic(INVALID_TWO_OPERAND_ALIAS, span, "Expected '$' prefix on asm operand name"))
    return found


def _parsed_as(target: Target, instruction: Instruction, name: str) -> str:
    operand = instruction.operand_named(name)
    if operand is None or operand.width > 1:
        return name
    result = target.constraints(instruction.record).ties.get(operand.number)
    return name if result is None else instruction.operand_at(result).name
