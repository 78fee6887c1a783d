"""What the statement around the cursor means: the names in scope, and what is expected there."""

from functools import cached_property

from td_lsp.analysis.records.templates import Class, Multiclass
from td_lsp.analysis.symbols import occurrences as symbols
from td_lsp.analysis.symbols.occurrences import Resolution, Symbol
from td_lsp.analysis.values.types import ListType, Type
from td_lsp.ide.completion.cursor import Cursor, Level, Role, argument_name
from td_lsp.syntax.unfinished import finished
from td_lsp.workspace.snapshot import Snapshot


class Surroundings:
    def __init__(self, snapshot: Snapshot, cursor: Cursor) -> None:
        self.program = snapshot.program
        self.cursor = cursor

    @cached_property
    def resolution(self) -> Resolution | None:
        piece = self.cursor.piece
        if piece is None:
            return None
        return symbols.resolve(self.program, piece, finished(piece, self.cursor.offset).parse())

    @cached_property
    def scope(self) -> list[Symbol]:
        return [] if self.resolution is None else self.resolution.scope_at(self.cursor.offset)

    def template(self, depth: int) -> Class | Multiclass | None:
        """Returns the class or multiclass whose arguments are at this depth. The two may share a name."""
        level, outer = self.cursor.levels[depth], self.cursor.levels[depth - 1]
        if level.role is not Role.ARGUMENTS:
            return None
        wants_multiclass = outer.holds_statements and outer.kinds[:1] in (["defm"], ["multiclass"])
        multiclass = self.program.find_multiclass(level.head) if wants_multiclass else None
        return multiclass or self.program.find_class(level.head)

    def parameter(self, depth: int) -> Symbol | None:
        """Returns the template argument that is being given at this depth."""
        template, level = self.template(depth), self.cursor.levels[depth]
        known = [] if template is None else symbols.parameters_of(template)
        if name := argument_name(level.current):
            return next((parameter for parameter in known if parameter.name == name), None)
        return known[len(level.items) - 1] if len(level.items) <= len(known) else None

    def expected_type(self, depth: int) -> Type | None:
        level = self.cursor.levels[depth]
        if level.role is Role.ARGUMENTS:
            parameter = self.parameter(depth)
            return None if parameter is None else parameter.type
        if level.role is Role.LIST:
            outer = self.expected_type(depth - 1)
            return outer.element if isinstance(outer, ListType) else None
        if level.role is Role.OPERANDS:
            passes_on = level.head in ("!listconcat", "!con") or (level.head == "!if" and len(level.items) > 1)
            return self.expected_type(depth - 1) if passes_on else None
        return self._type_assigned(level)

    def _type_assigned(self, level: Level) -> Type | None:
        name = assigned_name(level)
        if name is None or self.resolution is None:
            return None
        before = [found.symbol for found in self.resolution.occurrences if found.end <= self.cursor.offset]
        # What a `let ... in` will enclose is often not written yet.
        known = before[::-1] + (symbols.all_fields(self.program) if level.role is Role.STATEMENTS else [])
        return next((symbol.type for symbol in known if symbol.name == name), None)


def assigned_name(level: Level) -> str | None:
    """Returns the field or parameter that the value at the cursor is given to."""
    kinds = level.kinds
    if "=" not in kinds or kinds[0] in ("defvar", "foreach", "deftype"):
        return None
    equals = len(kinds) - 1 - kinds[::-1].index("=")
    return next((token.text for token in reversed(level.current[:equals]) if token.kind == "NAME"), None)
