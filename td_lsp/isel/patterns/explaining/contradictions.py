"""Explains a type contradiction: finds the two facts that collide, and where each comes from."""

from typing import Final

from td_lsp.base.diagnostics import Diagnostic, Label
from td_lsp.base.rules.patterns import TYPE_CONTRADICTION
from td_lsp.isel.patterns.explaining.wording import (
    describe_constraint,
    describe_rule,
    describe_types,
    is_statement,
    says_it_all,
)
from td_lsp.isel.patterns.trees.places import diagnostic_at, place_of
from td_lsp.isel.patterns.trees.tree import PatternNode, subject
from td_lsp.isel.patterns.types import constraints
from td_lsp.isel.patterns.types.constraints import Constraint, Step, steps_of
from td_lsp.isel.patterns.types.context import TypeContext
from td_lsp.isel.patterns.types.relations import relate
from td_lsp.isel.patterns.types.typesets import TypeSet, bit_numbers

_KEY_WORDS: Final = "type set is empty for each HW mode"


class Clash:
    """A constraint that left no type at `node`, or at the `other` node that it relates it to."""

    def __init__(
        self, constraint: Constraint, node: PatternNode, result: int, other: PatternNode | None, other_result: int
    ) -> None:
        self.constraint = constraint
        self.node = node
        self.result = result
        self.other = other
        self.other_result = other_result


class _Fact:
    """The step that first gave a node types which collide, traced back through the ties that passed them on."""

    def __init__(self, step: Step, links: list[Step]) -> None:
        self.step = step
        self.links = links


def explain(context: TypeContext, clash: Clash) -> Diagnostic:
    node, other, constraint = clash.node, clash.other, clash.constraint
    attempt = Step(constraint, subject(node), place_of(node), clash.result, context.space.unknown)
    own_types = node.types[clash.result]
    if other is None:
        own = _fact(
            context, node.history, clash.result, constraint.types if constraint.kind < constraints.SAME_NAME else None
        )
        if own is None or own_types.is_empty:
            return _lacking(context, node, attempt)
        return _collision(context, node, [own, _Fact(attempt, [])], [], "")
    other_types = other.types[clash.other_result]
    if own_types.is_empty or other_types.is_empty:
        return _lacking(context, node if own_types.is_empty else other, attempt)
    is_apart = _share_no_mode(own_types, other_types)
    is_direct = _is_tie(constraint) and not is_apart
    first = _fact(context, node.history, clash.result, other_types if is_direct else None)
    second = _fact(context, other.history, clash.other_result, own_types if is_direct else None)
    facts = [
        fact for fact in (None if constraint.kind == constraints.TYPE_SMALLER else first, second) if fact is not None
    ]
    culprit = _culprit(clash, other)
    if is_direct:
        return _collision(context, culprit, facts, [attempt], "")
    return _collision(
        context, culprit, facts, [], _apart(context, facts) if is_apart else _unrelated(context, clash, other)
    )


def _culprit(clash: Clash, other: PatternNode) -> PatternNode:
    """Of two nodes, blames the later one, and the result rather than the source."""
    kind = clash.constraint.kind
    if kind == constraints.SAME_ROOT:
        return other if other.extent is not None else clash.node
    if kind in (constraints.SAME_NAME, constraints.INLINED, constraints.TYPE_SMALLER):
        return clash.node
    return clash.node if clash.constraint.position > clash.constraint.other else other


def _fact(context: TypeContext, history: Step | None, result: int, against: TypeSet | None) -> _Fact | None:
    links: list[Step] = []
    fact = None
    while history is not None:
        steps = steps_of(history, result)
        if not steps:
            break
        step = steps[-1]
        if against is not None:
            colliding = [each for each in steps if context.space.merge(each.types, against).is_empty]
            # A tie may collide only together with what the node already was.
            if not colliding and fact is not None:
                break
            step = colliding[0] if colliding else step
        fact = _Fact(step, list(links))
        if not _is_tie(step.constraint):
            break
        links.append(step)
        history, result = step.basis, step.basis_result
    return fact


def _state(context: TypeContext, step: Step) -> str:
    """Where the step's rule is only part of the reason, adds the rule before it."""
    rule = describe_rule(context, step)
    if says_it_all(context, step):
        return rule
    earlier = [each for each in steps_of(step.previous, step.result) if not _is_tie(each.constraint)]
    reason = f"{describe_rule(context, earlier[-1])}, and {rule}" if earlier else rule
    return f"{step.subject} is {describe_types(context, step.types)} (because {reason})"


def _is_tie(constraint: Constraint) -> bool:
    return constraints.SAME_NAME <= constraint.kind < constraints.FIRST_RELATION


def _collision(
    context: TypeContext, node: PatternNode, facts: list[_Fact], ties: list[Step], headline: str
) -> Diagnostic:
    """Without a headline, the facts are the message, with the first tie that brought them together."""
    facts = sorted(facts, key=lambda fact: not is_statement(fact.step.constraint))
    stated = [_state(context, fact.step) for fact in facts]
    links = [*ties, *[link for fact in facts for link in fact.links]]
    telling = [link for link in links if link.constraint.kind in (constraints.SAME_AS, constraints.SAME_ROOT)]
    notes = list(dict.fromkeys([describe_rule(context, link) for link in _joined(telling)]))
    message = headline or _contrast(facts, stated) + (f", and {notes.pop(0)}" if notes else "")
    notes += _legality_notes(context, facts)
    labels = []
    for fact, text in zip(facts, stated, strict=True):
        span = fact.step.constraint.span if fact.step.span == place_of(node) else fact.step.span
        if span is not None:
            labels.append(Label(span, text))
        elif headline:
            notes.append(text)
    sentences = tuple([f"{note}." for note in notes])
    return diagnostic_at(TYPE_CONTRADICTION, node, _headline(message), tuple(labels), sentences)


def _contrast(facts: list[_Fact], stated: list[str]) -> str:
    if len(facts) < 2:
        return "".join(stated)
    first, second = facts[0].step, facts[1].step
    if first.subject != second.subject or not stated[1].startswith(second.subject):
        return f"{stated[0]}, but {stated[1]}"
    pronoun = "it" if first.span == second.span else "at its other use it"
    return f"{stated[0]}, but {pronoun}{stated[1].removeprefix(second.subject)}"


def _joined(ties: list[Step]) -> list[Step]:
    """Two operands that are each tied to the result are, more simply, tied to each other."""
    if len(ties) != 2 or ties[0].constraint.owner is None or ties[0].constraint.owner is not ties[1].constraint.owner:
        return ties
    first, second = ties[0].constraint, ties[1].constraint
    ends = sorted({first.position, first.other} ^ {second.position, second.other})
    if len(ends) != 2:
        return ties
    direct = Constraint(first.kind, first.types, first.owner, ends[0], ends[1])
    step = Step(direct, ties[0].subject, ties[0].span, ties[0].result, ties[0].types)
    step.fragment = ties[0].fragment
    return [step]


def _legality_notes(context: TypeContext, facts: list[_Fact]) -> list[str]:
    """Says so where one side was assumed to be legal, and the other is not."""
    if not any(fact.step.constraint.kind >= constraints.FIRST_RELATION for fact in facts):
        return []
    illegal = [fact.step.types for fact in facts if fact.step.types.anywhere & ~context.harmless_types]
    return [f"No register class holds {describe_types(context, types)}, so it is not legal" for types in illegal[:1]]


def _share_no_mode(first: TypeSet, second: TypeSet) -> bool:
    if first.is_unknown or second.is_unknown:
        return False
    return not any(first.lane(mode) and second.lane(mode) for mode in bit_numbers(first.modes | second.modes))


def _apart(context: TypeContext, facts: list[_Fact]) -> str:
    sides = [f"{fact.step.subject}, which is {describe_types(context, fact.step.types)}" for fact in facts]
    return f"no HwMode fits both {', and '.join(sides)}"


def _unrelated(context: TypeContext, clash: Clash, other: PatternNode) -> str:
    node, constraint = clash.node, clash.constraint
    first, second = node.types[clash.result], other.types[clash.other_result]
    rule = describe_constraint(context, constraint, subject(node))
    stated = node.operator.stated
    if constraint.kind == constraints.TYPE_SMALLER and stated is not None:
        first = stated.types
        own = f"the type named is {describe_types(context, first)}"
    else:
        own = f"{subject(node)} is {_candidates(context, first)}"
    message = f"{rule}, but {own} and {subject(other)} is {_candidates(context, second)}"
    vectors = context.space.vectors
    if (
        constraint.kind in (constraints.SMALLER, constraints.TYPE_SMALLER)
        and not first.is_unknown
        and not second.is_unknown
    ):
        if not relate(context.space, constraint.kind, first, second):
            message += ". Incompatible types: both must be integers, or both floats"
        elif _kinds(first, vectors).isdisjoint(_kinds(second, vectors)):
            message += ". Both must be vectors, or both scalars"
    return message


def _kinds(types: TypeSet, vectors: int) -> set[bool]:
    return {vectors >> number & 1 == 1 for number in bit_numbers(types.anywhere)}


def _candidates(context: TypeContext, types: TypeSet) -> str:
    if not types.is_unknown:
        return describe_types(context, types)
    return f"one of the legal types ({describe_types(context, context.space.of_lanes({0: context.space.legal}))})"


def _lacking(context: TypeContext, node: PatternNode, attempt: Step) -> Diagnostic:
    """The constraint failed on its own, or the node came from a fragment with no type left."""
    emptying = [step for step in steps_of(node.history, attempt.result) if step.types.is_empty]
    step = emptying[0] if emptying else attempt
    while step.basis is not None and step.basis.types.is_empty:
        step = step.basis
    rule = describe_rule(context, step)
    before = [each for each in steps_of(step.previous, step.result) if not each.types.is_empty]
    but = _state(context, before[-1]) if before else "no register class of the target has a type that fits"
    return diagnostic_at(TYPE_CONTRADICTION, node, _headline(f"{rule}, but {but}"))


def _headline(message: str) -> str:
    return f"Type contradiction: {message}; {_KEY_WORDS}"
