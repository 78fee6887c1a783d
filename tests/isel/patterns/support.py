"""Checks snippets that follow the Kite example."""

from dataclasses import replace

from td_lsp.base.diagnostics import Severity
from td_lsp.isel.patterns.trees.printing import show
from td_lsp.workspace.session import Session
from tests.support.marked import KITE
from tests.support.snapshots import MAIN, PROJECT, snapshot_of

VECTORS = """
foreach n = 0...3 in def V#n : KiteReg<"v"#n, n>;
def VR : RegisterClass<"Kite", [v4i32, v2i64, v4f32], 128, (add V0, V1, V2, V3)>;
let hasSideEffects = false, mayLoad = false, mayStore = false in {
  def VNEG : KiteInst<(outs VR:$d), (ins VR:$s), "vneg">;
  def VSUB : KiteInst<(outs VR:$d), (ins VR:$l, VR:$r), "vsub">;
}
"""


def snapshot(text, **project):
    """Keyword arguments replace fields of the project, such as its limits."""
    if not project:
        return snapshot_of(KITE + text).snapshot
    session = Session(replace(PROJECT, **project), None, {MAIN: KITE + text})
    session.update({MAIN: KITE + text})
    session.checker.run()
    return session.snapshot()


def findings(text, **project):
    return snapshot(text, **project).findings()


def errors(text, **project):
    return [finding for finding in findings(text, **project) if finding.severity is Severity.ERROR]


def only_error(text, **project):
    found = errors(text, **project)
    assert len(found) == 1, [finding.message for finding in found]
    return found[0]


def underlined(place):
    return place.location.source.text[place.location.start : place.location.end]


def applied(fix):
    """Returns the snippet with the fix's edits made."""
    edits = sorted(((edit.span.locate(), edit.text) for edit in fix.edits), key=lambda edit: -edit[0].start)
    text = edits[0][0].source.text
    for location, new in edits:
        assert location.path == MAIN
        text = text[: location.start] + new + text[location.end :]
    return text.removeprefix(KITE)


def table(text):
    """Returns the checker, and the snippet's own patterns as the table gets them."""
    checked = snapshot(text)
    problems = [finding.message for finding in checked.findings() if finding.severity is Severity.ERROR]
    assert not problems, problems
    patterns = checked.patterns.all_patterns()
    return checked.patterns, [each for each in patterns if each.record.chain()[-1].span.locate().path == MAIN]


def notes(text, side="source", mode="DefaultMode"):
    """Returns one side of the snippet's patterns in one HwMode, with `{ *:[i32] }` shortened to `i32`."""
    checker, patterns = table(text)
    chosen = [pattern for pattern in patterns if pattern.mode is None or pattern.mode.name == mode]
    return [show(getattr(pattern, side), checker.target).replace("{ *:[", "").replace("] }", "") for pattern in chosen]
