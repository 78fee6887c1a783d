"""Turns a list of alternatives into a tree that does each shared step once, and tries them in an equivalent order."""

from typing import Any

from td_lsp.isel.matcher.exclusion import excludes, is_selective
from td_lsp.isel.matcher.kind import Kind
from td_lsp.isel.matcher.kinds import checks, control
from td_lsp.isel.matcher.opcodes import CURRENT
from td_lsp.isel.matcher.steps import Block, Branch, Step, TypeCheck


def factor(alternatives: list[Block]) -> list[Step]:
    """Returns steps that do what the first alternative to succeed does. The alternatives are used up."""
    shared: list[Step] = []
    while True:
        groups = _group(_flatten(alternatives))
        if len(groups) > 1:
            return shared + _choose([_merge(group) for group in groups])
        alternatives = groups[0]
        first = alternatives[0].steps
        if len(alternatives) == 1 or len(first) == 1:
            return shared + first
        shared.append(_take_first_step(alternatives))


def _flatten(alternatives: list[Block]) -> list[Block]:
    """Factors again the scopes that the alternatives end in, and lifts the arms of those that are only a scope."""
    flat: list[Block] = []
    for alternative in alternatives:
        steps = alternative.steps
        last = steps[-1]
        if last.kind is control.SCOPE and isinstance(last, Branch):
            steps.pop()
            steps.extend(factor(last.arms))
            first = steps[0]
            if first.kind is control.SCOPE and isinstance(first, Branch):
                flat.extend(first.arms)
                continue
        flat.append(alternative)
    return flat


def _take_first_step(group: list[Block]) -> Step:
    step = group[0].steps[0]
    for alternative in group:
        alternative.steps.pop(0)
    return step


def _merge(group: list[Block]) -> Block:
    """Joins alternatives that start alike. Of those that are alike to their end, only the first is kept."""
    first = group[0]
    if len(group) == 1 or len(first.steps) == 1:
        return first
    shared = _take_first_step(group)
    steps = factor(group)
    steps.insert(0, shared)
    return Block(steps)


def _group(alternatives: list[Block]) -> list[list[Block]]:
    """Gathers the alternatives that start alike, as far as that cannot change which one wins."""
    groups = []
    waiting = alternatives[::-1]
    while waiting:
        for group in _take_run(waiting):
            _gather(group, waiting)
            groups.append(group)
    return groups


def _take_run(waiting: list[Block]) -> list[list[Block]]:
    """Takes the next alternative off a stack, with those after it whose first steps are equal or exclude each other.

    Sorting such a run by its first steps needs no search, which keeps thousands of constants or opcodes linear.
    """
    first = waiting[-1].steps[0]
    if not is_selective(first):
        return [[waiting.pop()]]
    by_identity: dict[int, list[Block]] = {}
    while waiting:
        step = waiting[-1].steps[0]
        if step.kind is not first.kind or step.child != first.child or not is_selective(step):
            break
        group = by_identity.get(step.identity)
        if group is None:
            by_identity[step.identity] = [waiting.pop()]
        else:
            group.append(waiting.pop())
    return list(by_identity.values())


def _gather(group: list[Block], waiting: list[Block]) -> None:
    """Moves to a group the alternatives of a stack that start like it, and may pass the ones in between."""
    leader = group[0].steps[0]
    if isinstance(leader, Branch):
        return
    passed: list[Block] = []
    while waiting:
        steps = waiting[-1].steps
        if steps[0].identity == leader.identity:
            group.append(waiting.pop())
        elif excludes(leader, steps[0]):
            passed.append(waiting.pop())
        elif not _hoist_rival(leader, steps):
            break
    passed.reverse()
    waiting.extend(passed)


def _hoist_rival(leader: Step, steps: list[Step]) -> bool:
    """Moves a later check to the front if it equals or excludes the leader. Says whether it did."""
    if not leader.kind.is_pure_check:
        return False
    position = _find_hoistable(steps, leader.kind, leader.child != CURRENT)
    if position <= 0:
        return False
    rival = steps[position]
    if rival.identity != leader.identity and not excludes(leader, rival):
        return False
    steps.insert(0, steps.pop(position))
    return True


def _find_hoistable(steps: list[Step], kind: Kind[Any], on_child: bool) -> int:
    """Returns the position of the first check of a kind if it could come first, and otherwise -1."""
    for position, step in enumerate(steps):
        if step.kind is kind and (step.child != CURRENT) == on_child:
            return position
        if not step.kind.is_passable:
            break
    return -1


def _choose(arms: list[Block]) -> list[Step]:
    """Returns the quickest way to pick among arms that share nothing more."""
    if _all_check_opcode(arms):
        for arm in arms:
            arm.guard = arm.steps.pop(0)
        return [Branch(control.SWITCH_OPCODE, arms)]
    if _all_check_type(arms):
        return _switch_on_type(arms)
    return [Branch(control.SCOPE, arms)]


def _all_check_opcode(arms: list[Block]) -> bool:
    return all(arm.steps[0].kind is checks.CHECK_OPCODE for arm in arms)


def _all_check_type(arms: list[Block]) -> bool:
    """A switch reads only the first result, and compares types as they are."""
    for arm in arms:
        position = _find_hoistable(arm.steps, checks.CHECK_TYPE, False)
        check = arm.steps[position]
        if position < 0 or not isinstance(check, TypeCheck) or check.number != 0:
            return False
        if check.type.only is None or check.type.is_one_of("iPTR", "cPTR"):
            return False
    return True


def _switch_on_type(arms: list[Block]) -> list[Step]:
    guards: dict[int, Step] = {}
    cases: dict[int, list[Block]] = {}
    for arm in arms:
        check = arm.steps.pop(_find_hoistable(arm.steps, checks.CHECK_TYPE, False))
        first = arm.steps[0]
        if check.identity in cases:
            cases[check.identity].append(arm)
        else:
            guards[check.identity] = check
            is_scope = first.kind is control.SCOPE
            cases[check.identity] = first.arms if is_scope and isinstance(first, Branch) else [arm]
    blocks = []
    for identity, members in cases.items():
        blocks.append(Block(factor(members) if len(members) > 1 else members[0].steps, guards[identity]))
    if len(blocks) > 1:
        return [Branch(control.SWITCH_TYPE, blocks)]
    return [*guards.values(), *blocks[0].steps]
