"""What inference, fragments, variants and HwModes make of valid patterns."""

from td_lsp.isel.matcher.predicate_code import PredicateCodes
from td_lsp.isel.matcher.type_checks import type_checks
from tests.isel.patterns.support import VECTORS, notes, table


def test_types_differ_by_hw_mode():
    text = "def : Pat<(sra GPR:$a, GPR:$a), (SUBrr $a, X0)>;"
    assert notes(text, mode="Kite64") == ["(sra:i64 GPR:i64:$a, GPR:i64:$a)"]
    assert notes(text, "result") == ["(SUBrr:i32 ?:i32:$a, X0:i32)"]


def test_the_default_mode_comes_last_and_negates_the_others():
    _, patterns = table("let Predicates = [HasMul, HasFloat, HasMul] in def : Pat<(ctpop GPR:$a), (SUBrr $a, $a)>;")
    features = "(Subtarget->hasFloat()) && (Subtarget->hasMul())"
    assert [pattern.condition for pattern in patterns] == [
        f"{features} && (Subtarget->is64Bit())",
        f"{features} && !((Subtarget->is64Bit()))",
    ]
    assert patterns[0].order < patterns[1].order


def test_a_mode_without_a_type_is_left_out():
    _, patterns = table("def : Pat<(i64 (ctpop GPR:$a)), (SUBrr $a, $a)>;")
    assert [pattern.mode.name for pattern in patterns] == ["Kite64"]


def test_a_pointer_yields_to_one_integer_and_replaces_several():
    text = "def : Pat<(f32 (load (bswap GPR:$a))), (FCVT (LOAD $a, 0))>;"
    assert "(bswap:i32 GPR:i32:$a)" in notes(text)[0]
    assert "(ld:f32 1:iPTR)" in notes("def : Pat<(f32 (load 1)), (FCVT (LOAD X0, 0))>;")[0]


def test_an_open_result_type_takes_the_first_that_fits():
    text = VECTORS + "def : Pat<(v2i64 (ctpop v2i64:$a)), (VNEG (VNEG $a))>;"
    assert notes(text, "result") == ["(VNEG:v2i64 (VNEG:v4i32 ?:v2i64:$a))"]


def test_a_bitconvert_to_the_same_type_is_dropped():
    text = VECTORS + "def : Pat<(ctpop (v2i64 (bitconvert v2i64:$a))), (v2i64 (VNEG $a))>;"
    assert notes(text) == ["(ctpop:v2i64 v2i64:v2i64:$a)"]


def test_a_result_that_is_a_register_may_change_its_type():
    text = VECTORS + "def : Pat<(v4i32 (bitconvert (v2i64 VR:$a))), (v4i32 VR:$a)>;"
    assert notes(text, "result") == ["VR:v4i32:$a"]


def test_each_alternative_is_a_pattern_with_inner_predicates_first():
    text = """
    def inner : PatFrag<(ops node:$a), (ctpop node:$a), [{ return 1; }]>;
    def either : PatFrags<(ops node:$a), [(inner node:$a), (ctlz node:$a)], [{ return 2; }]>;
    def : Pat<(either GPR:$a), (SUBrr $a, $a)>;
    """
    assert notes(text) == [
        "(ctpop:i32 GPR:i32:$a)<<P:Predicate_inner>><<P:Predicate_either>>",
        "(ctlz:i32 GPR:i32:$a)<<P:Predicate_either>>",
    ]


def test_a_fragments_transform_becomes_a_node_of_the_result():
    text = """
    def low : ImmLeaf<XLenVT, [{ return true; }], LowBits>;
    def : Pat<(sra GPR:$a, low:$k), (ADDri $a, low:$k)>;
    """
    assert notes(text, "result") == ["(ADDri:i32 ?:i32:$a, (LowBits:i32 (imm:i32)<<P:Predicate_low>>:$k))"]


def test_scopes_are_numbered_as_pats_are_collected_by_name():
    text = """
    let PredicateCodeUsesOperands = true in
    def odd : PatFrag<(ops node:$x), (ctpop node:$x), [{ return true; }]>;
    def Second : Pat<(odd (bswap GPR:$a)), (SUBrr $a, $a)>;
    def First : Pat<(odd GPR:$a), (SUBrr $a, $a)>;
    """
    assert notes(text) == [
        "(ctpop:i32 GPR:i32:$a:$pred:1:x)<<P:1:Predicate_odd>>",
        "(ctpop:i32 (bswap:i32 GPR:i32:$a):$pred:2:x)<<P:2:Predicate_odd>>",
    ]


def test_commuting_skips_equal_trees_constants_and_registers():
    assert len(notes("def : Pat<(mul GPR:$a, (ctpop GPR:$b)), (SUBrr $a, $b)>;")) == 2
    assert len(notes("def : Pat<(smin GPR:$a, GPR:$b), (SUBrr $a, $b)>;")) == 1
    assert len(notes("def : Pat<(mul (ctpop GPR:$a), 3), (SUBrr $a, $a)>;")) == 1
    assert len(notes("def : Pat<(mul (ctpop GPR:$a), X1), (SUBrr $a, $a)>;")) == 1


def test_three_operands_are_reassociated_and_four_are_not():
    three = "(xor (xor (ctpop GPR:$a), (ctlz GPR:$a)), (cttz GPR:$a))"
    assert len(notes(f"def : Pat<{three}, (SUBrr $a, $a)>;")) == 12
    assert len(notes(f"def : Pat<(xor {three}, GPR:$a), (SUBrr $a, $a)>;")) == 24


def test_a_variant_gives_way_to_a_pattern_with_the_same_predicates():
    first = "def : Pat<(mul GPR:$a, (ctpop GPR:$b)), (SUBrr $a, $b)>;\n"
    second = "def : Pat<(mul (ctpop GPR:$x), GPR:$y), (ANDN $x, $y)>;"
    assert len(notes(first + second)) == 2
    assert len(notes(first + "let Predicates = [HasMul] in " + second)) == 4


def test_complexity():
    def complexity(source, prefix=""):
        return table(f"{prefix}def : Pat<{source}, (SUBrr $a, $a)>;")[1][0].complexity

    assert complexity("(ctpop GPR:$a)") == 3
    assert complexity("(sra GPR:$a, (XLenVT 1))") == 8
    assert complexity("(sra GPR:$a, simm12)") == 7
    assert complexity("(ctpop GPR:$a)", "let AddedComplexity = -5 in ") == -2


def test_results_may_be_set_in_another_order_than_they_are_listed():
    text = """
    def split : SDNode<"SPLIT", SDTypeProfile<2, 1, [SDTCisVT<0, f32>, SDTCisVT<1, f32>, SDTCisVT<2, f32>]>>;
    def SPLIT : KiteInst<(outs FPR:$x, FPR:$y), (ins FPR:$s), "split", [(set FPR:$y, FPR:$x, (split FPR:$s))]>;
    """
    assert table(text)[1][0].result_order == (1, 0)


def test_only_types_that_do_not_follow_are_tested():
    checker, patterns = table("def : Pat<(sub (ctpop GPR:$a), GPR:$b), (SUBrr $a, $b)>;")
    assert type_checks(checker.context, patterns[0].source)[0] == 1
    assert type_checks(checker.context, patterns[0].source)[-1] == 0


def test_built_in_tests_come_before_a_predicates_own_code():
    text = """
    def aligned : PatFrag<(ops node:$a), (ld node:$a), [{ return custom(N); }]> {
      let IsLoad = true; let MinAlignment = 4; let IsSignExtLoad = true;
    }
    def : Pat<(XLenVT (aligned Address:$a)), (LOAD Address:$a)>;
    """
    checker, patterns = table(text)
    code = PredicateCodes(checker.target).of(patterns[0].source.calls[0].predicate)
    positions = [code.index(part) for part in ("Op.getNode()", "Align(4)", "SEXTLOAD", "custom(N)")]
    assert positions == sorted(positions)
    assert "return true" not in code


def test_one_def_may_be_an_instruction_and_a_pat():
    text = """
    def BOTH : KiteInst<(outs GPR:$d), (ins GPR:$s), "both", [(set GPR:$d, (ctpop GPR:$s))]>,
               Pat<(ctlz GPR:$a), (SUBrr $a, $a)>;
    """
    assert notes(text) == ["(ctpop:i32 GPR:i32:$s)", "(ctlz:i32 GPR:i32:$a)"]


def test_an_intrinsic_may_be_given_by_its_number():
    named = notes("def : Pat<(int_kite_clamp (bswap GPR:$a), 1), (SUBrr $a, $a)>;")
    number = named[0].split()[1].partition(":")[0]
    assert notes(f"def : Pat<(intrinsic_wo_chain {number}, (bswap GPR:$a), 1), (SUBrr $a, $a)>;") == named
