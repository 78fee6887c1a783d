"""Shortens one pattern's steps with the opcodes that work on an operand without moving to it."""

from td_lsp.isel.matcher.kinds import checks, control
from td_lsp.isel.matcher.pool import StepPool
from td_lsp.isel.matcher.steps import Step


def contract(steps: list[Step], pool: StepPool) -> list[Step]:
    """Returns steps with the same effect."""
    shorter: list[Step] = []
    position = 0
    while position < len(steps):
        step = steps[position]
        position += 1
        if step.kind is control.MOVE_CHILD:
            position = _visit_child(steps, position, step, shorter, pool)
        elif step.kind is control.RECORD and steps[position].kind is checks.CHECK_OPCODE:
            # With the opcode first, more patterns start alike.
            shorter.append(steps[position])
            shorter.append(step)
            position += 1
        else:
            shorter.append(step)
    return shorter


def _visit_child(steps: list[Step], start: int, move: Step, shorter: list[Step], pool: StepPool) -> int:
    """Contracts a move to an operand with what follows it from `start`. Returns the position of the rest."""
    child = move.number
    end = start
    while _has_child_form(steps[end], child):
        end += 1
    leaves_at_once = steps[end].kind is control.MOVE_PARENT
    has_left_sibling = pool.traits.has_short_forms and bool(shorter) and shorter[-1].kind is control.MOVE_PARENT
    if has_left_sibling and not (leaves_at_once and _is_short_visit(steps, start, end)):
        shorter[-1] = pool.plain(control.MOVE_SIBLING, child)
        return start
    for position in range(start, end):
        shorter.append(steps[position].on_child(child))
    if leaves_at_once:
        return end + 1
    shorter.append(move)
    return end


def _has_child_form(step: Step, child: int) -> bool:
    return step.kind.works_on_child(child) and not (step.kind is checks.CHECK_TYPE and step.number != 0)


def _is_short_visit(steps: list[Step], start: int, end: int) -> bool:
    """Says whether LLVM gives up a move to a sibling for these steps: one, and perhaps a type check after it."""
    if end - start != 2:
        return end - start < 2
    return steps[start + 1].kind is checks.CHECK_TYPE and steps[start].kind is not checks.CHECK_CONDITION_CODE
