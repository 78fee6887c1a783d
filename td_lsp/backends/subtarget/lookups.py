"""Looks up on one model all that a list of SchedReadWrites costs, as the model's table of classes needs it."""

from collections.abc import Callable

from td_lsp.analysis.faults import Fault
from td_lsp.analysis.program.memos import ByRecord
from td_lsp.analysis.records.reading import read_bit
from td_lsp.analysis.records.record import Record
from td_lsp.base.diagnostics import Diagnostic
from td_lsp.machine.fields import read_fields
from td_lsp.machine.rejection import problems_of, rejection, unreported
from td_lsp.machine.scheduling.classes import has_write, operand_read_writes
from td_lsp.machine.scheduling.costs import Costs, MissingCostError
from td_lsp.machine.scheduling.definitions import is_write
from td_lsp.machine.scheduling.resources import occupations
from td_lsp.machine.scheduling.rules import INVALID_SCHED_ALIAS
from td_lsp.machine.scheduling.usage import Expansion, Sieve, Use
from td_lsp.machine.scheduling.variants import Case


class Outcome:
    def __init__(self) -> None:
        self.missing: list[Record] = []
        """The SchedReadWrites for which the model has no cost."""
        self.faults: list[Diagnostic] = []
        self.doubtful: list[Record] = []
        """The WriteRes and SchedWriteRes defs whose resources the model may lack."""

    def is_empty(self) -> bool:
        return not (self.missing or self.faults or self.doubtful)


class Lookups:
    def __init__(
        self, costs: Costs, expansions: Sieve[Expansion], flaws: ByRecord[list[Diagnostic]], plain: set[Record]
    ) -> None:
        """`plain` holds the resources that are certainly in order."""
        self._costs = costs
        self._expansions = expansions
        self._flaws = flaws
        self._plain = plain
        self._sound: set[Record] = set()
        self.sieve: Sieve[Outcome] = Sieve(self._examine)

    def _examine(self, use: Use) -> Outcome | None:
        itinerary, read_writes = use
        expansion = self._expansions.result(use)
        if expansion is not None and not expansion.is_known:
            return None
        cases = [] if expansion is None else expansion.cases
        if not cases:
            if itinerary is not None and itinerary in self._costs.itinrws and not has_write(read_writes):
                read_writes += operand_read_writes(self._costs.itinrws[itinerary][0])
            if self._sound.issuperset(read_writes):
                return None
            writes = [[each] for each in read_writes if is_write(each)]
            cases = [Case([], writes, [[each] for each in read_writes if not is_write(each)])]
        outcome = Outcome()
        for case in cases:
            for operand in case.writes:
                self._look_up(self._check_writes, operand, outcome)
            for operand in case.reads:
                if not self._look_up(self._check_reads, operand, outcome):
                    break
        return None if outcome.is_empty() else outcome

    def _look_up(self, check: Callable[[list[Record], Outcome], bool], operand: list[Record], outcome: Outcome) -> bool:
        """Returns False for an Unsupported read, after which no read is looked up."""
        if not operand or (len(operand) == 1 and operand[0] in self._sound):
            return True
        own = Outcome()
        try:
            goes_on = check(operand, own)
        except MissingCostError as missing:
            outcome.missing.append(missing.read_write)
            return True
        except Fault as fault:
            outcome.faults += unreported(fault)
            return True
        if goes_on and len(operand) == 1 and own.is_empty():
            self._sound.add(operand[0])
        outcome.faults += own.faults
        outcome.doubtful += own.doubtful
        return goes_on

    def _check_writes(self, operand: list[Record], outcome: Outcome) -> bool:
        steps = self._costs.of_operand(operand)
        if not steps:
            message = f"'{operand[0].label}' is an empty sequence, on which llvm-tblgen crashes"
            raise rejection(INVALID_SCHED_ALIAS, operand[0], operand[0].span, message)
        for step in steps:
            if not read_bit(step, "Unsupported"):
                flaws = self._flaws.get(step)
                outcome.faults += flaws
                if not flaws and not self._plain.issuperset([each.resource for each in occupations(step)]):
                    outcome.doubtful.append(step)
        return True

    def _check_reads(self, operand: list[Record], outcome: Outcome) -> bool:
        if len(operand) > 1:
            message = f"A variant selects {len(operand)} reads for one operand, on which llvm-tblgen crashes"
            variant = self._costs.variants.selector(operand[-1])
            raise rejection(INVALID_SCHED_ALIAS, variant, variant.span, message, notes=("Set Variadic on it.",))
        advance = self._costs.of_read(operand[0])
        if advance is None:
            return True
        if read_bit(advance, "Unsupported"):
            return False
        outcome.faults += self._flaws.get(advance)
        return True


def flaws_of(cost: Record) -> list[Diagnostic]:
    """Checks a def that says what a write or a read costs, and that an instruction gets to."""
    return problems_of(_check_cost, cost)


def _check_cost(cost: Record) -> None:
    if cost.has("ProcResources"):
        read_fields(cost, "Latency NumMicroOps BeginGroup EndGroup SingleIssue RetireOOO")
        occupations(cost)
    else:
        read_fields(cost, "Cycles ValidWrites CycleTunables")
