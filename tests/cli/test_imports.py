"""`td-lsp imports`, the rule for skipped patterns, and a second root that only GlobalISel reads."""

import json
from pathlib import Path

import pytest

from td_lsp.isel.patterns.checker import PatternChecker
from td_lsp.workspace.project import Extension, Project
from td_lsp.workspace.session import Session
from td_lsp.workspace.storage.paths import canonical
from tests.cli.test_builds import FAULTY, listing
from tests.support.marked import INCLUDE_DIRS, KITE

ONES = 'def ones : SDNode<"KiteISD::ONES", SDTIntUnaryOp>;\n'
PATTERN = "def Ones : Pat<(sub 1,\n (ones GPR:$a)), (ANDN $a, $a)>;\n"
BASE = 'include "Toy.td"\n'


@pytest.fixture
def tree(td_lsp):
    def write(toy, extension=None, settings=""):
        Path("td-lsp.toml").write_text(f"include-dirs = {json.dumps(list(map(str, INCLUDE_DIRS)))}\n{settings}")
        Path("Toy.td").write_text(toy)
        if extension is not None:
            Path("More.td").write_text(BASE + extension)
            Path("CMakeLists.txt").write_text(listing(Toy="-gen-dag-isel", More="-gen-global-isel"))

    return write


def items_of(done, record):
    assert done.status == 0, done.stderr
    return [each for each in json.loads(done.stdout) if each["record"] == record]


def errors_of(done):
    return [(Path(each["file"]).name, each["code"], each["backends"]) for each in json.loads(done.stdout)]


def test_json_has_an_item_for_each_copy_at_the_def_and_points_at_the_obstacle(td_lsp, tree):
    tree(KITE + ONES + PATTERN)
    done = td_lsp("imports", "Toy.td", "--format=json")
    first, second = items_of(done, "Ones")
    assert first == second
    assert (first["line"], first["status"], first["reason"]) == (3, "skipped", "`ones` has no GINodeEquiv")
    assert first["at"] == {"file": canonical("Toy.td"), "line": 4, "column": 3} and "GINodeEquiv<" in first["remedy"]
    assert {(each["status"], each["reason"]) for each in items_of(done, "ADDrr")} == {("imported", None)}


def test_text_puts_the_cause_that_stops_most_first_and_shortens_its_places(td_lsp, tree):
    tree(KITE + ONES + "".join(f"def : Pat<(ones (XLenVT {n})), (LUI {n})>;\n" for n in range(7)))
    lines = td_lsp("imports", "Toy.td").stdout.decode().splitlines()
    assert lines[2] == "14 skipped: `ones` has no GINodeEquiv"
    assert lines[4] == "    Toy.td:3:12: (ones 0) and 1 more" and lines[9] == "    and 2 more places"
    assert "Toy.td:9:12" in td_lsp("imports", "Toy.td", "--all").stdout.decode()


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (KITE + FAULTY, "dead named input"),
        (KITE + "def : Pat<(ctpop (XLenVT timm:$a)), (LUI imm:$a)>;", "matches no instruction"),
        (
            KITE + "def : Pat<(ctpop GPR:$a), (ANDN $a, $a)> { let AddedComplexity = !div(1, !size(Predicates)); }",
            "div",
        ),
        ("def alone;", "describes no target"),
    ],
)
def test_an_error_leaves_no_verdicts(td_lsp, tree, text, words):
    tree(text)
    done = td_lsp("imports", "Toy.td", "--format=json")
    assert (done.status, done.stdout) == (1, b"") and words in done.stderr


def test_the_verdicts_are_those_of_the_root_that_global_isel_reads(td_lsp, tree):
    tree(KITE + ONES + PATTERN, "def : GINodeEquiv<G_CTPOP, ones>;")
    assert {each["status"] for each in items_of(td_lsp("imports", "Toy.td", "--format=json"), "Ones")} == {"imported"}


def test_the_rule_is_off_until_it_is_given_a_severity_and_then_covers_the_extension(td_lsp, tree):
    tree(KITE + ONES, PATTERN)
    assert errors_of(td_lsp("check", "Toy.td", "--format=json")) == []
    tree(KITE + ONES, PATTERN, '[rules]\nskipped-pattern = "hint"')
    found = json.loads(td_lsp("check", "Toy.td", "--format=json").stdout)
    assert [(each["code"], each["severity"], each["line"]) for each in found if each["file"].endswith("More.td")] == [
        ("skipped-pattern", "hint", 3)
    ]


def test_a_faulty_pattern_in_the_extension_stops_only_global_isel(td_lsp, tree):
    tree(KITE + FAULTY.replace("udiv", "sdiv"), FAULTY)
    assert errors_of(td_lsp("check", "Toy.td", "--format=json")) == [
        ("More.td", "dead-named-input", ["-gen-global-isel"]),
        ("Toy.td", "dead-named-input", ["-gen-dag-isel", "-gen-global-isel"]),
    ]
    tree(KITE, FAULTY)
    assert td_lsp("matcher", "Toy.td").status == 0
    assert td_lsp("imports", "Toy.td").status == 1


def test_a_pat_in_the_extension_does_not_give_flags_to_an_instruction_of_the_first_root(td_lsp, tree):
    kite = (INCLUDE_DIRS[0] / "Kite.td").read_text()
    kite = kite.replace(": InstrInfo;", ": InstrInfo { let guessInstructionProperties = 0; }")
    kite += 'def POP : KiteInst<(outs GPR:$rd), (ins GPR:$rs), "pop">;\n'
    selection = "def : Pat<(ctpop GPR:$a), (POP $a)>;\n"
    tree(kite + selection, "")
    before = errors_of(td_lsp("check", "Toy.td", "--format=json"))
    tree(kite, selection)
    [added] = [each for each in errors_of(td_lsp("check", "Toy.td", "--format=json")) if each not in before]
    assert added[0] == "Toy.td" and "-gen-dag-isel" in added[2]


def test_the_matcher_of_the_editor_lacks_the_patterns_of_the_extension(tree):
    tree(KITE + ONES, PATTERN)
    folders = tuple(canonical(str(folder)) for folder in (".", *INCLUDE_DIRS))
    extension = Extension(canonical("More.td"), ("-gen-global-isel",))
    session = Session(Project(canonical("Toy.td"), folders, backends=("-gen-dag-isel",), extension=extension), None, {})
    session.checker.run()
    patterns = session.checker.target.model(PatternChecker)
    assert patterns.check(session.checker.program.find_record("Ones")).patterns
    names = {pattern.record.name for pattern in patterns.all_patterns()}
    assert "ADDrr" in names and "Ones" not in names


@pytest.mark.parametrize("command", ["imports", "records", "find --unselected"])
def test_only_safe_fixes_are_named(td_lsp, tree, command):
    classes = KITE + "class A { int value; } class B { int valeu; }\n"
    tree(classes + "let valeu = 1 in def a : A;")
    assert "Change to value" in td_lsp(*command.split(), "Toy.td").stderr
    tree(classes + "let valeu = 1 in { def a : A; def b : B; }")
    printed = td_lsp(*command.split(), "Toy.td").stderr
    assert "Did you mean 'value'" in printed and "Change to value" not in printed
