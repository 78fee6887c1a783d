"""Where a rename must edit, in one root. `rename_trial` then tells whether that is safe."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Final

from td_lsp.analysis.records.record import Record
from td_lsp.analysis.records.templates import Class
from td_lsp.analysis.state.definitions import Variable
from td_lsp.analysis.symbols import occurrences as symbols
from td_lsp.analysis.symbols.occurrences import Symbol
from td_lsp.base.spans import Location, Span
from td_lsp.changes.tables import FILTER_CLASS, strings_in, tables_of
from td_lsp.ide.editing.rename_conflicts import (
    check_name_is_free,
    check_new_name,
    check_new_operand_name,
    check_no_broken_mention,
)
from td_lsp.ide.editing.rename_cxx import Cxx
from td_lsp.ide.editing.rename_links import Linked, Links
from td_lsp.ide.editing.rename_readers import (
    check_is_no_register,
    check_is_not_in_headers,
    check_is_not_the_encoding,
    check_no_back_end_reads,
)
from td_lsp.ide.editing.rename_refusal import RenameRefused
from td_lsp.ide.navigation.definition import makers_of
from td_lsp.ide.navigation.references import pieces_mentioning, symbol_references
from td_lsp.ide.source.dag_names import dag_name_at
from td_lsp.ide.source.declarations import is_written_whole, place_name
from td_lsp.ide.source.resolved_names import occurrences
from td_lsp.ide.source.spot import Spot, spot_at
from td_lsp.machine.strings import span_of_item
from td_lsp.syntax import nodes
from td_lsp.syntax.walk import walk
from td_lsp.workspace.snapshot import Snapshot

Place = tuple[str, int]
"""A file, and the offset at which it has the name."""

OPERAND: Final = "operand"
_NO_NAME: Final = "There is no declared name here to rename"


@dataclass(frozen=True)
class Prepared:
    name: Location
    """The name under the cursor."""
    declaration: Location


@dataclass
class Plan:
    places: set[Place] = field(default_factory=set)
    kinds: set[str] = field(default_factory=set)
    """Those of the symbols, and `OPERAND` for a `$name`. A variable that is not global is a `local`."""

    def add(self, locations: Iterable[Location]) -> None:
        self.places.update((location.path, location.start) for location in locations)


def prepare_rename(snapshot: Snapshot, path: str, offset: int) -> Prepared:
    """Makes the checks that need no new name and no evaluation."""
    spot = spot_at(snapshot, path, offset)
    if spot is None:
        raise RenameRefused(_NO_NAME)
    if mentions := dag_name_at(spot):
        here = next(each for each in mentions if each.start - 1 <= spot.offset <= each.end)
        name = spot.piece.locate(here.start, here.end)
        check_is_not_in_headers(snapshot.project, f"${here.text}", [name])
        return Prepared(name, name)
    symbol = _symbol(spot)
    assert spot.occurrence is not None
    declaration = symbol.span.locate()
    if _kind_of(snapshot, symbol) not in ("local", "template argument") or declaration.path != path:
        check_is_not_in_headers(snapshot.project, symbol.name, [declaration])
    return Prepared(spot.locate(spot.occurrence), declaration)


def plan_rename(snapshot: Snapshot, name: str, new_name: str, known: Iterable[Place], cxx: Cxx) -> Plan:
    """Returns all that must change in this root along with the places that are known, perhaps from another root."""
    plan = Plan()
    links = Links(snapshot, name)
    for path, offset in known:
        spot = None if (path, offset) in plan.places else spot_at(snapshot, path, offset)
        if spot is None:
            continue
        named = [found.symbol for found in occurrences(snapshot, spot.piece) if found.start == spot.offset]
        for symbol in named:
            if symbol.kind == "field":
                _add_linked(plan, snapshot, links.of_field(symbol.span), name, new_name, cxx)
            else:
                _add_symbol(plan, snapshot, _symbol(spot), new_name, cxx)
        if not named and dag_name_at(spot):
            _add_linked(plan, snapshot, links.of_operand(spot), name, new_name, cxx)
    return plan


def _symbol(spot: Spot) -> Symbol:
    occurrence = spot.occurrence
    if occurrence is None or occurrence.symbol.kind == "def":
        _check_not_pasted_here(spot)
    if occurrence is None:
        raise RenameRefused(_NO_NAME)
    symbol = occurrence.symbol
    if isinstance(symbol.definition, Record) and not is_written_whole(symbol.definition):
        maker = place_name(makers_of(symbol.definition)[0])
        raise RenameRefused(f"The name '{symbol.name}' is built by pasting, at {maker}: it is not written in one place")
    return symbol


def _check_not_pasted_here(spot: Spot) -> None:
    for node in spot.nodes:
        if isinstance(node, (nodes.Def, nodes.Defm)) and node.name is not None and node.name in spot.nodes:
            in_multiclass = any(isinstance(outer, nodes.Multiclass) for outer in spot.nodes)
            if isinstance(node, nodes.Defm) or in_multiclass or not isinstance(node.name, nodes.Name):
                raise RenameRefused("Names of records are built from this one by pasting, so their uses would break")


def _kind_of(snapshot: Snapshot, symbol: Symbol) -> str:
    if symbol.kind != "variable":
        return symbol.kind
    namesake = symbols.global_names(snapshot.program, "variable").get(symbol.name)
    is_in_block = isinstance(symbol.definition, Variable) and symbol.definition.unit.block is not None
    return "variable" if is_in_block or (namesake is not None and namesake.span == symbol.span) else "local"


def _add_symbol(plan: Plan, snapshot: Snapshot, symbol: Symbol, new_name: str, cxx: Cxx) -> None:
    check_new_name(new_name)
    edits = [found.location for found in symbol_references(snapshot, symbol, snapshot.outline.pieces)]
    kind, definition = _kind_of(snapshot, symbol), symbol.definition
    if kind == "class":
        edits += [span.locate() for span in _filter_strings(snapshot, symbol.name)]
    elif kind == "def":
        edits += _looked_up(snapshot, symbol.name)
    if kind not in ("local", "template argument"):
        check_is_not_in_headers(snapshot.project, symbol.name, edits)
    check_name_is_free(snapshot, symbol, new_name, edits)
    check_no_broken_mention(snapshot, symbol)
    if kind == "def" and isinstance(definition, Record):
        check_no_back_end_reads(snapshot, symbol, new_name)
        cxx.check_def(definition, new_name)
    elif kind == "class" and isinstance(definition, Class):
        check_no_back_end_reads(snapshot, symbol, new_name)
        cxx.check_class(definition)
    plan.kinds.add(kind)
    plan.add(edits)


def _looked_up(snapshot: Snapshot, name: str) -> Iterator[Location]:
    """Yields the name in each `!cast<Class>("name")` and `!exists`, even where no record evaluates that yet."""
    for piece in pieces_mentioning(snapshot.outline.pieces, [f'"{name}"']):
        for node in walk(piece.parse()):
            if isinstance(node, nodes.Operation) and node.name.text in ("cast", "exists") and node.operands:
                string = node.operands[0]
                is_of_class = isinstance(node.type, nodes.NamedType) and snapshot.program.find_class(node.type.name)
                if is_of_class and piece.text[string.start : string.end] == f'"{name}"':
                    yield piece.locate(string.start + 1, string.end - 1)


def _filter_strings(snapshot: Snapshot, name: str) -> list[Span]:
    tables = [table for table in tables_of(snapshot.program) if strings_in(table, FILTER_CLASS) == [name]]
    return list(filter(None, (span_of_item(table, FILTER_CLASS, name) for table in tables)))


def _add_linked(plan: Plan, snapshot: Snapshot, linked: Linked, name: str, new_name: str, cxx: Cxx) -> None:
    fields: dict[Span, Symbol] = {}
    edits: list[Location] = []
    for piece in pieces_mentioning(snapshot.outline.pieces, [name]) if linked.fields else ():
        for found in occurrences(snapshot, piece):
            if found.symbol.kind == "field" and found.symbol.span in linked.fields:
                fields[found.symbol.span] = found.symbol
                edits.append(piece.locate(found.start, found.end))
    mentions = [span.locate() for span in linked.mentions]
    check_is_not_in_headers(snapshot.project, name, edits + mentions)
    if fields:
        first = next(iter(fields.values()))
        check_new_name(new_name)
        check_name_is_free(snapshot, first, new_name, edits)
        check_no_broken_mention(snapshot, first)
        check_is_not_the_encoding(snapshot, name, new_name)
        if not mentions:
            check_no_back_end_reads(snapshot, first, new_name)
        plan.kinds.add("field")
    if mentions:
        check_new_operand_name(new_name)
        cxx.check_operand(name, new_name, linked)
        if snapshot.target is not None and any(_is_in_string(snapshot, each) for each in mentions):
            check_is_no_register(snapshot.target, name)
            check_is_no_register(snapshot.target, new_name)
        plan.kinds.add(OPERAND)
    plan.add(edits + mentions)


def _is_in_string(snapshot: Snapshot, place: Location) -> bool:
    spot = spot_at(snapshot, place.path, place.start)
    return spot is not None and any(isinstance(node, nodes.String) for node in spot.nodes)
