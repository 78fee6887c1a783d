"""What a list of subtarget features says about the subtarget's getters.

The getters are C++ that we never see. Three things in the `.td` files tell of them: a feature with a true or false
field gets a getter named after that field; one that sets a level is asked for as `hasLevel()`; and a Predicate cannot
hold where its AssemblerPredicate does not, or the compiler would emit what the assembler rejects.
"""

import difflib
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import Final

from td_lsp.analysis.faults import Fault
from td_lsp.analysis.records.reading import read_optional_string, read_string
from td_lsp.analysis.records.record import Record
from td_lsp.isel.debugger.cxx.integers import boolean
from td_lsp.isel.debugger.cxx.values import Object, Text, all_of, any_of
from td_lsp.isel.debugger.errors import BadQuestion
from td_lsp.machine.subtarget.assembler_predicates import AssemblerPredicates, FeatureCondition
from td_lsp.machine.subtarget.features import Features
from td_lsp.machine.target import Target

_SINGLE_GETTER: Final = re.compile(r"\s*(!?)\s*(\w+)(?:->|\.)(\w+)\(\)\s*")
_MODE: Final = re.compile(r"\d+bit|.+-mode")
_GETTER_OR_FEATURE: Final = re.compile(r'(\w+)\(\)|(?<=[",][+-])([\w.-]+)')


class FeatureCatalog:
    def __init__(self, target: Target) -> None:
        self.features = target.model(Features)
        self.by_name = self.features.by_name()
        self.processors = {read_optional_string(each, "Name") or "": each for each in self.features.processors()}
        self.processors.pop("", None)
        self.modes: set[Record] = set()
        """The features that follow from the triple."""
        self._predicates = target.model(AssemblerPredicates)
        self.setters: dict[str, list[tuple[Record, bool]]] = defaultdict(list)
        """For each getter, the features that set it, and to what."""
        self.needs: dict[str, list[tuple[bool, FeatureCondition]]] = defaultdict(list)
        """For each getter, an answer and the condition on features without which it can't be given."""
        self.variables = {"Subtarget"}
        """What predicates call the subtarget."""
        for feature in self.features.all():
            self._add_feature(feature)
        for predicate in target.program.derived("Predicate"):
            self._add_predicate(predicate)

    def _add_feature(self, feature: Record) -> None:
        field = read_string(feature, "FieldName")
        value = read_string(feature, "Value")
        if field.startswith("Is") and _MODE.fullmatch(read_string(feature, "Name")):
            self.modes.add(feature)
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

    def find(self, name: str) -> Record:
        feature = self.by_name.get(name) or self.by_name.get(name.lower())
        if feature is None:
            raise _unknown("feature", name, self.by_name)
        return feature

    def of_processor(self, name: str) -> frozenset[Record]:
        if name not in self.processors:
            raise _unknown("processor", name, self.processors)
        try:
            return frozenset(self.features.of_processor(self.processors[name]))
        except Fault as fault:
            # `-gen-dag-isel` reads no processor, so the table was built all the same.
            raise BadQuestion(f"the processor `{name}` has an error: {fault.diagnostic.message}") from fault

    def read_by(self, code: str) -> list[Record]:
        """Returns the features on which some C++ is known to depend."""
        found: list[Record] = []
        for getter, name in _GETTER_OR_FEATURE.findall(code):
            found += [feature for feature, _ in self.setters.get(getter, [])]
            found += [feature for _, need in self.needs.get(getter, []) for feature in need.features()]
            found += [self.by_name[name]] if name in self.by_name else []
        return [feature for feature in dict.fromkeys(found) if self.by_name[read_string(feature, "Name")] is feature]


def _unknown(kind: str, name: str, known: Collection[str]) -> BadQuestion:
    close = difflib.get_close_matches(name, known) or [each for each in known if name in each]
    hint = f": did you mean {' or '.join(f'`{each}`' for each in close[:3])}?" if close else ""
    return BadQuestion(f"the target has no {kind} `{name}`{hint}")


class Subtarget(Object):
    """A feature is on, in doubt, or else off."""

    is_handle = True

    def __init__(
        self, catalog: FeatureCatalog, enabled: frozenset[Record], doubtful: frozenset[Record] = frozenset()
    ) -> None:
        self.catalog = catalog
        self._enabled = enabled
        self._doubtful = doubtful

    def changed(self, words: Iterable[str]) -> "Subtarget":
        """The words are as for `llc -mattr`."""
        enabled, doubtful = self._enabled, self._doubtful
        for word in words:
            feature = self.catalog.find(word.lstrip("+-"))
            if word.startswith("-"):
                settled = {feature, *self.catalog.features.implying(feature)}
                enabled -= settled
            else:
                settled = self.catalog.features.implied([feature])
                enabled |= settled
            doubtful -= settled
        return Subtarget(self.catalog, enabled, doubtful)

    def without_doubts(self) -> "Subtarget":
        """Takes those in doubt as off, except what the triple decides."""
        return Subtarget(self.catalog, self._enabled, self._doubtful & self.catalog.modes)

    def opposite(self, feature: Record) -> str:
        """Returns the word that changes a feature."""
        return ("-" if feature in self._enabled else "+") + read_string(feature, "Name")

    def call(self, method: str, arguments: Sequence[Object]) -> Object | None:
        if method == "checkFeatures" and len(arguments) == 1 and isinstance(arguments[0], Text):
            return boolean(self._check(arguments[0].text))
        return None if arguments else boolean(self._getter(method))

    def _has(self, feature: Record) -> bool | None:
        return None if feature in self._doubtful else feature in self._enabled

    def _getter(self, name: str) -> bool | None:
        setters = self.catalog.setters.get(name, [])
        values = {value for _, value in setters}
        if len(values) == 1:
            return _is(any_of(*(self._has(feature) for feature, _ in setters)), values.pop())
        ruled_out = {answer for answer, need in self.catalog.needs.get(name, []) if self._holds(need) is False}
        return not ruled_out.pop() if len(ruled_out) == 1 else None

    def _holds(self, condition: FeatureCondition) -> bool | None:
        return condition.holds(set(self._enabled)) if self._doubtful.isdisjoint(condition.features()) else None

    def _check(self, features: str) -> bool | None:
        try:
            words = [word for word in features.split(",") if word]
            return all_of(*(_is(self._has(self.catalog.find(word[1:])), word[0] == "+") for word in words))
        except BadQuestion:
            return None


def _is(truth: bool | None, wanted: bool) -> bool | None:
    return None if truth is None else truth == wanted
