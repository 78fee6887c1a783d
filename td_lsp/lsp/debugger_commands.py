"""The handlers of `features.debugger`."""

from collections.abc import Callable
from dataclasses import replace
from typing import Final

from td_lsp.analysis.faults import Fault
from td_lsp.base.text import SourceText, decode, encode
from td_lsp.ide.views import debugger_report as report
from td_lsp.ide.views.debugger_patterns import pattern_drawing, records_at
from td_lsp.isel.debugger.cover import Questions
from td_lsp.isel.debugger.debugger import Debugger
from td_lsp.isel.debugger.drawing import GraphvizFailed, dag_to_dot, to_svg
from td_lsp.isel.debugger.indexes import mismatch_warning
from td_lsp.isel.debugger.logs.reader import Log, read_log
from td_lsp.isel.debugger.results import Selection
from td_lsp.lsp import shapes
from td_lsp.lsp.builds import whole_build
from td_lsp.lsp.errors import INVALID_PARAMS, RequestError
from td_lsp.lsp.linked_text import linked_text_result
from td_lsp.lsp.request import Request
from td_lsp.lsp.shapes import Json


def _debugger(request: Request) -> Debugger:
    table = whole_build(request).table
    assert table is not None
    return request.snapshot.remember("debugger", lambda: Debugger(table))


def _source(request: Request) -> SourceText:
    """An editor may have taken UTF-16 for UTF-8, so the text is read as the bytes that it came from."""
    return decode("log", encode(request.required("log", str)))


def _features(request: Request) -> str | None:
    if isinstance(features := request.optional("features", object), list):
        return ",".join(map(str, features))
    return request.optional("features", str)


def _problems(log: Log) -> list[shapes.LogProblem]:
    places = ((problem, problem.span.anchor.source.position(problem.span.start)) for problem in log.problems)
    return [{"line": line + 1, "column": column + 1, "message": each.message} for each, (line, column) in places]


def _drawing(dot: str) -> shapes.Drawing:
    try:
        return {"dot": dot, "svg": to_svg(dot)}
    except GraphvizFailed as error:
        return {"dot": dot, "svg": None, "warnings": [str(error)]}


def _select(request: Request, log: Log, questions: Questions) -> Selection:
    dags = log.pick(request.optional("stage", str), request.optional("block", str))
    questions = replace(questions, features=_features(request), processor=request.optional("mcpu", str))
    return _debugger(request).select(dags, log.origin, questions)


def _explain(request: Request) -> Json:
    log = read_log(_source(request))
    questions = Questions(request.optional("node", str), trace=bool(request.optional("trace", bool)))
    selection = _select(request, log, questions)
    drawing = _drawing(dag_to_dot(selection.replays[0].dag, selection.replays[0].groups))
    return {
        **report.replay_json(selection),
        **linked_text_result(request, report.replay_text(selection)),
        **drawing,
        "warnings": [*filter(None, [selection.warning]), *drawing.get("warnings", [])],
        "root": request.snapshot.project.root,
        "problems": _problems(log),
    }


def _why_not(request: Request) -> Json:
    log = read_log(_source(request))
    built = whole_build(request)
    patterns = _debugger(request).variants_of(records_at(built.outline, built.program, request.path, request.offset))
    selection = _select(request, log, Questions(request.optional("node", str), patterns=patterns))
    return {
        "verdicts": report.replay_json(selection)["verdicts"],
        **linked_text_result(request, report.answers_text(selection)),
        "problems": _problems(log),
    }


def _locate(request: Request) -> shapes.LinkedText:
    indexes = request.required("indexes", list)
    if not all(type(index) is int for index in indexes):
        raise RequestError("Parameter 'indexes' must be a list of integers", INVALID_PARAMS)
    spots = [_debugger(request).locator.locate(index) for index in indexes]
    return linked_text_result(request, report.spots_text(spots))


def _annotate(request: Request) -> Json:
    source = _source(request)
    annotations = _debugger(request).locator.annotate(source)
    warning = mismatch_warning(annotations)
    return {**linked_text_result(request, report.annotated_text(annotations)), "warnings": [warning] if warning else []}


def _draw_dag(request: Request) -> Json:
    log = read_log(_source(request))
    dag = log.pick(request.optional("stage", str), request.optional("block", str))[0]
    return {
        **_drawing(dag_to_dot(dag)),
        "stage": dag.stage,
        "block": dag.block,
        "available": [{"block": each.block, "stage": each.stage} for each in log.dags],
        "problems": _problems(log),
    }


def _draw_pattern(request: Request) -> shapes.Drawing:
    try:
        dot = pattern_drawing(request.snapshot, request.path, request.offset)
    except Fault:
        raise RequestError("The pattern cannot be drawn while a HwMode of the target has an error") from None
    if dot is None:
        raise RequestError("There is no pattern without errors here")
    return _drawing(dot)


HANDLERS: Final[dict[str, Callable[[Request], Json]]] = {
    "td-lsp.explainSelection": _explain,
    "td-lsp.whyNotPattern": _why_not,
    "td-lsp.locateIndex": _locate,
    "td-lsp.annotateLog": _annotate,
    "td-lsp.drawDag": _draw_dag,
    "td-lsp.drawPattern": _draw_pattern,
}
