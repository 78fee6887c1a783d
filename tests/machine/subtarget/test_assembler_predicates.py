import pytest

from td_lsp.analysis.faults import Fault
from td_lsp.machine.subtarget.assembler_predicates import AssemblerPredicates
from tests.support.marked import KITE
from tests.support.outlines import text_at
from tests.support.snapshots import snapshot_of


def condition_of(dag):
    snapshot = snapshot_of(f'{KITE}def P : Predicate<"true">, AssemblerPredicate<{dag}>;').snapshot
    find = snapshot.program.find_record
    return snapshot.target.model(AssemblerPredicates).condition(find("P")), find


def test_a_condition_is_evaluated_on_features():
    condition, find = condition_of("(all_of FeatureMul, (any_of FeatureFloat, (not Feature64Bit)))")
    multiplier, floats, wide = condition.features()
    assert floats is find("FeatureFloat")
    choices = [set(), {multiplier}, {multiplier, wide}, {multiplier, wide, floats}]
    assert [condition.holds(enabled) for enabled in choices] == [False, True, False, True]


@pytest.mark.parametrize(
    ("dag", "wrong"),
    [
        ("(all_of FeatureMul, HasMul)", "HasMul"),
        ('(any_of "mul")', '"mul"'),
        ("(and FeatureMul)", "and"),
        ("(not (all_of))", "(all_of)"),
        ("(not FeatureMul, FeatureFloat)", "(not FeatureMul, FeatureFloat)"),
    ],
)
def test_a_bad_dag_is_blamed_at_its_part(dag, wrong):
    with pytest.raises(Fault, match="Invalid AssemblerCondDag") as raised:
        condition_of(dag)
    assert text_at(raised.value.diagnostic.span) == wrong
