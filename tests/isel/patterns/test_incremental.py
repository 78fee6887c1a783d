"""An edit costs only the records that it touched."""

from tests.isel.patterns.support import VECTORS, errors, snapshot

FRAGMENT = "def ones : PatFrag<(ops node:$a), (ctpop node:$a)>;\n"
USER = "def : Pat<(ones GPR:$a), (SUBrr $a, $a)>;\n"
OTHER = "def : Pat<(ctlz GPR:$a), (SUBrr $a, $a)>;\n"


def cost_of_edit(before, after):
    done = snapshot(before).patterns.resolutions
    return snapshot(after).patterns.resolutions - done


def test_a_new_pattern_costs_one():
    assert cost_of_edit(FRAGMENT + USER, OTHER + FRAGMENT + USER) == 1


def test_a_changed_fragment_costs_itself_and_its_users():
    assert cost_of_edit(FRAGMENT + USER + OTHER, FRAGMENT.replace("ctpop", "cttz") + USER + OTHER) == 2


def test_a_new_legal_type_can_leave_an_old_pattern_open():
    node = 'def probe : SDNode<"PROBE", SDTypeProfile<0, 1, [SDTCisFP<0>]>, [SDNPHasChain]>;\n'
    text = node + "def : Pat<(probe srcvalue), (RET)>;\n"
    assert errors(text) == []
    assert [error.rule.code for error in errors(text + VECTORS)] == ["cannot-infer-type"]
    assert errors(text) == []


def test_a_removed_pat_no_longer_selects_its_instruction():
    def selecting(text):
        checked = snapshot(text)
        return checked.patterns.selecting(checked.program.find_record("SUBrr"))

    assert len(selecting(OTHER)) == 1
    assert selecting("") == []
