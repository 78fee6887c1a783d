"""Says which checks have not run to their end, and why, so that they don't look as if they had passed."""

from contextlib import suppress
from typing import Final

from td_lsp.analysis.faults import Fault
from td_lsp.base.rules.language import INTERNAL_ERROR
from td_lsp.base.rules.target import MISSING_TARGET
from td_lsp.checks.running import RunningCheck

_MOST_PLACES: Final = 3


def pauses_of(checks: list[RunningCheck], lacks_operators: bool) -> list[str]:
    """Returns whole sentences. All work must be done."""
    sentences: list[str] = []
    awaiting_target: list[RunningCheck] = []
    blocked: list[RunningCheck] = []
    places: set[tuple[str, int, str]] = set()
    for running in checks:
        with suppress(Fault):  # Its records met that fault too.
            sentences.append(running.check.paused())
        for blocker in running.blockers.values():
            if blocker.rule is MISSING_TARGET:
                awaiting_target.append(running)
                continue
            blocked.append(running)
            # `follow_on` does not know where the error is.
            if blocker.rule is not INTERNAL_ERROR:
                location = blocker.span.locate()
                places.add((location.path, location.start, location.short_name()))
    if awaiting_target:
        sentences.append(f"{_which(awaiting_target)} are paused until there is a def of class Target.")
    if blocked:
        names = list(dict.fromkeys([name for _, _, name in sorted(places)]))
        more = f" and {len(names) - _MOST_PLACES} more" if len(names) > _MOST_PLACES else ""
        where = f" at {', '.join(names[:_MOST_PLACES])}{more}" if names else ""
        unknown = "an operator that td-lsp does not know, or on " if lacks_operators else ""
        sentences.append(
            f"{_which(blocked)} are paused, since they depend on {unknown}something that has an error{where}."
        )
    return [sentence for sentence in dict.fromkeys(sentences) if sentence]


def _which(checks: list[RunningCheck]) -> str:
    flags = sorted({flag for running in checks for flag in running.backends})
    return f"Some checks of {', '.join(flags)}" if flags else "Some lints"
