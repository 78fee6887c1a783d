"""Says what a misspelt `$name` may have meant."""

from difflib import get_close_matches
from typing import Final

from td_lsp.analysis.faults import Fault
from td_lsp.base.diagnostics import Edit, Fix, Label
from td_lsp.base.rules.patterns import UNBOUND_NAME
from td_lsp.base.spans import Span, text_of
from td_lsp.isel.patterns.trees.places import fault_at, name_of
from td_lsp.isel.patterns.trees.tree import PatternNode

_MOST_SUGGESTIONS: Final = 3


def suggestions(name: str, unused: list[str], known: list[str]) -> list[str]:
    """Returns what a misspelt name may have meant: a name that nothing else uses, or one that looks alike."""
    meant = get_close_matches(name, unused, _MOST_SUGGESTIONS, 0)
    return meant or get_close_matches(name, known, _MOST_SUGGESTIONS)


def rename_fixes(span: Span | None, name: str, meant: list[str]) -> tuple[Fix, ...]:
    """Offers nothing where the name is not written out, as when it is computed."""
    if span is None or text_of(span) not in (name, f"${name}"):
        return ()
    letters = Span(span.anchor, span.end - len(name), span.end)
    return tuple([Fix(f"Change ${name} to ${other}", (Edit(letters, other),)) for other in meant])


def listed(names: list[str]) -> str:
    return ", ".join([f"${name}" for name in names])


def unbound_name_fault(
    node: PatternNode, source: dict[str, list[PatternNode]], result: dict[str, list[PatternNode]]
) -> Fault:
    unused = [name for name, nodes in source.items() if name not in result and len(nodes) == 1]
    meant = suggestions(node.name, unused, list(source))
    message = f"Node '{node.name}' in output pattern but not input pattern: the source binds "
    message += listed(list(source)) or "no name"
    labels = tuple([Label(name_of(source[name][0]), f"did you mean ${name}?") for name in meant])
    fixes = rename_fixes(None if node.extent is None else node.name_span, node.name, meant)
    return fault_at(UNBOUND_NAME, node, message, labels, fixes=fixes)
