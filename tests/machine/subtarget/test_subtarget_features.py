from td_lsp.machine.subtarget.features import Features
from tests.support.marked import KITE
from tests.support.snapshots import snapshot_of


def test_implication_is_transitive():
    text = 'def FeatureWings : SubtargetFeature<"wings", "HasWings", "true", "Wings", [FeatureFloat]>;'
    features = snapshot_of(KITE + text).snapshot.target.model(Features)
    wings, floats, multiplier = (features.by_name()[name] for name in ("wings", "float", "mul"))
    assert features.implied([wings]) == {wings, floats, multiplier}
    assert features.implying(multiplier) == [floats, wings]
