"""mayLoad, mayStore and hasSideEffects."""

from tests.isel.patterns.support import errors, only_error, snapshot, underlined

OPEN = 'def NEW : KiteInst<(outs GPR:$rd), (ins GPR:$rs), "new">;\n'
LOADS = "Pat<(XLenVT (load (ctpop GPR:$a))), (NEW $a)>;\n"
COUNTS = "Pat<(ctlz GPR:$a), (NEW $a)>;\n"


def flags_of(text, name="NEW"):
    checked = snapshot(text)
    return checked.patterns.flags(checked.program.find_record(name))


def test_an_instruction_without_a_pattern_is_guessed_to_have_side_effects():
    flags = flags_of(OPEN)
    assert (flags.has_side_effects, flags.may_load, flags.has_chain) == (True, False, None)


def test_only_an_own_pattern_says_whether_there_is_a_chain():
    assert flags_of("", "LOAD").has_chain is True
    assert flags_of("", "SUBrr").has_chain is False
    assert flags_of(OPEN + "def : " + LOADS).has_chain is None


def test_the_first_pat_by_name_decides():
    flags = flags_of(OPEN + "def B : " + COUNTS + "def A : " + LOADS)
    assert (flags.may_load, flags.has_side_effects, flags.inferred_from.name) == (True, False, "A")
    error = only_error(OPEN + "def B : " + LOADS + "def A : " + COUNTS)
    assert "may load, but mayLoad isn't set" in error.message
    assert underlined(error) == "load"
    assert any("inferred from this pattern" in related.message for related in error.related)


def test_removing_the_first_pat_changes_the_verdict_on_the_second():
    assert len(errors(OPEN + "def B : " + LOADS + "def A : " + COUNTS)) == 1
    assert errors(OPEN + "def B : " + LOADS) == []


def test_an_instruction_may_claim_to_load_but_not_to_store():
    assert errors("let mayLoad = true in " + OPEN + "def : " + COUNTS) == []
    assert "mayStore = 1" in only_error("let mayStore = true in " + OPEN + "def : " + COUNTS).message


def test_a_result_of_several_instructions_needs_the_flag_on_one():
    assert errors("def : Pat<(f32 (load GPR:$a)), (FCVT (LOAD $a, 0))>;") == []
    assert "output instructions" in only_error("def : Pat<(f32 (load GPR:$a)), (FCVT (ANDN $a, $a))>;").message


def test_a_broken_pat_leaves_the_flags_in_doubt():
    broken = "def A : Pat<(XLenVT (load GPR:$a)), (NEW $b)>;\n"
    user = "def B : Pat<(f32 (load GPR:$a)), (FCVT (NEW $a))>;"
    assert only_error(OPEN + broken + user).rule.code == "unbound-name"
