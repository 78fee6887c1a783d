"""The way in: one table, and the questions that can be asked of it."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from td_lsp.analysis.records.record import Record
from td_lsp.isel.debugger.binding import Vocabulary
from td_lsp.isel.debugger.conditions.features import FeatureCatalog
from td_lsp.isel.debugger.conditions.options import choose_subtarget
from td_lsp.isel.debugger.cover import Cover, Questions
from td_lsp.isel.debugger.dag import Dag
from td_lsp.isel.debugger.errors import BadQuestion
from td_lsp.isel.debugger.indexes import Locator, patterns_under
from td_lsp.isel.debugger.logs.origin import Origin
from td_lsp.isel.debugger.pattern_views import PatternAt
from td_lsp.isel.debugger.results import Replay, Selection
from td_lsp.isel.matcher.table import Table


class Debugger:
    def __init__(self, table: Table) -> None:
        self._table = table
        self._vocabulary = Vocabulary(table.target.program, table.target)
        self._features = FeatureCatalog(table.target)
        self.locator = Locator(table)

    def select(self, dags: list[Dag], origin: Origin, questions: Questions) -> Selection:
        subtarget, notes = choose_subtarget(self._features, origin, questions.features, questions.processor)
        if questions.node is not None:
            dags = [dag for dag in dags if any(map(questions.is_about, dag.nodes))]
            if not dags:
                raise BadQuestion(f"the log has no node `{questions.node}` at that stage")
        replays: list[Replay] = []
        for dag in dags:
            remarks = self._vocabulary.bind(dag)
            replays.append(Cover(self._table, subtarget, dag, questions).run(remarks))
        return Selection(self._table.target.name(), replays, self._vocabulary.doubt_target(origin), notes)

    def variants_of(self, records: Iterable[Record]) -> list[list[PatternAt]]:
        """Returns where the table has each record's patterns. A record without any is left out."""
        found = [self._places[record] for record in dict.fromkeys(records) if record in self._places]
        if not found:
            raise BadQuestion("the table has no pattern from there: it is none, was dropped, or repeats an earlier one")
        return found

    @cached_property
    def _places(self) -> dict[Record, list[PatternAt]]:
        places = defaultdict(list)
        for at in patterns_under(self._table.root):
            places[at.pattern.record].append(at)
        return dict(places)
