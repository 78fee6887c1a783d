"""The checks on the `$names` of a pattern."""

from typing import Final

from td_lsp.analysis.records.reading import read_records
from td_lsp.base.diagnostics import Diagnostic, Edit, Fix, Label
from td_lsp.base.rules.patterns import DEAD_NAMED_INPUT, INCONSISTENT_NAME, UNBOUND_NAME
from td_lsp.base.spans import Span, text_of
from td_lsp.isel.patterns.trees import kinds
from td_lsp.isel.patterns.trees.places import diagnostic_at, place_of
from td_lsp.isel.patterns.trees.tree import PatternNode, same_types

_NEEDING_NAMES: Final = (kinds.REGISTER_CLASS, kinds.REGISTER_OPERAND, kinds.VALUE_TYPE)


def name_problems(source: dict[str, list[PatternNode]], result: dict[str, list[PatternNode]]) -> list[Diagnostic]:
    """Holds the names of one alternative against the result's."""
    problems = []
    for names in (source, result):
        for name, nodes in names.items():
            for index in range(1, len(nodes)):
                if not same_types(nodes[0], nodes[index]):
                    message = f"repetition of value: ${name} where different uses have different types"
                    labels = (Label(place_of(nodes[0]), "first used here"),)
                    problems.append(diagnostic_at(INCONSISTENT_NAME, nodes[index], message, labels))
    for name, nodes in result.items():
        if name not in source:
            message = f"Pattern has input without matching name in output: one alternative does not bind ${name}"
            problems.append(diagnostic_at(UNBOUND_NAME, nodes[0], message))
    for name, nodes in source.items():
        if len(nodes) == 1 and name not in result:
            message = f"Pattern has dead named input: ${name} is matched, but the result never uses it"
            problems.append(diagnostic_at(DEAD_NAMED_INPUT, nodes[0], message, fixes=_drop_fixes(nodes[0])))
    return problems


def _drop_fixes(node: PatternNode) -> tuple[Fix, ...]:
    """A register class or a type means something else without a name. `srcvalue` is how to match any value."""
    if node.extent is None or node.name_span is None or node.operator.complex is not None:
        return ()
    written = node.extent if node.children else node.span
    name = node.name_span
    if name.anchor is not written.anchor or name.start < written.end:
        return ()
    suffix = Span(name.anchor, written.end, name.end)
    if "".join(text_of(suffix).split()) != f":${node.name}":
        return ()
    if node.fragment is not None or node.operator.kind not in _NEEDING_NAMES:
        return (Fix(f"Drop the name ${node.name}", (Edit(suffix, ""),)),)
    cast = _type_name(node) if node.extent == node.span else ""
    anything = f"({cast} srcvalue)" if cast else "srcvalue"
    edit = Edit(Span(name.anchor, written.start, name.end), anything)
    return (Fix(f"Drop the name ${node.name}, and match any value with {anything}", (edit,)),)


def _type_name(leaf: PatternNode) -> str:
    """Returns how to write the leaf's type so that it holds for every instance of the text, if there is a way."""
    written, record, only = text_of(leaf.span), leaf.operator.record, leaf.types[0].only
    if leaf.operator.kind == kinds.VALUE_TYPE:
        return written
    if record is None or written != leaf.operator.word:
        return ""
    if only is not None:
        return only.record.name
    listed_types = read_records(record, "RegTypes") if leaf.operator.kind == kinds.REGISTER_CLASS else []
    return listed_types[0].name if len(listed_types) == 1 and not listed_types[0].is_anonymous else ""
