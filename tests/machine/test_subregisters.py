"""Subregisters that no def states, and the classes that they make LLVM infer."""

from td_lsp.machine.registers.secondary import CompleteGraph
from tests.support.marked import KITE
from tests.support.snapshots import snapshot_of

QUADS = """
def pair0 : SubRegIndex<64>;
def pair1 : SubRegIndex<64, 64>;
def Middles : RegisterTuples<[sub_lo, sub_hi], [(add X1), (add X2)]>;
def Quads : RegisterTuples<[pair0, pair1], [(decimate Pairs, 2), (decimate (shl Pairs, 1), 2)]>;
def GPRQuad : RegisterClass<"Kite", [v4i32], 128, (add Quads)>;
"""


def target_of(text):
    snapshot = snapshot_of(KITE + text).snapshot
    assert snapshot.findings() == []
    return snapshot.target, snapshot.program.find_record


def subregisters(target, register_class):
    graph = CompleteGraph(target.subregisters())
    found = graph.subregisters(target.bank().sets.members.get(register_class)[0])
    return {graph.table.indices[number].name: sub.name for number, sub in found.items()}


def test_inner_registers_get_composed_indices_and_spans_get_joined_ones():
    target, find = target_of(QUADS)
    assert subregisters(target, find("GPRQuad")) == {
        "pair0": "X0_X1",
        "pair1": "X2_X3",
        "sub_lo": "X0",
        "sub_hi": "X1",
        "pair1_then_sub_lo": "X2",
        "pair1_then_sub_hi": "X3",
        "sub_hi_pair1_then_sub_lo": "X1_X2",
    }


def test_declared_compositions_and_joins_give_their_names():
    target, find = target_of(
        QUADS
        + "def third : SubRegIndex<32> { let ComposedOf = [pair1, sub_lo]; }"
        + "def middle : SubRegIndex<64> { let CoveringSubRegIndices = [sub_hi, third]; }"
    )
    found = subregisters(target, find("GPRQuad"))
    assert (found["third"], found["middle"]) == ("X2", "X1_X2")
    assert target.bank().has_index(find("GPRQuad"), find("middle"))
    assert not target.bank().has_index(find("GPRPair"), find("middle"))


def test_an_index_that_only_some_members_have_infers_a_class():
    target, _ = target_of(QUADS)
    assert "GPRQuad_with_sub_hi_pair1_then_sub_lo" in [each.name for each in target.bank().class_enum()]


def test_an_artificial_member_counts_when_classes_are_compared():
    target, _ = target_of(
        'def GHOST : Register<""> { let isArtificial = true; }'
        'def Haunted : RegisterClass<"Kite", [v2i64], 128, (add Pairs, GHOST)>;'
    )
    assert "Haunted_and_GPRPair" in [each.name for each in target.bank().class_enum()]


def test_position_order_sorts_tuples_in_among_the_registers():
    late = 'def A : Register<""> { let PositionOrder = 1; }'
    target, find = target_of(late)
    declared, tuples = 1 + 8 + 16, 8
    assert target.bank().register_number(find("A")) == declared + tuples + 1
