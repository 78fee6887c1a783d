"""What a list of subtarget features says about the subtarget's getters.

The getters are C++ that we never see. Three things in the `.td` files tell of them: a feature with a true or false
field gets a getter named after that field; one that sets a level is asked for as `hasLevel()`; and a Predicate cannot
hold where its AssemblerPredicate does not, or the compiler would emit what the assembler rejects.
"""

import difflib
import re
from collections import defaultdict
from collections.abc import Sequence
from typing import Final

from td_lsp.analysis.records.reading import read_optional_string, read_string
from td_lsp.analysis.records.record import Record
from td_lsp.isel.debugger.cxx.integers import boolean
from td_lsp.isel.debugger.cxx.values import Object, Text
from td_lsp.isel.debugger.errors import BadQuestion
from td_lsp.machine.subtarget.assembler_predicates import AssemblerPredicates, FeatureCondition
from td_lsp.machine.subtarget.features import Features
from td_lsp.machine.target import Target

_SINGLE_GETTER: Final = re.compile(r"\s*(!?)\s*(\w+)(?:->|\.)(\w+)\(\)\s*")


class FeatureCatalog:
    def __init__(self, target: Target) -> None:
        self._features = target.model(Features)
        self._predicates = target.model(AssemblerPredicates)
        self.setters: dict[str, list[tuple[Record, bool]]] = defaultdict(list)
        """For each getter, the features that set it, and to what."""
        self.needs: dict[str, list[tuple[bool, FeatureCondition]]] = defaultdict(list)
        """For each getter, an answer and the condition on features without which it can't be given."""
        self.variables = {"Subtarget"}
        """What predicates call the subtarget."""
        for feature in self._features.all():
            self._add_feature(feature)
        for predicate in target.program.derived("Predicate"):
            self._add_predicate(predicate)

    def _add_feature(self, feature: Record) -> None:
        field = read_string(feature, "FieldName")
        value = read_string(feature, "Value")
        if value in ("true", "false"):
            self.setters[field[:1].lower() + field[1:]].append((feature, value == "true"))
        else:
            self.setters[f"has{value}"].append((feature, True))

    def _add_predicate(self, predicate: Record) -> None:
        getter = _SINGLE_GETTER.fullmatch(read_optional_string(predicate, "CondString") or "")
        if getter and (condition := self._predicates.valid_condition(predicate)):
            self.needs[getter[3]].append((not getter[1], condition))
            self.variables.add(getter[2])
        elif getter and getter[3] in self.setters:
            self.variables.add(getter[2])

    def subtarget(self, features: str | None) -> "Subtarget":
        """`features` is as for `llc -mattr`. Without it, every feature is unknown."""
        if features is None:
            return Subtarget(self, None)
        enabled: set[Record] = set()
        for word in features.replace(",", " ").split():
            feature = self.find(word.lstrip("+-"))
            if word.startswith("-"):
                enabled -= {feature, *self._features.implying(feature)}
            else:
                enabled |= self._features.implied([feature])
        return Subtarget(self, enabled)

    def find(self, name: str) -> Record:
        by_name = self._features.by_name()
        feature = by_name.get(name) or by_name.get(name.lower())
        if feature is None:
            close = difflib.get_close_matches(name, by_name) or [each for each in by_name if name in each]
            hint = f": did you mean {' or '.join(f'`{each}`' for each in close[:3])}?" if close else ""
            raise BadQuestion(f"the target has no feature `{name}`{hint}")
        return feature


class Subtarget(Object):
    is_handle = True

    def __init__(self, catalog: FeatureCatalog, enabled: set[Record] | None) -> None:
        self.catalog = catalog
        self._enabled = enabled

    def call(self, method: str, arguments: Sequence[Object]) -> Object | None:
        if self._enabled is None:
            return None
        if method == "checkFeatures" and len(arguments) == 1 and isinstance(arguments[0], Text):
            return boolean(self._check(arguments[0].text, self._enabled))
        return None if arguments else boolean(self._getter(method, self._enabled))

    def _getter(self, name: str, enabled: set[Record]) -> bool | None:
        setters = self.catalog.setters.get(name, [])
        values = {value for _, value in setters}
        if len(values) == 1:
            return any(feature in enabled for feature, _ in setters) == values.pop()
        ruled_out = {answer for answer, need in self.catalog.needs.get(name, []) if not need.holds(enabled)}
        return not ruled_out.pop() if len(ruled_out) == 1 else None

    def _check(self, features: str, enabled: set[Record]) -> bool | None:
        try:
            words = [word for word in features.split(",") if word]
            return all((self.catalog.find(word[1:]) in enabled) == (word[0] == "+") for word in words)
        except BadQuestion:
            return None
