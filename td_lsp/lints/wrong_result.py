"""Patterns whose result computes something else than their source."""

from collections.abc import Iterator
from typing import ClassVar, Final

from td_lsp.analysis.records.record import Record
from td_lsp.base.diagnostics import Diagnostic, Label, Rule, Severity
from td_lsp.base.spans import Span
from td_lsp.checks.protocol import KITE, Check
from td_lsp.isel.meaning.bits import Bits
from td_lsp.isel.meaning.claims import Claim
from td_lsp.isel.meaning.meanings import meanings_of
from td_lsp.isel.meaning.trials import Counterexample
from td_lsp.isel.patterns.checker import PatternChecker
from td_lsp.isel.patterns.trees.places import whole_of
from td_lsp.machine.rejection import found_in

WRONG_RESULT: Final = Rule(
    "wrong-result",
    Severity.WARNING,
    "A pattern's result computes something else than its source",
    "What each instruction computes is learnt from the target's plain patterns, which are labelled. The message gives "
    "inputs on which the two sides differ, so either this pattern or a labelled one is wrong.",
    faulty=KITE + "def : Pat<(add GPR:$left, (sub 0, GPR:$right)), (SUBrr $right, $left)>;",
    fixed=KITE + "def : Pat<(add GPR:$left, (sub 0, GPR:$right)), (SUBrr $left, $right)>;",
)
_MOST_WITNESSES: Final = 6


class WrongResult(Check):
    subjects: ClassVar[tuple[str, ...]] = ("Instruction", "Pattern")
    rules: ClassVar[tuple[Rule, ...]] = (WRONG_RESULT,)
    needs_backend: ClassVar[str] = "-gen-dag-isel"

    def check_record(self, record: Record) -> list[Diagnostic]:
        if self.target.model(PatternChecker).check(record).patterns:
            meanings_of(self.target).learn(record)
        return []

    def check_whole(self) -> Iterator[list[Diagnostic]]:
        if not any(checked.patterns for checked in self.target.model(PatternChecker).checked.values()):
            return
        meanings = meanings_of(self.target)
        refuted: dict[Claim, Counterexample] = {}
        for record, claims in list(meanings.claims.entries.items()):
            tries = meanings.tries
            for claim, verdict in zip(claims, meanings.verdicts(record), strict=True):
                if verdict.counterexample is not None:
                    refuted[claim] = verdict.counterexample
            if meanings.tries != tries:
                yield []
        culprits: dict[Record, Claim] = {}
        for claim in refuted:
            if not _has_likelier_culprit(claim, refuted):
                culprits.setdefault(claim.pattern.record, claim)
        in_order = [culprits[record] for record in sorted(culprits, key=Record.order)]
        yield [_finding(claim, refuted[claim]) for claim in in_order]


def _has_likelier_culprit(claim: Claim, refuted: dict[Claim, Counterexample]) -> bool:
    """Two plain patterns that disagree refute each other, and make one finding."""
    suspicion = _suspicion(claim, refuted[claim])
    witnesses = [each for each in refuted[claim].witnesses if each in refuted]
    return any(claim.defined is None or _suspicion(each, refuted[each]) > suspicion for each in witnesses)


def _suspicion(claim: Claim, found: Counterexample) -> tuple[int, bool, tuple[int, int]]:
    """The one that is outvoted comes first, then a Pat before an instruction's own pattern, then the later one."""
    return len(found.witnesses) - found.allies, not claim.pattern.origin.is_own, claim.pattern.record.order()


def _finding(claim: Claim, found: Counterexample) -> Diagnostic:
    given = [f"{name} = {bits.text()}" for name, bits in found.inputs.items()]
    given += [f"each byte of memory = {found.byte:#04x}"] if claim.reads_memory else []
    case = f" for {', '.join(given)}" if given else ""
    outcome = "is" if claim.is_branch else "gives"
    expected, got = _text(claim, found.expected), _text(claim, found.found)
    message = f"`{claim.source.text}` is {expected}{case}, but the result {outcome} {got}"
    witnesses = list({each.pattern.record: each for each in found.witnesses}.values())[:_MOST_WITNESSES]
    labels = tuple([label for witness in witnesses for label in _labels(witness)])
    return found_in(claim.pattern.record, Diagnostic(WRONG_RESULT, _place(claim), message, labels))


def _text(claim: Claim, bits: Bits) -> str:
    return ("taken" if bits.value else "not taken") if claim.is_branch else bits.text()


def _labels(witness: Claim) -> list[Label]:
    """Generic text says little without the defm that gave it its node and instruction."""
    instruction = witness.result.instruction
    assert instruction is not None
    meaning = Label(_place(witness), f"{instruction.label} computes {witness.source.text}")
    return [meaning, *[Label(each.span, "as instantiated here") for each in witness.pattern.record.chain()[1:][-1:]]]


def _place(claim: Claim) -> Span:
    """Text in a class is shared by all its records, so then the def is the place."""
    pattern = claim.pattern
    written = whole_of(pattern.source if pattern.origin.is_own else pattern.result)
    return written if written.anchor is pattern.record.span.anchor else pattern.record.span
