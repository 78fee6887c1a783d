"""What is checked while a target is unfinished or faulty, and what is said about the rest."""

from dataclasses import replace
from functools import cache

import pytest

from td_lsp.base.diagnostics import Severity
from td_lsp.workspace.project import Headers
from td_lsp.workspace.session import Session
from tests.support.snapshots import MAIN, PROJECT

HEADERS = 'include "llvm/Target/Target.td"\n'
PARTS = """
foreach n = 0...3 in def R#n : Register<"r"#n>;
def GPR : RegisterClass<"My", [i32], 32, (sequence "R%u", 0, 3)>;
class Inst<dag o, dag i> : Instruction { let Namespace = "My"; let OutOperandList = o; let InOperandList = i; }
def NEG : Inst<(outs GPR:$d), (ins GPR:$s)>;
def ANY : Inst<(outs unknown:$d), (ins unknown:$s)>;
"""
TARGET = "def MyInstrInfo : InstrInfo;\ndef My : Target { let InstructionSet = MyInstrInfo; }\n"
UNBOUND = "def : Pat<(ctpop GPR:$a), (NEG $c)>;\n"
# These are sound only because FPR makes f32 legal.
NEEDING_FLOATS = """
def fneg : SDNode<"ISD::FNEG", SDTypeProfile<1, 1, [SDTCisSameAs<0, 1>, SDTCisFP<0>]>>;
def : Pat<(fneg FPR:$a), (ANY $a)>;
def : Pat<(fneg (sint_to_fp GPR:$a)), (ANY $a)>;
def : Pat<(fsub R0, R1), (ANY R1)>;
"""


@cache
def _session(backends):
    return Session(replace(PROJECT, backends=backends), None, {MAIN: ""})


def checked(text, *backends):
    session = _session(backends)
    session.update({MAIN: text})
    session.checker.run()
    return [(each.rule.code, each.severity) for each in session.findings()], session.checker.pauses()


def codes(text):
    return [code for code, _ in checked(text)[0]]


def test_a_sound_target_has_no_pause():
    floats = 'def FPR : RegisterClass<"My", [f32], 32, (add R0, R1)>;\n'
    assert checked(HEADERS + PARTS + TARGET + floats + NEEDING_FLOATS.replace("ANY R1", "ANY (f32 R1)")) == ([], [])


def test_patterns_are_checked_before_there_is_a_target():
    found, pauses = checked(HEADERS + PARTS + UNBOUND)
    assert found == [("missing-target", Severity.INFORMATION), ("unbound-name", Severity.ERROR)]
    assert pauses == ["Some checks of -gen-dag-isel are paused until there is a def of class Target."]
    assert checked(HEADERS + PARTS + UNBOUND + TARGET) == ([("unbound-name", Severity.ERROR)], [])


def test_registers_are_checked_before_there_is_a_target():
    assert codes(HEADERS + PARTS.replace('"R%u", 0, 3', '"R%u", 0, 4')) == ["missing-target", "invalid-register-set"]


def test_a_target_without_classes_yet_has_no_error():
    found, pauses = checked(HEADERS + 'def R0 : Register<"r0">;')
    assert found == [("missing-target", Severity.INFORMATION)]
    assert "Patterns are not checked until some register class has an integer type." in pauses


@pytest.mark.parametrize("text", [HEADERS + PARTS, "def Plain;"])
def test_a_listed_back_end_fails_without_a_target(text):
    assert checked(text, "-gen-dag-isel")[0] == [("missing-target", Severity.ERROR)]


def test_a_target_with_an_error_is_not_called_missing():
    assert "missing-target" not in codes(HEADERS + PARTS + "def My : Target { let InstructionSet = ; }")


@pytest.mark.parametrize("text", [HEADERS, "class Target;\nclass Instruction;\ndef A : Instruction;"])
def test_what_is_no_target_stays_quiet(text):
    assert checked(text) == ([], [])


@pytest.mark.parametrize("types", ["[]", "[f32, f33]", "[Uneven]", "[f32"])
def test_a_faulty_class_pauses_only_what_depends_on_it(types):
    uneven = "def Uneven : ValueTypeByHwMode<[DefaultMode], [f32, f64]>;\n" if "Uneven" in types else ""
    faulty = HEADERS + PARTS + TARGET + uneven + f'def FPR : RegisterClass<"My", {types}, 32, (add R0, R1)>;\n'
    own = codes(faulty)
    assert own
    mistakes = UNBOUND + "def : Pat<(fneg GPR:$a), (NEG $a)>;\ndef : Pat<(sub GPR:$a, GPR:$b), (NEG $a)>;\n"
    found, pauses = checked(faulty + NEEDING_FLOATS + mistakes)
    assert [code for code, _ in found] == [*own, "unbound-name", "type-contradiction", "dead-named-input"]
    assert any("a faulty register class" in pause for pause in pauses)


def test_a_pause_names_the_error_that_it_waits_for():
    text = HEADERS + PARTS + TARGET + "def BAD : Inst<(outs GPR:$d), (ins GPR)>;\n"
    line = text.count("\n")
    assert checked(text + "def : Pat<(ctpop GPR:$a), (BAD $a)>;")[1] == [
        f"Some checks of -gen-dag-isel are paused, since they depend on something that has an error at Main.td:{line}."
    ]
    assert checked(text)[1] == []


def test_an_operator_of_a_newer_tree_is_named_as_a_cause():
    newer = replace(PROJECT, llvm_version=24, headers=(Headers(PROJECT.include_dirs[-1], 25, is_newer=True),))
    user = "def : Pat<(ctpop GPR:$a), !novel((NEG $a))>;"
    session = Session(newer, None, {MAIN: HEADERS + PARTS + TARGET + user})
    session.checker.run()
    [pause] = session.checker.pauses()
    assert "depend on an operator that td-lsp does not know" in pause
