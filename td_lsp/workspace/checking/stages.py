"""Sorts a root's back ends and the lints into the stages of checking."""

from collections.abc import Mapping, Sequence

from td_lsp.backends.dag_isel import DAG_ISEL
from td_lsp.checks.batch import Batch
from td_lsp.checks.protocol import Check, Run
from td_lsp.lints.registry import LINTS
from td_lsp.machine.target import Target
from td_lsp.workspace.checking.agenda import Stage


def batches_of(target: Target, runs: Sequence[Run], levels: Mapping[str, str]) -> dict[Stage, Batch]:
    first, others, lints = Batch(target), Batch(target), Batch(target)
    for run in runs:
        if run.backend is DAG_ISEL:
            first.add_run(run, [])
    for run in runs:
        others.add_run(run, [first])
    for lint in LINTS:
        if not lint.is_optional or any(levels.get(rule.code, "off") != "off" for rule in lint.rules):
            _add_lint(lints, lint, runs)
    return {Stage.DAG_ISEL: first, Stage.OTHER_BACKENDS: others, Stage.LINTS: lints}


def _add_lint(batch: Batch, lint: type[Check], runs: Sequence[Run]) -> None:
    """A lint reads what its back end reads. One that was asked for also runs where the build's runs are unknown."""
    needed = next((run for run in runs if run.backend.flag == lint.needs_backend), None)
    if needed is not None:
        batch.add(lint, needed.options).reads_extension = needed.reads_extension
    elif not lint.needs_backend or (lint.is_optional and not any(run.is_listed for run in runs)):
        batch.add(lint, {})
