import pytest

from tests.support.backends import assert_accepted, assert_refused
from tests.support.encodings import tiny
from tests.support.reference import Verdict

FLAG = "-gen-sd-node-info"
KITE = 'include "Kite.td"\n'


def node(constraint, name="n"):
    profile = f"def P : SDTypeProfile<1, 0, []> {{ let Constraints = |[{constraint}]; }}"
    return f'{profile} def {name} : SDNode<"Other::N", P>;'


@pytest.mark.parametrize(
    ("code", "text", "words"),
    [
        ("invalid-node", node("SDTCisVT<0, isVoid>"), "Cannot use 'Void'"),
        ("invalid-node", node("SDTCVecEltisVT<0, v2i32>"), "Cannot use vector type"),
        ("invalid-node", node("SDTCVecEltisVT<0, untyped>"), "integer or floating point"),
        ("invalid-node", node("SDTypeConstraint<0>"), "Unrecognized"),
        ("invalid-node", 'def n : SDNode<"N", SDTNone> { let TSFlags = |?; }', "Invalid TSFlags"),
        ("invalid-node", 'def Q : SDNodeProperty; def n : SDNode<"N", SDTNone> { let Properties = |[Q]; }', "Unknown"),
        ("missing-value", 'def |n : SDNode<"N", SDTNone> { let IsStrictFP = ?; }', "IsStrictFP"),
    ],
)
def test_every_node_is_read_whatever_its_namespace(code, text, words):
    assert_refused(KITE + text, FLAG, code, words)


@pytest.mark.parametrize("flags", [FLAG, f"{FLAG} -sdnode-namespace=Other -warn-on-skipped-nodes=false"])
def test_skipped_nodes_and_faults_of_other_back_ends_pass(flags):
    text = """
        def bare : SDNode<"N", SDTNone>;
        def one : SDNode<"KiteISD::N", SDTNone>;
        def two : SDNode<"KiteISD::N", SDTypeProfile<1, 0, [SDTCisSameAs<7, 9>]>, [SDNPHasChain]>;
        def Glued : ComplexPattern<i32, 1, "f", [], [SDNPInGlue]>;
        def : Pat<(add GPR:$a), (ADDrr $b)>;
    """
    assert_accepted(KITE + text, flags)


def made_up(constraint, namespace="Kite", arguments="24"):
    profile = f"SDTypeProfile<1, 0, [{constraint}<0, odd>]>"
    return f'{KITE}def |odd : ValueType<{arguments}>; def n : SDNode<"{namespace}ISD::N", {profile}>;'


@pytest.mark.parametrize("flag", [FLAG, "-gen-dag-isel"])
def test_a_node_that_no_pattern_uses_may_have_a_made_up_type(flag):
    assert_accepted(made_up("SDTCisVT").replace("|", ""), flag)
    assert_refused(made_up("SDTCVecEltisVT"), flag, "unknown-value-type")


def test_older_releases_cannot_write_a_made_up_type():
    text = made_up("SDTCisVT", "Other", "24, 999").replace(KITE, tiny("", 21))
    assert_accepted(text.replace("|", ""), FLAG, 21)
    for flags, name in [(FLAG, "TinyISD"), (f"{FLAG} -sdnode-namespace=OtherISD", "OtherISD")]:
        assert_refused(text.replace("OtherISD", name), flags, "unknown-value-type", "", 21, Verdict.CRASHED)
