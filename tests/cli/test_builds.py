"""`check` covers every run and root of a build."""

import json
from pathlib import Path

import pytest

from tests.support.marked import INCLUDE_DIRS, KITE, KITE_RUNS
from tests.support.reference import Verdict, run_tblgen

FAULTY = "def : Pat<(udiv GPR:$left, GPR:$unused), (ADDrr GPR:$left, GPR:$left)>;\n"


def listing(**flags_by_root):
    runs = (
        f"set(LLVM_TARGET_DEFINITIONS {root}.td)\ntablegen(LLVM Out {flags})\n" for root, flags in flags_by_root.items()
    )
    return "".join(runs)


@pytest.fixture
def check(td_lsp):
    def run(*words, settings="", cmake="", **files):
        Path("td-lsp.toml").write_text(f"include-dirs = {json.dumps(list(map(str, INCLUDE_DIRS)))}\n{settings}")
        Path("CMakeLists.txt").write_text(cmake)
        for name, text in files.items():
            Path(f"{name}.td").write_text(text)
        done = td_lsp("check", "--format=json", *words)
        found = [(Path(each["file"]).name, each["code"], each["backends"]) for each in json.loads(done.stdout)]
        return found, done.stderr

    return run


def test_without_a_list_the_matcher_is_checked_and_that_is_said(check):
    found, said = check("Toy.td", Toy=KITE + FAULTY)
    assert found == [("Toy.td", "dead-named-input", ["-gen-dag-isel"])]
    assert "checked Toy.td for -gen-dag-isel alone, since no CMakeLists.txt" in said


def test_only_listed_runs_count_and_an_unknown_one_is_named_once(check):
    found, _ = check("Toy.td", cmake=listing(Toy="-gen-toy-tables") * 2, Toy=KITE + FAULTY)
    assert found == [("CMakeLists.txt", "unchecked-backend", [])]


@pytest.mark.parametrize(
    ("words", "settings"), [(["--backend=--gen-dag-isel"], ""), ([], 'backends = ["-gen-dag-isel"]')]
)
def test_an_option_or_a_setting_replaces_the_list(check, words, settings):
    found, said = check("Toy.td", *words, settings=settings, cmake=listing(Toy="-gen-toy-tables"), Toy=KITE + FAULTY)
    assert found == [("Toy.td", "dead-named-input", ["-gen-dag-isel"])]
    assert said == "td-lsp: note: checked Toy.td for -gen-dag-isel\n"


def test_a_root_that_adds_to_a_listed_one_gets_its_runs(check):
    found, _ = check("More.td", cmake=listing(Toy="-gen-fast-isel"), Toy=KITE, More='include "Toy.td"\n' + FAULTY)
    assert found == [("More.td", "dead-named-input", ["-gen-fast-isel"])]


@pytest.mark.parametrize("flags", KITE_RUNS)
def test_llvm_tblgen_accepts_the_example_in_each_run_that_it_lists(flags):
    theirs = run_tblgen('include "KiteCombiner.td"\n', *flags.split())
    assert theirs.verdict is Verdict.ACCEPTED, theirs.messages


def test_a_run_with_a_macro_reads_other_text(check):
    cmake = listing(Toy="-gen-dag-isel") + listing(Toy="-gen-dag-isel -DMORE")
    found, _ = check("Toy.td", cmake=cmake, Toy=f"{KITE}#ifdef MORE\n{FAULTY}#endif\n")
    assert found == [("Toy.td", "dead-named-input", ["-gen-dag-isel"])]


def test_a_file_is_checked_in_each_root_that_includes_it(check):
    files = {"Toy": 'class Base;\ninclude "Both.td"', "Old": 'include "Both.td"', "Apart": "def : Absent;"}
    cmake = listing(**dict.fromkeys(files, "-gen-toy-tables"))
    found, _ = check("Both.td", cmake=cmake, Both="def Shared : Base;", **files)
    assert [each[:2] for each in found] == [("Both.td", "undefined-name"), ("CMakeLists.txt", "unchecked-backend")]


def test_the_first_root_does_not_see_what_its_extension_adds(check):
    files = {"Toy": KITE, "More": f'include "Toy.td"\n{FAULTY}def Broken : Absent;'}
    found, said = check("Toy.td", cmake=listing(Toy="-gen-dag-isel", More="-gen-global-isel-combiner"), **files)
    assert [each[:2] for each in found if each[0] == "More.td" and "-gen-dag-isel" not in each[2]] == [
        ("More.td", "undefined-name")
    ]
    assert said.count("checked") == 1 and "Toy.td and More.td" in said


def test_flags_that_cannot_be_read_are_wrong_usage(td_lsp):
    Path("Toy.td").write_text("")
    assert td_lsp("check", "Toy.td", "--backend=-gen-emitter '").status == 2
