"""Hover on a name: its declaration, its comment, and where it was made."""

from textwrap import shorten
from typing import Final

from td_lsp.analysis.records.record import Record
from td_lsp.analysis.symbols.occurrences import Symbol
from td_lsp.base.markup import markdown_block, markdown_code, markdown_text
from td_lsp.ide.hover.doc_comments import doc_comment
from td_lsp.ide.hover.fields import field_values
from td_lsp.ide.hover.section import HoverSection
from td_lsp.ide.hover.words import paragraphs
from td_lsp.ide.navigation.definition import makers_of
from td_lsp.ide.navigation.includes import include_at
from td_lsp.ide.navigation.lookups import lookup_at, records_looked_up
from td_lsp.ide.source.declarations import declaration, place_name
from td_lsp.ide.source.operator_help import OPERATOR_HELP
from td_lsp.ide.source.spot import Spot, spot_at
from td_lsp.ide.views.generated_records import records_count, records_named_at
from td_lsp.syntax import nodes
from td_lsp.workspace.snapshot import Snapshot

_MOST_NAMES: Final = 12
_LONGEST_SUMMARY: Final = 240


def symbol_hover(snapshot: Snapshot, path: str, offset: int) -> HoverSection | None:
    if include := include_at(snapshot, path, offset):
        return HoverSection(markdown_code(include.path), include.name)
    spot = spot_at(snapshot, path, offset)
    if spot is None:
        return None
    if spot.occurrence is not None:
        symbol = spot.occurrence.symbol
        values = field_values(spot, symbol.name) if symbol.kind == "field" else ""
        return HoverSection(paragraphs(describe(symbol), values), spot.locate(spot.occurrence))
    return _operator_hover(spot) or _generator_hover(spot)


def describe(symbol: Symbol) -> str:
    """Returns Markdown that holds wherever the name is used."""
    return paragraphs(markdown_block(declaration(symbol)), documentation(symbol), _origin(symbol))


def summary_of(symbol: Symbol) -> str:
    """Like `describe`, in one line."""
    comment = shorten(_comment(symbol).partition("\n\n")[0], _LONGEST_SUMMARY, placeholder=" ...")
    return " — ".join(filter(None, [markdown_code(declaration(symbol)), markdown_text(comment), _origin(symbol)]))


def _comment(symbol: Symbol) -> str:
    spans = makers_of(symbol.definition) if isinstance(symbol.definition, Record) else [symbol.span]
    # The comment above a parameter's line is that of its class.
    above = symbol.kind != "template argument"
    return next(filter(None, (doc_comment(span.locate(), above) for span in spans)), "")


def documentation(symbol: Symbol) -> str:
    comment = _comment(symbol)
    # Indented lines are a table or an example, which Markdown would reflow.
    return markdown_block(comment, "text") if "\n " in comment or "\n\t" in comment else markdown_text(comment)


def _origin(symbol: Symbol) -> str:
    if symbol.kind == "field":
        return f"Field of {markdown_code(symbol.owner)}" if symbol.owner else ""
    if symbol.kind == "template argument":
        return "Template argument"
    makers = makers_of(symbol.definition) if isinstance(symbol.definition, Record) else []
    if len(makers) < 2:
        return ""
    outer, inner = (markdown_text(place_name(span)) for span in makers)
    return f"Made by the `defm` at {outer}, from the `def` at {inner}"


def _operator_hover(spot: Spot) -> HoverSection | None:
    operation = spot.nodes[-2] if len(spot.nodes) > 1 else None
    lookup = lookup_at(spot)
    found = "" if lookup is None else _listed("Finds", records_looked_up(spot, lookup))
    name = operation.name if isinstance(operation, nodes.Operation) else None
    if name is spot.nodes[-1] and name is not None and (known := OPERATOR_HELP.get(name.text)):
        markdown = paragraphs(markdown_block(known.signature), known.summary, found if lookup is operation else "")
        return HoverSection(markdown, spot.locate(name))
    return HoverSection(found, spot.locate(lookup)) if found and lookup else None


def _generator_hover(spot: Spot) -> HoverSection | None:
    made = _listed("Names", records_named_at(spot))
    return HoverSection(made, spot.locate(spot.nodes[-1])) if made else None


def _listed(verb: str, records: list[Record]) -> str:
    names = ", ".join(markdown_code(record.label) for record in records[:_MOST_NAMES])
    if len(records) > _MOST_NAMES:
        return f"{verb} {names} and {records_count(len(records) - _MOST_NAMES)} more"
    return f"{verb} {names}" if records else ""
