import pytest

from td_lsp.base.diagnostics import Severity
from tests.support.assembly import NEGATE, instruction, tiny
from tests.support.backends import assert_accepted, assert_refused, checked_session
from tests.support.marked import KITE
from tests.support.reference import Verdict, reference_include_dirs

FLAG = "-gen-dag-isel"
LOOP = "def |loop : PatFrag<(ops node:$a), (ctpop (loop node:$a))>;"
USER = "def %s : PatFrag<(ops node:$a), (ctlz (loop node:$a))>;"
MADE_UP = """def odd : ValueType<%s>;
def take : SDNode<"TAKE", SDTypeProfile<1, 1, [SDTCisVT<0, i32>, SDTCisVT<1, odd>]>>;
def give : SDNode<"GIVE", SDTypeProfile<1, 0, [SDTCisVT<0, odd>]>>;
"""


def test_the_example_builds():
    assert_accepted(KITE, "-gen-dag-isel")


def test_a_faulty_pattern_stops_it():
    pattern = "def : Pat<(udiv GPR:$left, |GPR:$unused), (ADDrr GPR:$left, GPR:$left)>;"
    assert_refused(KITE + pattern, "-gen-dag-isel", "dead-named-input", "$unused")


@pytest.mark.parametrize(
    "text",
    [
        LOOP + USER % "sorts_later",
        "def loop : PatFrags<(ops node:$a), [(ctlz node:$a), (ctpop (loop node:$a))]>;"
        "def : Pat<(loop G:$a), (NEG $a)>;",
    ],
)
def test_an_alternative_that_uses_its_own_fragment_is_dropped(text):
    text = tiny(NEGATE + text.replace("|", ""))
    assert_accepted(text, FLAG)
    findings = checked_session(text, FLAG).findings()
    assert [each.severity for each in findings if each.rule.code == "fragment-cycle"] == [Severity.WARNING]


@pytest.mark.parametrize("text", [LOOP + USER % "earlier", "def |loop : PatFrag<(ops node:$a), (loop node:$a)>;"])
def test_a_fragment_that_never_ends(text):
    assert_refused(tiny(text), FLAG, "fragment-cycle", "loop -> loop", verdict=Verdict.CRASHED)


@pytest.mark.parametrize(("version", "arguments"), [(19, "24, 230"), (24, "24")])
def test_a_made_up_type_fits_only_itself(version, arguments):
    text = NEGATE + MADE_UP % arguments + "def : Pat<(take (%s (give))), (NEG R0)>;"
    assert_accepted(tiny(text % "odd"), FLAG, version)
    assert_refused(tiny((text % "f32").replace("(give)", "(|give)")), FLAG, "type-contradiction", version=version)


def test_llvm_22_takes_a_made_up_type_for_any():
    text = NEGATE + MADE_UP % "24" + "def : Pat<(take %s), (NEG R0)>;"
    assert_accepted(tiny(text % "(f32 (give))"), FLAG)
    assert_refused(tiny(text % "(|give)"), FLAG, "cannot-infer-type")


@pytest.mark.parametrize(
    ("text", "code", "words"),
    [
        (
            'def |f : PatLeaf<(i32 G:$a), "x"> { let GISelPredicateCode = "y"; let GISelLeafPredicateCode = "z"; }'
            "def : Pat<(ctpop f:$a), (NEG $a)>;",
            "invalid-predicate",
            "GISelPredicateCode *and* GISelLeafPredicateCode",
        ),
        (
            'def odd : SDNode<"ODD", SDTIntUnaryOp, [], "MemSDNode">;'
            'def |f : PatFrags<(ops node:$a), [(ctpop node:$a), (odd node:$a)], "x">; def : Pat<(f G:$a), (NEG $a)>;',
            "invalid-predicate",
            "do not have consistent class",
        ),
        (
            'def f : PatLeaf<(i32 imm), "x", SDNodeXForm<imm, "y">>; def g : PatFrag<(ops node:$a), (add node:$a, f)>;'
            "def : Pat<(ctpop (|g G:$a):$sum), (NEG $a)>;",
            "invalid-pattern",
            "transform function for a non-input value",
        ),
        (
            instruction("", body="let mayStore = true;") + "def : Pat<(|ctpop G:$a), (OP $a)>;",
            "instruction-flags",
            "doesn't match mayStore = 1",
        ),
        (
            instruction("", body="let mayLoad = false;") + "def : Pat<(i32 (|load G:$a)), (NEG (OP $a))>;",
            "instruction-flags",
            "mayLoad isn't set on",
        ),
    ],
    ids=range(5),
)
def test_rare_faults(text, code, words):
    assert_refused(tiny(NEGATE + text), FLAG, code, words)


def test_flags_that_are_not_guessed_need_a_pattern():
    text = tiny(NEGATE.replace("NEG", "|NEG"))
    strict = text.replace("InstrInfo;", "InstrInfo { let guessInstructionProperties = false; }")
    assert_refused(strict, FLAG, "instruction-flags", "Can't infer")


def test_an_intrinsic_needs_its_node_in_the_headers():
    folder = reference_include_dirs()[-1] / "llvm" / "Target"
    nodes = (folder / "TargetSelectionDAG.td").read_text().replace("intrinsic_wo_chain", "renamed")
    headers = (folder / "Target.td").read_text().replace('include "llvm/Target/GlobalISel/SelectionDAGCompat.td"', "")
    headers = headers.replace('include "llvm/Target/TargetSelectionDAG.td"', nodes)
    text = "def |int_one : Intrinsic<[llvm_i32_ty], [], [IntrNoMem]>; def : Pat<(int_one), (NEG R0)>;"
    edited = tiny(NEGATE + text).replace('include "llvm/Target/Target.td"', headers.replace("|", " "))
    assert_refused(edited, FLAG, "invalid-pattern", "Error getting SDNode")
