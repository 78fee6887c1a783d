"""Where the parts of a pattern were written, and faults that point there."""

from td_lsp.analysis.faults import Fault
from td_lsp.base.diagnostics import Diagnostic, Fix, Label, Rule
from td_lsp.base.spans import Span, text_of
from td_lsp.isel.patterns.trees.tree import PatternNode


def with_name(span: Span, name: Span | None) -> Span:
    """Extends the span of a value over its `:$name`, if that is what follows it."""
    if name is None or name.anchor is not span.anchor or name.end <= span.end:
        return span
    between = text_of(Span(span.anchor, span.end, name.start)) if span.end <= name.start else ""
    return Span(span.anchor, span.start, name.end) if between.strip(" \t\r\n:$") == "" else span


def place_of(node: PatternNode) -> Span:
    """Returns what to underline for a node: its operator, or the leaf with its name."""
    return node.span if node.extent is None else with_name(node.span, node.name_span)


def whole_of(node: PatternNode) -> Span:
    """Returns the operand with all its casts, operands and name."""
    return node.span if node.extent is None else with_name(node.extent, node.name_span)


def name_of(node: PatternNode) -> Span:
    return node.span if node.extent is None or node.name_span is None else node.name_span


def diagnostic_at(
    rule: Rule,
    node: PatternNode,
    message: str,
    labels: tuple[Label, ...] = (),
    notes: tuple[str, ...] = (),
    fixes: tuple[Fix, ...] = (),
) -> Diagnostic:
    if node.fragment is not None:
        labels = (*labels, Label(node.fragment.span, f"the fragment '{node.fragment.label}' is defined here"))
    return Diagnostic(rule, place_of(node), message, labels, notes=notes, fixes=fixes)


def fault_at(
    rule: Rule,
    node: PatternNode,
    message: str,
    labels: tuple[Label, ...] = (),
    notes: tuple[str, ...] = (),
    fixes: tuple[Fix, ...] = (),
) -> Fault:
    return Fault(diagnostic_at(rule, node, message, labels, notes, fixes))


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"
