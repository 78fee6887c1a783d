"""Completion that knows its place."""

from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Final

from td_lsp.analysis.records.record import Record
from td_lsp.analysis.state.definitions import Definition
from td_lsp.analysis.symbols import occurrences as symbols
from td_lsp.analysis.symbols.occurrences import Symbol
from td_lsp.analysis.values.types import BIT, UNTYPED, RecordType, Type
from td_lsp.base.text import SourceText
from td_lsp.ide.completion.assembly_names import complete_in_string
from td_lsp.ide.completion.combines import combine_side, complete_substitution
from td_lsp.ide.completion.cursor import Role, argument_name, cursor_at
from td_lsp.ide.completion.dag_sides import side_at
from td_lsp.ide.completion.defs_by_class import fits, likely_defs
from td_lsp.ide.completion.include_paths import complete_include
from td_lsp.ide.completion.ranking import Completion, CompletionList
from td_lsp.ide.completion.surroundings import Surroundings
from td_lsp.ide.hover.symbols import describe
from td_lsp.ide.source.dag_names import mentions_in, statement_of
from td_lsp.ide.source.operator_help import OPERATOR_HELP, OperatorHelp
from td_lsp.ide.source.spot import Spot
from td_lsp.syntax.lexer import LET_MODES, SIMPLE_TYPES, STATEMENT_KEYWORDS
from td_lsp.syntax.unfinished import HOLE, finished
from td_lsp.workspace.snapshot import Snapshot

_BODY_KEYWORDS: Final = ("let", "defvar", "assert", "dump", "field")
_TYPE_KEYWORDS: Final = (*SIMPLE_TYPES, "bits", "list")
_DOCUMENTED_KINDS: Final = ("class", "multiclass", "def", "deftype")
_WITH_PARENTS: Final = ("class", "def", "defm", "multiclass")
_BEFORE_VALUE: Final = ("=", ",", "#", ":", "...", "-", "if", "assert", "dump")


def complete(snapshot: Snapshot, source: SourceText, offset: int) -> CompletionList:
    if (paths := complete_include(snapshot, source, offset)) is not None:
        return paths
    if (names := complete_substitution(snapshot, source, offset)) is not None:
        return names
    cursor = cursor_at(snapshot.outline, source, offset)
    if cursor.is_in_string and (names := complete_in_string(snapshot, source, offset, cursor)) is not None:
        return names
    found = CompletionList(source.text, offset, cursor.word)
    if not cursor.is_in_text and not cursor.word[:1].isdigit():
        _Completer(snapshot, Surroundings(snapshot, cursor), found).complete()
    return found


def explain_completion(snapshot: Snapshot, kind: str, label: str) -> str:
    """Returns Markdown on a global name or an operator, for the one item that the user has selected."""
    if kind == "operator" and label[1:] in OPERATOR_HELP:
        return OPERATOR_HELP[label[1:]].summary
    definition = symbols.global_names(snapshot.program, kind).get(label) if kind in _DOCUMENTED_KINDS else None
    return "" if definition is None else describe(symbols.symbol_of(definition))


class _Completer:
    def __init__(self, snapshot: Snapshot, around: Surroundings, found: CompletionList) -> None:
        self._snapshot = snapshot
        self._around = around
        self._found = found
        self._cursor = around.cursor
        self._level = around.cursor.level
        self._depth = len(around.cursor.levels) - 1
        self._kinds = self._level.kinds
        self._previous = self._kinds[-1] if self._kinds else ""

    def complete(self) -> None:
        role, word = self._level.role, self._cursor.word
        if word.startswith("!"):
            missing = self._snapshot.program.release.language.missing_operators
            self._found.add(_operator_item(known) for name, known in OPERATOR_HELP.items() if name not in missing)
        elif word.startswith("$") or (role is Role.DAG and self._previous == ":"):
            self._dag_names()
        elif self._previous == ".":
            self._members()
        elif self._level.holds_statements:
            self._in_statement()
        elif role in (Role.TYPE, Role.PARAMETERS) and "=" not in self._kinds:
            if not self._kinds and self._level.head != "bits":
                self._types()
        elif role is Role.DAG:
            self._in_dag()
        elif not self._kinds or self._previous in _BEFORE_VALUE:
            self._named_arguments()
            self._values(self._around.expected_type(self._depth))

    def _in_statement(self) -> None:
        keyword = self._kinds[0] if self._kinds else ""
        traits = self._snapshot.program.release.language
        if not keyword and self._level.role is Role.STATEMENTS:
            self._keywords((*STATEMENT_KEYWORDS, "include", "else"))
        elif not keyword:
            self._keywords(_BODY_KEYWORDS)
            self._types()
        elif keyword in _WITH_PARENTS and self._previous in (":", ","):
            self._parents(keyword)
        elif keyword == "let" and self._previous in ("let", ","):
            self._assignable_fields()
            self._keywords(LET_MODES if traits.has_joining_lets else ())
        elif keyword == "let" and self._follows_let_mode():
            self._assignable_fields()
        elif self._previous in ("field", "defset") or (keyword, self._previous) == ("deftype", "="):
            self._types()
        elif self._previous in _BEFORE_VALUE:
            self._values(self._around.expected_type(self._depth))
        elif keyword in ("let", "foreach", "if") and self._level.role is Role.STATEMENTS and len(self._kinds) > 1:
            self._keywords(["then" if keyword == "if" else "in"])

    def _follows_let_mode(self) -> bool:
        return self._level.current[-1].text in LET_MODES and self._kinds[-2] in ("let", ",")

    def _keywords(self, words: Iterable[str]) -> None:
        missing = self._snapshot.program.release.language.missing_keywords
        self._found.add(Completion(word, "keyword") for word in words if word not in missing)

    def _symbols(self, found: Iterable[Symbol]) -> None:
        items = {symbol.name: _symbol_item(symbol) for symbol in found if symbol.name != HOLE}
        self._found.add_names(items, items.get)

    def _globals(self, kind: str, expected: Type | None = None) -> None:
        table = symbols.global_names(self._around.program, kind)
        self._add_visible(
            list(table)[::-1], table, lambda each: not expected or self._suits(symbols.symbol_of(each).type, expected)
        )

    def _defs(self, allowed: tuple[str, ...]) -> None:
        table = symbols.global_names(self._around.program, "def")
        names = likely_defs(self._snapshot, allowed)
        self._add_visible(names, table, lambda each: isinstance(each, Record) and fits(each, allowed))

    def _add_visible(
        self, names: Collection[str], table: Mapping[str, Definition], is_wanted: Callable[[Definition], bool]
    ) -> None:
        """A statement sees only what is defined before it."""
        piece = self._cursor.piece
        unit = None if piece is None else self._around.program.unit_of(piece)

        def item(name: str) -> Completion | None:
            definition = table.get(name)
            if definition is None or (unit and definition.unit.position > unit.position) or not is_wanted(definition):
                return None
            return _symbol_item(symbols.symbol_of(definition))

        self._found.add_names(names, item)

    def _types(self) -> None:
        self._keywords(_TYPE_KEYWORDS)
        self._globals("deftype")
        self._globals("class")

    def _parents(self, keyword: str) -> None:
        if keyword in ("defm", "multiclass"):
            self._globals("multiclass")
        # A defm may add classes after its multiclasses.
        if keyword in ("class", "def") or (keyword == "defm" and self._previous == ","):
            self._globals("class")

    def _assignable_fields(self) -> None:
        resolution = self._around.resolution
        if self._level.role is Role.BODY:
            self._symbols(symbol for symbol in self._around.scope[::-1] if symbol.kind == "field")
        elif resolution is not None:
            self._symbols(
                resolution.let_fields_at(self._cursor.offset) or symbols.all_fields(self._around.program)[::-1]
            )

    def _members(self) -> None:
        if self._around.resolution is not None and len(self._kinds) > 1:
            self._symbols(self._around.resolution.members_ending_at(self._level.current[-2].end)[::-1])

    def _named_arguments(self) -> None:
        template = self._around.template(self._depth)
        if template is None or self._kinds:
            return
        given = [argument_name(argument) for argument in self._level.items[:-1]]
        left = [each for each in symbols.parameters_of(template)[given.count(None) :] if each.name not in given]
        self._found.add(
            Completion(f"{each.name} =", "template argument", str(each.type), text=f"{each.name} = ") for each in left
        )

    def _values(self, expected: Type | None) -> None:
        if self._previous == "#":
            expected = None
        self._locals(expected)
        if expected is BIT:
            self._keywords(["true", "false"])
        if expected is not None:
            self._globals("variable", expected)
        if isinstance(expected, RecordType):
            self._defs(expected.classes)
            self._globals("class", expected)
        # Any record may lead to the right type through one of its fields, but only once its name is begun.
        if expected is None or (self._cursor.word and not self._found.items):
            for kind in ("variable", "def", "class"):
                self._globals(kind)

    def _locals(self, expected: Type | None) -> None:
        """Adds those of the expected type. The others follow if they are few, or once a name is begun."""
        scope = self._around.scope
        self._symbols(symbol for symbol in scope if expected and self._suits(symbol.type, expected))
        self._symbols(symbol for symbol in scope if symbol.kind != "field")
        if self._cursor.word or (expected is None and self._level.role is not Role.DAG):
            self._symbols(scope)

    def _suits(self, found: Type | None, expected: Type) -> bool:
        if isinstance(found, RecordType) and isinstance(expected, RecordType):
            classes = filter(None, map(self._around.program.find_class, found.classes))
            return {name for each in classes for name in each.lineage()} >= set(expected.classes)
        return found is expected and found is not UNTYPED

    def _in_dag(self) -> None:
        is_operator = len(self._level.items) == 1 and not self._kinds
        side = combine_side(self._around) or side_at(self._around)
        if not is_operator and not self._cursor.word:
            self._dag_names()
        self._locals(None)
        if side is not None:
            self._defs(side.operators if is_operator else side.operands)
        if side is None or not self._found.items:
            self._globals("def")
            self._globals("class")
        self._globals("variable")

    def _dag_names(self) -> None:
        piece, offset = self._cursor.piece, self._cursor.offset
        if piece is None:
            return
        start = offset - len(self._cursor.word)
        statement = statement_of(Spot(self._snapshot, finished(piece, offset), offset))
        mentions = mentions_in(piece.text, statement.start, max(statement.end, offset))
        others = [each for each in mentions if each.start != start + 1]
        self._found.add(Completion(f"${each.text}", "dag name") for each in others if each.is_bound)
        self._found.add(Completion(f"${each.text}", "dag name") for each in others)


def _symbol_item(symbol: Symbol) -> Completion:
    return Completion(
        symbol.name, symbol.kind, symbol.kind if symbol.kind.endswith("class") else str(symbol.type or "")
    )


def _operator_item(operator: OperatorHelp) -> Completion:
    required = [name for name in operator.parameters if name != "..." and not name.endswith("?")]
    holes = [f"${{{number}:{name}}}" for number, name in enumerate(required, start=1 + operator.takes_type)]
    snippet = f"!{operator.name}{'<${1:type}>' if operator.takes_type else ''}({', '.join(holes)})"
    return Completion(f"!{operator.name}", "operator", operator.signature, snippet=snippet)
