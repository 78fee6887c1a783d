"""The records that a stretch of text helps to make, and so that an edit of it may change."""

import re
from typing import Final

from td_lsp.analysis.program.program import Program
from td_lsp.analysis.program.unit import Unit
from td_lsp.analysis.program.usage import dependents, units_inside
from td_lsp.analysis.records.record import Record
from td_lsp.analysis.records.templates import Class, Multiclass
from td_lsp.analysis.values.value import Bits, Dag, ListValue, Value, parts_of
from td_lsp.base.spans import Span
from td_lsp.changes.causes import assignments_of, statements_of
from td_lsp.syntax import nodes
from td_lsp.syntax.piece import Piece
from td_lsp.syntax.walk import path_to

_WORD: Final = re.compile(r"\w+", re.ASCII)
_FIELD_ACCESS: Final = re.compile(r"\.\s*([A-Za-z_]\w*)", re.ASCII)
_TAKES_APART: Final = re.compile(r"!(?:getdag\w+|getop|foreach|foldl|size|empty|repr)\b")


def words_of(texts: list[str]) -> set[str]:
    return {word for text in texts for word in _WORD.findall(text)}


class Text:
    """A stretch of one statement."""

    def __init__(self, unit: Unit, span: Span) -> None:
        self.unit = unit
        holders = [node for node in path_to(unit.piece.parse(), span.start) if span.end <= node.end]
        self.maker: Span | None = None
        """The `def` or `defm` around it."""
        self._dag: Span | None = None
        self._assignment: Span | None = None
        self._field = ""
        for node in holders:
            whole = Span(unit.piece, node.start, node.end)
            if isinstance(node, (nodes.Def, nodes.Defm)):
                self.maker = whole
            elif isinstance(node, nodes.DagLiteral) and self._dag is None:
                self._dag = whole
            elif isinstance(node, nodes.Assignment) and node.value.start <= span.start:
                self._assignment, self._field = whole, node.name.text

    def shows_in(self, record: Record) -> bool:
        """Whether the record is seen to hold it. Only a dag or the value of a `let` can be seen."""
        if self._dag is not None:
            return bool(self.fields_in(record))
        assignment = self._assignment
        written = assignments_of(record.shape.field(self._field))
        return assignment is not None and any(assignment.contains(span) for span in written)

    def may_shape(self, record: Record) -> bool:
        """Whether the record holds it, or is made by text that takes dags apart, which leaves no trace of them."""
        if self.shows_in(record):
            return True
        if self._dag is None:
            return False
        sources = [*statements_of(record), *[source.span for source in record.shape.ancestors.values()]]
        pieces = {span.anchor for span in sources}
        return any(isinstance(piece, Piece) and _TAKES_APART.search(piece.text) for piece in pieces)

    def is_reused_in(self, record: Record) -> bool:
        """A fault is found in one field. The dag may be right in another, as in a pattern's result."""
        return self._dag is not None and len(self.fields_in(record)) > 1

    def fields_in(self, record: Record) -> list[str]:
        """Returns those that are seen to hold it."""
        if self._dag is None:
            return [self._field] if self.shows_in(record) else []
        fields = record.shape.fields().values()
        return [field.name for field in fields if _holds_dag(record.outcome(field), self._dag)]


class Makers:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._made: dict[tuple[Unit, Span | None], list[Record]] = {}
        self._by_word: dict[str, list[Unit]] = {}
        self._by_access: dict[str, list[Unit]] = {}
        self._by_selected: dict[str, list[Record]] = {}

    def is_borrowed(self, text: Text, replacement: str, record: Record) -> bool:
        """Whether another statement may take it from the record, as in `let Pattern = ADD.Pattern`."""
        if record.is_anonymous:
            return False
        held = text.fields_in(record) or [word for word in _WORD.findall(replacement) if record.has(word)]
        readers = {unit for field in held or record.field_names() for unit in self._accessing(field)} - {text.unit}
        if not held:
            return any(f"{record.name}." in reader.piece.text for reader in readers)
        users = {user for reader in readers for user in self._users(reader)}
        if any("!cast" in user.piece.text or "!instances" in user.piece.text for user in users):
            return True
        namers = [unit for unit in self._mentioning(record.name) if unit is not record.unit] if users else []
        return any(not users.isdisjoint(self._users(namer)) for namer in namers)

    def made_by(self, text: Text) -> list[Record]:
        """Returns all that may have taken it."""
        key = text.unit, text.maker
        if key not in self._made:
            self._made[key] = self._find(text)
        return self._made[key]

    def names_made_of(self, unit: Unit) -> set[str]:
        """Returns the classes, multiclasses and variables through which a statement can take the unit's text."""
        return {made.name for user in self._users(unit) for _, made in user.definitions}

    def patterns_selecting(self, names: set[str]) -> list[Record]:
        """Returns the Pats whose result is one of these instructions, and those of them that have a pattern."""
        if not self._by_selected:
            for record in self._program.derived_with_extension("Instruction"):
                self._by_selected[record.name] = [record] if _dags_in(record, "Pattern") else []
            for record in self._program.derived_with_extension("Pattern"):
                for dag in _dags_in(record, "ResultInstrs"):
                    if isinstance(dag.operator, Record):
                        self._by_selected.setdefault(dag.operator.name, []).append(record)
        return [record for name in names for record in self._by_selected.get(name, [])]

    def _find(self, text: Text) -> list[Record]:
        records = [record for unit in self._users(text.unit) for record in unit.records]
        if text.maker is not None:
            return [record for record in records if text.maker in statements_of(record)]
        for _, made in text.unit.definitions:
            if isinstance(made, Multiclass):
                return [record for record in records if _came_through(record, made)]
            if isinstance(made, Class) and not self._has_instances(made):
                return [record for record in records if record.derives(made.name)]
        return records

    def _has_instances(self, source: Class) -> bool:
        """Any user of a `Class<arguments>` value may have taken a part of it."""
        classes = self._program.evaluator.names.classes.values()
        return any(isinstance(each, Class) and each.instances and source.name in each.lineage() for each in classes)

    def _users(self, start: Unit) -> list[Unit]:
        if not self._program.exact:
            return list(dependents(start))
        # Such a program notes no readers, so the words of the text stand in.
        users = [start]
        seen = {start}
        for unit in users:
            found = [user for _, made in unit.definitions for user in self._mentioning(made.name)]
            if unit.block_after is not None and unit.block_after.opening is unit:
                found += units_inside(unit)
            for user in found:
                if user.position > unit.position and user not in seen:
                    seen.add(user)
                    users.append(user)
        return users

    def _accessing(self, field: str) -> list[Unit]:
        if not self._by_access:
            self._by_access[""] = []
            for unit in self._program.units:
                for each in set(_FIELD_ACCESS.findall(unit.piece.text)):
                    self._by_access.setdefault(each, []).append(unit)
        return self._by_access.get(field, [])

    def _mentioning(self, word: str) -> list[Unit]:
        if not self._by_word:
            for unit in self._program.units:
                for each in set(_WORD.findall(unit.piece.text)):
                    self._by_word.setdefault(each, []).append(unit)
        return self._by_word.get(word, [])


def _dags_in(record: Record, field_name: str) -> list[Dag]:
    field = record.shape.field(field_name)
    value = None if field is None else record.outcome(field)
    return [item for item in value.items if isinstance(item, Dag)] if isinstance(value, ListValue) else []


def _came_through(record: Record, multiclass: Multiclass) -> bool:
    origin = record.origin
    while origin is not None and origin.target is not multiclass:
        origin = origin.outer
    return origin is not None


def _holds_dag(start: Value, literal: Span) -> bool:
    pending = [start]
    seen: set[int] = set()
    while pending:
        value = pending.pop()
        if id(value) in seen or isinstance(value, Bits):
            continue
        seen.add(id(value))
        if isinstance(value, Dag):
            origin = value.origin
            if any(literal.contains(span) for span in [origin.span, origin.operator, *origin.operands]):
                return True
        if isinstance(value, Record) and value.instance is not None:
            pending += [value.outcome(field) for field in value.shape.fields().values()]
        else:
            pending += parts_of(value)
    return False
