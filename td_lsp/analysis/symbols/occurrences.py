"""What the names in a statement stand for. The compiler itself finds out, in a pass that changes nothing."""

from collections.abc import Mapping

from td_lsp.analysis.compiler.environment import Environment, Notes
from td_lsp.analysis.compiler.top_level import TopLevelCompiler
from td_lsp.analysis.evaluation.statements import shapes_in
from td_lsp.analysis.program.program import Program
from td_lsp.analysis.program.unit import Unit
from td_lsp.analysis.program.usage import units_inside
from td_lsp.analysis.records.hierarchy import fields_of as fields_of_type
from td_lsp.analysis.records.record import Record
from td_lsp.analysis.records.shapes import Declaration, Shape
from td_lsp.analysis.records.templates import Class, Multiclass, Template
from td_lsp.analysis.state.definitions import Definition, TypeAlias, Variable
from td_lsp.analysis.values.types import Type
from td_lsp.base.spans import Span
from td_lsp.syntax import nodes
from td_lsp.syntax.piece import Piece


class Symbol:
    """`span` is the name in its first declaration, and identifies it. Defs from one `def` statement share theirs."""

    def __init__(self, kind: str, name: str, span: Span, static_type: Type | None) -> None:
        self.kind = kind
        """One of: class, multiclass, def, field, template argument, variable, deftype."""
        self.name = name
        self.span = span
        self.type = static_type
        self.definition: Definition | None = None
        self.owner = ""
        """The class or def that declares a field."""


class Occurrence:
    def __init__(self, start: int, end: int, symbol: Symbol, is_declaration: bool) -> None:
        self.start = start
        self.end = end
        self.symbol = symbol
        self.is_declaration = is_declaration


def symbol_of(meaning: Definition | Declaration) -> Symbol:
    if isinstance(meaning, Declaration):
        field = Symbol("field", meaning.name, meaning.span, meaning.type)
        field.owner = meaning.owner
        return field
    if isinstance(meaning, Record):
        symbol = Symbol("def", meaning.name, meaning.span, meaning.shape.type())
    elif isinstance(meaning, Variable):
        symbol = Symbol(meaning.kind, meaning.name, meaning.span, meaning.expr.type)
    elif isinstance(meaning, TypeAlias):
        symbol = Symbol("deftype", meaning.name, meaning.span, meaning.type)
    elif isinstance(meaning, Class):
        symbol = Symbol("class", meaning.name, meaning.span, meaning.type)
    else:
        symbol = Symbol("multiclass", meaning.name, meaning.span, None)
    symbol.definition = meaning
    return symbol


def _fields_in(shape: Shape) -> list[Symbol]:
    return [symbol_of(field.declaration) for field in shape.fields().values()]


class Resolution:
    """Offsets are relative to the piece."""

    def __init__(self, unit: Unit, statement: nodes.Statement) -> None:
        self._unit = unit
        self._notes = notes = Notes()
        unit.evaluator.running = unit
        TopLevelCompiler(Environment(unit, notes)).statement(statement)
        self.occurrences = [
            Occurrence(node.start, node.end, symbol_of(self._registered(meaning)), is_declaration)
            for node, meaning, is_declaration in notes.names
        ]
        for name, first in notes.lets:
            fields = [shape.field(name.text) for shape in self._shapes_under(first)]
            for declaration in dict.fromkeys([field.declaration for field in fields if field is not None]):
                self.occurrences.append(Occurrence(name.start, name.end, symbol_of(declaration), False))
        self.occurrences.sort(key=lambda occurrence: occurrence.start)

    def _registered(self, meaning: Definition | Declaration) -> Definition | Declaration:
        """Swaps the throwaway copy of a class or global for the program's own."""
        if isinstance(meaning, Definition) and meaning.unit is self._unit:
            for _, made in self._unit.definitions:
                if made.span == meaning.span:
                    return made
        return meaning

    def _shapes_under(self, first: int) -> list[Shape]:
        unit = self._unit
        if unit.block_after is None or unit.block_after.opening is not unit:
            return self._notes.shapes[first:]
        shapes: list[Shape] = []
        for inner in units_inside(unit):
            shapes.extend([record.shape for record in inner.records[:1]])
            for _, made in inner.definitions:
                if isinstance(made, Class):
                    shapes.append(made.shape)
                elif isinstance(made, Multiclass):
                    shapes.extend(shapes_in(made.body))
        return shapes

    def scope_at(self, offset: int) -> list[Symbol]:
        """Returns the variables, parameters and fields that can be named there, innermost first. No globals."""
        symbols: list[Symbol] = []
        for scope in reversed(self._notes.scopes):
            if scope.start <= offset <= scope.end:
                variables = [
                    variable
                    for variable in scope.variables.values()
                    if variable.span.start < offset or variable.span.end < scope.start
                ]
                symbols.extend([symbol_of(variable) for variable in variables])
                symbols.extend([] if scope.shape is None else _fields_in(scope.shape))
        block = self._unit.block
        while block is not None:
            earlier = [made for made in (block.variables or {}).values() if made.unit.position < self._unit.position]
            symbols.extend([symbol_of(made) for made in earlier])
            block = block.outer
        return symbols

    def let_fields_at(self, offset: int) -> list[Symbol]:
        """Returns the fields of the records under the `let ... in` whose binding begins last before the offset."""
        starts = [first for name, first in self._notes.lets if name.start <= offset]
        fields = [field for shape in self._shapes_under(starts[-1] if starts else 0) for field in _fields_in(shape)]
        return list({field.name: field for field in reversed(fields)}.values())

    def type_ending_at(self, offset: int) -> Type | None:
        """Returns the type of the shortest value that ends there."""
        types = [static_type for node, static_type in self._notes.types if node.end == offset]
        return types[0] if types else None

    def members_ending_at(self, offset: int) -> list[Symbol]:
        """Returns the fields that a `.` after that value can name."""
        for node, meaning, _ in self._notes.names:
            if node.end == offset and isinstance(meaning, Record):
                return fields_of(meaning)
        owner = self.type_ending_at(offset)
        self._unit.evaluator.running = self._unit
        fields = [] if owner is None else fields_of_type(self._unit.evaluator, owner)
        return [symbol_of(field.declaration) for field in fields]


def resolve(program: Program, piece: Piece, statement: nodes.Statement) -> Resolution:
    """Resolves a statement as if it stood in the piece's place. The program must be settled."""
    unit = program.unit_of(piece)
    assert unit is not None
    return Resolution(unit, statement)


def fields_of(owner: Class | Record) -> list[Symbol]:
    return _fields_in(owner.shape)


def all_fields(program: Program) -> list[Symbol]:
    """Returns a field of each name that some class declares."""
    declarations = {
        name: field.declaration
        for owner in program.evaluator.names.classes.values()
        if isinstance(owner, Class)
        for name, field in owner.shape.own.items()
    }
    return [symbol_of(declaration) for declaration in declarations.values()]


def parameters_of(template: Template) -> list[Symbol]:
    return [symbol_of(parameter) for parameter in template.parameters]


def parents_of(heir: Class | Multiclass | Record) -> list[Template]:
    if isinstance(heir, Multiclass):
        return list(heir.parents)
    return [heir.shape.ancestors[name] for name in heir.shape.parents]


def global_names(program: Program, kind: str) -> Mapping[str, Definition]:
    """Returns the globals of one kind of `Symbol`, wherever they stand. Don't change the result."""
    names = program.evaluator.names
    if kind == "def":
        return names.records
    if kind == "class":
        return names.empty_classes | names.classes
    return {"multiclass": names.multiclasses, "variable": names.variables, "deftype": names.aliases}[kind]
