from tests.support.backends import assert_accepted, assert_refused
from tests.support.marked import KITE


def test_the_example_builds():
    assert_accepted(KITE, "-gen-dag-isel")


def test_a_faulty_pattern_stops_it():
    pattern = "def : Pat<(udiv GPR:$left, |GPR:$unused), (ADDrr GPR:$left, GPR:$left)>;"
    assert_refused(KITE + pattern, "-gen-dag-isel", "dead-named-input", "$unused")
