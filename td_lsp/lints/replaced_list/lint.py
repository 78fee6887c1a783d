"""Predicates, Defs and Uses that a `let` or a later parent class silently drops."""

from collections.abc import Iterator
from typing import ClassVar, Final

from td_lsp.analysis.program.memos import ByShape
from td_lsp.analysis.records.reading import read_records
from td_lsp.analysis.records.record import Record
from td_lsp.analysis.records.shapes import Field
from td_lsp.analysis.state.frames import Const
from td_lsp.analysis.values.value import ListValue
from td_lsp.base.diagnostics import Diagnostic, Label, Rule, Severity
from td_lsp.base.name_lists import few_of
from td_lsp.base.spans import Span
from td_lsp.checks.protocol import KITE, Options
from td_lsp.lints.replaced_list.assignments import replaced_assignments, shapes_on_the_way
from td_lsp.lints.shared.habit_lint import HabitLint, Observation
from td_lsp.machine.registers.relations import with_subregisters
from td_lsp.machine.subtarget.requirements import Requirements
from td_lsp.machine.target import Target

_NESTED: Final = (
    KITE
    + """let Predicates = [Is64Bit] in {
  let Predicates = [%s] in
  def : Pat<(sdiv GPR:$left, GPR:$right), (EXTRACT_SUBREG (MULWIDE $left, $right), sub_hi)>;
}"""
)
REPLACED_LIST: Final = Rule(
    "replaced-list",
    Severity.HINT,
    "A `let` or a later parent class replaces Predicates, Defs or Uses, and a member is lost",
    "An assignment replaces the whole list. Nothing is said if the new members imply or contradict the lost one, if "
    "the new list is `[]`, or if the old one is a default that is often replaced.",
    faulty=_NESTED % "HasMul",
    fixed=_NESTED % "Is64Bit, HasMul",
)
_FIELDS: Final = ("Predicates", "Defs", "Uses")


class ReplacedList(HabitLint):
    subjects: ClassVar[tuple[str, ...]] = ("Instruction", "Pattern", "InstAlias")
    rules: ClassVar[tuple[Rule, ...]] = (REPLACED_LIST,)

    def __init__(self, target: Target, options: Options) -> None:
        super().__init__(target, options)
        self._replaced: ByShape[list[Field]] = ByShape(self.program, _replaced_lists)

    def observations(self, record: Record) -> list[Observation]:
        found: list[Observation] = [([record.span_of(name) for name in _FIELDS if record.has(name)], None)]
        for field in self._replaced.get(record):
            value = record.evaluate(field)
            members = [each for each in value.items if isinstance(each, Record)] if isinstance(value, ListValue) else []
            lost = self._lost(record, field.name, members) if members else []
            # A default counts only those that lose it as peers, so that a few of them make a habit.
            key = (field.span, field.name) if lost and _is_default(record, field) else field.span
            found.append(([key], _finding(record, field, lost) if lost else None))
        return found

    def check_whole(self) -> Iterator[list[Diagnostic]]:
        """One `let` round many defs is one slip, which is shown at the first."""
        for found in super().check_whole():
            firsts = {each.labels: each.span for each in reversed(found)}
            yield [each for each in found if each.span == firsts[each.labels]]

    def _lost(self, record: Record, name: str, members: list[Record]) -> list[Record]:
        kept = read_records(record, name)
        if name == "Predicates":
            gaps = {each: self.target.model(Requirements).gap_in_any_test(kept, each) for each in members}
            return [each for each, gap in gaps.items() if gap is not None and not gap.is_theoretical]
        covered = with_subregisters(kept)
        return [each for each in members if covered.isdisjoint(with_subregisters([each]))]


def _replaced_lists(record: Record) -> list[Field]:
    finals = [field for field in map(record.shape.field, _FIELDS) if field is not None]
    # Whoever writes an empty list means to clear it.
    names = [field.name for field in finals if not _is_empty(field) or _is_default(record, field)]
    return [field for name in names for field in replaced_assignments(record, name) if not _is_empty(field)]


def _is_default(record: Record, field: Field) -> bool:
    stated = [ancestor.shape.own.get(field.name) for ancestor in record.shape.ancestors.values()]
    return field.is_constant and any(each is not None and each.span == field.span for each in stated)


def _is_empty(field: Field) -> bool:
    expr = field.expr
    return isinstance(expr, Const) and not (isinstance(expr.value, ListValue) and expr.value.items)


def _finding(record: Record, replaced: Field, lost: list[Record]) -> Diagnostic:
    names = few_of([each.label for each in lost])
    message = f"'{record.label}' loses {names}: its {replaced.name} are replaced, not added to"
    place, final = _place(record, replaced.name), record.shape.field(replaced.name)
    # A list that is an argument, as that of Requires is, was written at the def.
    winner = final.span if final is not None and final.is_constant else place
    labels = (Label(replaced.span, "this list is lost"), Label(winner, "this replaces it"))
    return Diagnostic(REPLACED_LIST, place, message, labels)


def _place(record: Record, name: str) -> Span:
    """Returns the `def`, or else the `defm` that the replacing list belongs to."""
    inner = shapes_on_the_way(record)
    places = [label.span for label in record.chain()]
    for shape, place in zip(inner, places, strict=False):
        field = shape.field(name)
        if field is not None and field.span == record.span_of(name):
            return place
    return places[-1]
