"""Forks, trees between two releases, and releases that are only checked."""

import json
import re
import shutil

import pytest

from tests.support.reference import reference_include_dirs
from tests.support.trees import write_tree

TARGET = """include "llvm/Target/Target.td"
def Info : InstrInfo;
def T : Target { let InstructionSet = Info; }
def R : Register<"r">;
def GPR : RegisterClass<"T", [i32, i64], 32, (add R)>;
class Inst<list<dag> pattern = []> : Instruction {
  let Namespace = "T"; let OutOperandList = (outs GPR:$d); let InOperandList = (ins GPR:$a); let Pattern = pattern;
}
def ONE : Inst;
"""
ADDITIONS = """
class SDTCisTwice<int operand> : SDTypeConstraint<operand>;
def SDNPPure : SDNodeProperty;
def IntrQuick : IntrinsicProperty;
"""
USES = """
def twice : SDNode<"TWICE", SDTypeProfile<1, 1, [SDTCisInt<0>, SDTCisTwice<0>]>, [SDNPPure]>;
def again : SDNode<"AGAIN", SDTypeProfile<1, 1, [SDTCisTwice<0>]>, [SDNPPure]>;
def int_quick : Intrinsic<[], [], [IntrQuick]>;
def : Pat<(twice i32:$a), (ONE $a)>;
"""


@pytest.fixture
def tree(tmp_path, monkeypatch):
    def make(release, stated, text):
        """Copies a release's headers, without the intrinsics that only cost time, and states a release for them."""
        headers = reference_include_dirs(release)[-1] / "llvm"
        for folder in ("Target", "CodeGen", "IR"):
            for path in (headers / folder).rglob("*.td"):
                copy = tmp_path / "include/llvm" / path.relative_to(headers)
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(path, copy)
        intrinsics = tmp_path / "include/llvm/IR/Intrinsics.td"
        classes = intrinsics.read_text().partition("\ndef int_")[0]
        intrinsics.write_text(classes + "\n#endif\n" * classes.count("\n#ifndef"))
        write_tree(
            tmp_path, {f"include/llvm/Target/GlobalISel/{name}.td": "" for name in ("Target", "SelectionDAGCompat")}
        )
        write_tree(
            tmp_path, {"include/llvm/Config/llvm-config.h": f"#define LLVM_VERSION_MAJOR {stated}\n", "T.td": text}
        )
        monkeypatch.chdir(tmp_path)
        return tmp_path / "include/llvm/Target/Target.td"

    return make


def found(td_lsp, *flags):
    done = td_lsp("check", "--format=json", "T.td", "-Iinclude", *flags)
    return [(each["severity"], each["code"], each["message"]) for each in json.loads(done.stdout)]


def test_what_a_fork_adds_to_the_headers_is_named_once_and_stops_the_matcher(td_lsp, tree):
    header = tree(22, 22, TARGET + USES)
    header.write_text(header.read_text() + ADDITIONS)
    notices = found(td_lsp)
    assert {(severity, code) for severity, code, _ in notices} == {("information", "unknown-extension")}
    assert sorted(re.findall("'(.*)'", message)[0] for *_, message in notices) == [
        "IntrQuick",
        "SDNPPure",
        "SDTCisTwice",
    ]
    refused = td_lsp("matcher", "T.td", "-Iinclude")
    assert (refused.status, refused.stdout) == (1, b"") and "does not know" in refused.stderr


def test_what_a_target_adds_is_an_error(td_lsp, tree):
    tree(22, 22, TARGET + ADDITIONS + USES)
    assert [code for _, code, _ in found(td_lsp)] == ["invalid-node", "invalid-node", "invalid-intrinsic"]


def test_a_tree_on_its_way_to_a_release_may_use_the_old_and_the_new(td_lsp, tree):
    old_and_new = """
    def Rooted : ComplexPattern<i32, 1, "select", [], [SDNPWantRoot]>;
    def OLD : Inst<[(set i32:$d, (ctpop i32:$a)), (implicit R)]>;
    defvar flat = !listflatten([[1], [2]]);
    """
    tree(19, 20, TARGET + old_and_new)
    assert found(td_lsp) == []
    refused = td_lsp("matcher", "T.td", "-Iinclude")
    assert refused.status == 1 and "from before that release" in refused.stderr


def test_an_old_release_has_its_patterns_checked_and_its_other_runs_named(td_lsp, tree):
    header = tree(17, 16, TARGET + "def : Pat<(i64 (zext i64:$a)), (ONE $a)>;")
    # Its value types have only a size and a number. The stand-in for its intrinsics says no more of them.
    types = header.parents[1] / "CodeGen/ValueTypes.td"
    names = "OtherVT i1 i8 i16 i32 i64 i128 bf16 f16 f32 f64 v4i32 FlagVT isVoid untyped iPTR iAny"
    bare = "".join(
        f"def {name} : ValueType<{re.sub(r'.*[a-zA-Z]', '', name) or 0}, {number}>;\n"
        for number, name in enumerate(names.split(), 1)
    )
    types.write_text("class ValueType<int size, int value> { int Size = size; int Value = value; }\n" + bare)
    header.parents[1].joinpath("IR/Intrinsics.td").write_text(
        'include "llvm/CodeGen/ValueTypes.td"\ninclude "llvm/CodeGen/SDNodeProperties.td"\n'
    )
    findings = found(td_lsp, "--backend=-gen-dag-isel", "--backend=-gen-subtarget")
    assert {(severity, code) for severity, code, _ in findings} == {
        ("warning", "type-contradiction"),
        ("information", "unchecked-backend"),
    }
