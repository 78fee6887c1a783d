"""What the assembly printer, the assembly matcher and the compressor refuse alike."""

from dataclasses import replace
from typing import Final

from td_lsp.analysis.faults import Fault
from td_lsp.analysis.records.reading import read_dag, read_records
from td_lsp.analysis.records.record import Record
from td_lsp.analysis.values.printing import brief
from td_lsp.analysis.values.value import Dag
from td_lsp.backends.shared.machine import InstructionsCheck
from td_lsp.base.diagnostics import Diagnostic, Label, Rule, Severity
from td_lsp.base.spans import Span
from td_lsp.checks.protocol import KITE
from td_lsp.machine.assembly.aliases import Alias
from td_lsp.machine.assembly.arguments import Argument, arguments_of, misspelt_operand
from td_lsp.machine.assembly.text import AssemblyText
from td_lsp.machine.instructions.instruction import Instruction
from td_lsp.machine.instructions.operands import has_operator
from td_lsp.machine.rejection import Remembered, problems_of, rejection
from td_lsp.machine.subtarget.assembler_predicates import INVALID_ASSEMBLER_PREDICATE, is_for_assembler
from td_lsp.machine.target import Target

INSTRUCTION: Final = KITE + "let hasSideEffects = false in\n"
"""The start of an example that defines an instruction."""

UNKNOWN_ASSEMBLY_OPERAND: Final = Rule(
    "unknown-assembly-operand",
    Severity.ERROR,
    "A `$name` in an assembly string is no operand",
    "An instruction's string can name the operands in its `outs` and `ins`, and an alias's those in its result. The "
    "matcher reads a name up to the next separator, so write `${name}` before other text. Write `$$` for a dollar.",
    faulty=INSTRUCTION + 'def NEG : KiteInst<(outs GPR:$rd), (ins GPR:$rs), "neg $rd, $rs1">;',
    fixed=INSTRUCTION + 'def NEG : KiteInst<(outs GPR:$rd), (ins GPR:$rs), "neg $rd, $rs">;',
)


def operand_names(owner: Instruction | Alias) -> list[str]:
    """Returns those that its assembly string can name."""
    if isinstance(owner, Instruction):
        return [operand.name for operand in owner.operands]
    return list(dict.fromkeys([binding.name for binding in owner.bindings if binding.name]))


def unknown_operand(text: AssemblyText, start: int, name: str, owner: Instruction | Alias) -> Diagnostic:
    """Returns the error of the `$name` or `${name}` at `start`. The printer and the matcher word it alike."""
    record = text.record
    has_braces = text.text.startswith("${", start)
    name_start = start + (2 if has_braces else 1)
    end = name_start + len(name)
    span = text.place(start, end + 1 if has_braces and text.text.startswith("}", end) else end)
    message = f"Unable to find operand: '{record.label}' does not have an operand named '${name}'"
    # A misspelt name most likely stands for an operand that the string does not have yet.
    names, printed = operand_names(owner), {reference.name for reference in text.references()}
    likely = [each for each in names if each not in printed] or names
    found = misspelt_operand(UNKNOWN_ASSEMBLY_OPERAND, record, span, text.span(name_start, end), message, name, likely)
    return replace(found, labels=_where_operands_are(owner, name, printed))


def _where_operands_are(owner: Instruction | Alias, name: str, printed: set[str]) -> tuple[Label, ...]:
    if isinstance(owner, Alias):
        return (Label(read_dag(owner.record, "ResultInst").origin.span, "the result names its operands"),)
    part = owner.find(name)
    if part is not None:
        return (Label(part.operand.name_span, f"${name} is a sub-operand: only all of ${part.operand.name} will do"),)
    absent = [operand for operand in owner.operands if operand.name not in printed]
    return tuple([Label(operand.name_span, f"${operand.name} is not in the string") for operand in absent])


def instruction_problems(target: Target, records: list[Record]) -> list[Diagnostic]:
    """For a back end that reads no instructions but those that it meets."""
    check = InstructionsCheck(target, {})
    return [found for record in dict.fromkeys(records) for found in check.check_record(record)]


class FlatConditions:
    """The tables of printed aliases and of compressions hold only one level of `all_of` or `any_of`."""

    def __init__(self, target: Target) -> None:
        self._traits = target.release.assembly
        self._strict: Remembered[bool] = Remembered(target.program, self._check_strictly, is_checked=False)
        self._merged: Remembered[bool] = Remembered(target.program, self._check_merged, is_checked=False)

    def problems(self, user: Record, merges_choices: bool = False) -> list[Diagnostic]:
        """Checks a record's Predicates. The printer `merges_choices`, as in `(any_of A, (any_of B, C))`."""
        verdicts = self._merged if merges_choices else self._strict
        predicates = [each for each in read_records(user, "Predicates") if is_for_assembler(each)]
        return [found for predicate in predicates for found in problems_of(verdicts.get, predicate)]

    def _check_strictly(self, predicate: Record) -> bool:
        dag = self._condition(predicate)
        return self._check_terms(predicate, dag, arguments_of(dag))

    def _check_merged(self, predicate: Record) -> bool:
        dag = self._condition(predicate)
        terms = arguments_of(dag)
        last = terms[-1].value
        is_pair = has_operator(dag, "any_of") and len(terms) == 2
        if is_pair and isinstance(last, Dag) and (has_operator(last, "any_of") or not self._traits.merges_only_choices):
            terms[1:] = arguments_of(last)
        return self._check_terms(predicate, dag, terms)

    def _condition(self, predicate: Record) -> Dag:
        dag = read_dag(predicate, "AssemblerCondDag")
        if dag.operands and (has_operator(dag, "all_of") or has_operator(dag, "any_of") or self._is_none_of(dag)):
            return dag
        raise _not_flat(predicate, dag.origin.span, brief(dag))

    def _check_terms(self, predicate: Record, whole: Dag, terms: list[Argument]) -> bool:
        for term in terms:
            value = term.value
            if isinstance(value, Dag) and len(value.operands) == 1 and not self._is_none_of(whole):
                value = value.operands[0] if has_operator(value, "not") or self._is_none_of(value) else value
            if not (isinstance(value, Record) and value.derives("SubtargetFeature")):
                raise _not_flat(predicate, term.span, term.describe())
        return True

    def _is_none_of(self, dag: Dag) -> bool:
        return self._traits.has_none_of and has_operator(dag, "none_of")


def _not_flat(predicate: Record, span: Span, found: str) -> Fault:
    message = (
        f"Invalid AssemblerCondDag: a printed alias or a CompressPat needs '{predicate.label}', which must then be one "
        f"all_of or any_of over features and (not feature), without {found}"
    )
    return rejection(INVALID_ASSEMBLER_PREDICATE, predicate, span, message)
