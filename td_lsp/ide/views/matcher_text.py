"""Patterns on one line each, for the documents about the matcher."""

from td_lsp.base.spans import Location
from td_lsp.isel.patterns.trees.pattern import SelectionPattern
from td_lsp.isel.patterns.trees.printing import sketch


def describe_pattern(pattern: SelectionPattern, with_types: bool = True) -> str:
    """Without the types, it also leaves out the HwMode that they are for."""
    text = f"{sketch(pattern.source, with_types)} -> {sketch(pattern.result, with_types)}"
    condition = " ".join((pattern.condition if with_types else pattern.origin.condition).split())
    return f"{text} if {condition}" if condition else text


def location_of(pattern: SelectionPattern) -> Location:
    return pattern.record.span.locate()
