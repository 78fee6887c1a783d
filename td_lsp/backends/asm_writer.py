"""`-gen-asm-writer`, which prints instructions, aliases and the names of registers."""

from typing import ClassVar, Final

from td_lsp.analysis.faults import Fault, follow_on
from td_lsp.analysis.program.memos import Once
from td_lsp.analysis.records.reading import read_int, read_records, read_string, read_strings
from td_lsp.analysis.records.record import Record
from td_lsp.analysis.values.value import as_int
from td_lsp.backends.shared.assembly import (
    INSTRUCTION,
    UNKNOWN_ASSEMBLY_OPERAND,
    FlatConditions,
    unknown_operand,
)
from td_lsp.backends.shared.machine import InstructionsCheck, RegistersCheck, TargetCheck
from td_lsp.base.diagnostics import Diagnostic, Rule, Severity
from td_lsp.checks.protocol import KITE, Backend, Check, Options
from td_lsp.machine.assembly.alias_results import INVALID_ALIAS_RESULT
from td_lsp.machine.assembly.aliases import Aliases
from td_lsp.machine.assembly.arguments import Binding
from td_lsp.machine.assembly.dialects import writer_of
from td_lsp.machine.assembly.text import AssemblyText, Reference
from td_lsp.machine.instructions.instruction import has_opcode
from td_lsp.machine.registers.relations import class_of
from td_lsp.machine.target import Target

INVALID_ASSEMBLY_STRING: Final = Rule(
    "invalid-assembly-string",
    Severity.ERROR,
    "An assembly string has a malformed `$` or backslash",
    "A `$` starts `$name`, `${name}`, `${name:modifier}` or `$$`. A backslash, which TableGen needs doubled, comes "
    "before `n`, `t`, `$`, `{`, `|`, `}` or another backslash.",
    faulty=INSTRUCTION + 'def INC : KiteInst<(outs GPR:$rd), (ins), "inc ${rd">;',
    fixed=INSTRUCTION + 'def INC : KiteInst<(outs GPR:$rd), (ins), "inc ${rd}">;',
)
UNPRINTABLE_ALIAS: Final = Rule(
    "unprintable-alias",
    Severity.ERROR,
    "The printer's table cannot hold an alias",
    "Its numbers must fit in 32 signed bits. An alias whose `Emit` argument is 0 is only parsed, and has no limit.",
    faulty=KITE + 'def : InstAlias<"top $rd", (LUI GPR:$rd, 0x80000000)>;',
    fixed=KITE + 'def : InstAlias<"top $rd", (LUI GPR:$rd, 0x80000000), 0>;',
)
_ALT_NAME: Final = KITE + "def ABIName : RegAltNameIndex;\nlet RegAltNameIndices = [ABIName]"
MISSING_ALT_NAME: Final = Rule(
    "missing-alt-name",
    Severity.ERROR,
    "A register has fewer AltNames than RegAltNameIndices",
    faulty=_ALT_NAME + ' in def LINK : KiteReg<"x16", 16>;',
    fixed=_ALT_NAME + ', AltNames = ["link"] in def LINK : KiteReg<"x16", 16>;',
)
_INT32_LIMIT: Final = 1 << 31


class _Writer:
    def __init__(self, record: Record) -> None:
        read_string(record, "AsmWriterClassName")
        self.variant = read_int(record, "Variant")
        self.has_subtarget = read_int(record, "PassSubtarget") != 0


class PrintingCheck(Check):
    subjects: ClassVar[tuple[str, ...]] = ("Target", "Instruction", "InstAlias")
    rules: ClassVar[tuple[Rule, ...]] = (
        UNKNOWN_ASSEMBLY_OPERAND,
        INVALID_ASSEMBLY_STRING,
        INVALID_ALIAS_RESULT,
        UNPRINTABLE_ALIAS,
    )
    option_names: ClassVar[tuple[str, ...]] = ("asmwriternum",)

    def __init__(self, target: Target, options: Options) -> None:
        super().__init__(target, options)
        self._writer: Once[_Writer] = Once(self.program, self._read_writer)

    def check_record(self, record: Record) -> list[Diagnostic]:
        try:
            writer = self._writer.get()
        except Fault as fault:
            if record is self.target.records()[0]:
                raise
            raise follow_on(fault.diagnostic.span) from None
        is_printed = record.derives("Instruction") and record.name != "PHI" and has_opcode(record)
        found = self._check_instruction(record, writer) if is_printed else []
        if record.derives("InstAlias") and read_int(record, "EmitPriority") > 0:
            found += self._check_alias(record, writer)
        return found

    def _read_writer(self) -> _Writer:
        return _Writer(writer_of(self.target.records()[0], self.options.get("asmwriternum", "0")))

    def _check_instruction(self, record: Record, writer: _Writer) -> list[Diagnostic]:
        text = AssemblyText(record, writer.variant)
        found = [_bad_escape(text, start, end) for start, end in text.bad_escapes()]
        instruction = self.target.instruction(record)
        for reference in text.references():
            complaint = _malformation(reference, text)
            if complaint:
                span = text.place(reference.start, reference.end)
                found.append(Diagnostic(INVALID_ASSEMBLY_STRING, span, complaint))
            elif reference.name and instruction.operand_named(reference.name) is None:
                found.append(unknown_operand(text, reference.start, reference.name, instruction))
        return found

    def _check_alias(self, record: Record, writer: _Writer) -> list[Diagnostic]:
        alias = self.target.model(Aliases).get(record)
        if alias.problems:
            return alias.problems
        # The printer leaves out an alias that seems to have more operands than its instruction.
        if _blanks(record, writer) > _blanks(alias.instruction.record, writer):
            return []
        found = [each for binding in alias.bindings for each in _check_printed(binding, writer)]
        if writer.has_subtarget:
            found += self.target.model(FlatConditions).problems(record, merges_choices=True)
        return found


def _blanks(record: Record, writer: _Writer) -> int:
    text = AssemblyText(record, writer.variant).text
    return text.count(" ") + text.count("\t")


def _malformation(reference: Reference, text: AssemblyText) -> str:
    if not reference.is_closed:
        if reference.end == len(text.text):
            return f"Reached end of string before terminating curly brace in '{text.record.label}'"
        return f"Variable name beginning with '{{' did not end with '}}' in '{text.record.label}'"
    if reference.modifier == "":
        return f"Bad operand modifier name in '{text.record.label}': a word must follow the ':'"
    if not reference.name and reference.modifier is None:
        return f"Stray '$' in '{text.record.label}' asm string: write $$ for a dollar"
    return ""


def _bad_escape(text: AssemblyText, start: int, end: int) -> Diagnostic:
    message = f"Non-supported escaped character found in instruction '{text.record.label}'"
    if end - start == 1:
        message = f"The assembly string of '{text.record.label}' ends in a backslash, on which llvm-tblgen hangs"
    return Diagnostic(INVALID_ASSEMBLY_STRING, text.place(start, end), message)


def _check_printed(binding: Binding, writer: _Writer) -> list[Diagnostic]:
    argument, stated = binding.argument, binding.type
    number = as_int(argument.value)
    message = ""
    if stated is not None:
        if stated.derives("Operand") or stated.derives("RegisterOperand"):
            read_string(stated, "PrintMethod")
            read_string(stated, "OperandType")
        elif class_of(stated) is None and not stated.has("MCOperandPredicate"):
            message = f"'{stated.label}' does not have a field named MCOperandPredicate, which the printer tests"
    elif number is not None and not -_INT32_LIMIT <= number < _INT32_LIMIT:
        message = "Matching an alias with an immediate out of the range of int32_t is not supported"
    elif argument.record is not None and argument.record.derives("RegisterByHwMode") and not writer.has_subtarget:
        message = "PassSubtarget must be set in AsmWriter to handle RegisterByHwMode"
    note = "To have the alias parsed but never printed, pass 0 after its result."
    return [Diagnostic(UNPRINTABLE_ALIAS, argument.span, message, notes=(note,))] if message else []


class AltNamesCheck(Check):
    subjects: ClassVar[tuple[str, ...]] = ("Register",)
    rules: ClassVar[tuple[Rule, ...]] = (MISSING_ALT_NAME,)

    def check_record(self, record: Record) -> list[Diagnostic]:
        if len(self.program.derived("RegAltNameIndex")) < 2:
            return []
        indices = read_records(record, "RegAltNameIndices")
        for position, index in enumerate(indices):
            is_read = index.name != "NoRegAltName" and indices.index(index) == position
            if is_read and position >= len(read_strings(record, "AltNames")):
                message = f"Register definition missing alt name for '{index.label}': add one to '{record.label}'"
                return [Diagnostic(MISSING_ALT_NAME, record.span, message)]
        return []


ASM_WRITER: Final = Backend(
    "-gen-asm-writer", (TargetCheck, RegistersCheck, InstructionsCheck, PrintingCheck, AltNamesCheck)
)
