"""The functions on instructions that a target declares: TIIPredicates and STIPredicates."""

from collections.abc import Iterator
from contextlib import suppress
from typing import ClassVar, Final

from td_lsp.analysis.faults import Fault
from td_lsp.analysis.records.reading import read_record, read_records, read_string
from td_lsp.analysis.records.record import Record
from td_lsp.backends.shared.scheduling.repeats import repeated, repeats
from td_lsp.base.diagnostics import Diagnostic, Rule, Severity
from td_lsp.checks.protocol import KITE, Check
from td_lsp.machine.fields import blamed_on, read_fields
from td_lsp.machine.rejection import rejection
from td_lsp.machine.scheduling.mc_predicates import check_predicate
from td_lsp.machine.scheduling.models import model_key
from td_lsp.machine.scheduling.rules import INVALID_MC_PREDICATE

_TWO: Final = KITE + 'def : TIIPredicate<"isAdd", MCReturnStatement<CheckOpcode<[ADDrr]>>>;\ndef : TIIPredicate<'
DUPLICATE_PREDICATE_FUNCTION: Final = Rule(
    "duplicate-predicate-function",
    Severity.ERROR,
    "Two TIIPredicates or STIPredicateDecls have one name, or an STIPredicate has an opcode twice in one model.",
    faulty=_TWO + '"isAdd", MCReturnStatement<CheckOpcode<[SUBrr]>>>;',
    fixed=_TWO + '"isSub", MCReturnStatement<CheckOpcode<[SUBrr]>>>;',
)


class PredicateFunctionsCheck(Check):
    subjects: ClassVar[tuple[str, ...]] = (
        "TIIPredicate",
        "STIPredicateDecl",
        "STIPredicate",
        "InstructionEquivalenceClass",
    )
    rules: ClassVar[tuple[Rule, ...]] = (DUPLICATE_PREDICATE_FUNCTION,)

    def check_record(self, record: Record) -> list[Diagnostic]:
        if record.derives("STIPredicate"):
            model_key(record)
            read_record(record, "Declaration")
            for each in read_records(record, "Classes"):
                try:
                    read_fields(each, "Predicate OperandIndices")
                    if each.instance is not None:
                        _check_opcodes(each)
                except Fault as fault:
                    raise blamed_on(record, each, fault) from None
        elif record.derives("InstructionEquivalenceClass"):
            _check_opcodes(record)
        else:
            _name_taken(record)
        return []

    def check_whole(self) -> Iterator[list[Diagnostic]]:
        for name in ("TIIPredicate", "STIPredicateDecl"):
            yield repeats(DUPLICATE_PREDICATE_FUNCTION, self.program.derived(name), _name_taken)
        firsts: dict[tuple[Record, Record, Record], Record] = {}
        for function in self.program.derived("STIPredicate"):
            with suppress(Fault):  # Its own check reports it.
                yield _repeated_opcodes(function, firsts)


class PredicateBodiesCheck(Check):
    """Only `-gen-instr-info` writes them out."""

    subjects: ClassVar[tuple[str, ...]] = ("TIIPredicate",)
    rules: ClassVar[tuple[Rule, ...]] = (INVALID_MC_PREDICATE,)

    def check_record(self, record: Record) -> list[Diagnostic]:
        check_predicate(record, read_record(record, "Body"))
        return []


def _name_taken(record: Record) -> str:
    if record.derives("TIIPredicate"):
        return f"TIIPredicate {read_string(record, 'FunctionName')} is multiply defined"
    return f"STIPredicate {read_string(record, 'Name')} multiply declared"


def _check_opcodes(equivalents: Record) -> None:
    if not read_records(equivalents, "Opcodes"):
        message = "Invalid InstructionEquivalenceClass defined with an empty opcode list"
        raise rejection(INVALID_MC_PREDICATE, equivalents, equivalents.span, message)


def _repeated_opcodes(function: Record, firsts: dict[tuple[Record, Record, Record], Record]) -> list[Diagnostic]:
    declaration, key = read_record(function, "Declaration"), model_key(function)
    found: list[Diagnostic] = []
    for equivalents in read_records(function, "Classes"):
        owner = equivalents if equivalents.instance is None else function
        for opcode in read_records(equivalents, "Opcodes"):
            first = firsts.get((declaration, key, opcode))
            if first is None:
                firsts[declaration, key, opcode] = owner
            else:
                message = f"Opcode {opcode.label} used by multiple InstructionEquivalenceClass definitions"
                found.append(repeated(DUPLICATE_PREDICATE_FUNCTION, owner, first, f"{message} in {key.label}"))
    return found
