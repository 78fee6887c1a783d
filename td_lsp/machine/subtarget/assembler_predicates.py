"""What a Predicate asks of the features when the assembler, the disassembler or the encoder tests it."""

from typing import Final

from td_lsp.analysis.faults import Fault
from td_lsp.analysis.records.reading import read_bit, read_dag, read_string
from td_lsp.analysis.records.record import Record
from td_lsp.analysis.values.printing import brief
from td_lsp.analysis.values.value import Dag, Value
from td_lsp.base.diagnostics import Rule, Severity
from td_lsp.base.spans import Span
from td_lsp.machine.rejection import Remembered, rejection
from td_lsp.machine.target import Target

INVALID_ASSEMBLER_PREDICATE: Final = Rule(
    "invalid-assembler-predicate",
    Severity.ERROR,
    "An AssemblerCondDag is no condition on features.",
    "It combines SubtargetFeatures with `all_of` and `any_of`, which take one operand or more, and `not`, which takes "
    "one.",
    'include "Kite.td"\ndef HasWings : Predicate<"true">, AssemblerPredicate<(all_of HasMul)>;',
    'include "Kite.td"\ndef HasWings : Predicate<"true">, AssemblerPredicate<(all_of FeatureMul)>;',
)


class FeatureCondition:
    """One `feature`, or else `all_of`, `any_of` or `not` over `operands`."""

    __slots__ = ("feature", "operands", "operator", "span")

    def __init__(self, operator: str, operands: "list[FeatureCondition]", feature: Record | None, span: Span) -> None:
        self.operator = operator
        self.operands = operands
        self.feature = feature
        self.span = span

    def holds(self, enabled: set[Record]) -> bool:
        if self.feature is not None:
            return self.feature in enabled
        answers = [operand.holds(enabled) for operand in self.operands]
        if self.operator == "not":
            return not answers[0]
        return all(answers) if self.operator == "all_of" else any(answers)

    def features(self) -> list[Record]:
        """Returns those that it mentions, negated or not."""
        if self.feature is not None:
            return [self.feature]
        return list(dict.fromkeys([feature for operand in self.operands for feature in operand.features()]))


class AssemblerPredicates:
    def __init__(self, target: Target) -> None:
        self._has_none_of = target.release.assembly.has_none_of
        self._conditions: Remembered[FeatureCondition] = Remembered(target.program, self._read, is_checked=False)

    def condition(self, predicate: Record) -> FeatureCondition:
        """Raises the fault of a bad dag. It is the caller's to report, as back ends read different predicates."""
        return self._conditions.get(predicate)

    def valid_condition(self, predicate: Record) -> FeatureCondition | None:
        try:
            return self.condition(predicate)
        except Fault:
            return None

    def _read(self, predicate: Record) -> FeatureCondition:
        dag = read_dag(predicate, "AssemblerCondDag")
        return _condition(predicate, dag, dag.origin.span, self._has_none_of)


def is_for_assembler(predicate: Record) -> bool:
    return read_bit(predicate, "AssemblerMatcherPredicate")


def has_feature_bit(predicate: Record) -> bool:
    """Whether the tables of required features have a bit for it. An empty CondString counts as always true."""
    return is_for_assembler(predicate) and read_string(predicate, "CondString") != ""


def _condition(predicate: Record, value: Value, span: Span, has_none_of: bool) -> FeatureCondition:
    if isinstance(value, Record) and value.derives("SubtargetFeature"):
        return FeatureCondition("", [], value, span)
    if not isinstance(value, Dag):
        raise _invalid(predicate, span, f"{brief(value)} is no SubtargetFeature")
    operator = value.operator.name if isinstance(value.operator, Record) else ""
    if operator not in ("all_of", "any_of", "not") and not (has_none_of and operator == "none_of"):
        raise _invalid(predicate, value.origin.operator, f"expected all_of, any_of or not, not {brief(value.operator)}")
    count = len(value.operands)
    if count == 0 or (operator == "not" and count > 1):
        wanted = "one operand" if operator == "not" else "at least one operand"
        raise _invalid(predicate, value.origin.span, f"'{operator}' takes {wanted}, but has {count}")
    spans = value.origin.operands
    operands = [_condition(predicate, value.operands[index], spans[index], has_none_of) for index in range(count)]
    if operator == "none_of":
        operator, operands = "not", [FeatureCondition("any_of", operands, None, value.origin.span)]
    return FeatureCondition(operator, operands, None, value.origin.span)


def _invalid(predicate: Record, span: Span, reason: str) -> Fault:
    return rejection(INVALID_ASSEMBLER_PREDICATE, predicate, span, f"Invalid AssemblerCondDag: {reason}")
