"""Subregister indices that the class they are applied to does not have."""

from typing import ClassVar, Final

from td_lsp.analysis.program.memos import ByRecord
from td_lsp.analysis.records.reading import read_record
from td_lsp.analysis.records.record import Record
from td_lsp.base.diagnostics import Diagnostic, Label, Rule, Severity
from td_lsp.checks.protocol import KITE, Options
from td_lsp.isel.patterns.trees import kinds
from td_lsp.isel.patterns.trees.pattern import RecordPatterns, SelectionPattern
from td_lsp.isel.patterns.trees.places import diagnostic_at
from td_lsp.isel.patterns.trees.tree import PatternNode
from td_lsp.lints.shared.pattern_lint import SOME_INSTANCES, PatternLint
from td_lsp.machine.target import Target

_USERS: Final = ("REG_SEQUENCE", "INSERT_SUBREG", "EXTRACT_SUBREG")
_MOST_LISTED: Final = 8
MISSING_SUBREGISTER: Final = Rule(
    "missing-subregister",
    Severity.WARNING,
    "A subregister index is applied to a class that does not have it",
    "No register of the class has that index, so REG_SEQUENCE, INSERT_SUBREG or EXTRACT_SUBREG needs a copy to "
    "another class, or makes code that can't be given registers." + SOME_INSTANCES,
    faulty=KITE + "def : Pat<(sdiv GPR:$left, GPR:$right), (EXTRACT_SUBREG (SUBrr $left, $right), sub_lo)>;",
    fixed=KITE + "def : Pat<(sdiv GPR:$left, GPR:$right), (EXTRACT_SUBREG (MULWIDE $left, $right), sub_lo)>;",
)


class MissingSubregister(PatternLint):
    rules: ClassVar[tuple[Rule, ...]] = (MISSING_SUBREGISTER,)

    def __init__(self, target: Target, options: Options) -> None:
        super().__init__(target, options)
        self._indices: ByRecord[dict[Record, bool]] = ByRecord(self.program, self._nothing_known)

    def lint(self, record: Record, checked: RecordPatterns) -> list[Diagnostic]:
        found: list[Diagnostic] = []
        for pattern in checked.patterns:
            self._visit(pattern, pattern.result, found)
        return found

    def _visit(self, pattern: SelectionPattern, node: PatternNode, found: list[Diagnostic]) -> None:
        if node.operator.word in _USERS and node.children:
            classes = self._classes_of(pattern, node.children[0])
            places = node.children[2::2] if node.operator.word == "REG_SEQUENCE" else node.children[-1:]
            for place in places:
                index = place.operator.record
                if index is None or place.operator.kind != kinds.SUBREGISTER_INDEX or not classes:
                    continue
                if not any(self._has(each, index) for each in classes):
                    found.append(self._finding(place, classes[0], node.operator.word))
        for child in node.children:
            if child.children:
                self._visit(pattern, child, found)

    def _classes_of(self, pattern: SelectionPattern, node: PatternNode) -> list[Record]:
        """Returns the class that the pattern states for a value, or one for each HwMode, or none."""
        word, instruction = node.operator.word, node.operator.instruction
        if instruction is None:
            stated = self._named_classes(node.operator.record)
            if stated or not node.name:
                return stated
            for matched in pattern.source.preorder():
                if matched.name == node.name and matched.is_leaf:
                    return self._named_classes(matched.operator.record)
            return []
        if node.children and word in ("REG_SEQUENCE", "INSERT_SUBREG", "COPY_TO_REGCLASS"):
            return self._classes_of(pattern, node.children[-1 if word == "COPY_TO_REGCLASS" else 0])
        return self._named_classes(instruction.operands[0].record) if instruction.num_defs else []

    def _named_classes(self, record: Record | None) -> list[Record]:
        if record is None:
            return []
        if record.derives("RegisterOperand"):
            return self._named_classes(read_record(record, "RegClass"))
        if record.derives("RegClassByHwMode"):
            return list(self.target.classes_by_mode(record).values())
        return [record] if record.derives("RegisterClass") else []

    def _nothing_known(self, register_class: Record) -> dict[Record, bool]:
        self.target.bank()  # What is filled in later holds as long as the bank does.
        return {}

    def _has(self, register_class: Record, index: Record) -> bool:
        known = self._indices.get(register_class)
        if index not in known:
            known[index] = self.target.bank().has_index(register_class, index)
        return known[index]

    def _finding(self, place: PatternNode, register_class: Record, user: str) -> Diagnostic:
        names = self.target.bank().index_names(register_class)
        listed = ", ".join(names[:_MOST_LISTED]) + (", ..." if len(names) > _MOST_LISTED else "")
        message = (
            f"No register of class {register_class.label} has the subregister index {place.operator.label} that "
            f"{user} asks for: " + (f"its indices are {listed}" if names else "it has no subregisters")
        )
        labels = (Label(register_class.span, "the class is defined here"),)
        return diagnostic_at(MISSING_SUBREGISTER, place, message, labels)
