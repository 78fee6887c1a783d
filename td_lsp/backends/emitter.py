"""`-gen-emitter`, which turns instructions into bits."""

from collections.abc import Iterator
from typing import ClassVar, Final

from td_lsp.analysis.faults import Fault
from td_lsp.analysis.program.memos import Groups
from td_lsp.analysis.records.reading import read_string
from td_lsp.analysis.records.record import Record
from td_lsp.analysis.values.value import UNSET, parts_of
from td_lsp.backends.shared.encodings import (
    ENCODING_RULES,
    MISSING_ENCODING,
    MIXED_ENCODINGS,
    UNKNOWN_ENCODED_OPERAND,
    ReversalCheck,
    blame,
    default_mode_crash,
    missing_encoding,
    mixed_encodings,
    name_of,
    unknown_mentions,
)
from td_lsp.backends.shared.machine import InstructionsCheck, TargetCheck
from td_lsp.base.diagnostics import Diagnostic, Label, Rule
from td_lsp.base.rules.target import INVALID_OPERAND_CONSTRAINT
from td_lsp.checks.protocol import Backend, Check, Options
from td_lsp.machine.encodings.encodings import Encoding, Encodings, inst_width, is_encoded
from td_lsp.machine.encodings.layout import FieldRun
from td_lsp.machine.hw_modes import DEFAULT_NAME
from td_lsp.machine.instructions.instruction import Instruction
from td_lsp.machine.rejection import found_in
from td_lsp.machine.target import Target

_DAG: Final = "dag"


class EmitterCheck(Check):
    subjects: ClassVar[tuple[str, ...]] = ("Instruction",)
    rules: ClassVar[tuple[Rule, ...]] = ENCODING_RULES

    def __init__(self, target: Target, options: Options) -> None:
        super().__init__(target, options)
        self._encodings = target.model(Encodings)
        self._traits = target.release.encodings
        self._dag_users: Groups[str] = Groups(target.program)
        self._mode_users: Groups[Record | None] = Groups(target.program)
        """All instructions with `EncodingInfos` are under None, and under each of their modes."""

    def check_record(self, record: Record) -> list[Diagnostic]:
        if not is_encoded(record):
            return []
        found: list[Diagnostic] = []
        sources = self._encodings.by_mode(record)
        if self._traits.needs_inst_for_other_modes and sources != [(None, record)]:
            self._mode_users.file(record, [None, *[mode for mode, _ in sources]])
        for mode, source in sources:
            found += self._problems(record, mode, source)
            read_string(record, "PostEncoderMethod")
        return list(dict.fromkeys(found)) if found else found

    def check_whole(self) -> Iterator[list[Diagnostic]]:
        instructions = self.program.derived("Instruction")
        dags = self._encodings.variable_length_instructions()
        if dags:
            if self._traits.emitter_refuses_bits_among_dags:
                yield mixed_encodings(dags, [record for record in instructions if self._emits_bits(record)])
            if self._traits.dags_need_each_mode:
                yield self._lacking_modes(are_dags=True)
            return
        yield self._lacking_modes(are_dags=False)
        advice = "has variable-length encodings, but no instruction's own `Inst' is a dag: give it one"
        yield [
            found_in(record, Diagnostic(MIXED_ENCODINGS, record.span, f"'{record.label}' {advice}"))
            for record in self._dag_users.members(_DAG)
        ]
        if self._traits.emitter_needs_instruction and not any(map(is_encoded, instructions)):
            message = "The target has no instruction to encode, on which llvm-tblgen crashes: all are pseudos"
            yield [Diagnostic(MISSING_ENCODING, self.target.span(), message)]

    def _emits_bits(self, record: Record) -> bool:
        try:
            sources = self._encodings.by_mode(record) if is_encoded(record) else []
        except Fault:
            return False  # `check_record` reports it.
        return any(inst_width(source) is not None for _, source in sources)

    def _problems(self, record: Record, mode: Record | None, source: Record) -> list[Diagnostic]:
        encoding = self._encodings.of(source)
        if encoding is None:
            return missing_encoding(self._encodings, record, source)
        instruction = self.target.instruction(record)
        if encoding.is_variable_length:
            self._dag_users.file(record, [_DAG])
            found = unknown_mentions(instruction, encoding, allows_empty=False)
        else:
            found = self._field_problems(instruction, encoding)
            if found and self._encodings.variable_length_instructions():
                return []  # Bits among dags are either refused as such, or never read.
        if mode is not None and mode.name == DEFAULT_NAME:
            if encoding.is_variable_length:
                found.append(default_mode_crash(record, "a variable-length encoding"))
            elif not self._traits.encodes_default_mode:
                found.append(default_mode_crash(record, "an encoding"))
        return found

    def _lacking_modes(self, are_dags: bool) -> list[Diagnostic]:
        modes = {mode for mode in self._mode_users.all_keys() if mode is not None}
        found: list[Diagnostic] = []
        for record in self._mode_users.members(None):
            lacking = sorted([mode.label for mode in modes - {mode for mode, _ in self._encodings.by_mode(record)}])
            if (are_dags or inst_width(record) is None) and (lacking or not modes):
                where = f"HwMode {lacking[0]}" if lacking else "any HwMode"
                lacks = "has no variable-length" if are_dags else "does not have a field named `Inst', nor an"
                message = f"Record '{record.label}' {lacks} encoding for {where}"
                found.append(found_in(record, Diagnostic(MISSING_ENCODING, record.span, message)))
        return found

    def _field_problems(self, instruction: Instruction, encoding: Encoding) -> list[Diagnostic]:
        found: dict[str, Diagnostic] = {}
        record = instruction.record
        left_out = self.target.constraints(record).not_encoded if record.has("DisableEncoding") else []
        for run in encoding.layout.runs:
            named = instruction.find(run.name)
            if (named is not None and named.number not in left_out) or not _awaits_operand(encoding.record, run.name):
                continue
            if named is None:
                found.setdefault(run.name, _no_operand(instruction, encoding, run))
            else:
                message = f"Operand {run.name} of '{record.label}' is used but also marked as not emitted"
                cause = Label(record.span_of("DisableEncoding"), "marked here")
                found[run.name] = blame(INVALID_OPERAND_CONSTRAINT, record, message, cause)
        return list(found.values())


def _awaits_operand(source: Record, name: str) -> bool:
    """The emitter passes over what is declared with `field`, and leaves its bits 0."""
    field = source.shape.field(name)
    if field is None or field.is_open:
        return False
    value = source.get(name)
    return value is UNSET or any(bit is UNSET for bit in parts_of(value))


def _no_operand(instruction: Instruction, encoding: Encoding, run: FieldRun) -> Diagnostic:
    record = instruction.record
    message = (
        f"No operand named {run.name} in record {name_of(record, encoding.record)}: "
        f"add an operand ${run.name}, or give the field '{run.name}' a value"
    )
    spare = [name for name in instruction.operand_names() if not encoding.layout.uses(name)]
    notes = (f"Not encoded: {', '.join([f'${name}' for name in spare])}.",) if spare else ()
    cause = Label(encoding.span_of_bit(run.position), f"'{run.name}' is encoded here")
    return blame(UNKNOWN_ENCODED_OPERAND, record, message, cause, notes=notes)


EMITTER: Final = Backend("-gen-emitter", (TargetCheck, InstructionsCheck, ReversalCheck, EmitterCheck))
