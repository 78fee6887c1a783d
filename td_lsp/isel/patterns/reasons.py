"""The steps that led to a node's type, from the log of a traced pattern."""

from td_lsp.isel.patterns import demands
from td_lsp.isel.patterns.context import Context
from td_lsp.isel.patterns.demands import Step, steps_of
from td_lsp.isel.patterns.tree import Node
from td_lsp.isel.patterns.wording import describe_step


def reasons_for(context: Context, node: Node, result: int) -> list[str]:
    """Returns them in order. Where a type came from another node, that node's steps come first."""
    steps: dict[Step, None] = {}
    _gather(node.history, result, steps)
    return list(dict.fromkeys([describe_step(context, step) for step in steps if step.demand.kind != demands.INLINED]))


def _gather(history: Step | None, result: int, steps: dict[Step, None]) -> None:
    for step in steps_of(history, result):
        if step not in steps:
            _gather(step.basis, step.basis_result, steps)
            steps[step] = None
