"""The patterns that select an instruction, and those in which it is only a step."""

from typing import Final

from td_lsp.analysis.records.reading import read_records
from td_lsp.analysis.records.record import Record
from td_lsp.base.markup import markdown_code, markdown_text
from td_lsp.ide.hover.words import labels
from td_lsp.ide.source.declarations import place_name
from td_lsp.isel.patterns.checker import PatternChecker
from td_lsp.isel.patterns.trees.pattern import SelectionPattern
from td_lsp.isel.patterns.trees.places import counted, whole_of
from td_lsp.isel.patterns.trees.printing import sketch
from td_lsp.isel.patterns.trees.tree import PatternNode

_LONGEST_SOURCE: Final = 110
_MOST_SHAPES: Final = 2


def selection_lines(checker: PatternChecker, instruction: Record, is_complete: bool, most: int) -> list[str]:
    """Returns at most that many lines. Its own pattern leads, and then those in which it is the only instruction."""
    records = dict.fromkeys([instruction, *sorted(checker.selecting(instruction), key=Record.order)])
    found = [patterns for record in records if (patterns := checker.check(record).patterns)]
    selecting = [patterns for patterns in found if _last_step(patterns[0].result) is instruction]
    selecting.sort(key=lambda patterns: len(_instructions(patterns[0].result)) > 1)
    steps = [patterns for patterns in found if _last_step(patterns[0].result) is not instruction]
    if not found:
        return ["No pattern selects it." if is_complete else "None of the patterns checked so far selects it."]
    has_rest = bool(steps) or len(selecting) > most or not is_complete
    shown = _distinct(selecting)[: most - 1] if has_rest else selecting
    rest = [f"selected by {counted(len(selecting) - len(shown), 'more pattern')}"] * (len(selecting) > len(shown))
    if steps:
        first = steps[0][0]
        example = f"{markdown_code(first.source.operator.label)} at {_place(first)}"
        others = f"{len(steps):,} patterns, such as that of" if len(steps) > 1 else "the pattern of"
        rest.append(f"an inner step in {others} {example}")
    rest += ["more patterns are still being checked"] * (not is_complete)
    last = "; ".join(rest)
    return [_line(instruction, patterns) for patterns in shown] + [last[:1].upper() + last[1:]] * has_rest


def _distinct(selecting: list[list[SelectionPattern]]) -> list[list[SelectionPattern]]:
    """Patterns that differ only in their types would look alike."""
    firsts: dict[str, list[SelectionPattern]] = {}
    for patterns in selecting:
        firsts.setdefault(sketch(patterns[0].source), patterns)
    return list(firsts.values())


def _instructions(result: PatternNode) -> list[Record]:
    """Leaves out LLVM's own, which only move values between register classes."""
    records = [node.operator.instruction.record for node in result.preorder() if node.operator.instruction is not None]
    return [record for record in records if record.get("Namespace") != "TargetOpcode"] or records


def _last_step(result: PatternNode) -> Record | None:
    return next(iter(_instructions(result)), None)


def _line(instruction: Record, patterns: list[SelectionPattern]) -> str:
    first = patterns[0]
    sources = [pattern.source for pattern in patterns]
    shared = [
        test for test in _tests(first.source) if len(sources) > 1 and all(test in _tests(each) for each in sources)
    ]
    before = _instructions(first.result)[1:]
    own = read_records(instruction, "Predicates")
    conditions = shared + [each for each in first.predicates if each not in own]
    remarks = f", after {labels(before, 2)}" * bool(before) + f", if {labels(conditions, 3)}" * bool(conditions)
    return f"Selected by {_alternatives(sources, shared)} at {_place(first)}{remarks}"


def _tests(node: PatternNode) -> list[Record]:
    """Returns the fragments whose predicates apply to it."""
    return [call.predicate.record for call in node.calls]


def _alternatives(sources: list[PatternNode], shared: list[Record]) -> str:
    """Those that differ only at the root are written as one, as in `(add|or<is_disjoint> $a, $b)`."""
    if len(sources) == 1:
        return markdown_code(_shortened(sketch(sources[0])))
    heads: dict[str, dict[str, None]] = {}
    for source in sorted(sources, key=lambda each: len(each.calls)):
        tests = ", ".join(test.label for test in _tests(source) if test not in shared)
        operands = ", ".join(sketch(child) for child in source.children)
        heads.setdefault(operands, {})[source.operator.label + f"<{tests}>" * bool(tests)] = None
    shapes = [f"({'|'.join(own)} {operands})" if operands else "|".join(own) for operands, own in heads.items()]
    hidden = sum(len(own) for own in list(heads.values())[_MOST_SHAPES:])
    shown = [markdown_code(_shortened(shape)) for shape in shapes[:_MOST_SHAPES]]
    return " or ".join(shown + [counted(hidden, "more alternative")] * bool(hidden))


def _shortened(text: str) -> str:
    return text if len(text) <= _LONGEST_SOURCE else text[: _LONGEST_SOURCE - 3] + "..."


def _place(pattern: SelectionPattern) -> str:
    """For a Pat that a class or a multiclass makes, it is the statement that asked for it."""
    span = whole_of(pattern.source) if pattern.origin.is_own else pattern.record.chain()[-1].span
    return markdown_text(place_name(span))
