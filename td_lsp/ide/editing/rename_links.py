"""What must keep one name: the declarations of a field that meet in a record, and an operand with its encoding field,
its assembly string and all else that spells it `$name`.

A *site* is a `def`, `defm`, class or `defvar`, or the head of a block, up to its first statement.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Final

from td_lsp.analysis.evaluation import statements
from td_lsp.analysis.program.unit import Unit
from td_lsp.analysis.program.usage import dependents
from td_lsp.analysis.records.record import Record
from td_lsp.analysis.records.shapes import Shape
from td_lsp.analysis.records.templates import Class, Multiclass
from td_lsp.analysis.symbols.occurrences import Symbol
from td_lsp.base.spans import Span
from td_lsp.changes.causes import statements_of
from td_lsp.ide.navigation.references import pieces_mentioning
from td_lsp.ide.source.dag_names import mentions_in
from td_lsp.ide.source.resolved_names import occurrences
from td_lsp.ide.source.spot import Spot
from td_lsp.syntax import nodes
from td_lsp.syntax.piece import Piece
from td_lsp.syntax.walk import children, path_to, walk
from td_lsp.workspace.snapshot import Snapshot

TRAIT: Final = "Trait"
"""MLIR's class whose arguments name operands by plain strings."""


@dataclass(frozen=True)
class _Member:
    span: Span
    is_field: bool = False
    """Whether the span is a field's declaration, and not a site."""


@dataclass(frozen=True)
class Linked:
    fields: set[Span]
    """Their declarations."""
    sites: list[Span]
    mentions: list[Span]
    """Those of the operand, without the `$`."""
    has_instructions: bool


class Links:
    """Each record ties together the sites and declarations that give it the name. Ties are followed to their end."""

    def __init__(self, snapshot: Snapshot, name: str) -> None:
        self._snapshot = snapshot
        self._name = name
        self._is_operand = any(self._may_mention(piece) for piece in snapshot.outline.pieces)
        self._ties: dict[_Member, list[frozenset[_Member]]] = {}
        self._known_ties: set[frozenset[_Member]] = set()
        self._in_instructions: set[_Member] = set()
        self._searched: set[Unit] = set()
        self._trees: dict[Piece, nodes.Statement] = {}
        self._mentions: dict[Span, list[Span]] = {}
        self._behind: dict[Span, frozenset[_Member]] = {}
        self._has_tied_lets = False

    def of_field(self, declaration: Span) -> Linked:
        return self._linked(_Member(declaration, True))

    def of_operand(self, spot: Spot) -> Linked:
        return self._linked(_Member(self._sites_around(Span(spot.piece, spot.offset, spot.offset))[-1]))

    def _linked(self, start: _Member) -> Linked:
        members, seen = [start], {start}
        for member in members:
            if member.is_field and not self._has_tied_lets:
                self._tie_shared_lets()
            self._search_users_of(member.span)
            for tie in self._ties.get(member, ()):
                members += tie - seen
                seen |= tie
        sites = [member.span for member in members if not member.is_field]
        mentions = [mention for site in sites for mention in self._mentions_at(site)]
        fields = {member.span for member in members if member.is_field}
        return Linked(fields, sites, mentions, not self._in_instructions.isdisjoint(members))

    def _tie_shared_lets(self) -> None:
        """One `let ... in` may set the fields of several classes."""
        self._has_tied_lets = True
        for piece in pieces_mentioning(self._snapshot.outline.pieces, [self._name]):
            by_offset: dict[int, set[_Member]] = {}
            for found in occurrences(self._snapshot, piece) if "let" in piece.text else ():
                if found.symbol.kind == "field" and found.symbol.name == self._name:
                    by_offset.setdefault(found.start, set()).add(_Member(found.symbol.span, True))
            for members in by_offset.values():
                self._tie(frozenset(members))

    def _tie(self, members: frozenset[_Member]) -> None:
        if len(members) > 1 and members not in self._known_ties:
            self._known_ties.add(members)
            for member in members:
                self._ties.setdefault(member, []).append(members)

    def _search_users_of(self, span: Span) -> None:
        program = self._snapshot.program
        start = program.unit_of(span.anchor) if isinstance(span.anchor, Piece) else None
        if start is None or start in self._searched:
            return
        starts = [start]
        for trait in (record for record in start.records if record.derives(TRAIT)):
            starts += program.evaluator.names.readers.get(trait.name, ())
        for unit in {user for each in starts for user in dependents(each)} - self._searched:
            self._searched.add(unit)
            for shape, spans in dict.fromkeys(_holders_in(unit)):
                self._tie_up(unit, shape, spans)

    def _tie_up(self, unit: Unit, shape: Shape, spans: tuple[Span, ...]) -> None:
        shapes = [shape, *(ancestor.shape for ancestor in shape.ancestors.values())] if shape.field(self._name) else []
        declared = filter(None, (each.field(self._name) for each in shapes))
        fields = frozenset(_Member(field.declaration.span, True) for field in declared)
        sites = self._sites_of(unit, spans) if self._is_operand else frozenset()
        if "Instruction" in shape.ancestors or "InstructionEncoding" in shape.ancestors:
            self._tie(fields | sites)
            self._in_instructions |= sites
        else:
            self._tie(fields)
            self._tie(sites)

    def _sites_of(self, unit: Unit, spans: tuple[Span, ...]) -> frozenset[_Member]:
        places = list(spans)
        block = unit.block
        while block is not None:
            places.append(Span(block.opening.piece, 0, 0))
            block = block.outer
        return frozenset().union(*map(self._sites_behind, places))

    def _sites_behind(self, place: Span) -> frozenset[_Member]:
        """Returns the sites with the name that a statement stands in or builds on."""
        if place not in self._behind:
            self._behind[place] = frozenset()
            found: set[_Member] = set()
            for site in self._sites_around(place):
                found.update([_Member(site)] if self._mentions_at(site) else [])
                for symbol in self._symbols_at(site):
                    if _passes_names_on(symbol) and not site.contains(symbol.span):
                        found |= self._sites_behind(symbol.span)
            self._behind[place] = frozenset(found)
        return self._behind[place]

    def _symbols_at(self, site: Span) -> Iterator[Symbol]:
        assert isinstance(site.anchor, Piece)
        return (each.symbol for each in occurrences(self._snapshot, site.anchor) if site.start <= each.start < site.end)

    def _sites_around(self, place: Span) -> list[Span]:
        """Returns them outermost first."""
        piece = place.anchor
        assert isinstance(piece, Piece)
        sites: list[Span] = []
        for node in path_to(self._tree(piece), place.start):
            if not isinstance(node, (nodes.Let, nodes.Foreach, nodes.If, nodes.Multiclass, nodes.Defset)):
                return [*sites, Span(piece, node.start, node.end)] if _is_in_body(node) else sites
            body = [child for child in children(node) if _is_in_body(child)]
            sites.append(Span(piece, node.start, body[0].start if body else node.end))
        return sites

    def _tree(self, piece: Piece) -> nodes.Statement:
        if piece not in self._trees:
            self._trees[piece] = piece.parse()
        return self._trees[piece]

    def _may_mention(self, piece: Piece) -> bool:
        return any(spelling in piece.text for spelling in (f"${self._name}", f"${{{self._name}"))

    def _mentions_at(self, site: Span) -> list[Span]:
        piece = site.anchor
        assert isinstance(piece, Piece)
        if site not in self._mentions:
            named = mentions_in(piece.text, site.start, site.end) if self._may_mention(piece) else []
            spans = [Span(piece, each.start, each.end) for each in named if each.text == self._name]
            quoted = self._in_traits(piece) if f'"{self._name}"' in piece.text else ()
            self._mentions[site] = spans + [span for span in dict.fromkeys(quoted) if site.contains(span)]
        return self._mentions[site]

    def _in_traits(self, piece: Piece) -> Iterator[Span]:
        for node in walk(self._tree(piece)):
            if isinstance(node, (nodes.Instantiation, nodes.Parent)):
                source = self._snapshot.program.find_class(node.name.text)
                for part in walk(node) if source is not None and TRAIT in source.lineage() else ():
                    if isinstance(part, nodes.String) and piece.text[part.start + 1 : part.end - 1] == self._name:
                        yield Span(piece, part.start + 1, part.end - 1)


def _is_in_body(node: nodes.SyntaxNode) -> bool:
    return isinstance(node, nodes.Statement) and not isinstance(node, nodes.Assignment)


def _passes_names_on(symbol: Symbol) -> bool:
    """Any other def has its names to itself, as a fragment does."""
    is_trait = isinstance(symbol.definition, Record) and symbol.definition.derives(TRAIT)
    return is_trait or symbol.kind in ("class", "variable")


def _holders_in(unit: Unit) -> Iterator[tuple[Shape, tuple[Span, ...]]]:
    """Yields each record, class and def of a multiclass, with the statements that make it."""
    yield from ((record.shape, tuple(statements_of(record))) for record in unit.records)
    for _, made in unit.definitions:
        if isinstance(made, Class):
            yield made.shape, (made.span,)
        pending = list(made.body) if isinstance(made, Multiclass) else []
        for statement in pending:
            if isinstance(statement, statements.Def):
                yield statement.shape, (statement.shape.extent or statement.span,)
            elif isinstance(statement, (statements.Loop, statements.Branch)):
                pending += statement.body
