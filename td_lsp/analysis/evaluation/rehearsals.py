"""Runs of a statement that add no record. They are for the effects of its stages, and for the errors that those find.

llvm-tblgen expands a `defm` or a loop inside a multiclass as far as it can, even if nothing ever uses the multiclass.
"""

from functools import partial
from typing import TYPE_CHECKING, Final

from td_lsp.analysis.evaluation.expansion import Expansion
from td_lsp.analysis.evaluation.statements import Branch, Def, Defm, Loop, MulticlassUse, Origin, Statement, run_all
from td_lsp.analysis.faults import Fault
from td_lsp.analysis.records.record import Record
from td_lsp.analysis.records.shapes import Check, Shape
from td_lsp.analysis.state.evaluator import Evaluator
from td_lsp.analysis.state.frames import LOOKS_UP, Expr, Frame
from td_lsp.analysis.substitution.visits import at_its_stage
from td_lsp.base.spans import Span

if TYPE_CHECKING:
    from td_lsp.analysis.program.unit import Unit

_MOST_SHAPES: Final = 10_000


class Rehearsal(Expansion):
    """It runs with the variables of the enclosing multiclass and loops unknown."""

    def __init__(self, unit: "Unit", defm: Defm | None = None) -> None:
        super().__init__(unit, defm)
        self.is_rehearsal = True
        self.is_visiting = True
        self.may_skip = True

    def can_decide(self, expr: Expr) -> bool:
        return not expr.flags & LOOKS_UP or self.horizon == len(self.unit.records)

    def new_record(self, name: str, span: Span, shape: Shape, frame: Frame, origin: Origin | None) -> Record:
        record = super().new_record(name, span, shape, frame, origin)
        if self.defm is not None:
            record.index = record.early_index = self.horizon
        return record

    def run(self, statement: Statement, frame: Frame) -> None:
        frame.evaluator.early = True
        try:
            run_all([statement], frame, None, self)
        finally:
            frame.evaluator.early = False

    def run_use(self, use: MulticlassUse, frame: Frame) -> None:
        assert self.defm is not None
        frame.evaluator.early = True
        try:
            self.defm.run_use(use, frame, None, self)
        except Fault as failure:
            self.fail(failure, None)
        finally:
            frame.evaluator.early = False

    def run_whole_defm(self, frame: Frame) -> None:
        """Goes through the stages that a prompt `defm` goes through while it is compiled."""
        assert self.defm is not None
        for use in self.defm.uses:
            self.run_use(use, frame)
        if self.defm.extension is not None and self.defm.extension.has_parents:
            self.extend_held(True)
        self.finish()


def rehearse(statement: Statement, unit: "Unit", frame: Frame) -> None:
    if statement.has_effect:
        at_its_stage(unit, partial(Rehearsal(unit).run, statement, frame))


class _ShapeSurvey(Rehearsal):
    """Finds the defs that a `defm` is sure to give a class twice, or a `let` that does not fit."""

    def make(self, source: Def, frame: Frame, origin: Origin | None) -> None:
        for problem in self.shape_of(source, origin, None).problems:
            self.report(problem, origin)

    def assert_that(self, check: Check, frame: Frame, origin: Origin | None) -> None:
        return

    def survey(self, defm: Defm, frame: Frame) -> None:
        # Going by shapes alone is quick, but takes in the branches that known arguments rule out.
        if any(shape.problems for shape in _possible_shapes([defm], frame.evaluator)):
            self.may_skip = False
            self.run(defm, frame)


def check_extension(defm: Defm, unit: "Unit", frame: Frame) -> None:
    unit.late_visits.append(partial(_ShapeSurvey(unit).survey, defm, frame))


def _possible_shapes(body: list[Statement], evaluator: Evaluator) -> list[Shape]:
    shapes: list[Shape] = []
    for statement in body:
        if isinstance(statement, Def):
            shapes.append(statement.shape)
        elif isinstance(statement, Loop | Branch):
            shapes.extend(_possible_shapes(statement.body, evaluator))
        elif isinstance(statement, Defm):
            if statement.shapes is None:
                inner = _possible_shapes([each for use in statement.uses for each in use.target.body], evaluator)
                extension = statement.extension
                statement.shapes = (
                    inner if extension is None else [extension.applied_to(each, evaluator) for each in inner]
                )
            shapes.extend(statement.shapes)
    return list(dict.fromkeys(shapes))[:_MOST_SHAPES]
