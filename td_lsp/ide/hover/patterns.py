"""Hover in a pattern: a node's inferred types and how they came about, and the pattern as a whole."""

from typing import Final

from td_lsp.analysis.records.record import Record
from td_lsp.base.markup import markdown_block, markdown_code, markdown_prose, markdown_text
from td_lsp.ide.hover.section import HoverSection
from td_lsp.ide.source.pattern_instances import Hit, PatternInstance, Sample, sample_at
from td_lsp.isel.meaning.meanings import meanings_of
from td_lsp.isel.meaning.trials import Verdict
from td_lsp.isel.patterns.expanding.modes import named_modes, viable_modes
from td_lsp.isel.patterns.expanding.variants import matches_the_same, repeated_names
from td_lsp.isel.patterns.explaining.reasons import reasons_for
from td_lsp.isel.patterns.explaining.wording import describe_types, mode_name
from td_lsp.isel.patterns.explaining.written_types import written_types
from td_lsp.isel.patterns.reading.context import PatternContext
from td_lsp.isel.patterns.trees.pattern import SelectionPattern
from td_lsp.isel.patterns.trees.places import counted, place_of
from td_lsp.isel.patterns.trees.printing import sketch
from td_lsp.isel.patterns.trees.tree import PatternNode, subject
from td_lsp.isel.patterns.types.typesets import TypeSet
from td_lsp.workspace.snapshot import Snapshot

_MOST_STEPS: Final = 8
_MOST_TREES: Final = 6
_MOST_NAMES: Final = 3


def pattern_hover(snapshot: Snapshot, path: str, offset: int) -> HoverSection | None:
    checker = snapshot.patterns
    sample = None if checker is None else sample_at(snapshot, checker, path, offset)
    if checker is None or sample is None:
        return None
    context = checker.context
    at_node = [instance for instance in sample.instances if instance.hits]
    if not at_node:
        wholes = [each for each in sample.instances if each.patterns and each.is_at_whole]
        return HoverSection(_whole(context, wholes, sample)) if wholes else None
    first = at_node[0]
    if not first.is_faulty and _names_instruction(first.hits[0].written, sample):
        return None
    parts = [_types(context, at_node, sample), _steps(context, first, len(at_node) > 1)]
    if first.hits[0].is_root and first.patterns:
        parts.append(_whole(context, [instance for instance in at_node if instance.patterns], sample))
    place = place_of(first.hits[0].written)
    location = place.locate() if place.contains(sample.position) else None
    return HoverSection("\n\n".join(part for part in parts if part), location)


def _names_instruction(node: PatternNode, sample: Sample) -> bool:
    """That has a hover of its own, with the types of its results."""
    return node.operator.instruction is not None and node.fragment is None and node.span.contains(sample.position)


def _label(record: Record) -> str:
    """An anonymous record is known by the statement that made it."""
    if not record.is_anonymous:
        return markdown_code(record.label)
    return f"line {record.chain()[-1].span.locate().line}"


def _type_text(context: PatternContext, hits: list[Hit]) -> str:
    texts = ["; ".join(_named(context, hit.node.types[index]) for index in hit.results) or "no result" for hit in hits]
    return markdown_text(", or ".join(dict.fromkeys(texts)))


def _named(context: PatternContext, types: TypeSet) -> str:
    """A single def such as XLenVT is spelt out here, and nowhere else in the hover."""
    name = describe_types(context, types, as_written=True)
    return f"{name}: {describe_types(context, types)}" if len(written_types(context, types)) == 1 else name


def _types(context: PatternContext, instances: list[PatternInstance], sample: Sample) -> str:
    subjects = {subject(instance.hits[0].written) for instance in instances}
    name = markdown_prose(subjects.pop()) if len(subjects) == 1 else "This node"
    groups: dict[str, list[str]] = {}
    for instance in instances:
        note = " (so far: the pattern has an error)" if instance.is_faulty else ""
        groups.setdefault(f"**{_type_text(context, instance.hits)}**{note}", []).append(_label(instance.record))
    scope = f"{'' if sample.is_complete else 'the first '}{counted(len(instances), 'instance')}"
    if len(groups) == 1:
        is_single = len(instances) == 1 and sample.is_complete
        return f"{name}: {next(iter(groups))}" + ("" if is_single else f" ({scope})")
    rows = [f"- {types}: {_some(labels)}" for types, labels in groups.items()]
    return "\n".join([f"{name} in {scope}:", *rows])


def _some(labels: list[str]) -> str:
    distinct = list(dict.fromkeys(labels))
    more = f" and {len(distinct) - _MOST_NAMES} more" if len(distinct) > _MOST_NAMES else ""
    return ", ".join(distinct[:_MOST_NAMES]) + more


def _steps(context: PatternContext, instance: PatternInstance, is_one_of_several: bool) -> str:
    hit = instance.hits[0]
    reasons = [reason for index in hit.results for reason in reasons_for(context, hit.node, index)]
    if not reasons:
        return ""
    rows = [f"{number}. {markdown_prose(reason)}" for number, reason in enumerate(reasons[-_MOST_STEPS:], 1)]
    return "\n".join([f"Why, for {_label(instance.record)}:" if is_one_of_several else "Why:", *rows])


def _whole(context: PatternContext, instances: list[PatternInstance], sample: Sample) -> str:
    first = instances[0]
    patterns = first.patterns
    title = "**Pattern**"
    if len(instances) > 1 or not sample.is_complete:
        title += f" of {_label(first.record)}, the first of {len(instances)}{'' if sample.is_complete else ' or more'}"
    sources = _limited([sketch(pattern.source) for pattern in patterns])
    parts = [title, markdown_block(f"{sources}\n  => {sketch(patterns[0].result)}"), _facts(context, patterns)]
    variants = [text for pattern in patterns for text in _other_variants(pattern)]
    if variants:
        parts += [f"Also matches {counted(len(variants), 'variant')}:", markdown_block(_limited(variants))]
    return "\n\n".join(parts)


def _limited(lines: list[str]) -> str:
    more = [f"// and {len(lines) - _MOST_TREES} more"] if len(lines) > _MOST_TREES else []
    return "\n".join(lines[:_MOST_TREES] + more)


def _other_variants(pattern: SelectionPattern) -> list[str]:
    repeated = repeated_names(pattern.source)
    return [sketch(tree) for tree in pattern.variants if not matches_the_same(tree, pattern.source, repeated)]


def _facts(context: PatternContext, patterns: list[SelectionPattern]) -> str:
    first = patterns[0]
    complexities = ", ".join(dict.fromkeys(str(pattern.complexity) for pattern in patterns))
    added = f" (with AddedComplexity {first.added_complexity})" if first.added_complexity else ""
    predicates = ", ".join(markdown_code(predicate.label) for predicate in first.predicates)
    facts = [f"- Complexity: {complexities}{added}", f"- Predicates: {predicates or 'none'}"]
    if len(patterns) > 1:
        facts.append(f"- Alternatives: {len(patterns)}")
    if named_modes(first):
        modes = ", ".join(markdown_text(mode_name(context, mode)) for mode in sorted(viable_modes(first)))
        facts.append(f"- Applies in: {modes or 'no HwMode'}")
    return "\n".join([*facts, f"- Result: {_trial(meanings_of(context.target).summary(first.record))}"])


def _trial(verdict: Verdict) -> str:
    if verdict.counterexample is not None:
        return "**wrong** on some input, or another pattern of its instructions is"
    if verdict.trials:
        return f"right on {counted(verdict.trials, 'input')}, by what other patterns say of its instructions"
    return f"not tested, since {markdown_prose(verdict.obstacle)}"
