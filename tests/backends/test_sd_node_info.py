import pytest

from tests.support.backends import assert_accepted, assert_refused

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
