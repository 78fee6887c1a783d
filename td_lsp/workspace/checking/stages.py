"""Sorts a root's back ends and the lints into the stages of checking."""

from collections.abc import Sequence

from td_lsp.backends.dag_isel import DAG_ISEL
from td_lsp.checks.batch import Batch
from td_lsp.checks.protocol import Run
from td_lsp.lints.registry import LINTS
from td_lsp.machine.target import Target
from td_lsp.workspace.checking.agenda import Stage


def batches_of(target: Target, runs: Sequence[Run]) -> dict[Stage, Batch]:
    first, others, lints = Batch(target), Batch(target), Batch(target)
    for run in runs:
        if run.backend is DAG_ISEL:
            first.add_run(run, [])
    for run in runs:
        others.add_run(run, [first])
    for lint in LINTS:
        if not lint.needs_backend or any(run.backend.flag == lint.needs_backend for run in runs):
            lints.add(lint, {})
    return {Stage.DAG_ISEL: first, Stage.OTHER_BACKENDS: others, Stage.LINTS: lints}
