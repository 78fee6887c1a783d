"""Whether some Predicates make sure of another, given what each feature implies. In doubt, they do."""

import re
from typing import Final

from td_lsp.analysis.program.memos import Once
from td_lsp.analysis.records.reading import read_string
from td_lsp.analysis.records.record import Record
from td_lsp.machine.subtarget.assembler_predicates import AssemblerPredicates, FeatureCondition, has_feature_bit
from td_lsp.machine.subtarget.features import Features
from td_lsp.machine.subtarget.formulas import (
    ALWAYS,
    Atom,
    Formula,
    TooComplex,
    all_of,
    combined,
    holds_with,
    literal,
    of_code,
)
from td_lsp.machine.target import Target

_GETTER: Final = re.compile(r"\w+(?:->|\.)(\w+)\(\)")
_ENOUGH_PROCESSORS: Final = 3
_ASSEMBLY: Final = 0
_SELECTION: Final = 1
_ANY_TEST: Final = 2


class Gap:
    """The given predicates may hold where another does not, and may hold where it does."""

    def __init__(self, processor: Record | None, is_theoretical: bool) -> None:
        self.processor = processor
        """One that has just such features."""
        self.is_theoretical = is_theoretical
        """None has, although there are enough processors to tell."""


_Answers = dict[tuple[int, tuple[Record, ...], Record], Gap | None]


class Requirements:
    def __init__(self, target: Target) -> None:
        self._program = target.program
        self._features = target.model(Features)
        self._conditions = target.model(AssemblerPredicates)
        self._setters: Once[dict[str, list[Record]]] = Once(target.program, self._read_setters)
        self._processors: Once[dict[Record, set[Record]]] = Once(target.program, self._read_processors)
        self._answers: Once[_Answers] = Once(target.program, self._nothing_asked)

    def gap_in_assembly(self, given: list[Record], needed: Record) -> Gap | None:
        """The assembler tests only AssemblerPredicates."""
        return self._gap(_ASSEMBLY, given, needed) if has_feature_bit(needed) else None

    def is_mode(self, predicate: Record) -> bool:
        """Whether no processor passes its AssemblerPredicate, so that only a triple or an option can."""
        processors = self._processors.get()
        try:
            passing = self._formula(_ASSEMBLY, predicate, True)
        except TooComplex:
            return False
        is_passed = any(holds_with(passing, features) for features in processors.values())
        return len(processors) >= _ENOUGH_PROCESSORS and not is_passed

    def gap_in_selection(self, given: list[Record], needed: Record) -> Gap | None:
        """Only a missing feature counts. The rest of a predicate, such as a test for size, says what is preferred."""
        return self._gap(_SELECTION, given, needed)

    def gap_in_any_test(self, given: list[Record], needed: Record) -> Gap | None:
        return self._gap(_ANY_TEST, given, needed)

    def _nothing_asked(self) -> _Answers:
        self._program.watch(["Predicate", "SubtargetFeature", "Processor"])
        return {}

    def _gap(self, kind: int, given: list[Record], needed: Record) -> Gap | None:
        answers = self._answers.get()
        question = kind, tuple(given), needed
        if question not in answers:
            try:
                answers[question] = None if needed in given else self._find_gap(kind, given, needed)
            except TooComplex:
                answers[question] = None
        return answers[question]

    def _find_gap(self, kind: int, given: list[Record], needed: Record) -> Gap | None:
        if kind != _ASSEMBLY and any(self._hides_features(each) for each in given):
            return None
        known = all_of([self._formula(kind, each, True) for each in given])
        failing = self._formula(kind, needed, False)
        if kind == _SELECTION:
            stated = self._formula(_ASSEMBLY, needed, False) if has_feature_bit(needed) else failing
            lacking = {atom for case in stated for atom in case.off if _is_feature(atom)}
            failing = [case for case in failing if not lacking.isdisjoint(case.off)]
        failing = all_of([known, failing])
        # Predicates that rule the other out do so on purpose.
        if not failing or not all_of([self._formula(_ANY_TEST, each, True) for each in [*given, needed]]):
            return None
        processors = self._processors.get()
        passing = [each for each, features in processors.items() if holds_with(known, features)]
        example = next((each for each in passing if holds_with(failing, processors[each])), None)
        return Gap(example, example is None and len(processors if kind == _ASSEMBLY else passing) >= _ENOUGH_PROCESSORS)

    def _formula(self, kind: int, predicate: Record, holds: bool) -> Formula:
        """Where a predicate has both forms, they are taken to agree."""
        stated = ALWAYS
        if has_feature_bit(predicate):
            stated = self._of_condition(self._conditions.condition(predicate), holds)
        if kind == _ASSEMBLY:
            return stated
        code = read_string(predicate, "CondString")
        if kind == _ANY_TEST and code == "false" and has_feature_bit(predicate):
            return stated  # That C++ only keeps the selector off an instruction that is for the assembler.
        return all_of([stated, of_code(code, holds, self._of_test)])

    def _hides_features(self, predicate: Record) -> bool:
        """A getter like `hasVectors()` that no feature sets is computed from features, but we can't tell from which."""
        atoms = [atom for case in self._formula(_ANY_TEST, predicate, True) for atom in case.on]
        return not has_feature_bit(predicate) and any(isinstance(atom, str) and _is_feature(atom) for atom in atoms)

    def _of_condition(self, condition: FeatureCondition, holds: bool) -> Formula:
        if condition.feature is not None:
            return self._of_feature(condition.feature, holds)
        if condition.operator == "not":
            return self._of_condition(condition.operands[0], not holds)
        parts = [self._of_condition(operand, holds) for operand in condition.operands]
        return combined(parts, (condition.operator == "all_of") == holds)

    def _of_feature(self, feature: Record, holds: bool) -> Formula:
        implied: list[Atom] = [*self._features.implied([feature])]
        return literal(feature, frozenset(implied), holds)

    def _of_test(self, code: str, holds: bool) -> Formula:
        if code in ("", "true", "false"):
            return ALWAYS if (code != "false") == holds else []
        getter = _GETTER.fullmatch(code)
        name = code if getter is None else getter[1]
        setters = self._setters.get().get(name.lower())
        if setters is None:
            return literal(name, frozenset([name]), holds)
        return combined([self._of_feature(feature, holds) for feature in setters], not holds)

    def _read_setters(self) -> dict[str, list[Record]]:
        """Returns, for each getter in lower case, the features that make it true."""
        setters: dict[str, list[Record]] = {}
        for feature in self._features.all():
            value = read_string(feature, "Value")
            getter = read_string(feature, "FieldName") if value == "true" else f"has{value}"
            setters.setdefault(getter.lower(), []).append(feature)
        return setters

    def _read_processors(self) -> dict[Record, set[Record]]:
        return {each: self._features.of_processor(each) for each in self._features.processors()}


def _is_feature(atom: Atom) -> bool:
    return not isinstance(atom, str) or atom.startswith("has")
