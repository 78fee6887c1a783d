"""The claims of a target's patterns, and their verdicts. An edit retries only the users of its instruction."""

from td_lsp.analysis.faults import Fault
from td_lsp.analysis.program.memos import ByGroup, Groups, Once, RecordMap
from td_lsp.analysis.records.record import Record
from td_lsp.isel.meaning.claims import Claim
from td_lsp.isel.meaning.reading import BRANCHES, Unknown, opcode_of
from td_lsp.isel.meaning.trials import Definitions, Verdict, try_claim
from td_lsp.isel.patterns.checker import PatternChecker
from td_lsp.isel.patterns.expanding.modes import viable_modes
from td_lsp.isel.patterns.trees.pattern import SelectionPattern
from td_lsp.machine.target import Target


def meanings_of(target: Target) -> "Meanings":
    return target.model(_Current).meanings.get()


class _Current:
    def __init__(self, target: Target) -> None:
        self.meanings: Once[Meanings] = Once(target.program, lambda: Meanings(target.model(PatternChecker)))


class Meanings:
    def __init__(self, checker: PatternChecker) -> None:
        checker.watch()
        program = checker.program
        self._checker = checker
        self._space = checker.context.space
        self._scalars = self._space.integers & ~self._space.vectors
        self.claims: RecordMap[list[Claim]] = RecordMap(program)
        self._plain: Groups[Record] = Groups(program)
        self._definitions: ByGroup[Record, list[Claim]] = ByGroup(program, self._plain, self._collect)
        self._verdicts: RecordMap[tuple[Definitions, list[Verdict]]] = RecordMap(program)
        self.tries = 0
        """How many records were tried, so that tests can tell what an edit cost."""

    def learn(self, record: Record) -> None:
        """Takes in an Instruction's or a Pat's claims."""
        checked = self._checker.check(record)
        if checked.is_faulty or record in self.claims.entries:
            return
        claims = [claim for pattern in checked.patterns if self._may_claim(pattern) for claim in self._read(pattern)[0]]
        if claims:
            self.claims.put(record, claims)
            self._plain.file(record, [claim.defined for claim in claims if claim.defined is not None])

    def verdicts(self, record: Record) -> list[Verdict]:
        """Returns one for each of its claims, by all that was learnt so far."""
        claims = self.claims.entries[record]
        used = [instruction for claim in claims for instruction in claim.result.instructions()]
        definitions = {instruction: self._definitions.get(instruction) for instruction in used}
        known = self._verdicts.entries.get(record)
        if known is None or known[0] != definitions:
            self.tries += 1
            known = self._verdicts.put(record, (definitions, [try_claim(claim, definitions) for claim in claims]))
        return known[1]

    def summary(self, record: Record) -> Verdict:
        """Returns the most telling verdict on a record."""
        self.learn(record)
        if record not in self.claims.entries:
            patterns = [pattern for pattern in self._checker.check(record).patterns if self._may_claim(pattern)]
            return Verdict(obstacle=self._read(patterns[0])[1] if patterns else "only scalar integers are")
        for instruction in {each for claim in self.claims.entries[record] for each in claim.result.instructions()}:
            for other in [instruction, *self._checker.selecting(instruction)]:
                self.learn(other)
        return max(self.verdicts(record), key=lambda verdict: (verdict.counterexample is not None, verdict.trials))

    def _may_claim(self, pattern: SelectionPattern) -> bool:
        """Sorts out most patterns of a large target at a glance."""
        types = pattern.source.types
        is_scalar = bool(types[0].anywhere & self._scalars) if types else opcode_of(pattern.source) in BRANCHES
        return pattern.fits and is_scalar

    def _read(self, pattern: SelectionPattern) -> tuple[list[Claim], str]:
        claims, obstacle = [], ""
        for mode in viable_modes(pattern):
            try:
                claims.append(Claim(pattern, self._space, mode))
            except Unknown as reason:
                obstacle = str(reason)
            except Fault:
                obstacle = "a record that it uses is faulty"
        return claims, obstacle

    def _collect(self, instruction: Record, members: list[Record]) -> list[Claim]:
        return [claim for member in members for claim in self.claims.entries[member] if claim.defined is instruction]
