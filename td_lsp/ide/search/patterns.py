"""Finds the patterns that select a dag, and the instructions that no pattern selects."""

from collections.abc import Callable
from typing import Final

from td_lsp.analysis.faults import Fault
from td_lsp.analysis.records.reading import read_bit
from td_lsp.analysis.records.record import Record
from td_lsp.ide.search.results import BadQuery, Hit, Skipped, one_line
from td_lsp.ide.search.shapes import ShapeReader, has_shape
from td_lsp.isel.patterns.checker import PatternChecker
from td_lsp.isel.patterns.trees.pattern import SelectionPattern
from td_lsp.isel.patterns.trees.printing import sketch
from td_lsp.machine.assembly.text import AssemblyText
from td_lsp.machine.instructions.instruction import is_generic
from td_lsp.machine.target import Target
from td_lsp.syntax.parser import Parser

Progress = Callable[[float], None]
_RECORDS_A_REPORT: Final = 200


def find_dag(target: Target, text: str, parser: Parser, skipped: Skipped, progress: Progress) -> list[Hit]:
    """Those that ask for the least besides come first."""
    try:
        context = target.model(PatternChecker).context
        shapes = ShapeReader(context).read(text, parser)
    except Fault as fault:
        raise BadQuery(f"the dag can't be read while the target has an error: {fault.diagnostic.message}") from fault
    found = [
        pattern
        for pattern in _all_patterns(target, skipped, progress)
        if any(has_shape(context, tree, shape) for tree in pattern.variants or [pattern.source] for shape in shapes)
    ]
    found.sort(key=lambda pattern: (_demands(pattern), pattern.record.order()))
    return [_pattern_hit(pattern) for pattern in found]


def find_unselected(target: Target, skipped: Skipped, progress: Progress) -> list[Hit]:
    """An instruction counts as selected wherever it stands in a result."""
    patterns = _all_patterns(target, skipped, progress)
    selected = {node.operator.record for pattern in patterns for node in pattern.result.preorder()}
    others = [each for each in target.program.derived("Instruction") if each not in selected]
    return skipped.collect([each for each in others if each not in skipped.records], _unselected_hit)


def _all_patterns(target: Target, skipped: Skipped, progress: Progress) -> list[SelectionPattern]:
    checker = target.model(PatternChecker)
    records = dict.fromkeys([*target.program.derived("Instruction"), *target.program.derived("Pattern")])
    found: list[SelectionPattern] = []
    for done, record in enumerate(records):
        if done % _RECORDS_A_REPORT == 0:
            progress(done / len(records))
        checked = checker.check(record)
        if checked.is_faulty:
            skipped.records[record] = None
        found += [pattern for pattern in checked.patterns if pattern.fits]
    return found


def _demands(pattern: SelectionPattern) -> int:
    return sum(1 + len(node.calls) for node in pattern.source.preorder())


def _pattern_hit(pattern: SelectionPattern) -> Hit:
    source, result = sketch(pattern.source), sketch(pattern.result)
    predicates = [predicate.label for predicate in pattern.predicates]
    summary = f"{source} -> {result}" + (f"  if {', '.join(predicates)}" if predicates else "")
    details: dict[str, object] = {"source": source, "result": result, "predicates": predicates}
    return Hit(pattern.result.operator.label, pattern.record, summary, details)


def _unselected_hit(record: Record) -> list[Hit]:
    if is_generic(record):
        return []
    assembly, is_pseudo = one_line(AssemblyText(record).text), read_bit(record, "isPseudo")
    summary = f'"{assembly}"  pseudo' if is_pseudo else f'"{assembly}"'
    return [Hit(record.label, record, summary, {"assembly": assembly, "pseudo": is_pseudo})]
