"""The assignments to a record's field that a later one replaced. The evaluator keeps only the last."""

from td_lsp.analysis.evaluation.statements import Branch, Def, Loop, Statement
from td_lsp.analysis.records.record import Record
from td_lsp.analysis.records.shapes import OWN, Field, Shape
from td_lsp.analysis.state.frames import Const


def replaced_assignments(record: Record, name: str) -> list[Field]:
    """Returns those that the record's `def` would have got but for a `let` or a later parent.

    What a class does to the value of its own parents is left out, since that is how a class specialises another.
    """
    final = record.shape.field(name)
    earlier = _of_parents(record, name) + _before_defms(record, name) + _of_blocks(record, final)
    return [] if final is None else list({each.span: each for each in earlier if each.span != final.span}.values())


def _of_parents(record: Record, name: str) -> list[Field]:
    levels = record.shape.levels
    found: list[Field] = []
    for index, level in enumerate(levels):
        parent = level.source
        if parent is not None and (level.caller == OWN or levels[level.caller].source is None):
            field = parent.inherited(index - len(parent.shape.levels)).fields.get(name)
            found += [] if field is None else [field]
    return found


def _before_defms(record: Record, name: str) -> list[Field]:
    return [field for field in [shape.field(name) for shape in shapes_on_the_way(record)] if field is not None]


def shapes_on_the_way(record: Record) -> list[Shape]:
    """Returns its shape in its multiclass, and then after each `defm` in turn."""
    origin = record.origin
    shape = record.shape if origin is None else _shape_in(origin.target.body, record)
    shapes = [] if shape is None else [shape]
    while origin is not None and shapes:
        extension = origin.defm.extension
        shapes.append(shapes[-1] if extension is None else extension.applied_to(shapes[-1], record.unit.evaluator))
        origin = origin.outer
    return shapes


def _shape_in(body: list[Statement], record: Record) -> Shape | None:
    for statement in body:
        if isinstance(statement, Def) and statement.shape.extent is record.shape.extent:
            return statement.shape
        inner = _shape_in(statement.body, record) if isinstance(statement, Loop | Branch) else None
        if inner is not None:
            return inner
    return None


def _of_blocks(record: Record, final: Field | None) -> list[Field]:
    block = record.unit.block
    if block is None or final is None:
        return []
    lets = [let for let in block.lets if let.name == final.name and isinstance(let.expr, Const)]
    return [Field(final.declaration, let.expr, OWN, let.span) for let in lets]
