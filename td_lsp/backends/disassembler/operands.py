"""What the decoder needs in order to fill in an instruction's operands by itself."""

from typing import Final

from td_lsp.analysis.records.reading import read_record
from td_lsp.analysis.records.record import Record
from td_lsp.analysis.values.value import Bits
from td_lsp.backends.disassembler.candidates import Candidate
from td_lsp.backends.shared.encodings import blame, unknown_mentions
from td_lsp.base.diagnostics import Diagnostic, Label, Rule, Severity
from td_lsp.checks.protocol import KITE
from td_lsp.machine.encodings.encodings import instruction_of
from td_lsp.machine.instructions.instruction import Instruction
from td_lsp.machine.instructions.operands import Operand
from td_lsp.machine.target import Target

_PEEK: Final = '\ndef PEEK : KiteInst<(outs GPR:$rd), (ins pair:$address), "peek $rd, $address">, LoadWord<0xf0>;'
_PAIR: Final = KITE + "def pair : Operand<i32> { let MIOperandInfo = (ops GPR, GPR); "
_MIN: Final = KITE + 'def MIN : KiteInst<(outs GPR:$rd), (ins GPR:$rs1, simm12:$imm), "min $rd, $rs1, $imm">, '
UNDECODED_OPERAND: Final = Rule(
    "undecoded-operand",
    Severity.ERROR,
    "The decoder finds no bits for an operand",
    "From LLVM 22 each operand needs a field with its name, or with that of the operand that it is tied to. `Inst` "
    "must use that field, unless it has a constant bit or is a `bits<0>`. An instruction with a `DecoderMethod` is "
    "exempt, and so is a run with `-ignore-non-decodable-operands`.",
    faulty=_MIN + "Encoding<0xf0>;",
    fixed=_MIN + "WithImmediate<0xf0>;",
)
OPERAND_DECODER: Final = Rule(
    "operand-decoder",
    Severity.ERROR,
    "An operand lacks a `DecoderMethod` that it needs, or has one that can't be used",
    "An operand with sub-operands is decoded either as a whole, by its `DecoderMethod`, or one by one, where the "
    "instruction names them as in `(pair $base, $index):$address`. An operand whose field is a `bits<0>` needs a "
    "method too, unless it is a register.",
    faulty=_PAIR + "}" + _PEEK,
    fixed=_PAIR + 'let DecoderMethod = "decodePair"; }' + _PEEK,
)


class OperandDecoding:
    def __init__(self, target: Target, needs_fields: bool) -> None:
        self._target = target
        self._traits = target.release.encodings
        self._needs_fields = needs_fields and self._traits.needs_operand_fields

    def problems(self, candidate: Candidate) -> list[Diagnostic]:
        instruction = self._target.instruction(instruction_of(candidate.owner))
        found: list[Diagnostic] = []
        if candidate.encoding.is_variable_length:
            for operand in instruction.operands:
                found += _untyped_sub_operands(candidate, operand)
            return found + unknown_mentions(instruction, candidate.encoding, allows_empty=True)
        for operand in instruction.operands:
            if operand.sub_operands and (problems := self._compound_problems(candidate, operand)):
                found += problems
            elif not self._traits.needs_operand_fields:
                continue
            elif operand.aliases:
                for name, kind in zip(operand.aliases, operand.sub_operands, strict=True):
                    found += self._field_problems(candidate, instruction, operand, name, kind)
            else:
                found += self._field_problems(candidate, instruction, operand, operand.name, operand.record)
        return found

    def _compound_problems(self, candidate: Candidate, operand: Operand) -> list[Diagnostic]:
        has_decoder = self._has_decoder(operand.record)
        if has_decoder != bool(operand.aliases):
            return []
        if has_decoder:
            reason = "has a custom DecoderMethod, but also named sub-operands: drop one or the other"
        elif operand.width == 1 and self._traits.decodes_lone_sub_operand:
            return _untyped_sub_operands(candidate, operand)
        else:
            reason = (
                "has non-empty MIOperandInfo, but doesn't have a custom decoder: "
                f"give '{operand.record.label}' a DecoderMethod, or name the sub-operands"
            )
        return [_wrong_decoder(candidate, operand, operand.name, operand.record, reason)]

    def _field_problems(
        self, candidate: Candidate, instruction: Instruction, operand: Operand, name: str, kind: Record
    ) -> list[Diagnostic]:
        source, layout = candidate.encoding.record, candidate.encoding.layout
        if layout.uses(name) and source.has(name):
            return []
        partner = self._partner(instruction, name)
        field = name if source.has(name) else partner
        if source.has(field):
            value = source.get(field)
            if isinstance(value, Bits) and value.width == 0:
                reason = "must have a decoder method, as its field has no bits"
                return [] if self._has_decoder(kind) else [_wrong_decoder(candidate, operand, name, kind, reason)]
            bits = [value.bit(index) for index in range(value.width)] if isinstance(value, Bits) else [value]
            if layout.uses(partner) or any(isinstance(bit, bool) for bit in bits):
                return []
        if not self._needs_fields:
            return []
        advice = (
            f"`Inst' does not use '{field}'" if source.has(field) else f"declare `bits<N> {name}' for `Inst' to use"
        )
        message = f"could not find field for operand '{name}' of {candidate.name()}: {advice}"
        return [blame(UNDECODED_OPERAND, candidate.owner, message, Label(operand.name_span, "the operand"))]

    def _partner(self, instruction: Instruction, name: str) -> str:
        """Returns the name that is tied to this one. A sub-operand without a name goes by that of its operand."""
        partner = ""
        for source, result in sorted(self._target.constraints(instruction.record).ties.items()):
            names = [_name_at(instruction, source), _name_at(instruction, result)]
            if name in names:
                partner = names[1 - names.index(name)]
        return partner

    def _has_decoder(self, kind: Record) -> bool:
        method = kind.get("DecoderMethod") if kind.has("DecoderMethod") else None
        if isinstance(method, str) and method:
            return True
        if kind.derives("RegisterOperand"):
            return self._has_decoder(read_record(kind, "RegClass"))
        return (
            kind.derives("RegisterClass")
            or (self._traits.decodes_classes_by_mode and kind.derives("RegClassByHwMode"))
            or (self._traits.decodes_pointer_classes and kind.derives("PointerLikeRegClass"))
        )


def _name_at(instruction: Instruction, number: int) -> str:
    operand = instruction.operand_at(number)
    return operand.aliases[number - operand.number] if operand.aliases else operand.name


def _untyped_sub_operands(candidate: Candidate, operand: Operand) -> list[Diagnostic]:
    if operand.record not in operand.sub_operands:
        return []
    reason = "has a sub-operand that is no def, on which llvm-tblgen crashes"
    return [_wrong_decoder(candidate, operand, operand.name, operand.record, reason)]


def _wrong_decoder(candidate: Candidate, operand: Operand, name: str, kind: Record, reason: str) -> Diagnostic:
    message = f"In {candidate.name()}, operand '{name}' of type '{kind.label}' {reason}"
    definition = Label(kind.span, "its type")
    return blame(OPERAND_DECODER, candidate.owner, message, Label(operand.span, "the operand"), (definition,))
