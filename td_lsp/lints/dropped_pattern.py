"""Patterns that llvm-tblgen leaves out of the table without a word."""

from typing import ClassVar, Final

from td_lsp.analysis.records.record import Record
from td_lsp.base.diagnostics import Diagnostic, Label, Rule, Severity
from td_lsp.checks.protocol import KITE
from td_lsp.isel.patterns.expanding.modes import named_modes
from td_lsp.isel.patterns.explaining.wording import describe_types, either, mode_name
from td_lsp.isel.patterns.reading.context import PatternContext
from td_lsp.isel.patterns.trees.pattern import RecordPatterns, SelectionPattern
from td_lsp.isel.patterns.trees.places import diagnostic_at, place_of
from td_lsp.isel.patterns.trees.tree import PatternNode, subject
from td_lsp.lints.shared.pattern_lint import SOME_INSTANCES, PatternLint

_PICK: Final = KITE + 'def PICK : KiteInst<(outs GPR:$rd), (ins GPR:$a, GPR:$b, GPR:$c), "pick $rd, $a, $b, $c">;\n'
DROPPED_PATTERN: Final = Rule(
    "dropped-pattern",
    Severity.WARNING,
    "A pattern is dropped in every HwMode",
    "Each node has a type in some mode, but no one mode gives a type to all of them." + SOME_INSTANCES,
    faulty=_PICK + "def : Pat<(select (i32 GPR:$test), GPR:$yes, (i64 GPR:$no)), (PICK $test, $yes, $no)>;",
    fixed=_PICK + "def : Pat<(select GPR:$test, GPR:$yes, GPR:$no), (PICK $test, $yes, $no)>;",
)


class DroppedPattern(PatternLint):
    rules: ClassVar[tuple[Rule, ...]] = (DROPPED_PATTERN,)

    def lint(self, record: Record, checked: RecordPatterns) -> list[Diagnostic]:
        return _dropped(self.patterns.context, checked)


def _dropped(context: PatternContext, checked: RecordPatterns) -> list[Diagnostic]:
    node = checked.dropped
    if node is None:
        return []
    if not checked.patterns:
        message = f"This pattern is dropped, so it never matches: nothing gives {subject(node)} a type. Cast it"
        return [diagnostic_at(DROPPED_PATTERN, node, message)]
    pattern = checked.patterns[0]
    lacking: dict[PatternNode, list[str]] = {}
    for mode in sorted(named_modes(pattern)):
        lacking.setdefault(_obstacle(pattern, mode) or node, []).append(mode_name(context, mode))
    facts = {each: f"{subject(each)} has no type in {either(modes)}" for each, modes in lacking.items()}
    message = f"This pattern is dropped in every HwMode, so it never matches: {', and '.join(facts.values())}"
    labels = tuple([Label(place_of(each), f"this is {describe_types(context, each.types[0])}") for each in facts])
    return [diagnostic_at(DROPPED_PATTERN, next(iter(facts), node), message, labels)]


def _obstacle(pattern: SelectionPattern, mode: int) -> PatternNode | None:
    """Returns the innermost node without a type in the mode, where a cast or a class is likely to be the cause."""
    for tree in (pattern.source, pattern.result):
        for node in tree.preorder()[::-1]:
            if any(not types.is_simple and types.lane(mode) == 0 for types in node.types):
                return node
    return None
