"""The whole way from two versions of a program to what differs between them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from td_lsp.analysis.records.templates import Class
from td_lsp.base.diagnostics import Diagnostic, Severity
from td_lsp.base.rules.language import INTERNAL_ERROR
from td_lsp.base.spans import Location
from td_lsp.changes.causes import Causes
from td_lsp.changes.contests import FIRST_SELECTED, Contest
from td_lsp.changes.meanings import Meaning, Meanings
from td_lsp.changes.orders import OrderChange, Orders, Places, Queue, disturbed_queues
from td_lsp.changes.patterns import REORDERED, PatternHunk, pattern_hunks
from td_lsp.changes.rankings import Rankings, Survey
from td_lsp.changes.records import RecordChange, RecordComparison, Records
from td_lsp.changes.respelling import Respelling
from td_lsp.changes.tables import filter_classes
from td_lsp.changes.versions import Progress, Side, Versions
from td_lsp.machine.target import Target


@dataclass(frozen=True)
class Error:
    code: str
    location: Location
    message: str


@dataclass(frozen=True)
class Comparison:
    records: list[RecordChange]
    patterns: list[PatternHunk]
    order: list[OrderChange]
    old_errors: list[Error]
    """Those within reach, of the language and of patterns. What has an error may be missing from its version."""
    new_errors: list[Error]

    @property
    def is_same(self) -> bool:
        """An error leaves that in doubt."""
        return not (self.records or self.patterns or self.order or self.old_errors or self.new_errors)


class _Observed:
    def __init__(
        self, side: Side, records: Records, survey: Survey, places: dict[Queue, Places], errors: list[Error]
    ) -> None:
        self.side = side
        self.records = records
        self.survey = survey
        self.places = places
        self.errors = errors


class Comparer:
    """`is_header` tells the files whose classes back ends look for. Order counts in the `contests` alone."""

    def __init__(
        self,
        versions: Versions,
        target: Target,
        is_header: Callable[[str], bool],
        progress: Progress,
        respelling: Respelling,
        contests: Sequence[Contest] = (),
    ) -> None:
        self._versions = versions
        self._is_header = is_header
        self._progress = progress
        self._respelling = respelling
        self._rankings = Rankings(target, respelling)
        self._orders = Orders(versions.program, list(contests), self._rankings)
        self._filter_classes = filter_classes(versions.program)
        self._telling: dict[Class, bool] = {}

    def compare(
        self, other_is_new: bool, with_patterns: bool, inspect: Callable[[Side], None] | None = None
    ) -> Comparison:
        """`inspect` may look at each side while the program is on it."""
        other, own = self._versions.look(lambda side: self._observe(side, with_patterns, inspect))
        old, new = (own, other) if other_is_new else (other, own)
        causes = Causes(old.side.outline, new.side.outline, old.side.reached, new.side.reached)
        records = RecordComparison(old.records, new.records, causes).changes()
        patterns = self._patterns(other.survey, own.survey, other_is_new)
        order = self._order(disturbed_queues(old.places, new.places), other_is_new)
        return Comparison(records, patterns, _not_shown(order, patterns), old.errors, new.errors)

    def _observe(self, side: Side, with_patterns: bool, inspect: Callable[[Side], None] | None) -> _Observed:
        meanings = Meanings(self._is_telling, self._respelling)
        found: list[Meaning] = []
        diagnostics = list(side.outline.diagnostics)
        start = 0.3 if side.is_other else 0.55
        for done, unit in enumerate(side.reached):
            self._progress("Comparing records", start + 0.25 * done / len(side.reached))
            found += [meanings.of(record) for record in unit.records]
            diagnostics += unit.check()
        survey = self._rankings.survey(side.reached) if with_patterns else Survey()
        places = self._orders.places(side.reached, found)
        if inspect is not None:
            inspect(side)
        errors = _errors_among(diagnostics + survey.errors)
        return _Observed(side, Records(found, meanings.held), survey, places, errors)

    def _patterns(self, other: Survey, own: Survey, other_is_new: bool) -> list[PatternHunk]:
        roots = {root for root in other.by_root | own.by_root if other.by_root.get(root) != own.by_root.get(root)}
        keys = roots if other.context is own.context else None
        if keys is not None and not keys:
            return []
        self._progress("Ranking patterns", 0.8)
        theirs, ours = self._versions.look(lambda _: self._rankings.ranking(keys))
        return pattern_hunks(ours, theirs) if other_is_new else pattern_hunks(theirs, ours)

    def _order(self, queues: list[Queue], other_is_new: bool) -> list[OrderChange]:
        if not queues:
            return []
        self._progress("Comparing the order of defs", 0.9)
        theirs, ours = self._versions.look(lambda side: self._orders.lineups(queues, self._members(side, queues)))
        return [
            each for queue in queues for each in self._orders.changes(queue, theirs[queue], ours[queue], other_is_new)
        ]

    def _members(self, side: Side, queues: list[Queue]) -> list[Meaning]:
        meanings = Meanings(self._is_telling, self._respelling)
        records = [record for unit in side.reached for record in unit.records]
        return [meanings.of(record) for record in records if any(record.derives(name) for name, _ in queues)]

    def _is_telling(self, source: Class) -> bool:
        """Any other class is only a way to write fields, so a refactor may add or drop it."""
        is_telling = self._telling.get(source)
        if is_telling is None:
            is_marker = not source.parameters and not source.shape.own
            is_filter = self._respelling.name("class", source.name) in self._filter_classes
            is_telling = is_marker or is_filter or self._is_header(source.span.anchor.source.path)
            self._telling[source] = is_telling
        return is_telling


def _not_shown(order: list[OrderChange], patterns: list[PatternHunk]) -> list[OrderChange]:
    """Has each change once, and leaves out the patterns that have changed places in the matcher too."""
    moved = [
        line.entry.span.locate()
        for hunk in patterns
        for line in hunk.lines
        if line.change == REORDERED and line.sign == "+"
    ]
    shown = {(place.path, place.start) for place in moved}
    return [
        change
        for change in dict.fromkeys(order)
        if change.decision != FIRST_SELECTED
        or shown.isdisjoint([(each.location.path, each.location.start) for each in (change.first, change.second)])
    ]


def _errors_among(diagnostics: list[Diagnostic]) -> list[Error]:
    """Places them in the text as it now stands, and has each place once."""
    found = [each for each in diagnostics if each.level is Severity.ERROR]
    # One that only says that it follows from another has this rule.
    found = [each for each in found if each.rule is not INTERNAL_ERROR] or found
    errors = {
        (each.span, each.rule.code): Error(each.rule.code, each.span.locate(), each.message.partition("\n")[0])
        for each in found
    }
    return list(errors.values())
