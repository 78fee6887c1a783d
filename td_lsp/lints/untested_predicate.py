"""Predicates on the operands of a ComplexPattern, which the matcher never tests."""

from dataclasses import replace
from typing import ClassVar, Final

from td_lsp.analysis.records.record import Record
from td_lsp.base.diagnostics import Diagnostic, Rule, Severity
from td_lsp.checks.protocol import KITE
from td_lsp.isel.patterns.trees import kinds
from td_lsp.isel.patterns.trees.pattern import RecordPatterns, SelectionPattern
from td_lsp.isel.patterns.trees.places import diagnostic_at
from td_lsp.isel.patterns.trees.tree import subject
from td_lsp.lints.shared.pattern_lint import SOME_INSTANCES, PatternLint

UNTESTED_PREDICATE: Final = Rule(
    "untested-predicate",
    Severity.WARNING,
    "A predicate on a ComplexPattern's operand is never tested",
    "The operands are whatever the C++ function returns, so that function has to make the test. An Operand that "
    "only repeats what the selected instruction declares is not reported, and any other Operand is a hint, since it "
    "may be written for its type." + SOME_INSTANCES,
    faulty=KITE
    + "def even : ImmLeaf<XLenVT, [{ return Imm % 2 == 0; }]>;\n"
    + "def : Pat<(sextloadi8 (Address GPR:$base, even:$offset)), (LOADB $base, $offset)>;",
    fixed=KITE + "def : Pat<(sextloadi8 (Address GPR:$base, simm12:$offset)), (LOADB $base, $offset)>;",
)


class UntestedPredicate(PatternLint):
    rules: ClassVar[tuple[Rule, ...]] = (UNTESTED_PREDICATE,)

    def lint(self, record: Record, checked: RecordPatterns) -> list[Diagnostic]:
        return [each for pattern in checked.patterns for each in _untested_predicates(pattern)]


def _untested_predicates(pattern: SelectionPattern) -> list[Diagnostic]:
    found: list[Diagnostic] = []
    for node in pattern.source.preorder():
        if node.operator.kind != kinds.COMPLEX_CALL:
            continue
        for operand in node.children:
            fragments = [call.predicate.record for call in operand.calls]
            written = (operand.fragment or fragments[-1]) if fragments else None
            if written is not None and not _only_repeats_operand(pattern, written):
                message = (
                    f"The predicate of '{fragments[-1].label}' is never tested: {subject(operand)} is an operand of "
                    f"the ComplexPattern '{node.operator.label}', so it is whatever that C++ function returns"
                )
                finding = diagnostic_at(UNTESTED_PREDICATE, operand, message)
                found.append(replace(finding, severity=Severity.HINT) if written.derives("Operand") else finding)
    return found


def _only_repeats_operand(pattern: SelectionPattern, fragment: Record) -> bool:
    """A def that is both an Operand and a fragment is written there for its type, as the instruction lists it."""
    for node in pattern.result.preorder():
        instruction = node.operator.instruction
        if instruction is not None:
            for operand in instruction.operands:
                if operand.record is fragment or fragment in operand.sub_operands:
                    return True
    return False
