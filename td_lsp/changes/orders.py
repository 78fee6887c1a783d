"""The defs that have changed places with a rival. No field shows that."""

from collections.abc import Hashable
from dataclasses import dataclass

from td_lsp.analysis.program.program import Program
from td_lsp.analysis.program.unit import Unit
from td_lsp.analysis.records.record import Record
from td_lsp.base.spans import Location
from td_lsp.changes.contests import FIRST_SELECTED, Contest
from td_lsp.changes.meanings import Meaning, is_nameless
from td_lsp.changes.rankings import Rankings

Queue = tuple[str, bool]
"""The defs of a class, and whether they go by name."""
Lineup = dict[Hashable, Record]
"""A queue in order. A def has the same key in both versions."""
Places = dict[Hashable, tuple[int, int]]
"""The same for the defs within reach alone, with where their statement and their multiclass stand."""


@dataclass(frozen=True)
class Rival:
    name: str | None
    label: str
    location: Location


@dataclass(frozen=True)
class OrderChange:
    decision: str
    first: Rival
    """It used to come after the other."""
    second: Rival


class Orders:
    """Serves both versions. Its methods read the one that the program is on, given what is within reach there."""

    def __init__(self, program: Program, contests: list[Contest], rankings: Rankings) -> None:
        self._program = program
        self._rankings = rankings
        self._rivals: dict[Record, Rival] = {}
        self._contests: dict[Queue, list[Contest]] = {}
        for contest in contests:
            self._contests.setdefault((contest.class_name, contest.by_name), []).append(contest)

    def places(self, reached: list[Unit], meanings: list[Meaning]) -> dict[Queue, Places]:
        # With as many statements out of reach before it, one has not moved past any of those.
        slots = {unit: unit.position - index for index, unit in enumerate(reached)}
        found: dict[Queue, Places] = {}
        for queue in self._contests:
            class_name, by_name = queue
            members = [each for each in meanings if each.record.derives(class_name)]
            members = [each for each in members if each.name is None or not by_name]
            found[queue] = {}
            for key, record in self._lineup([each.record for each in members], members, by_name).items():
                home = record.unit if record.origin is None else record.origin.target.unit
                found[queue][key] = slots[record.unit], slots.get(home, -1)
        return found

    def lineups(self, queues: list[Queue], meanings: list[Meaning]) -> dict[Queue, Lineup]:
        return {queue: self._lineup(self._program.derived(queue[0]), meanings, queue[1]) for queue in queues}

    def changes(self, queue: Queue, other: Lineup, own: Lineup, other_is_new: bool) -> list[OrderChange]:
        """The program must be on its own version. Only the defs between the first and the last that moved are read."""
        theirs, ours = [key for key in other if key in own], [key for key in own if key in other]
        differing = [index for index, key in enumerate(ours) if theirs[index] != key]
        if not differing:
            return []
        stretch = slice(differing[0], differing[-1] + 1)
        old, new = (ours, theirs) if other_is_new else (theirs, ours)
        was_at = {own[key]: index for index, key in enumerate(old[stretch])}
        records = [own[key] for key in new[stretch]]
        within_reach = [own[key] for key in new[stretch] if own[key] is not other[key]]
        changes: list[OrderChange] = []
        for contest in self._contests[queue]:
            needs_types = contest.decision == FIRST_SELECTED
            runners = self._rankings.competing(records, within_reach) if needs_types else records
            for first, second in _overtakings(contest, runners, was_at):
                changes.append(OrderChange(contest.decision, self._rival(first), self._rival(second)))
        return changes

    def _rival(self, record: Record) -> Rival:
        if record not in self._rivals:
            name = None if is_nameless(record) else record.name
            self._rivals[record] = Rival(name, record.label, record.span.locate())
        return self._rivals[record]

    def _lineup(self, records: list[Record], meanings: list[Meaning], by_name: bool) -> Lineup:
        within_reach = {each.record: each for each in meanings}
        lineup: Lineup = {}
        twins: dict[str, int] = {}
        for record in self._program.by_name(records) if by_name else records:
            meaning = within_reach.get(record)
            if meaning is None:
                lineup[record] = record
            else:
                identity = meaning.name or meaning.digest()
                twins[identity] = twins.get(identity, 0) + 1
                lineup[identity, twins[identity]] = record
        return lineup


def disturbed_queues(old: dict[Queue, Places], new: dict[Queue, Places]) -> list[Queue]:
    """In any other, the defs that both versions have are in the same order."""
    return [queue for queue in new if _shared(old[queue], new[queue]) != _shared(new[queue], old[queue])]


def _shared(places: Places, others: Places) -> list[object]:
    return [(key, place) for key, place in places.items() if key in others]


def _overtakings(contest: Contest, records: list[Record], was_at: dict[Record, int]) -> list[tuple[Record, Record]]:
    """Takes the records in their new order, and names one rival for each that was passed."""
    hindmost: dict[Hashable, Record] = {}
    pairs: list[tuple[Record, Record]] = []
    for record in records:
        passers: list[Record] = []
        for stake in contest.stakes(record):
            if stake in hindmost and was_at[hindmost[stake]] > was_at[record]:
                passers.append(hindmost[stake])
            else:
                hindmost[stake] = record
        if passers:
            pairs.append((min(passers, key=Record.order), record))
    return pairs
