"""The benchmarks' inputs, steps and tables. No time is asserted."""

import shutil

import pytest

from benchmarks.checkout import measure
from benchmarks.commands import Commands
from benchmarks.growing import KITE, SHAPES, runs_of_the_build
from benchmarks.measuring import Cost, StepFailed
from benchmarks.places import choose_places
from benchmarks.tables import Figures, Row, table_of
from td_lsp.workspace.project import Project
from td_lsp.workspace.session import Session
from tests.support.reference import Verdict, reference_include_dirs, reference_tblgen, run_tblgen
from tests.support.snapshots import MAIN, STRICT_PROJECT


def checked(text):
    project = Project(MAIN, STRICT_PROJECT.include_dirs, backends=tuple(runs_of_the_build()))
    session = Session(project, None, {MAIN: text})
    session.checker.run()
    return session


@pytest.mark.parametrize("shape", SHAPES)
def test_a_grown_target_has_no_findings_and_no_paused_check(shape):
    session = checked(SHAPES[shape](20))
    assert (session.findings(), session.checker.pauses()) == ([], [])
    kind = "Pattern" if shape == "patterns" else "Instruction"
    assert sum(record.span.anchor.source.path == MAIN for record in session.checker.program.derived(kind)) == 20


@pytest.mark.parametrize("flag", ["asm-matcher", "asm-writer", "dag-isel", "disassembler", "emitter", "subtarget"])
def test_llvm_tblgen_accepts_a_grown_target(flag):
    theirs = run_tblgen(SHAPES["instructions"](15), f"-gen-{flag}")
    assert theirs.verdict is Verdict.ACCEPTED, theirs.messages


def test_places(tmp_path):
    root = tmp_path / "Toy.td"
    root.write_text(
        "class Named<SDNode node> : Pat<(node GPR:$named), (NEG $named)>;\n"
        "class Inner<dag source>\n  : Inst<[(set GPR:$rd, source)]>;\n"
        "class Function<SDNode node> {\n  list<dag> ret = [(set GPR:$rd, (node GPR:$rs))];\n}\n"
        "multiclass Outer<dag source> { def a : Inner<source>; def b : Inner<source>; }\n"
        "defm A : Outer<(abs)>;\ndefm B : Outer<(ctlz)>;\n"
        "def : Named<abs>;\ndef : Named<ctlz>;\ndef : Named<cttz>;\n"
        "def NEG : Inst<0x12>;\n"
        "foreach n = [1, 2] in {\n"
        + "def : Pat<(sub GPR:$value, n), (SUB $value)>;\n" * 4
        + "}\n"
        + "".join(f"def : Pat<(add GPR:$value, {number}),\n  (ADD{number} $value)>;\n" for number in range(3))
    )
    places = choose_places(Commands(tmp_path, root, "", tmp_path).outline.pieces, tmp_path)
    assert (str(places.pattern), places.operand.text, places.instruction.text) == ("Toy.td:22", "value", "ADD1")
    assert [(each.name.text, each.place.text) for each in places.instantiated] == [
        ("Inner", "source"),
        ("Named", "GPR:$named"),
    ]
    assert [name.text for name in places.mentioned] == ["Named", "Inner"]
    assert [each.place.text for each in places.encoded] == ["def NEG : Inst<0x12>;"]


def test_the_table_tells_a_failed_step_from_one_that_does_not_apply():
    first = Figures("A", Cost(2, 100), {Row.ENCODING_EDIT: 0.05, Row.SERVER_MEMORY: 1500, Row.DIFF: 3})
    second = Figures("B", Cost(0.5, 80), {Row.SERVER_MEMORY: 40, Row.DIFF: 1})
    with second.measuring(Row.DIFF):
        raise StepFailed("it found nothing")
    assert table_of([first, second]).splitlines()[2:] == [
        "| `llvm-tblgen` | 2.0 s, 100 MB | 500 ms, 80 MB |",
        "| Encoding edit | 50 ms (0.025) | none |",
        "| Server memory, after Generate Matcher | 1,500 MB (15.0) | 40 MB (0.50) |",
        "| `td-lsp diff` | 3.0 s (1.5) | failed |",
    ]


def test_only_prose_may_differ_in_the_matcher(tmp_path):
    (tmp_path / "Toy.td").touch()
    commands, matcher = Commands(tmp_path, tmp_path / "Toy.td", "", tmp_path), tmp_path / "ours.inc"
    (tmp_path / "expected.inc").write_text("/* 0*/ OPC_Scope, /*#*/1, // Theirs\n")
    matcher.write_text("OPC_Scope, 1, // Ours\n")
    commands.check_is_expected(matcher)
    matcher.write_text("OPC_Scope, 2,\n")
    with pytest.raises(StepFailed):
        commands.check_is_expected(matcher)


def test_every_step_works_on_the_example(tmp_path, monkeypatch):
    monkeypatch.setattr("benchmarks.editing.QUICK_REPEATS", 1)
    monkeypatch.setattr("benchmarks.editing.SLOW_REPEATS", 1)
    folder, include = tmp_path / "llvm/lib/Target/Kite", tmp_path / "llvm/include"
    shutil.copytree(KITE, folder, ignore=shutil.ignore_patterns("Mistakes.td", "KiteCombiner.td"))
    runs = "tablegen(LLVM A.inc -gen-dag-isel)\ntablegen(LLVM B.inc -gen-disassembler)\n"
    (folder / "CMakeLists.txt").write_text(f"set(LLVM_TARGET_DEFINITIONS Kite.td)\n{runs}")
    _, shadows, headers = reference_include_dirs()
    for path in [*headers.glob("llvm/**/*.td"), *headers.glob("llvm/Config/llvm-config.h")]:
        name = path.relative_to(headers)
        (include / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(shadows / name if (shadows / name).exists() else path, include / name)
    figures = measure(tmp_path, folder / "Kite.td", str(reference_tblgen()), with_whole_build=True)
    assert (figures.failed, set(figures.values)) == (set(), set(Row))
