"""Picks the encodings that are decoded, and checks each of them and then their tables."""

from collections.abc import Iterator
from typing import ClassVar, Final

from td_lsp.analysis.faults import Fault
from td_lsp.analysis.program.memos import ByRecord, Once
from td_lsp.analysis.records.reading import read_bit, read_int, read_records, read_string
from td_lsp.analysis.records.record import Record
from td_lsp.analysis.values.value import Dag
from td_lsp.backends.disassembler.candidates import (
    ENCODING_SIZE,
    INVALID_SOFT_FAIL,
    Candidate,
    size_problems,
    soft_fail_problems,
)
from td_lsp.backends.disassembler.conflicts import DECODING_CONFLICT
from td_lsp.backends.disassembler.jumps import DECODER_TABLE, LARGE_TABLE
from td_lsp.backends.disassembler.operands import OPERAND_DECODER, UNDECODED_OPERAND, OperandDecoding
from td_lsp.backends.disassembler.tables import Tables
from td_lsp.backends.shared.encodings import (
    ENCODING_RULES,
    MIXED_ENCODINGS,
    ReversalCheck,
    default_mode_crash,
    missing_encoding,
    mixed_encodings,
)
from td_lsp.backends.shared.machine import InstructionsCheck, TargetCheck
from td_lsp.base.diagnostics import Diagnostic, Rule
from td_lsp.base.options import is_on
from td_lsp.checks.protocol import Backend, Check, Options
from td_lsp.machine.encodings.encodings import Encodings, has_dag_inst, inst_width, instruction_of, is_encoded
from td_lsp.machine.hw_modes import DEFAULT_NAME
from td_lsp.machine.rejection import found_in, problems_of
from td_lsp.machine.subtarget.assembler_predicates import (
    INVALID_ASSEMBLER_PREDICATE,
    AssemblerPredicates,
    is_for_assembler,
)
from td_lsp.machine.target import Target

_IGNORES_OPERANDS: Final = "ignore-non-decodable-operands"
_SPECIALIZES: Final = "specialize-decoders-per-bitwidth"
_SUPPRESSION: Final = "suppress-per-hwmode-duplicates"
# These have disassemblers of their own. llvm-tblgen tells them by the name of the Target def, and by nothing else.
_SPECIAL_TARGETS: Final = ("X86", "WebAssembly")


class _Decoded:
    """What an instruction or an AdditionalEncoding brings to the tables."""

    __slots__ = ("blocker", "candidates", "problems")

    def __init__(self) -> None:
        self.candidates: list[Candidate] = []
        self.problems: list[Diagnostic] = []
        self.blocker: Diagnostic | None = None
        """An error that another check reports, and that kept this one from finishing."""


class DecoderCheck(Check):
    subjects: ClassVar[tuple[str, ...]] = ("Instruction", "AdditionalEncoding")
    rules: ClassVar[tuple[Rule, ...]] = (
        DECODING_CONFLICT,
        DECODER_TABLE,
        UNDECODED_OPERAND,
        OPERAND_DECODER,
        ENCODING_SIZE,
        INVALID_SOFT_FAIL,
        INVALID_ASSEMBLER_PREDICATE,
        *ENCODING_RULES,
    )
    option_names: ClassVar[tuple[str, ...]] = (_IGNORES_OPERANDS, _SPECIALIZES, _SUPPRESSION, LARGE_TABLE)

    def __init__(self, target: Target, options: Options) -> None:
        super().__init__(target, options)
        self._traits = target.release.encodings
        self._encodings = target.model(Encodings)
        self._operands = OperandDecoding(target, needs_fields=not is_on(options, _IGNORES_OPERANDS))
        self._decoded: ByRecord[_Decoded] = ByRecord(target.program, self._decode)
        self._is_special: Once[bool] = Once(self.program, lambda: target.exists() and target.name() in _SPECIAL_TARGETS)
        self._tables = Tables(target, self._candidates_of, options.get(_SUPPRESSION, "O0"), is_on(options, LARGE_TABLE))

    def check_record(self, record: Record) -> list[Diagnostic]:
        if self._is_special.get():
            return []
        self._tables.file(record)
        decoded = self._decoded.get(record)
        if decoded.blocker is not None and not decoded.problems:
            raise Fault(decoded.blocker, reported=True)
        return decoded.problems

    def check_whole(self) -> Iterator[list[Diagnostic]]:
        if self._is_special.get():
            return
        dags = self._encodings.variable_length_instructions()
        if dags and is_on(self.options, _SPECIALIZES):
            message = f"Cannot specialize decoders for variable length instructions: drop --{_SPECIALIZES}"
            yield [found_in(dags[0], Diagnostic(MIXED_ENCODINGS, dags[0].span, message))]
        if dags and not self._traits.skips_missing_encodings:
            owners = [record for name in self.subjects for record in self.program.derived(name)]
            yield mixed_encodings(dags, [owner for owner in owners if self._needs_dag(owner)])
        yield from self._tables.conflicts()
        yield from self._tables.overflows()

    def _candidates_of(self, owner: Record) -> list[Candidate]:
        return self._decoded.get(owner).candidates

    def _sources(self, owner: Record) -> list[tuple[str, Record]]:
        """Returns the name of a mode, if any, with each record whose `Inst` is to be decoded."""
        instruction = instruction_of(owner)
        is_additional = instruction is not owner
        if not (is_additional and self._traits.decodes_aliases_of_pseudos) and not is_encoded(instruction):
            return []
        if read_bit(instruction, "isCodeGenOnly") or read_bit(instruction, "isAsmParserOnly"):
            return []
        if is_additional:
            return [(DEFAULT_NAME, owner)]
        return [("" if mode is None else mode.name, source) for mode, source in self._encodings.by_mode(owner)]

    def _decode(self, owner: Record) -> _Decoded:
        decoded = _Decoded()
        try:
            if not self._traits.encodes_default_mode and self._lists_default_mode(owner):
                decoded.problems.append(default_mode_crash(owner, "an encoding"))
            for mode, source in self._sources(owner):
                self._add_candidate(decoded, owner, mode, source)
            for candidate in decoded.candidates:
                self._check_candidate(decoded, candidate)
        except Fault as fault:
            if fault.reported:
                decoded.blocker = fault.diagnostic
            else:
                decoded.problems.append(fault.diagnostic)
        if len(decoded.problems) > 1:
            decoded.problems = list(dict.fromkeys(decoded.problems))
        return decoded

    def _lists_default_mode(self, owner: Record) -> bool:
        sources = self._encodings.by_mode(owner) if owner.derives("Instruction") else []
        return any(mode is not None and mode.name == DEFAULT_NAME for mode, _ in sources)

    def _add_candidate(self, decoded: _Decoded, owner: Record, mode: str, source: Record) -> None:
        traits = self._traits
        is_dag = has_dag_inst(source)
        if not is_dag and inst_width(source) is None:
            if not traits.skips_missing_encodings and read_int(source, "Size"):
                decoded.problems += missing_encoding(self._encodings, owner, source)
            return
        encoding = self._encodings.of(source) if is_dag or read_int(source, "Size") else None
        if encoding is None or encoding.layout.is_all_unset():
            return
        if is_dag and not traits.compares_all_lengths and not encoding.layout.fixed:
            return
        candidate = Candidate(owner, encoding, mode, traits)
        misfits = size_problems(candidate, traits)
        decoded.problems += misfits or soft_fail_problems(candidate, traits)
        if not misfits:
            decoded.candidates.append(candidate)

    def _check_candidate(self, decoded: _Decoded, candidate: Candidate) -> None:
        source = candidate.encoding.record
        decoded.problems += problems_of(self._check_predicates, source)
        if read_string(source, "DecoderMethod"):
            read_bit(source, "hasCompleteDecoder")
        else:
            decoded.problems += self._operands.problems(candidate)

    def _check_predicates(self, source: Record) -> None:
        for predicate in read_records(source, "Predicates"):
            if self._traits.reads_every_condition:
                is_read = isinstance(predicate.get("AssemblerCondDag"), Dag)
            else:
                is_read = is_for_assembler(predicate)
            if is_read:
                self.target.model(AssemblerPredicates).condition(predicate)

    def _needs_dag(self, owner: Record) -> bool:
        """Older releases take every `Inst` of a variable-length target for a dag, once they look into it."""
        try:
            for _, source in self._sources(owner):
                if inst_width(source) is None:
                    if not has_dag_inst(source) and not read_int(source, "Size"):
                        return True
                elif not read_string(source, "DecoderMethod"):
                    encoding = self._encodings.of(source)
                    if encoding is not None and not encoding.layout.is_all_unset():
                        return True
        except Fault:
            pass  # `check_record` reports it.
        return False


DISASSEMBLER: Final = Backend(
    "-gen-disassembler", (TargetCheck, InstructionsCheck, ReversalCheck, DecoderCheck), _SPECIAL_TARGETS
)
