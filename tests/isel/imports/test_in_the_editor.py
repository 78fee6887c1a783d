"""The verdict in the hover, the preview and the list of a file, and how it follows edits."""

from td_lsp.ide.hover.imports import import_hover
from td_lsp.ide.views.import_verdicts import skipped_patterns
from td_lsp.ide.views.matcher_preview import preview_matcher
from td_lsp.workspace.project import Project
from td_lsp.workspace.session import Session
from tests.support.marked import KITE
from tests.support.snapshots import MAIN, PROJECT, snapshot_of

ONES = 'def ones : SDNode<"KiteISD::ONES", SDTIntUnaryOp>;\n'
NESTED = "def : Pat<(|sub (|ones |GPR:$a), 1), (ANDN GPR:$a, GPR:$a)>;\n"
EQUIVALENT = "def : GINodeEquiv<G_CTPOP, ones>;\n"


def hover(marked, mark=0):
    section = import_hover(*marked.at(mark))
    return section and section.markdown


def test_the_hover_of_the_root_and_of_the_obstacle_names_the_cause_and_the_remedy():
    marked = snapshot_of(KITE + ONES + NESTED)
    assert hover(marked, 0) == hover(marked, 1)
    assert hover(marked).startswith("**GlobalISel**: skipped\n- At `ones`, `Main.td:3`: `ones` has no GINodeEquiv. Add")
    assert hover(marked, 2) is None


def test_a_new_equivalent_changes_the_verdict_and_types_no_pattern_again():
    before = snapshot_of(KITE + ONES + NESTED).snapshot.patterns.resolutions
    marked = snapshot_of(KITE + ONES + NESTED + EQUIVALENT)
    assert marked.snapshot.patterns.resolutions == before
    assert hover(marked) == "**GlobalISel**: imported"
    assert "skipped" in hover(snapshot_of(KITE + ONES + NESTED))


def test_the_instances_of_a_multiclass_are_counted_in_each_mode():
    text = "multiclass M<SDNode op> { def : Pat<(|op GPR:$a), (ANDN $a, $a)>; }\ndefm : M<ones>; defm : M<ctpop>;"
    assert hover(snapshot_of(KITE + ONES + text)).startswith("**GlobalISel**: 2 imported, 2 skipped\n")


def test_a_target_whose_build_does_not_run_global_isel_shows_no_verdict():
    text = KITE + "def : Pat<(ctpop GPR:$a), (ANDN $a, $a)>;"
    session = Session(Project(MAIN, PROJECT.include_dirs, backends=("-gen-dag-isel",)), None, {MAIN: text})
    session.checker.run()
    assert import_hover(session.snapshot(), MAIN, text.index("ctpop")) is None
    assert "GlobalISel" not in preview_matcher(session.snapshot(), MAIN, None).text


def test_the_preview_gives_the_verdict():
    text = preview_matcher(*snapshot_of(KITE + ONES + NESTED).at()).text
    assert "// GlobalISel: 2 skipped\n//   2 skipped: `ones` has no GINodeEquiv. Add" in text


def test_the_list_of_a_file_leads_to_each_obstacle_and_names_what_it_left_out():
    ignored = "let GISelShouldIgnore = 1 in foreach n = 1...3 in def : Pat<(|ctpop (XLenVT n)), (LUI n)>;\n"
    faulty = "def |Faulty : Pat<(ctpop GPR:$unused), (LUI 0)>;"
    marked = snapshot_of(KITE + ONES + NESTED + ignored + faulty)
    document = skipped_patterns(marked.snapshot, marked.path)
    assert [line for line in document.lines if line[:1].isdigit()] == [
        "8 patterns for GlobalISel: 2 skipped, 6 ignored",
        "2 skipped: `ones` has no GINodeEquiv",
        "6 ignored: `GISelShouldIgnore` is set",
        "1 record left out for errors:",
    ]
    assert [link.location.start for link in document.links] == [marked.offsets[mark] for mark in (1, 3, 4)]


def test_the_server_follows_an_edit(editor):
    document = editor.show(KITE + ONES + NESTED)
    assert "has no GINodeEquiv" in document.hover()
    assert "2 skipped" in document.command("td-lsp.skippedPatterns")["text"]
    document.replace("(ones ", "(ctpop ")
    assert document.command("td-lsp.skippedPatterns")["text"] == "2 patterns for GlobalISel: 2 imported\n"
