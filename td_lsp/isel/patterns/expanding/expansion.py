"""From the patterns as written to those of the table: adds variants, splits by HwMode, and numbers them."""

from td_lsp.analysis.records.record import Record
from td_lsp.isel.patterns.expanding.modes import ModeSplitter
from td_lsp.isel.patterns.expanding.variants import DistinctTrees, repeated_names
from td_lsp.isel.patterns.reading.context import PatternContext
from td_lsp.isel.patterns.trees.pattern import RecordPatterns, SelectionPattern
from td_lsp.isel.patterns.trees.tree import Scope


def expand(context: PatternContext, checked: dict[Record, RecordPatterns], keeps_modes: bool) -> list[SelectionPattern]:
    """llvm-tblgen collects instructions by ID, then Pats by name. Each copy that it makes gets a new, higher ID."""
    by_id = sorted([record for record, entry in checked.items() if entry.patterns], key=lambda record: record.order())
    ranks = {record: rank for rank, record in enumerate(by_id)}
    pats = context.program.by_name([record for record in by_id if record.derives("Pattern")])
    own = [pattern for record in by_id for pattern in checked[record].patterns if pattern.origin.is_own]
    others = [pattern for record in pats for pattern in checked[record].patterns if not pattern.origin.is_own]
    patterns = []
    for written in own + others:
        # A copy, so that a preview never renumbers the patterns of a table.
        pattern = written.with_trees(written.source, written.result, written.result_order)
        pattern.variants = written.variants
        pattern.order = ranks[written.record]
        patterns.append(pattern)
    order = len(ranks)
    for variant in _new_variants(patterns):
        variant.order = order
        order += 1
        patterns.append(variant)
    if keeps_modes:
        return patterns
    splitter = ModeSplitter(context.space, context.target.modes())
    expanded = []
    for pattern in patterns:
        copies = splitter.split(pattern)
        if copies is None:
            expanded.append(pattern)
            continue
        for copy in copies:
            copy.order = pattern.order if context.traits.matcher_keeps_modes else order
            order += 1
            expanded.append(copy)
    return expanded


def _new_variants(patterns: list[SelectionPattern]) -> list[SelectionPattern]:
    """A variant is left out if any pattern with the same list of predicates matches the same."""
    roots = {pattern.source.operator for pattern in patterns if pattern.variants}
    sources: dict[tuple[Record, ...], DistinctTrees] = {}
    for pattern in patterns:
        if pattern.source.operator in roots:
            if pattern.origin.predicates not in sources:
                sources[pattern.origin.predicates] = DistinctTrees()
            sources[pattern.origin.predicates].add(pattern.source)
    variants = []
    for pattern in patterns:
        repeated = repeated_names(pattern.source) if pattern.variants else set()
        for source in pattern.variants:
            if sources[pattern.origin.predicates].add_if_new(source, repeated):
                variants.append(pattern.with_trees(source, pattern.result, pattern.result_order))
                variants[-1].is_variant = True
    return variants


def number_scopes(context: PatternContext, checked: dict[Record, RecordPatterns]) -> None:
    """Numbers them in the order in which llvm-tblgen would have made them, since its notes show the numbers."""
    by_name = context.program.by_name
    fragments = {each.record: each for each in context.fragments.with_scopes()}
    ordered = [fragments[record] for record in by_name(list(fragments))]
    scoped = [record for record, entry in checked.items() if entry.scopes]
    instructions = [record for record in scoped if record.derives("Instruction")]
    pats = [record for record in scoped if not record.derives("Instruction")]
    scopes: list[Scope] = [scope for fragment in ordered if not fragment.is_output for scope in fragment.scopes]
    for record in by_name(instructions):
        scopes.extend(checked[record].scopes[: checked[record].binding_scopes])
    for record in sorted(instructions, key=lambda record: record.order()):
        scopes.extend(checked[record].scopes[checked[record].binding_scopes :])
    scopes.extend([scope for fragment in ordered if fragment.is_output for scope in fragment.scopes])
    for record in by_name(pats):
        scopes.extend(checked[record].scopes)
    for number, scope in enumerate(scopes, 1):
        scope.number = number
