"""One run of a statement, which adds its records to the program."""

from dataclasses import replace
from typing import TYPE_CHECKING

from td_lsp.analysis.evaluation.checking import run_check
from td_lsp.analysis.evaluation.instances import count_record
from td_lsp.analysis.faults import Fault, fault, over_limit
from td_lsp.analysis.program.unit import Unit
from td_lsp.analysis.records.record import Record
from td_lsp.analysis.records.shapes import Check, Shape
from td_lsp.analysis.records.storing import cause_of
from td_lsp.analysis.state.frames import Expr, Frame
from td_lsp.analysis.substitution.visits import visit_early, visit_finally, visit_unsubstituted, visit_with_new_parent
from td_lsp.analysis.values.printing import brief
from td_lsp.base.diagnostics import Diagnostic, Label
from td_lsp.base.rules.language import DROPPED_DEFINITION, DUPLICATE_DEFINITION, UNRESOLVED_VALUE
from td_lsp.base.spans import Span

if TYPE_CHECKING:
    from td_lsp.analysis.evaluation.statements import Def, Defm, Origin


class _Entry:
    """A record that waits until its `defm` has made all the others."""

    def __init__(self, record: Record, source: "Def") -> None:
        self.record = record
        self.source = source
        self.has_postponed = False


class Expansion:
    """`defm` is the statement itself, if it is a `defm` that was just parsed.

    llvm-tblgen makes all its records before it gives any of them the `defm`'s classes and lets, and before it adds any.
    """

    def __init__(self, unit: Unit, defm: "Defm | None" = None) -> None:
        self.unit = unit
        self.defm = defm
        self.is_rehearsal = False
        self.is_visiting = unit.evaluator.stages.is_prompt
        """Whether it lets effects happen. If not, a rehearsal will."""
        self.may_skip = False
        """Whether statements that have no effect may be left out."""
        self.depth = 0
        self.horizon = len(unit.records)
        """How many records the unit had before it."""
        self.is_incomplete = False
        """Whether a fault cost it records."""
        self._evaluator = unit.evaluator
        self._held: list[_Entry] = []
        self._iterations = 0

    def enter(self, span: Span) -> None:
        limits = self._evaluator.limits
        if self.depth >= limits.recursion:
            raise over_limit(span, "Multiclasses are nested too deeply", limits.recursion, "recursion")
        self.iterate(1, span)
        self.depth += 1

    def iterate(self, count: int, span: Span, foreseen: int = 0) -> None:
        self._evaluator.iterations = 0
        self._iterations += count
        limit = self._evaluator.limits.loop_iterations
        if self._iterations > limit or foreseen > limit:
            raise self.unit.exhausted(over_limit(span, "Too many loop iterations", limit, "loop-iterations"))

    def can_decide(self, expr: Expr) -> bool:
        """Whether it gets llvm-tblgen's answer for the condition of an `if` or the list of a `foreach`."""
        return True

    def fail(self, failure: Fault, origin: "Origin | None") -> None:
        self.is_incomplete = True
        if not failure.reported:
            self.report(failure.diagnostic, origin)

    def report(self, diagnostic: Diagnostic, origin: "Origin | None") -> None:
        found = self.unit.early_problems if self.is_rehearsal else self.unit.diagnostics
        found.append(diagnostic if origin is None else replace(diagnostic, chain=tuple(origin.labels())))

    def make(self, source: "Def", frame: Frame, origin: "Origin | None") -> None:
        if self.unit.is_exhausted:
            return
        anonymous_reads = self._evaluator.stages.anonymous_reads
        name = "" if source.name is None else source.name.evaluate(frame)
        if not isinstance(name, str):
            if not self.is_rehearsal:
                message = f"record name '{brief(name)}' could not be fully resolved"
                cause = cause_of(name)
                raise fault(UNRESOLVED_VALUE, source.span, message) if cause is None else Fault(cause)
            name = ""
        record = self.new_record(name, source.span, self.shape_of(source, origin, self.defm), frame, origin)
        record.is_anonymous = source.name is None
        record.has_late_name = record.is_anonymous or self._evaluator.stages.anonymous_reads != anonymous_reads
        entry = _Entry(record, source)
        if self.is_visiting:
            entry.has_postponed = visit_early(record)
        if self.defm is None:
            self._complete(entry)
        else:
            self._held.append(entry)

    def new_record(self, name: str, span: Span, shape: Shape, frame: Frame, origin: "Origin | None") -> Record:
        return Record(name, span, self.unit, shape, frame, origin)

    def shape_of(self, source: "Def", origin: "Origin | None", unfinished: "Defm | None") -> Shape:
        shape = source.shape
        while origin is not None and origin.defm is not unfinished:
            extension = origin.defm.extension
            if extension is not None:
                shape = extension.applied_to(shape, self._evaluator)
            origin = origin.outer
        return shape

    def assert_that(self, check: Check, frame: Frame, origin: "Origin | None") -> None:
        """It finds none of the records that its `defm` holds."""
        if self.is_visiting:
            for expr in check.exprs():
                visit_unsubstituted(expr, frame)
        if self.is_rehearsal:
            return
        evaluator = self._evaluator
        evaluator.early = check.condition is not None
        evaluator.records_before_check = self.horizon
        try:
            for problem in run_check(check, frame):
                self.report(problem, origin)
        finally:
            evaluator.early = False
            evaluator.records_before_check = -1

    def extend_held(self, is_parent: bool) -> None:
        """Gives the held records what the `defm`'s extension has by now. A new parent is a stage of its own."""
        assert self.defm is not None and self.defm.extension is not None
        for entry in self._held:
            record = entry.record
            record.forget()
            record.shape = self.shape_of(entry.source, record.origin, None)
            if self.is_visiting and is_parent:
                if self.defm.extension.newest_has_effect:
                    entry.has_postponed = visit_with_new_parent(record)
            elif self.is_visiting and self.defm.extension.has_effect:
                entry.has_postponed = True

    def finish(self) -> None:
        for entry in self._held:
            try:
                self._complete(entry)
            except Fault as failure:
                self.fail(failure, entry.record.origin)

    def _complete(self, entry: _Entry) -> None:
        record = entry.record
        if self.is_rehearsal:
            record.forget()
            return
        evaluator = self._evaluator
        unit = self.unit
        if record.is_anonymous:
            evaluator.numbering.name_def(record, entry.source.spare_name)
        else:
            earlier = evaluator.names.records.get(record.name)
            if earlier is not None and earlier.unit.position <= unit.position:
                evaluator.names.read(record.name, unit)
                label = Label(earlier.span, "location of previous definition")
                rule, message = DUPLICATE_DEFINITION, f"def already exists: {record.label}"
                if record.has_late_name and not entry.source.is_named_name:
                    rule, message = (
                        DROPPED_DEFINITION,
                        f"llvm-tblgen drops this def, as '{record.label}' already exists",
                    )
                self.report(Diagnostic(rule, record.span, message, (label,)), record.origin)
                return
        count_record(unit, record.span)
        record.index = len(unit.records)
        if entry.has_postponed:
            visit_finally(record)
        unit.records.append(record)
        evaluator.names.add_record(record)
