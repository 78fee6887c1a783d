"""What a feature implies, what a predicate tests, and which processors have them."""

import re
from collections.abc import Sequence
from typing import Final

from td_lsp.analysis.records.reading import read_optional_string, read_record, read_records, read_string
from td_lsp.analysis.records.record import Record
from td_lsp.base.markup import markdown_code, markdown_text
from td_lsp.ide.hover.words import bullets, codes, paragraphs
from td_lsp.isel.debugger.conditions.features import FeatureCatalog, Subtarget
from td_lsp.isel.debugger.cxx.evaluator import decide
from td_lsp.isel.debugger.cxx.values import Object
from td_lsp.machine.subtarget.assembler_predicates import AssemblerPredicates, FeatureCondition
from td_lsp.machine.subtarget.features import Features
from td_lsp.machine.target import Target

_GETTER: Final = re.compile(r"(\w+)\(\)")
_JOINERS: Final = {"all_of": " and ", "any_of": " or "}


def feature_facts(target: Target, feature: Record) -> str:
    features = target.model(Features)
    heading = f"**Feature** {markdown_code(_option(feature))}: {markdown_text(read_string(feature, 'Desc'))}"
    implying = features.implying(feature)
    lines = [
        _implies(features, [feature]),
        f"Implied by {_options(implying)}" if implying else "",
        _processors(features, features.processors_with(feature)),
    ]
    return paragraphs(heading.removesuffix(": "), bullets(lines))


def processor_facts(target: Target, processor: Record) -> str:
    enabled = sorted(target.model(Features).of_processor(processor), key=Record.order)
    model = read_record(processor, "SchedModel")
    lines = [f"Has {_options(enabled, 30)}" if enabled else "", f"Scheduled by {markdown_code(model.label)}"]
    return paragraphs(f"**Processor** {markdown_code(read_string(processor, 'Name'))}", bullets(lines))


def predicate_facts(target: Target, predicate: Record) -> str:
    features, catalog = target.model(Features), FeatureCatalog(target)
    code = read_optional_string(predicate, "CondString") or ""
    condition = target.model(AssemblerPredicates).valid_condition(predicate)
    tested = [each for getter in _GETTER.findall(code) for each, _ in catalog.setters.get(getter, [])]
    if condition is None and not tested:
        return ""
    answers = {each: _holds(catalog, code, condition, features.of_processor(each)) for each in features.processors()}
    holding = [processor for processor, answer in answers.items() if answer]
    undecided = [processor for processor, answer in answers.items() if answer is None]
    needed = tested if condition is None else condition.features()
    is_positive = len(needed) == 1 and _holds(catalog, code, condition, features.implied(needed))
    lines = [
        _implies(features, needed) if is_positive else "",
        _processors(features, holding) if holding or not undecided else "",
        f"Its C++ leaves it open on {_names(undecided)}" if undecided else "",
    ]
    heading = f"tests {_options(tested)}" if condition is None else f"needs {_in_words(condition)}"
    return paragraphs(f"**Predicate** that {heading}", bullets(lines))


def needs(target: Target, predicate: Record) -> str:
    """Returns its name, with the features that the assembler asks for."""
    condition = target.model(AssemblerPredicates).valid_condition(predicate)
    return markdown_code(predicate.label) + ("" if condition is None else f" ({_in_words(condition)})")


class _Globals:
    def __init__(self, subtarget: Subtarget) -> None:
        self._subtarget = subtarget

    def name(self, name: str) -> Object | None:
        return self._subtarget if name in self._subtarget.catalog.variables else None

    def call(self, function: str, template: str, arguments: Sequence[Object]) -> Object | None:
        return None


def _holds(catalog: FeatureCatalog, code: str, condition: FeatureCondition | None, enabled: set[Record]) -> bool | None:
    if condition is not None:
        return condition.holds(enabled)
    return decide(f"return ({code});", _Globals(Subtarget(catalog, frozenset(enabled))), {})


def _in_words(condition: FeatureCondition, is_inner: bool = False) -> str:
    if condition.feature is not None:
        return markdown_code(_option(condition.feature))
    if condition.operator == "not":
        return f"not {_in_words(condition.operands[0], True)}"
    has_several = len(condition.operands) > 1
    words = _JOINERS[condition.operator].join(_in_words(each, has_several or is_inner) for each in condition.operands)
    return f"({words})" if is_inner and has_several else words


def _implies(features: Features, own: list[Record]) -> str:
    direct = [implied for feature in own for implied in read_records(feature, "Implies")]
    implied = [each for each in [*direct, *sorted(features.implied(own), key=Record.order)] if each not in own]
    return f"Implies {_options(implied)}" if implied else ""


def _processors(features: Features, having: list[Record]) -> str:
    total = len(features.processors())
    if not having or len(having) == total > 1:
        return f"{'Every' if having else 'No'} processor has it" if total else ""
    return f"On {len(having)} of {total} processors: {_names(having)}"


def _names(processors: list[Record]) -> str:
    return codes([read_string(each, "Name") for each in processors])


def _option(feature: Record) -> str:
    """Returns it as `-mattr` takes it."""
    name = read_string(feature, "Name")
    return f"+{name}" if name else feature.label


def _options(features: list[Record], most: int = 12) -> str:
    return codes(map(_option, features), most)
