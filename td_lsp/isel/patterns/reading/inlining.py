"""Replaces each use of a fragment by its alternatives."""

from __future__ import annotations

from itertools import product
from typing import TYPE_CHECKING

from td_lsp.analysis.faults import Fault, over_limit
from td_lsp.analysis.records.record import Record
from td_lsp.base.diagnostics import Diagnostic
from td_lsp.base.rules.patterns import INVALID_PREDICATE, OPERAND_COUNT
from td_lsp.isel.patterns.inference.propagation import Inference
from td_lsp.isel.patterns.trees import kinds
from td_lsp.isel.patterns.trees.places import counted, fault_at
from td_lsp.isel.patterns.trees.tree import PatternNode, PredicateCall, ScopedName
from td_lsp.machine.rejection import found_in

if TYPE_CHECKING:
    from td_lsp.isel.patterns.reading.context import PatternContext


def inline_all(context: PatternContext, inference: Inference, trees: list[PatternNode]) -> list[PatternNode]:
    """Alternatives share their leaves, as in llvm-tblgen, so what one learns of a leaf's type holds for all."""
    alternatives: list[PatternNode] = []
    for tree in trees:
        _inline(context, inference, tree, alternatives, 0)
    return alternatives


def _inline(
    context: PatternContext, inference: Inference, node: PatternNode, alternatives: list[PatternNode], depth: int
) -> None:
    record = node.operator.record
    limits = context.limits
    if depth > 2 * limits.nesting:
        raise over_limit(node.span, "With its fragments, this pattern is too deep", limits.nesting, "nesting")
    if node.operator.kind == kinds.FRAGMENT and record is not None:
        _inline_fragment(context, inference, node, record, alternatives, depth)
        return
    if not node.children:
        alternatives.append(node)
        return
    inlined: list[PatternNode] = []
    ends: list[int] = []
    is_plain = True
    for child in node.children:
        _inline(context, inference, child, inlined, depth + 1)
        ends.append(len(inlined))
        is_plain = is_plain and len(inlined) == len(ends)
    inference.spend(len(inlined), node.span)
    if is_plain:
        alternatives.append(node.with_children(inlined))
        return
    choices = [inlined[start:end] for start, end in zip([0, *ends[:-1]], ends, strict=True)]
    for children in product(*choices):
        if len(alternatives) >= limits.variants:
            raise over_limit(node.span, "This pattern has too many alternatives", limits.variants, "variants")
        alternatives.append(node.with_children(list(children)))


def _inline_fragment(
    context: PatternContext,
    inference: Inference,
    use: PatternNode,
    record: Record,
    alternatives: list[PatternNode],
    depth: int,
) -> None:
    fragment = context.fragments.written(record)
    templates = context.fragments.trees_for(fragment, inference.fragment)
    if len(use.children) != len(fragment.arguments):
        needed = counted(len(fragment.arguments), "operand")
        raise fault_at(OPERAND_COUNT, use, f"'{record.label}' fragment requires {needed}, not {len(use.children)}")
    predicate = fragment.predicate
    if predicate.has_two_gisel_codes:
        message = f"'{record.label}' can't have GISelPredicateCode *and* GISelLeafPredicateCode"
        raise Fault(found_in(record, Diagnostic(INVALID_PREDICATE, record.span, message)))
    scope = context.new_scope() if predicate.uses_operands else None
    if scope is not None:
        inference.scopes.append(scope)
    arguments: dict[str, PatternNode] = {}
    for index, name in enumerate(fragment.arguments):
        argument = use.children[index]
        if scope is not None:
            argument = argument.clone()
            argument.aliases = (*argument.aliases, ScopedName(scope, name))
        arguments[name] = argument
    calls = use.calls if predicate.is_always_true else (PredicateCall(predicate, scope), *use.calls)
    for template in templates:
        tree = _instance(inference, template, use, use.fragment or record, arguments)
        tree.name = use.name
        tree.name_span = use.name_span
        tree.extent = use.extent
        tree.calls = tree.calls + calls
        for index in range(min(len(tree.types), len(use.types))):
            inference.follow(tree, index, use, index, context.inlined)
        _inline(context, inference, tree, alternatives, depth + 1)


def _instance(
    inference: Inference, template: PatternNode, use: PatternNode, fragment: Record, arguments: dict[str, PatternNode]
) -> PatternNode:
    """Copies a tree of a fragment. The operands of the use replace its placeholders, casts and all."""
    children = template.children
    if children:
        inference.spend(len(children), use.span)
        children = []
        for child in template.children:
            kind = child.operator.kind
            argument = arguments.get(child.name) if kind == kinds.PLACEHOLDER or kind == kinds.BARE_NAME else None
            children.append(argument or _instance(inference, child, use, fragment, arguments))
    copy = template.with_children(children)
    copy.span = use.span
    copy.extent = None
    copy.fragment = fragment
    return copy
