"""What an edit recomputes, and in which order."""

import gc
import sys
from dataclasses import replace

import pytest

from td_lsp.backends.shared.patterns import PatternCheck
from td_lsp.base.diagnostics import Severity
from td_lsp.lsp.worker.garbage import Garbage
from td_lsp.workspace.checking.agenda import Stage
from td_lsp.workspace.session import Session
from tests.support.marked import KITE
from tests.support.snapshots import FOLDER, MAIN, PROJECT
from tests.workspace.edit_scripts import FILES

TEXTS = {str(FOLDER / f"{name}.td"): text for name, text in FILES.items()}
CLASSES, USES = str(FOLDER / "Classes.td"), str(FOLDER / "Uses.td")


def finish(session):
    """Returns the first words of each statement that was checked for the language, and for selection."""
    checked = {check: {} for check in Stage}
    checker = session.checker
    while True:
        if checker.is_settled and checker.agenda:
            unit, check, _ = checker.agenda.peek()
            checked[check][unit] = unit.piece.text.partition("<")[0]
        if not checker.step():
            return list(checked[Stage.LANGUAGE].values()), list(checked[Stage.DAG_ISEL].values())


@pytest.fixture(scope="module")
def shared_session():
    return Session(PROJECT, None, TEXTS)


@pytest.fixture
def session(shared_session):
    shared_session.update(TEXTS)
    shared_session.checker.run()
    return shared_session


def edit(session, path, old, new):
    assert old in TEXTS[path]
    session.update({path: TEXTS[path].replace(old, new, 1)})
    return finish(session)


def test_a_comment_recomputes_nothing(session):
    assert edit(session, CLASSES, "defvar", "// A comment.\ndefvar") == ([], [])


def test_a_pattern_recomputes_only_itself(session):
    assert edit(session, USES, "smax", "umax") == (["def : Pat"], ["def : Pat"])


def test_an_inserted_anonymous_def_leaves_later_ones_alone(session):
    assert edit(session, USES, "defm DIVS", "def : BinaryPat<rotr, SUBrr>;\ndefm DIVS")[0] == ["def : BinaryPat"]


def test_a_class_recomputes_its_users_and_theirs_with_the_edited_statement_first(session):
    language, selection = edit(session, CLASSES, "Instruction result>", "Instruction result >")
    assert language[:2] == ["class BinaryPat", "multiclass Divide"]
    assert sorted(name.split()[-3] for name in language[2:]) == ["DIVS", "DIVU", "def"]
    assert len(selection) == 3


def test_a_register_class_rechecks_every_pattern_but_reruns_only_its_users(session):
    language, selection = edit(session, CLASSES, "[i16], 16", "[i8], 8")
    assert language == ["def Narrow : RegisterClass", "let mayLoad = false in\ndef MIN : Binary", "def : Pat"]
    assert "defm ADD : Arithmetic" in selection


def test_the_focused_file_comes_first_then_other_open_files_then_the_rest(tmp_path):
    for name in ("Closed", "Open", "Focused"):
        (tmp_path / f"{name}.td").write_text(f"def {name};")
    root = 'include "Closed.td"\ninclude "Open.td"\ninclude "Focused.td"\n'
    project = replace(PROJECT, include_dirs=(str(tmp_path),))
    texts = {MAIN: root, **{str((tmp_path / f"{name}.td").resolve()): f"def {name};" for name in ("Open", "Focused")}}
    assert finish(Session(project, None, texts)) == (["def Focused;", "def Open;", "def Closed;"], [])


def test_selection_is_checked_only_once_a_target_is_begun():
    headers = 'include "llvm/Target/Target.td"\n'
    session = Session(PROJECT, None, {MAIN: headers})
    assert finish(session)[1] == [] and session.findings() == [] and session.snapshot().patterns is None
    session.update({MAIN: KITE + "def : Pat<(add 1), (add 2)>;\n"})
    assert finish(session)[1] and session.findings() and session.snapshot().patterns is not None
    session.update({MAIN: headers})
    assert finish(session)[1] == [] and session.findings() == []


@pytest.mark.pure_python
def test_a_bug_of_ours_in_one_pattern_costs_that_one_only(monkeypatch):
    dead_name = "Pat<(udiv GPR:$left, GPR:$unused), (ADDrr GPR:$left, GPR:$left)>;\n"
    session = Session(PROJECT, None, {MAIN: f"{KITE}def Cursed : {dead_name}def Other : {dead_name}"})
    sound = PatternCheck.check_record
    monkeypatch.setattr(
        PatternCheck, "check_record", lambda self, it: {}[0] if it.name == "Cursed" else sound(self, it)
    )
    session.checker.run()
    errors = [(each.location.line, each.rule.code) for each in session.findings() if each.severity is Severity.ERROR]
    assert errors == [(2, "internal-error"), (3, "dead-named-input")]


def test_memory_stays_level_over_a_thousand_edits(session):
    """With the collector off, as in a worker."""
    garbage, blocks = Garbage(), []
    gc.disable()
    try:
        for number in range(1000):
            if number % 50:
                session.update({USES: TEXTS[USES].replace("(XLenVT 3)", f"(XLenVT {number})")})
            else:
                session.update({CLASSES: TEXTS[CLASSES].replace('"op"', f'"op{number}"')})
            session.checker.run()
            if number % 50 == 49:
                session.findings()
                garbage.tidy(session.checker.records_made)
                blocks.append(sys.getallocatedblocks())
    finally:
        gc.unfreeze()
        gc.enable()
    assert blocks[-1] - blocks[3] < 800, "less than one block an edit"
