"""The first errors of a start or a large edit come before most statements have run."""

import pytest

from td_lsp.workspace.session import Session
from tests.support.marked import KITE
from tests.support.snapshots import FOLDER, MAIN, PROJECT

OPEN = str(FOLDER / "Open.td")
FAULTY = "def : Pat<(XLenVT (ctlz (f32 GPR:$v))), (COPY $v)>;"
UNRELATED = "def Unrelated;"


def session_of(before, text):
    session = Session(PROJECT, None, {MAIN: f'{KITE}{UNRELATED}{before}\ninclude "Open.td"', OPEN: text})
    session.checker.lookout.fewest_for_a_look = 0
    session.checker.agenda.focus([OPEN])
    return session


def codes(session):
    return [finding.rule.code for finding in session.findings() if finding.severity.value == "error"]


def early_codes(session):
    checker = session.checker
    while not checker.lookout.has_news and not checker.is_settled:
        checker.step()
    return codes(session) if checker.lookout.has_news else []


def has_run(session, text):
    return any(unit.alive for unit in session.checker.program.units if unit.piece.text == text)


def test_an_error_of_the_open_file_comes_before_unrelated_statements_run():
    session = session_of("", FAULTY)
    assert early_codes(session) == ["type-contradiction"]
    assert not has_run(session, UNRELATED)
    while session.checker.step():
        assert codes(session) in (["type-contradiction"], [])
    assert codes(session) == ["type-contradiction"]


@pytest.mark.parametrize(
    "maker",
    [
        "def negated : PatFrag<(ops node:$x), (ctlz node:$x)>;",
        "multiclass M { def ated : PatFrag<(ops node:$x), (ctlz node:$x)>; } defm neg : M;",
        'multiclass M { def "ne" # NAME : PatFrag<(ops node:$x), (ctlz node:$x)>; } defm gated : M;',
        'multiclass M { def negated : PatFrag<(ops node:$x), (ctlz node:$x)>; } defm "" : M;',
        'let PredicateCode = "" in class C : PatFrag<(ops node:$x), (ctlz node:$x)>; def negated : C;',
        'foreach end = ["ted"] in def nega # end : PatFrag<(ops node:$x), (ctlz node:$x)>;',
    ],
)
def test_what_the_open_file_names_is_run_for_it(maker):
    assert early_codes(session_of(maker, FAULTY.replace("ctlz", "negated"))) == ["type-contradiction"]


def test_a_name_that_no_text_gives_away_is_no_error():
    maker = "multiclass M { def !tolower(NAME) : PatFrag<(ops node:$x), (ctpop node:$x)>; } defm COUNTED : M;"
    session = session_of(maker, "def : Pat<(XLenVT (counted GPR:$v)), (COPY $v)>;")
    assert early_codes(session) == []
    session.checker.run()
    assert codes(session) == []


def test_a_slip_in_a_class_shows_at_its_first_user():
    source = "class Unary<SDNode op> : Pat<(XLenVT (op (XLenVT GPR:$v))), (COPY $v)>;"
    users = ["def : Unary<ctpop>;", "def : Unary<ctlz>;"]
    session = session_of("", "\n".join([source, *users]))
    session.checker.run()
    session.update({OPEN: "\n".join([source.replace("(XLenVT GPR", "(f32 GPR"), *users])})
    assert early_codes(session) == ["type-contradiction"]
    assert [has_run(session, text) for text in users] == [True, False]
    session.update({OPEN: "\n".join([source, *users])})
    session.checker.run()
    assert codes(session) == []


NARROW = 'RegisterClass<"Kite", [i16], 16, (add X1, X2)>'


@pytest.mark.parametrize(
    "maker",
    [
        f"class Mark; def Narrow : Mark, {NARROW};",
        f"class Small : // Two registers.\n{NARROW}; def Narrow : Small;",
    ],
)
def test_a_register_class_that_the_open_file_does_not_name_still_makes_its_type_legal(maker):
    others = 'def Spare : RegisterClass<"Kite", [f32], 32, (add F0)>;'
    session = session_of(others + maker, "def : Pat<(i16 (add i16:$v, i16:$v)), (COPY $v)>;")
    assert early_codes(session) == []
    session.checker.run()
    assert codes(session) == []


def test_no_statement_runs_twice_when_a_list_of_values_ends_the_look():
    lister = "class Box<int n> { int v = n; } defvar one = Box<1>; defvar all = !instances<Box>();"
    session = session_of("", f"def Early; {lister}")
    session.checker.run()
    assert codes(session) == []


def test_a_record_that_was_denied_and_then_demanded_exists():
    maker = 'class Part; multiclass M { def hidden : Part; } defm "" : M;'
    user = """
        if !exists<Part>("hidden") then def Seen;
        else def Missed { Part part = hidden; }
        def : Pat<(XLenVT (ctlz (XLenVT GPR:$v))), (COPY $v)>;
    """
    session = session_of(maker, user)
    session.checker.run()
    program = session.checker.program
    assert (program.find_record("Seen") is None, program.find_record("Missed") is None) == (False, True)


def test_statements_that_a_second_edit_overtakes_are_freed():
    session = session_of("", "")
    session.checker.run()
    session.update({OPEN: 'def Brief : Predicate<"x">;'})
    session.checker.program.settle()
    record = session.checker.program.find_record("Brief")
    record.get("CondString")
    session.update({OPEN: ""})
    session.checker.run()
    assert (record.unit.records, record.frames) == ([], None)


def test_a_statement_that_is_replaced_during_the_look_leaves_no_pattern():
    lister = "class Box<int n> { int v = n; } defvar one = Box<1>; defvar all = !instances<Box>();"
    session = session_of("", f"def Named {FAULTY.removeprefix('def ')} defvar woken = Named; {lister}")
    session.checker.run()
    assert codes(session) == ["type-contradiction"]
    assert all(record.unit.alive for record in session.snapshot().patterns.checked)


def test_an_early_error_goes_with_the_target():
    session = session_of("", 'def glued : ComplexPattern<i32, 1, "f", [], [SDNPInGlue]>;')
    assert early_codes(session) == ["invalid-node"]
    session.update({MAIN: 'include "llvm/Target/Target.td"\ninclude "Open.td"'})
    session.checker.run()
    assert "invalid-node" not in codes(session)
