"""`td-lsp matcher`, and the build behind it."""

import os

import pytest

from td_lsp.cli.main import run as run_command
from td_lsp.workspace.build import MatcherBuilder, Refusal
from td_lsp.workspace.checking.second_core import SharedChecks
from td_lsp.workspace.project import Project
from td_lsp.workspace.storage.files import DiskFiles
from tests.support.marked import INCLUDE_DIRS, KITE
from tests.support.snapshots import snapshot_of

INCLUDES = [f"-I{folder}" for folder in INCLUDE_DIRS]
EXAMPLE = Project(str(INCLUDE_DIRS[0] / "Kite.td"), tuple(map(str, INCLUDE_DIRS)))


@pytest.fixture
def folder(tmp_path, monkeypatch):
    work = tmp_path / "work"
    work.mkdir()
    monkeypatch.chdir(work)
    monkeypatch.setenv("TD_LSP_CACHE_DIR", str(tmp_path / "cache"))
    return work


def run(folder, text, *options):
    (folder / "Root.td").write_bytes(text if isinstance(text, bytes) else text.encode())
    return run_command(["matcher", "Root.td", *INCLUDES, *options])


def test_writes_to_stdout(folder, capsys):
    assert run(folder, KITE) == 0
    assert "OPC_MorphNodeTo1None, TARGET_VAL(Kite::ADDrr)" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("def : Pat<(sra GPR:$a, GPR:$b), (LUI 1)>;", "dead named input"),
        ('def Unread { int x = 1; assert !eq(x, 2), "never read"; }', "never read"),
        ("// td-lsp: ignore[dead-named-input]\ndef : Pat<(sra GPR:$a, GPR:$b), (LUI 1)>;", "dead named input"),
        ("def : Pat<", "error"),
    ],
)
def test_an_error_leaves_the_outputs_alone(folder, capsys, fault, message):
    (folder / "out.inc").write_text("old")
    assert run(folder, KITE + fault, "-o", "out.inc", "-d", "out.d") == 1
    assert message in capsys.readouterr().err
    assert (folder / "out.inc").read_text() == "old"
    assert sorted(os.listdir(folder)) == ["Root.td", "out.inc"]


def test_bytes_of_code_reach_the_matcher_unchanged(folder):
    leaf = b"def odd : ImmLeaf<XLenVT, [{ return Imm & 1; // \xe9\xff }]>; def : Pat<(odd:$k), (LUI odd:$k)>;"
    assert run(folder, KITE.encode() + leaf, "-o", "out.inc") == 0
    assert b"// \xe9\xff" in (folder / "out.inc").read_bytes()


def test_one_dash_is_not_an_output_path(folder, capsys):
    assert run(folder, KITE, "-omit-comments") == 0
    output = capsys.readouterr().out
    assert "OPC_Scope" in output and "Src:" not in output


def test_a_dependency_file_needs_an_output(folder, capsys):
    assert run(folder, KITE, "-d", "out.d") == 2
    assert "-o" in capsys.readouterr().err


@pytest.mark.parametrize("options", [["-o", "Root.td"], ["-o", "out.inc", "-d", "./Root.td"]])
def test_an_input_is_never_replaced(folder, capsys, options):
    assert run(folder, KITE, *options) == 2
    assert "one of the inputs" in capsys.readouterr().err
    assert os.listdir(folder) == ["Root.td"] and (folder / "Root.td").read_text() == KITE


def test_a_file_without_a_target_is_refused(folder, capsys):
    assert run(folder, "def Lonely;") == 1
    assert "describes no target" in capsys.readouterr().err


def test_an_unsupported_release_is_refused():
    with pytest.raises(Refusal, match=r"LLVM 17.*--llvm-version"):
        MatcherBuilder(Project(EXAMPLE.root, llvm_version=19, release_doubt="This tree is LLVM 17."), DiskFiles(), None)
    with pytest.raises(Refusal, match="checks LLVM 15, but has matchers only for"):
        MatcherBuilder(Project(EXAMPLE.root, llvm_version=15), DiskFiles(), None)


def test_progress_only_rises_and_may_cancel_the_writing(folder):
    fractions = []
    built = MatcherBuilder(EXAMPLE, DiskFiles(), None).build(lambda _, fraction: fractions.append(fraction))
    assert fractions == sorted(fractions) and 0 <= fractions[0] < fractions[-1] <= 1

    def cancel(stage, fraction):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        built.write("out.inc", cancel)
    assert os.listdir(folder) == []


@pytest.mark.parametrize("helper", ["forked", "none", "no fork", "fork fails", "reaped by others"])
def test_shared_checks_find_the_same_with_any_helper(monkeypatch, helper):
    def refuse():
        raise OSError("no more processes")

    def reap_and_deny(process, _, waitpid=os.waitpid):
        waitpid(process, 0)
        raise ChildProcessError

    text = "".join(f'def R{n} {{ assert !ne({n % 3}, 1), "fault {n}"; }}\n' for n in range(9))
    units = list(snapshot_of(text).snapshot.program.units)
    if helper == "no fork":
        monkeypatch.delattr(os, "fork", raising=False)
    elif helper == "fork fails":
        monkeypatch.setattr(os, "fork", refuse, raising=False)
    elif helper == "reaped by others":
        monkeypatch.setattr(os, "waitpid", reap_and_deny)
    with SharedChecks([unit.check for unit in units], use_helper=helper != "none") as checks:
        found = [each for result in checks.results(0, lambda _: None) for each in result]
    assert [diagnostic.message[-7:] for diagnostic in found] == ["fault 1", "fault 4", "fault 7"]


def test_a_complex_pattern_without_values_fills_no_operand(folder, capsys):
    text = 'def Void : ComplexPattern<XLenVT, 0, "none">; def : Pat<(sra GPR:$a, Void:$b), (SUBrr $a, Void:$b)>;'
    assert run(folder, KITE + text) == 1
    assert "too few values" in capsys.readouterr().err
