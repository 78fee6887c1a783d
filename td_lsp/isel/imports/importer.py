"""GlobalISel's verdicts on the patterns of one target."""

from typing import Final

from td_lsp.analysis.faults import Fault
from td_lsp.analysis.program.memos import ByRecord, Once
from td_lsp.analysis.records.reading import read_bit
from td_lsp.analysis.records.record import Record
from td_lsp.base.diagnostics import Diagnostic
from td_lsp.base.options import is_on
from td_lsp.isel.imports import obstacles, predicates
from td_lsp.isel.imports.attempt import Attempt
from td_lsp.isel.imports.equivalents import Equivalents, Opcode
from td_lsp.isel.imports.result import emit_root
from td_lsp.isel.imports.source import match_root, matched_record
from td_lsp.isel.imports.verdict import Obstacle, Status, Verdict
from td_lsp.isel.patterns.checker import PatternChecker
from td_lsp.isel.patterns.expanding.modes import viable_modes
from td_lsp.isel.patterns.trees.pattern import SelectionPattern
from td_lsp.isel.patterns.trees.tree import PatternNode
from td_lsp.machine.hw_modes import DEFAULT_MODE
from td_lsp.machine.target import Target

_EXTENDED_TYPES: Final = "gisel-extended-llt"
OPTION_NAMES: Final = (_EXTENDED_TYPES,)
"""The options of the run that a verdict depends on."""


class Importer:
    """Get it by `Target.model`. A verdict takes one walk over the typed pattern, so none is kept."""

    def __init__(self, target: Target) -> None:
        program = target.program
        self._target = target
        self._patterns = target.model(PatternChecker)
        self._equivalents: Once[Equivalents] = Once(program, lambda: Equivalents(program))
        self._opcodes: ByRecord[Opcode] = ByRecord(program, Opcode)

    def verdicts(self, records: list[Record], options: dict[str, str]) -> list[Verdict]:
        """Judges what the table would hold if these were the only records with patterns.

        Raises a reported fault while something that a verdict needs has an error.
        """
        patterns = self._patterns.expand(records)
        return [self._judge(pattern, pattern.source, DEFAULT_MODE, options, False) for pattern in patterns]

    def errors(self, record: Record, options: dict[str, str]) -> list[Diagnostic]:
        """Returns what `verdicts` would refuse, without copying a pattern for each variant and HwMode."""
        found: list[Diagnostic] = []
        # Older releases crash on classes that newer ones skip for.
        can_hope = self._target.release.imports.follows_subregisters
        for pattern in self._patterns.check(record).patterns:
            root = pattern.source
            is_hopeless = not root.is_leaf and matched_record(root) not in self._equivalents.get().nodes
            if is_hopeless and self._has_conditions(pattern):
                continue
            for mode in viable_modes(pattern):
                for source in pattern.variants or (root,):
                    if not can_hope or self._judge(pattern, source, mode, options, True).errors:
                        found += self._judge(pattern, source, mode, options, False).errors
        return distinct(found)

    def _has_conditions(self, pattern: SelectionPattern) -> bool:
        try:
            self._read_conditions(pattern)
        except Fault:
            return False
        return True

    def _read_conditions(self, pattern: SelectionPattern) -> None:
        """They are written out even if all their patterns are skipped."""
        for predicate in pattern.origin.predicates:
            if self._target.condition(predicate) and predicate.has("RecomputePerFunction"):
                read_bit(predicate, "RecomputePerFunction")

    def _judge(
        self, pattern: SelectionPattern, source: PatternNode, mode: int, options: dict[str, str], is_hopeful: bool
    ) -> Verdict:
        attempt = Attempt(self._patterns.context, self._equivalents.get(), self._opcodes, source, mode)
        attempt.is_hopeful = is_hopeful
        try:
            ignored = _why_ignored(attempt, pattern, options)
            if ignored is not None:
                return Verdict(pattern, Status.IGNORED, ignored)
            self._read_conditions(pattern)
            predicates.check_root(attempt, pattern.result)
            predicates.check_root(attempt, source)
            match_root(attempt)
            emit_root(attempt, pattern.result, pattern.implicit_results)
        except Obstacle as obstacle:
            # Its traceback would keep the attempt alive.
            return Verdict(pattern, Status.SKIPPED, obstacle.with_traceback(None))
        except Fault as fault:
            if fault.reported:
                raise
            return Verdict(pattern, Status.REFUSED, errors=(fault.diagnostic,))
        return Verdict(pattern, Status.REFUSED if attempt.errors else Status.IMPORTED, errors=tuple(attempt.errors))


def distinct(found: list[Diagnostic]) -> list[Diagnostic]:
    """The variants and HwMode copies of a pattern share what is wrong with them."""
    return list({(each.span, each.message, each.instance): each for each in found}.values()) if found else found


def _why_ignored(attempt: Attempt, pattern: SelectionPattern, options: dict[str, str]) -> Obstacle | None:
    record = pattern.record
    if not pattern.origin.is_own and record.has("GISelShouldIgnore") and read_bit(record, "GISelShouldIgnore"):
        return obstacles.asked_to_ignore(attempt.source)
    if not attempt.traits.ignores_bfloat or is_on(options, _EXTENDED_TYPES):
        return None
    node = _bfloat_node(attempt, attempt.source)
    return None if node is None else obstacles.bfloat(node)


def _bfloat_node(attempt: Attempt, node: PatternNode) -> PatternNode | None:
    for index in range(len(node.types)):
        value_type = attempt.type_of(node, index)
        if value_type is not None and value_type.is_fp and (value_type.element or value_type).name == "bf16":
            return node
    for child in node.children:
        found = _bfloat_node(attempt, child)
        if found is not None:
            return found
    return None
