"""Typed patterns, as any selector takes them."""

from dataclasses import replace

from td_lsp.analysis.faults import Fault, unexpected
from td_lsp.analysis.records.record import Record
from td_lsp.base.diagnostics import Diagnostic, Severity
from td_lsp.base.rules.patterns import TYPE_CONTRADICTION
from td_lsp.isel.patterns.trees import kinds
from td_lsp.isel.patterns.trees.tree import PatternNode, Scope
from td_lsp.isel.patterns.types.typesets import TypeSet
from td_lsp.machine.hw_modes import HwMode
from td_lsp.machine.rejection import found_in
from td_lsp.releases.patterns import PatternTraits


class PatternOrigin:
    """The record that patterns come from, and what it says of all of them."""

    __slots__ = ("added_complexity", "condition", "implicit_results", "is_own", "predicates", "record", "type_tests")

    def __init__(
        self,
        record: Record,
        is_own: bool,
        predicates: tuple[Record, ...],
        condition: str,
        added_complexity: int,
        implicit_results: list[Record],
    ) -> None:
        self.record = record
        self.is_own = is_own
        """Whether they come from an instruction's own `Pattern`. One def can be an instruction and a Pat."""
        self.predicates = predicates
        self.condition = condition
        self.added_complexity = added_complexity
        self.implicit_results = implicit_results
        self.type_tests: dict[tuple[PatternNode, HwMode | None], list[int]] | None = None
        """What the matcher worked out for each source and mode, if it is to be built again."""


class SelectionPattern:
    """A source tree and the result that replaces it."""

    __slots__ = (
        "fits",
        "is_variant",
        "mode",
        "mode_condition",
        "order",
        "origin",
        "reaches_table",
        "result",
        "result_order",
        "source",
        "variants",
        "written_source",
    )

    def __init__(
        self, origin: PatternOrigin, source: PatternNode, result: PatternNode, result_order: tuple[int, ...]
    ) -> None:
        self.origin = origin
        self.source = source
        self.written_source = source
        """The source before its types were narrowed to one mode."""
        self.result = result
        self.result_order = result_order
        """For each leading result, which value of the instruction it is. Empty if they are in order."""
        self.variants: tuple[PatternNode, ...] = ()
        """The source commuted and reassociated in every way, itself included. Empty if there is one way only."""
        self.fits = True
        """Whether it has all its types in some HwMode."""
        self.reaches_table = True
        """Newer releases put it there even if it does not fit."""
        self.is_variant = False
        self.mode: HwMode | None = None
        self.mode_condition = ""
        self.order = 0
        """Stands for llvm-tblgen's ID, the last tie-break. Set by `all_patterns` and `expand`."""

    def with_trees(self, source: PatternNode, result: PatternNode, result_order: tuple[int, ...]) -> "SelectionPattern":
        copy = SelectionPattern(self.origin, source, result, result_order)
        copy.is_variant = self.is_variant
        copy.fits = self.fits
        copy.reaches_table = self.reaches_table
        return copy

    @property
    def record(self) -> Record:
        return self.origin.record

    @property
    def predicates(self) -> list[Record]:
        return list(self.origin.predicates)

    @property
    def implicit_results(self) -> list[Record]:
        return self.origin.implicit_results

    @property
    def added_complexity(self) -> int:
        return self.origin.added_complexity

    @property
    def condition(self) -> str:
        """The C++ test of its predicates and HwMode."""
        own = self.origin.condition
        return f"{own} && {self.mode_condition}" if own and self.mode_condition else own or self.mode_condition

    @property
    def complexity(self) -> int:
        return _size(self.source) + self.origin.added_complexity


class RecordPatterns:
    """The typed patterns of one record, and what is wrong with them."""

    __slots__ = ("binding_scopes", "blocker", "diagnostics", "dropped", "is_faulty", "patterns", "scopes")

    def __init__(self) -> None:
        self.diagnostics: list[Diagnostic] = []
        self.patterns: list[SelectionPattern] = []
        """One for each alternative, before variants and HwModes are expanded."""
        self.dropped: PatternNode | None = None
        """If llvm-tblgen drops every alternative without a word: a node that has no type, or fits no HwMode."""
        self.is_faulty = False
        """Whether it has an error, or uses something that has."""
        self.blocker: Diagnostic | None = None
        """The error, reported elsewhere, that kept it from being checked."""
        self.scopes: tuple[Scope, ...] = ()
        self.binding_scopes = 0
        """How many of the scopes were made while its operands were bound."""

    def fitting(self, is_own: bool) -> list[SelectionPattern]:
        """Returns the patterns, of an instruction or of a Pat, that reach the table."""
        return [pattern for pattern in self.patterns if pattern.reaches_table and pattern.origin.is_own == is_own]

    def fail(self, record: Record, error: Exception) -> None:
        """Gives up all patterns. Any error but a `Fault` is a bug of ours."""
        self.is_faulty = True
        self.patterns = []
        if not isinstance(error, Fault):
            self.diagnostics.append(unexpected(record.span, error))
        elif error.reported:
            self.blocker = error.diagnostic
        else:
            self.diagnostics.append(error.diagnostic)

    def finish(self, record: Record, traits: PatternTraits) -> None:
        """Says each fault once, since the alternatives of a pattern often share one."""
        located = [found_in(record, each) for each in self.diagnostics]
        if not traits.refuses_contradictions:
            located = [_as_warning(each) if each.rule is TYPE_CONTRADICTION else each for each in located]
        self.diagnostics = list({(each.span, each.message): each for each in located}.values())

    def include(self, other: "RecordPatterns") -> None:
        self.diagnostics += other.diagnostics
        self.patterns += other.patterns
        self.dropped = self.dropped or other.dropped
        self.is_faulty = self.is_faulty or other.is_faulty
        self.blocker = self.blocker or other.blocker
        self.scopes += other.scopes


def _as_warning(contradiction: Diagnostic) -> Diagnostic:
    note = "This release of llvm-tblgen may drop the pattern without a word, unless it is built with assertions."
    return replace(contradiction, severity=Severity.WARNING, notes=(*contradiction.notes, note))


def _size(node: PatternNode) -> int:
    """A node counts 3, a given constant 2 more, and a predicate 1."""
    operator = node.operator
    if operator.complex is not None:
        return 3 + operator.complex.complexity
    size = (5 if operator.kind == kinds.INTEGER else 3) + (1 if node.calls else 0)
    for child in node.children:
        kind = child.operator.kind
        if kind < kinds.FIRST_LEAF:
            if child.types and _is_value(child.types[0]):
                size += _size(child)
        elif kind == kinds.INTEGER or kind == kinds.INTRINSIC_ID:
            size += 5
        elif child.operator.complex is not None:
            size += _size(child)
        elif kind == kinds.ALL_ONES or kind == kinds.ALL_ZEROS:
            size += 4
        elif child.calls:
            size += 1
    return size


def _is_value(types: TypeSet) -> bool:
    if types.only is not None:
        return types.only.name != "Other"
    return any(value_type.name != "Other" for value_type in types.by_mode.values())
