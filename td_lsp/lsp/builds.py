"""The whole matcher, for the handlers that run in a builder."""

import os
from typing import Final

from td_lsp.base.diagnostics import Severity
from td_lsp.lsp.errors import RequestError
from td_lsp.lsp.request import Request
from td_lsp.workspace.build import Build, MatcherBuilder, Refusal
from td_lsp.workspace.checking.report import Reporter

_MOST_ERRORS_NAMED: Final = 3


def whole_build(request: Request) -> Build:
    """Returns a build that has a table, made once for all commands. Refuses the request if there can be none."""
    snapshot = request.snapshot

    def make() -> Build:
        # A build that was broken off is not gone on with.
        kept = snapshot.lasting.pop(MatcherBuilder, None)
        builder = (
            kept
            if isinstance(kept, MatcherBuilder)
            else MatcherBuilder(snapshot.project, snapshot.files, snapshot.cache, is_edited=True)
        )
        built = builder.build(request.progress, request.is_language_checked)
        snapshot.lasting[MatcherBuilder] = builder
        return built

    try:
        built = snapshot.remember("build", make)
    except Refusal as refusal:
        raise RequestError(str(refusal).replace("--llvm-version", "the setting llvmVersion")) from None
    if built.has_errors:
        reporter = Reporter.of(snapshot.project, snapshot.files, snapshot.cache, keep_errors=True)
        errors = [each for each in reporter.report(built.outline, built.diagnostics) if each.severity is Severity.ERROR]
        named = [f"{os.path.basename(each.location.path)}:{each.location.line}: {each.message}" for each in errors]
        count = "an error" if len(errors) == 1 else f"{len(errors)} errors"
        headline = f"{os.path.basename(snapshot.project.root)} has {count}, so its matcher cannot be built."
        raise RequestError("\n".join([headline, *named[:_MOST_ERRORS_NAMED]]))
    return built
