"""Shortens one pattern's steps with the opcodes that work on an operand without moving to it."""

from typing import Final

from td_lsp.isel.matcher import kinds
from td_lsp.isel.matcher.kinds import Kind
from td_lsp.isel.matcher.pool import StepPool
from td_lsp.isel.matcher.steps import Step

# The operands for which a kind has such opcodes.
_CHILD_FORMS: Final[dict[Kind, tuple[int, int]]] = {
    kinds.RECORD: (0, 7),
    kinds.CHECK_TYPE: (0, 7),
    kinds.CHECK_SAME: (0, 3),
    kinds.CHECK_INTEGER: (0, 4),
    kinds.CHECK_CONDITION_CODE: (2, 2),
}


def contract(steps: list[Step], pool: StepPool) -> list[Step]:
    """Returns steps with the same effect."""
    shorter: list[Step] = []
    position = 0
    while position < len(steps):
        step = steps[position]
        position += 1
        if step.kind is kinds.MOVE_CHILD:
            position = _visit_child(steps, position, step, shorter, pool)
        elif step.kind is kinds.RECORD and steps[position].kind is kinds.CHECK_OPCODE:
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
    leaves_at_once = steps[end].kind is kinds.MOVE_PARENT
    if (
        shorter
        and shorter[-1].kind is kinds.MOVE_PARENT
        and not (leaves_at_once and _is_short_visit(steps, start, end))
    ):
        shorter[-1] = pool.plain(kinds.MOVE_SIBLING, child)
        return start
    for position in range(start, end):
        shorter.append(steps[position].on_child(child))
    if leaves_at_once:
        return end + 1
    shorter.append(move)
    return end


def _has_child_form(step: Step, child: int) -> bool:
    operands = _CHILD_FORMS.get(step.kind)
    if operands is None or (step.kind is kinds.CHECK_TYPE and step.number != 0):
        return False
    return operands[0] <= child <= operands[1]


def _is_short_visit(steps: list[Step], start: int, end: int) -> bool:
    """Says whether LLVM gives up a move to a sibling for these steps: one, and perhaps a type check after it."""
    if end - start != 2:
        return end - start < 2
    return steps[start + 1].kind is kinds.CHECK_TYPE and steps[start].kind is not kinds.CHECK_CONDITION_CODE
