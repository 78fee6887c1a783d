"""Hover in patterns."""

from td_lsp.ide.hover.patterns import pattern_hover
from tests.support.marked import KITE
from tests.support.snapshots import snapshot_of


def hover(text):
    section = pattern_hover(*snapshot_of(KITE + text).at())
    return section and section.markdown


def test_types_by_hw_mode_and_their_reason():
    shown = hover("def : Pat<(sra GPR:$|a, GPR:$b), (SUBrr $a, $b)>;")
    assert shown.startswith("`$a`: **XLenVT: i32 in the default HwMode and i64 in HwMode Kite64**")
    assert "`$a` is XLenVT (register class GPR)" in shown and shown.count("HwMode Kite64") == 1


def test_steps_lead_from_the_node_that_gave_the_type():
    steps = hover("def : Pat<(fmul FPR:$a, (fs|ub f32:$b, f32:$b)), (FADD $a, $b)>;").split("Why:")[1]
    assert steps.index("`$b` is f32") < steps.index("same type as")


def test_a_node_of_the_result():
    assert hover("def : Pat<(fmul FPR:$a, FPR:$b), (FADD $a, $|b)>;").startswith("`$b`: **f32**")


def test_a_set_destination():
    text = 'def NEW : KiteInst<(outs FPR:$d), (ins FPR:$s), "new", [(set F|PR:$d, (fsub FPR:$s, FPR:$s))]>;'
    assert hover(text).startswith("`$d`: **f32**")


def test_a_node_of_a_fragment():
    assert "**f32**" in hover("def twice : PatFrag<(ops node:$a), (fadd node:$a, node:$|a)>;")


def test_each_instantiation():
    text = """
    class Same<SDNode node, RegisterClass class_, Instruction to> : Pat<(node class_:$|a, class_:$b), (to $a, $b)>;
    def Whole : Same<sra, GPR, SUBrr>;
    def Float : Same<fmul, FPR, FADD>;
    """
    shown = hover(text)
    assert "in 2 instances" in shown
    assert "- **f32**: `Float`" in shown
    assert "Kite64**: `Whole`" in shown


def test_many_instances_are_sampled():
    text = "foreach n = 0...99 in def : Pat<(sra GPR:$|a, (XLenVT n)), (ADDri $a, n)>;"
    assert "the first 12 instances" in hover(text)


def test_the_whole_pattern():
    shown = hover("let Predicates = [HasMul] in def : P|at<(mul (not GPR:$a), simm12:$k), (ADDri $a, imm:$k)>;")
    assert "(mul (xor GPR:$a, -1), imm<simm12>:$k)\n  => (ADDri $a, imm:$k)" in shown
    assert "Complexity: 15" in shown
    assert "Predicates: `HasMul`" in shown


def test_set_stands_for_the_whole_pattern_with_its_alternatives():
    shown = hover('def B : KiteInst<(outs GPR:$d), (ins mem:$a), "", [(s|et GPR:$d, (any_byte_load Address:$a))]>;')
    assert "=> (B Address:$a)" in shown
    assert "Alternatives: 2" in shown


def test_the_root_shows_the_variants():
    shown = hover("def : Pat<(m|ul (ctpop GPR:$a), GPR:$b), (SUBrr $a, $b)>;")
    assert "Also matches 1 variant:" in shown
    assert "(mul GPR:$b, (ctpop GPR:$a))" in shown


def test_a_faulty_pattern_shows_what_is_known():
    assert "**f32** (so far" in hover("def : Pat<(fmul FPR:$|a, FPR:$b), (SUBrr $a, $b)>;")


def test_names_stay_text():
    text = """
    def "<b>*" : RegisterOperand<GPR>;
    def : Pat<(ctpop !cast<RegisterOperand>("<b>*"):$|a), (SUBrr $a, $a)>;
    """
    assert r"register operand \<b\>\*" in hover(text)


def test_nothing_outside_patterns():
    assert hover('def NEW : KiteInst<(outs), (ins), "n|ew", [(kite_return)]>;') is None


def test_a_broken_hw_mode_costs_only_the_names_of_modes():
    text = "def Wider : HwMode<?>;\ndef : Pat<(sra GPR:$|a, GPR:$b), (SUBrr $a, $b)>;"
    assert "i64 in HwMode 1" in hover(text)


def test_a_class_with_several_types_shows_them_as_written():
    text = """
    def Half : ValueTypeByHwMode<[DefaultMode, Kite64], [i8, i16]>;
    def Any : RegisterClass<"Kite", [XLenVT, Half, f32], 32, (add GPR)> { let Size = 32; }
    def : Pat<(sra Any:$|a, GPR:$b), (SUBrr $a, $b)>;
    """
    assert "`$a` is XLenVT, Half or f32 (register class Any)" in hover(text)


def test_a_field_shows_no_pattern_that_merely_has_it():
    text = """
    class Tagged { int |Tag = 0; }
    let |AddedComplexity = 1 in def : Pat<(sra GPR:$a, GPR:$b), (SUBrr $a, $b)>, Tagged { let |Tag = 1; }
    """
    marked = snapshot_of(KITE + text)
    assert [pattern_hover(*marked.at(mark)) for mark in range(3)] == [None] * 3
