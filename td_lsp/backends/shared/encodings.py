"""What the emitter and the disassembler both ask of encodings."""

from typing import ClassVar, Final

from td_lsp.analysis.records.record import Record
from td_lsp.base.diagnostics import Diagnostic, Label, Rule, Severity
from td_lsp.base.rules.target import INVALID_HW_MODE
from td_lsp.base.spans import Span
from td_lsp.base.spelling import misspelt
from td_lsp.checks.protocol import KITE, Check
from td_lsp.machine.encodings.encodings import INST, Encoding, Encodings, inst_width, is_encoded
from td_lsp.machine.encodings.variable_length import INVALID_ENCODING_DAG, SMALLEST_TARGET
from td_lsp.machine.hw_modes import DEFAULT_NAME
from td_lsp.machine.instructions.instruction import Instruction, OperandNameError
from td_lsp.machine.rejection import found_in
from td_lsp.machine.strings import is_in_statement

_BARE: Final = KITE + "def NOP : Instruction { let OutOperandList = (outs); let InOperandList = (ins); "
MISSING_ENCODING: Final = Rule(
    "missing-encoding",
    Severity.ERROR,
    "An instruction has no `Inst`",
    "Each instruction that is no pseudo needs a field `Inst`, or one for each HwMode in `EncodingInfos`. "
    "`isCodeGenOnly` does not excuse it.",
    faulty=_BARE + "}",
    fixed=_BARE + "let isPseudo = true; }",
)
MIXED_ENCODINGS: Final = Rule(
    "mixed-encodings",
    Severity.ERROR,
    "Some encodings are bits, and others are dags",
    "If any instruction's own `Inst` is a dag, the whole target has variable-length encodings, and all must be dags. "
    "Otherwise none may be.",
    faulty=_BARE + "dag Inst = (ascend 0b00000000); }",
    fixed=_BARE + "bits<8> Inst = 0; }",
)
UNKNOWN_ENCODED_OPERAND: Final = Rule(
    "unknown-encoded-operand",
    Severity.ERROR,
    "An encoding uses an operand that the instruction does not have",
    "A field that `Inst` uses, and that has an unset bit, is filled in from the operand with its name. Give the "
    "instruction that operand, or give the field a value.",
    faulty=KITE + 'def NEG : KiteInst<(outs GPR:$rd), (ins), "neg $rd">, Encoding<0xf0>;',
    fixed=KITE + 'def NEG : KiteInst<(outs GPR:$rd), (ins GPR:$rs1), "neg $rd, $rs1">, Encoding<0xf0>;',
)
_REVERSED: Final = SMALLEST_TARGET.replace("InstrInfo<>", "Reversed").replace(
    "def Flea", "def Reversed : InstrInfo { let isLittleEndianEncoding = true; }\ndef Flea"
)
IRREVERSIBLE_ENCODING: Final = Rule(
    "irreversible-encoding",
    Severity.ERROR,
    "`isLittleEndianEncoding` can't reverse an encoding",
    "It reverses the `Inst` of each InstructionEncoding that is no pseudo. That takes an even number of bits, and "
    "the fields `Namespace` and `isPseudo`, even in a record that is no instruction.",
    faulty=_REVERSED + "def HOP : FleaInst { bits<7> Inst = 1; }",
    fixed=_REVERSED + "def HOP : FleaInst { bits<8> Inst = 1; }",
)
ENCODING_RULES: Final = (MISSING_ENCODING, MIXED_ENCODINGS, UNKNOWN_ENCODED_OPERAND, INVALID_ENCODING_DAG)


class ReversalCheck(Check):
    """Both back ends begin by reversing the bits of a little-endian target."""

    subjects: ClassVar[tuple[str, ...]] = ("InstructionEncoding",)
    rules: ClassVar[tuple[Rule, ...]] = (IRREVERSIBLE_ENCODING,)

    def check_record(self, record: Record) -> list[Diagnostic]:
        encodings = self.target.model(Encodings)
        if not encodings.is_little_endian():
            return []
        sources = [source for _, source in encodings.by_mode(record)] if record.derives("Instruction") else []
        in_place = [source for source in sources if source.instance is not None]
        return [problem for source in (record, *in_place) for problem in _reversal_problems(record, source)]


def _reversal_problems(owner: Record, record: Record) -> list[Diagnostic]:
    lacking = [name for name in ("Namespace", "isPseudo") if not record.has(name)]
    width = inst_width(record)
    if lacking:
        reason = f"it does not have a field named `{lacking[0]}'"
    elif not is_encoded(record) or (width is not None and width % 2 == 0):
        return []
    else:
        reason = "it has no `Inst' that is bits" if width is None else f"its `Inst' has an odd number of bits, {width}"
    message = f"'{record.label}' can't be reversed, as isLittleEndianEncoding asks: {reason}"
    return [Diagnostic(IRREVERSIBLE_ENCODING, owner.span, message)]


def blame(
    rule: Rule, record: Record, message: str, cause: Label, labels: tuple[Label, ...] = (), notes: tuple[str, ...] = ()
) -> Diagnostic:
    """Underlines the cause if the record's own statement has it. Text that others share is right for most of them."""
    if is_in_statement(record, cause.span):
        return Diagnostic(rule, cause.span, message, labels, notes=notes)
    return Diagnostic(rule, record.span, message, (cause, *labels), notes=notes)


def name_of(instruction: Record, source: Record) -> str:
    return f"'{instruction.label}'" if source is instruction else f"'{instruction.label}' (encoding {source.label})"


def missing_encoding(encodings: Encodings, owner: Record, source: Record) -> list[Diagnostic]:
    if encodings.is_little_endian():
        return []  # `ReversalCheck` has said so.
    if source.has(INST):
        message = f"Field `Inst' of {name_of(owner, source)} does not have a bits initializer, nor a dag"
        return [blame(MISSING_ENCODING, owner, message, Label(source.span_of(INST), "declared here"))]
    message = f"Record {name_of(owner, source)} does not have a field named `Inst': encode it, or set isPseudo"
    return [Diagnostic(MISSING_ENCODING, owner.span, message)]


def default_mode_crash(record: Record, what: str) -> Diagnostic:
    message = f"llvm-tblgen crashes on {what} for {DEFAULT_NAME}: give it a mode of its own"
    return blame(INVALID_HW_MODE, record, message, Label(record.span_of("EncodingInfos"), "chosen here"))


def mixed_encodings(dags: list[Record], others: list[Record]) -> list[Diagnostic]:
    """Blames the smaller side, or else the one that comes later."""
    if not dags or not others:
        return []
    if (len(dags), others[0].order()) < (len(others), dags[0].order()):
        blamed, example, contrast = dags, others[0], "has a variable-length encoding, but '{}' does not"
    else:
        blamed, example, contrast = others, dags[0], "has no variable-length encoding, but '{}' does"
    words = contrast.format(example.label) + ": either every `Inst' is a dag, or none is"
    labels = (Label(example.span, "of the other kind"),)
    return [
        found_in(each, Diagnostic(MIXED_ENCODINGS, each.span, f"'{each.label}' {words}", labels)) for each in blamed
    ]


def unknown_mentions(instruction: Instruction, encoding: Encoding, allows_empty: bool) -> list[Diagnostic]:
    """Checks the strings by which a dag names operands."""
    found: list[Diagnostic] = []
    for text, span in dict.fromkeys(encoding.mentions or []):
        if text.startswith("$"):
            try:
                instruction.resolve(text[1:])
            except OperandNameError as error:
                found.append(_unknown_mention(instruction, span, str(error), text[1:]))
        elif text or not allows_empty:
            message = f"Illegal operand name in '{instruction.record.label}': '{text}' does not start with $"
            found.append(_unknown_mention(instruction, span, message, text))
    return found


def _unknown_mention(instruction: Instruction, span: Span, message: str, name: str) -> Diagnostic:
    notes = misspelt(UNKNOWN_ENCODED_OPERAND, span, message, name, instruction.operand_names()).notes
    return blame(UNKNOWN_ENCODED_OPERAND, instruction.record, message, Label(span, "encoded here"), notes=notes)
