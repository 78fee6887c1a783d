"""The steps that led to a node's type, from the log of a traced pattern."""

from td_lsp.isel.patterns.explaining.wording import describe_step
from td_lsp.isel.patterns.trees.tree import PatternNode
from td_lsp.isel.patterns.types import constraints
from td_lsp.isel.patterns.types.constraints import Step, steps_of
from td_lsp.isel.patterns.types.context import TypeContext


def reasons_for(context: TypeContext, node: PatternNode, result: int) -> list[str]:
    """Returns them in order. Where a type came from another node, that node's steps come first."""
    steps: dict[Step, None] = {}
    _gather(node.history, result, steps)
    return list(
        dict.fromkeys([describe_step(context, step) for step in steps if step.constraint.kind != constraints.INLINED])
    )


def _gather(history: Step | None, result: int, steps: dict[Step, None]) -> None:
    for step in steps_of(history, result):
        if step not in steps:
            _gather(step.basis, step.basis_result, steps)
            steps[step] = None
