import pytest
from hypothesis import given
from hypothesis import strategies as st

from td_lsp.ide.views.debugger_report import replay_text
from td_lsp.isel.debugger.errors import BadQuestion
from td_lsp.isel.debugger.results import Selection, Verdict
from tests.isel.debugger.kite import INPUTS, built, debugger, explain, failures, instructions, select
from tests.support.generated import seeded

LOAD = "t5: i32,ch = load<(load (s32) from %ir.p)> t0, t2, undef:i32\n"
ONES = "Constant:i64<-1>"


@pytest.mark.parametrize(
    ("lines", "chosen"),
    [
        ("t9: i32 = add t1, t2", ["ADDrr"]),
        ("t9: i32 = add t1, Constant:i32<-2048>", ["ADDri"]),
        ("t9: i32 = add t1, Constant:i32<2048>", ["ADDrr"]),
        ("t9: i32 = add t1, Constant:i32<0xffffffff>", ["ADDri"]),
        ("t9: i64 = add undef:i64, undef:i64", []),
        ("t5: i32 = xor t2, Constant:i32<-1>\nt9: i32 = and t5, t1", ["ANDN"]),
        ("t9: i32 = mul t1, t1", ["DOUBLE"]),
        ("t9: i32 = mul t1, t2", []),
        ("t9: i32 = and t1, Constant:i32<65535>", ["ZEXTB"]),
        ("t9: i32 = and t1, Constant:i32<65534>", ["ZEXTB", "ANDrr"]),
        ("t9: i32 = and t1, Constant:i32<65536>", ["ANDrr"]),
        ("t9: i32 = sign_extend_inreg t1, ValueType:ch:i8", ["SEXTB"]),
        ("t9: i32 = sext_inreg t1, ValueType:ch:i8", ["SEXTB"]),
        ("t9: i32 = sign_extend_inreg t1, ValueType:ch:i16", []),
        ("t9: i32 = setcc t1, t2, setlt:ch", ["SLT"]),
        ("t9: i32 = setcc t1, t2, setult:ch", []),
        ("t9: i32 = sra exact t1, t2", ["SRAX"]),
        ("t9: i32 = sra t1, t2", []),
        ("t9: i32 = rotl t1, t2", ["ROL"]),
        ("t9: i32 = rotl t1, Constant:i32<3>", []),
        ("t9: i32 = TWIST t1", ["$a"]),
        (
            f"t5: v2i64 = BUILD_VECTOR {ONES}, undef:i64\nt6: v4i32 = bitcast t5\nt9: v4i32 = xor undef:v4i32, t6",
            ["VNOT"],
        ),
        (f"t5: v4i32 = BUILD_VECTOR {ONES}, Constant:i64<0>\nt9: v4i32 = xor undef:v4i32, t5", []),
        ("t5: v4i32 = splat_vector Constant:i64<4294967296>\nt9: v4i32 = sub t5, undef:v4i32", ["VNEG"]),
        ("t9: i32,ch = load<(load (s8) from %ir.p), zext from i8> t0, t2, undef:i32", ["LOADB"]),
        ("t9: i32,ch = load<(load (s8) from %ir.p), sext from i8> t0, t2, undef:i32", []),
        ("t9: i32,i32,ch = load<(load (s32) from %ir.p), <post-inc>> t0, t2, t1", []),
        (LOAD + "t9: i32 = sub t1, t5", ["SUBM", "SUBrr"]),
        (LOAD + "t9: i32 = sub t5, t5", ["SUBrr"]),
        (LOAD.replace("%ir.p", "%ir.p, align 2") + "t9: i32 = sub t1, t5", ["SUBrr"]),
        (LOAD.replace("(load", "(volatile load") + "t9: i32 = sub t1, t5", ["SUBrr"]),
        ("t9: i32 = llvm.kite.clamp t1, TargetConstant:i32<8>", ["CLAMP"]),
        ("t9: i32 = bswap t1", ["LUCKY", "SWAP"]),
    ],
)
def test_candidates(lines, chosen):
    assert instructions(explain(lines)) == chosen


@pytest.mark.parametrize(
    ("features", "assumes"),
    [("+mul", []), ("+float", []), ("+float,-mul", None), ("", None), (None, ["HasMul is true"])],
)
def test_features_and_those_they_imply(features, assumes):
    explanation = explain("t9: i32 = mul t1, t2", features)
    found = [[each for each in candidate.assumes if "HwMode" not in each] for candidate in explanation.candidates]
    assert found == ([] if assumes is None else [assumes])


def test_an_unknown_feature_is_refused_with_a_hint():
    with pytest.raises(BadQuestion, match="did you mean `float`"):
        explain("t9: i32 = mul t1, t2", "+flaot")


def test_the_hardware_mode_follows_the_features():
    wide = "t9: i64 = sub undef:i64, undef:i64"
    assert instructions(explain(wide, "+64bit")) == ["SUBrr"]
    assert failures(explain(wide))["SUBrr"] == "the HwMode is not Kite64"
    assert explain(wide, None).candidates[0].assumes == ["the HwMode is Kite64"]


def test_an_assembler_condition_can_rule_a_predicate_out_but_not_in():
    assert failures(explain("t9: i32 = ctpop t1"))["WIDE"] == "HasWide is false"
    assert explain("t9: i64 = ctpop undef:i64", "+64bit").candidates[0].assumes == ["HasWide is true"]


def test_near_misses_name_the_one_check():
    assert failures(explain("t9: i32 = mul t1, t2")) == {
        "MULrr": "HasMul is false",
        "DOUBLE": "t2 is not the same value as t1",
    }
    assert failures(explain("t9: i32 = add t1, Constant:i32<4096>"))["ADDri"] == (
        "Constant:i32<4096> does not satisfy simm12 (isInt<12>(Imm))"
    )
    assert failures(explain("t9: i32 = add t1, t2"))["ADDri"] == "t2 is not ISD::Constant: it is CopyFromReg"
    assert "t9 has no operand 1" in failures(explain("t9: i32 = or t1"))["ORrr"]


def test_an_opcode_without_patterns():
    assert explain("t9: i32 = KiteISD::NOTHING t1").summary == "no pattern matches this opcode"


MULTIPLY_ADD = "t5: i32 = mul t1, t2\nt9: i32 = add t5, t2\n"


def test_a_folded_node_is_not_selected_again():
    selection = select(INPUTS + MULTIPLY_ADD, "+mul")
    assert [(each.node.id, each.summary) for each in selection.explanations[:2]] == [
        ("t9", "selected as MAC"),
        ("t5", "folded into t9 by MAC"),
    ]
    assert str(selection.selected).endswith("t9: i32 = MAC t2, t1, t2")
    assert [[node.id for node in group.nodes] for group in selection.groups] == [["t9", "t5"]]


def test_a_node_that_may_be_folded_is_explained_too():
    explanation = explain(MULTIPLY_ADD, None, "t5")
    assert explanation.summary.startswith("folded into t9 if MAC is chosen")
    assert "MULrr" in instructions(explanation)


def test_a_second_use_prevents_folding():
    lines = MULTIPLY_ADD + "t10: i32 = xor t9, t5"
    assert instructions(explain(lines, "+mul")) == ["ADDrr"]
    assert instructions(explain(lines, "+mul", "t5")) == ["MULrr"]


def test_a_failure_does_not_show_all_uses():
    log = "LLVM ERROR: Cannot select: t9: i32 = add t5, undef:i32\n  t5: i32 = mul undef:i32, poison:i32\n"
    first = select(log, "+mul").explanations[0]
    assert [candidate.assumes for candidate in first.candidates] == [["t5 satisfies mul_one_use (N->hasOneUse())"], []]
    assert "llc could not select it" in first.summary


def test_an_undefined_node_could_be_anything():
    assert instructions(explain("t9: i32 = sub t1, t77")) == ["SUBM", "SUBrr"]


def test_an_intrinsic_by_its_name_alone():
    [explanation] = select("LLVM ERROR: Cannot select: intrinsic %llvm.kite.clamp").explanations
    assert instructions(explanation) == ["CLAMP"]
    unknown = select("LLVM ERROR: Cannot select: intrinsic %llvm.kite.other")
    assert unknown.explanations[0].summary == "no pattern matches this intrinsic"
    assert unknown.remarks == ["llvm.kite.other is not an intrinsic of these sources."]


def test_an_intrinsic_with_another_number_is_matched_by_name():
    selection = select(INPUTS + "t9: i32 = llvm.kite.clamp TargetConstant:i32<999>, t1, TargetConstant:i32<8>")
    assert instructions(selection.explanations[0]) == ["CLAMP"]
    assert "another version" in selection.remarks[0]


def test_transforms_are_computed_where_they_can_be():
    selected = str(select(INPUTS + "t9: i32 = sub t1, Constant:i32<6144>").selected)
    assert "= LUI TargetConstant:i32<2>" in selected
    assert "TargetConstant:i32<-2048>" in selected
    assert "SHRri t1, <Opaque>:?(" in str(select(INPUTS + "t9: i32 = rotr t1, Constant:i32<3>").selected)


def test_chains_glue_and_variadic_operands_reach_the_selected_dag():
    lines = """
        t5: i32 = KiteISD::COMPARE t1, t2
        t6: i32 = KiteISD::TWIST t1
        t7: ch = KiteISD::BRANCH t0, BasicBlock:ch<next 0x10>, t5
        t8: ch,glue = CopyToReg t7, Register:i32 $x1, t6
        t9: ch = KiteISD::RETURN t8, Register:i32 $x1, t8:1
    """
    assert str(select(INPUTS + lines).selected).splitlines()[3:] == [
        "t5: i32 = CMP t1, t2",
        "t10: ch,glue = CopyToReg t0, Register:i32 $flags, t5",
        "t7: ch = BRANCH BasicBlock:ch<next 0x10>, t10, t10:1",
        "t8: ch,glue = CopyToReg t7, Register:i32 $x1, t1",
        "t9: ch = RET Register:i32 $x1, t8, t8:1",
    ]


UPDATE = LOAD + "t6: i32 = add t5, Constant:i32<1>\n{}t9: ch = store<(store (s32) into %ir.p)> {}, t6, t2, undef:i32"


def test_a_load_and_a_store_share_one_chain():
    selection = select(INPUTS + UPDATE.format("", "t5:1"))
    assert "t9: ch = INCM<Mem:(store (s32) into %ir.p) (load (s32) from %ir.p)> t2, t0" in str(selection.selected)
    assert "t5" not in {node.id for node in selection.selected.nodes}


def test_an_access_between_them_prevents_that():
    between = "t7: ch = store<(store (s32) into %ir.q)> t5:1, t1, t1, undef:i32\n"
    assert instructions(explain(UPDATE.format(between, "t7"))) == ["STORE"]


def test_an_instruction_is_not_taken_for_the_opcode_of_its_name():
    assert explain("t9: i32,ch = LOAD t1, t0").summary == "LOAD is an instruction already"


@pytest.mark.parametrize(
    ("lines", "name", "verdict", "reason"),
    [
        ("t9: i32 = sub t1, t2", "SUBrr", Verdict.CHOSEN, "it is chosen"),
        ("t9: i32 = sub t1, t2", "Late", Verdict.SHADOWED, "complexity 3 against 2"),
        ("t9: i32 = bswap t1", "SWAP", Verdict.CANDIDATE, "unless LUCKY is chosen first"),
        ("t9: i32 = setcc t1, t2, setgt:ch", "SLT", Verdict.FAILED, "setgt:ch is not the condition code SETLT"),
        (MULTIPLY_ADD, "MULrr", Verdict.FOLDED, "folded into t9 by MAC"),
    ],
)
def test_why_not(lines, name, verdict, reason):
    patterns = debugger().variants_of([built().program.find_record(name)])
    [answer] = select(INPUTS + lines, "+mul", patterns=patterns).answers
    assert answer.verdict is verdict
    assert reason in answer.reason


_NAMES = "add sub mul and xor load store setcc bitcast BUILD_VECTOR Constant AssertSext TokenFactor KiteISD::RETURN"
_NAMES += " KiteISD::BRANCH KiteISD::TWIST llvm.kite.clamp sign_extend_inreg rotr EntryToken"
_OPERANDS = "t0 t1 t2 t3 t3:1 t4 t4:1 t5 t77 Constant:i32<1> Constant:i32<65535> Constant:f32<1> undef:i32 setlt:ch"
_NODES = st.tuples(
    st.sampled_from(["i32", "i64", "ch", "i32,ch", "ch,glue", "v4i32"]),
    st.sampled_from(_NAMES.split()),
    st.lists(st.sampled_from(_OPERANDS.split()), max_size=4).map(", ".join),
)


@seeded(150)
@given(st.lists(_NODES, min_size=1, max_size=4), st.sampled_from([None, "+mul"]))
def test_a_dag_that_llvm_would_never_make_is_still_explained(nodes, features):
    lines = [f"t{number}: {types} = {name} {operands}" for number, (types, name, operands) in enumerate(nodes, 3)]
    patterns = debugger().variants_of([built().program.find_record("INCM")])
    selection = select(INPUTS + "\n".join(lines), features, trace=True, patterns=patterns)
    assert all(each.summary for each in selection.explanations)
    assert selection.selected.nodes
    assert "t0: ch,glue = EntryToken" in replay_text(Selection("Kite", [selection], "", [])).text


def test_a_complex_pattern_with_a_chain_takes_a_slot_for_it():
    extras = """
    def Chained : ComplexPattern<XLenVT, 1, "selectChained", [], [SDNPHasChain]>;
    def : Pat<(sra GPR:$a, Chained:$b), (SUBrr GPR:$a, Chained:$b)>;
    """
    assert instructions(select(INPUTS + "t9: i32 = sra t1, t2", extras=extras).explanations[0]) == ["SUBrr"]


def test_a_predicate_on_an_uncaptured_operand_is_assumed():
    extras = """
    let PredicateCodeUsesOperands = true in
    def odd : PatFrag<(ops node:$x), (ctpop node:$x), [{ return true; }]>;
    def : Pat<(odd (not GPR:$a)), (SUBrr $a, $a)>;
    """
    log = INPUTS + "t5: i32 = xor t1, Constant:i32<-1>\nt9: i32 = ctpop t5"
    assert instructions(select(log, extras=extras).explanations[0]) == ["SUBrr"]
