"""One run of a statement, which adds its records to the program."""

from dataclasses import replace
from typing import TYPE_CHECKING

from td_lsp.analysis.evaluation.checking import run_check
from td_lsp.analysis.evaluation.expressions.control import visit
from td_lsp.analysis.evaluation.instances import count_record
from td_lsp.analysis.faults import Fault, fault, over_limit
from td_lsp.analysis.program.unit import Unit
from td_lsp.analysis.records.record import Record
from td_lsp.analysis.records.shapes import Check, Shape
from td_lsp.analysis.records.storing import cause_of
from td_lsp.analysis.state.frames import Frame
from td_lsp.analysis.substitution.visits import visit_early, visit_finally
from td_lsp.analysis.values.printing import brief
from td_lsp.base.diagnostics import Diagnostic, Label
from td_lsp.base.rules.language import DUPLICATE_DEFINITION, UNRESOLVED_VALUE
from td_lsp.base.spans import Span

if TYPE_CHECKING:
    from td_lsp.analysis.evaluation.statements import Def, Defm, Origin


class _Entry:
    """A record, or else an assertion, that waits until its `defm` has made all the others."""

    def __init__(self, frame: Frame, origin: "Origin | None") -> None:
        self.frame = frame
        self.origin = origin
        self.record: Record | None = None
        self.source: Def | None = None
        self.check: Check | None = None
        self.has_postponed = False


class Expansion:
    """A rehearsal runs with some variables unknown and adds nothing: it only keeps anonymous numbers exact.

    `defm` is the statement itself, if it is a `defm` that was just parsed. llvm-tblgen makes all its
    records before it gives any of them the `defm`'s classes and lets, and before it adds any.
    """

    def __init__(self, unit: Unit, is_rehearsal: bool, defm: "Defm | None" = None) -> None:
        self.unit = unit
        self.is_rehearsal = is_rehearsal
        self.may_skip = is_rehearsal
        """Whether statements that instantiate no class may be left out."""
        self.depth = 0
        self.is_incomplete = False
        """Whether a fault cost it records."""
        self._evaluator = unit.evaluator
        self.defm = defm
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

    def fail(self, failure: Fault, origin: "Origin | None") -> None:
        if self.is_rehearsal:
            return
        self.is_incomplete = True
        if not failure.reported:
            self._report(failure.diagnostic, origin)

    def _report(self, diagnostic: Diagnostic, origin: "Origin | None") -> None:
        self.unit.report(diagnostic if origin is None else replace(diagnostic, chain=tuple(origin.labels())))

    def make(self, source: "Def", frame: Frame, origin: "Origin | None") -> None:
        if self.unit.is_exhausted:
            return
        name = "" if source.name is None else source.name.evaluate(frame)
        if not isinstance(name, str):
            if not self.is_rehearsal:
                message = f"record name '{brief(name)}' could not be fully resolved"
                cause = cause_of(name)
                raise fault(UNRESOLVED_VALUE, source.span, message) if cause is None else Fault(cause)
            name = ""
        record = Record(name, source.span, self.unit, self._shape(source.shape, origin), frame, origin)
        record.is_anonymous = source.name is None
        entry = _Entry(frame, origin)
        entry.record = record
        entry.source = source
        if self._evaluator.exact:
            entry.has_postponed = visit_early(record)
        if self.defm is not None:
            self._held.append(entry)
        elif self.is_rehearsal:
            record.forget()
        else:
            self._complete(entry)

    def _shape(self, shape: Shape, origin: "Origin | None") -> Shape:
        while origin is not None:
            extension = origin.defm.extension
            if extension is not None:
                shape = extension.applied_to(shape, self._evaluator)
            origin = origin.outer
        return shape

    def assert_that(self, check: Check, frame: Frame, origin: "Origin | None") -> None:
        early = self._evaluator.early
        self._evaluator.early = True
        try:
            for expr in check.exprs():
                visit(expr, frame)
        finally:
            self._evaluator.early = early
        if not self.is_rehearsal:
            entry = _Entry(frame, origin)
            entry.check = check
            if self.defm is None:
                self._complete(entry)
            else:
                self._held.append(entry)

    def extend_held(self, is_parent: bool) -> None:
        """Gives the held records what the `defm`'s extension has by now. A new parent is a stage of its own."""
        assert self.defm is not None and self.defm.extension is not None
        for entry in self._held:
            record = entry.record
            if record is None or entry.source is None:
                continue
            if self._evaluator.exact:
                record.forget()
            record.shape = self._shape(entry.source.shape, entry.origin)
            if self._evaluator.exact and is_parent:
                record.frame(len(record.shape.levels) - 1).mark_arguments_fresh()
                entry.has_postponed = visit_early(record)
            elif self._evaluator.exact and self.defm.extension.instantiates:
                entry.has_postponed = True

    def finish(self) -> None:
        for entry in self._held:
            if self.is_rehearsal:
                if entry.record is not None:
                    entry.record.forget()
                continue
            try:
                self._complete(entry)
            except Fault as failure:
                self.fail(failure, entry.origin)

    def _complete(self, entry: _Entry) -> None:
        evaluator = self._evaluator
        record = entry.record
        if record is None or entry.source is None:
            assert entry.check is not None
            evaluator.early = entry.check.condition is not None
            try:
                for problem in run_check(entry.check, entry.frame):
                    self._report(problem, entry.origin)
            finally:
                evaluator.early = False
            return
        unit = self.unit
        if record.is_anonymous:
            record.name = entry.source.spare_name or evaluator.next_anonymous_name()
            entry.source.spare_name = ""
        else:
            earlier = evaluator.names.records.get(record.name)
            if earlier is not None and earlier.unit.position <= unit.position:
                evaluator.names.read(record.name, unit)
                label = Label(earlier.span, "location of previous definition")
                message = f"def already exists: {record.label}"
                self._report(Diagnostic(DUPLICATE_DEFINITION, record.span, message, (label,)), record.origin)
                return
        count_record(unit, record.span)
        record.index = len(unit.records)
        if entry.has_postponed:
            visit_finally(record)
        unit.records.append(record)
        evaluator.names.add_record(record)
