"""`-gen-compress-inst-emitter`. `|` marks where each error must start."""

import pytest

from tests.support.assembly import ADD_TO, LOAD, NEGATE, instruction, tiny
from tests.support.backends import assert_accepted, assert_refused
from tests.support.marked import unmark

FLAG = "-gen-compress-inst-emitter"
INSTRUCTIONS = (
    NEGATE
    + LOAD
    + ADD_TO
    + instruction("li", "(ins number:$a)", name="LI")
    + """def ONE : I<(outs Low:$d), (ins), "one", 2>;
def TWO : I<(outs G:$d), (ins G:$a), "two", 2>;
"""
)


def compress(long, short, before="", after=""):
    return tiny(f"{INSTRUCTIONS}{before}def : CompressPat<{long}, {short}>{after};")


def with_operand(definition):
    return f'def odd : {definition}\ndef SHORT : I<(outs G:$d), (ins odd:$a), "s", 2>;'


TIED_TWICE = """def BOTH : I<(outs G:$d, G:$e), (ins G:$a, G:$b), "both"> { let Constraints = "$d = $a,$e = $b"; }"""
REFUSED = [
    (compress("(|BOTH G:$d, G:$e)", "(TWO G:$d, G:$e)", TIED_TWICE), "too many tied operands"),
    (compress("(NEG G:$d, G:$a)", "|(TWO G:$d)"), "'TWO' takes 2 here"),
    (compress("(|G G:$d)", "(ONE Low:$d)"), "is not an instruction"),
    (compress("(NEG G:$d, G:$a)", "(|NEG G:$d, G:$a)"), "not strictly smaller"),
    (compress("|(NEG Low:$d)", "(ONE Low:$d)"), "operand count mismatch"),
    (compress("(NEG Low:$d, |F0)", "(ONE Low:$d)"), "not in register class 'G'"),
    (compress("(NEG Low:$d, |0)", "(ONE Low:$d)"), "expected a register"),
    (compress("(NEG G:$d, R0)", "(ONE |G:$d)"), "does not match the type 'Low'"),
    (compress("(NEG Low:$d, |G:$d)", "(ONE Low:$d)"), "mismatched tied operand"),
    (compress("(NEG Low:$d, G:|$a)", "(ONE Low:$d)"), "not used in Output Dag"),
    (compress("(NEG G:$d, R0)", "(TWO G:$d, G:|$a)"), "no matching input"),
    (compress("(NEG G:$d, G:$a)", "(TWO G:$d, |Low:$a)"), "Type mismatch"),
    (
        compress(
            "(OP G:$d, number:$a, |number:$a)",
            "(SHORT G:$d, number:$a)",
            instruction("op", "(ins number:$a, number:$b)") + 'def SHORT : I<(outs G:$d), (ins number:$a), "s", 2>;',
        ),
        "Unexpected tied operand types",
    ),
]


@pytest.mark.parametrize(("text", "words"), REFUSED, ids=[words for _, words in REFUSED])
def test_refuses(text, words):
    assert_refused(text, FLAG, "invalid-compression", words)


@pytest.mark.parametrize(
    ("definition", "field"),
    [
        ("Operand<i32>, ImmLeaf<i32, [{ return true; }]>;", "MCOperandPredicate"),
        ("Operand<i32> { let MCOperandPredicate = [{ return true; }]; }", "ImmediateCode"),
    ],
)
def test_an_immediate_needs_its_tests(definition, field):
    text = compress("(LI G:$d, 1)", "(SHORT G:$d, |1)", with_operand(definition))
    assert_refused(text, FLAG, "missing-operand-predicate", field)


def test_a_condition_must_be_flat():
    predicate = """def A : SubtargetFeature<"a", "A", "true", "">;
def Has : Predicate<"x">, AssemblerPredicate<(all_of A, |(any_of A))>;"""
    text = compress("(NEG Low:$d, R0)", "(ONE Low:$d)", predicate, ", Requires<[Has]>")
    assert_refused(text, FLAG, "invalid-assembler-predicate")


def test_the_writer_must_pass_the_subtarget():
    assert_refused(tiny("", writers="|[Second]"), FLAG, "invalid-target", "'PassSubtarget' is false")


def test_accepts_their_neighbours():
    others = """def : CompressPat<(ADDTO G:$d, G:$b), (TWO G:$d, G:$b)>;
def : CompressPat<(LOAD G:$d, G:$base, 0), (TWO G:$d, G:$base)>;"""
    assert_accepted(compress("(NEG Low:$d, Low:$d)", "(ONE Low:$d)", others), FLAG)


def test_the_output_states_its_own_classes_before_21():
    text = compress("(NEG Low:$d, R0)", "(TWO |Low:$d, R0)")
    assert_refused(text, FLAG, "invalid-compression", "does not match the type", version=20)
    assert_accepted(unmark(text)[0], FLAG, 21)


def test_a_register_must_fit_in_every_mode():
    before = """def Wide : HwMode<[]>; def Varying : RegClassByHwMode<[DefaultMode, Wide], [G, Low]>;
def PICK : I<(outs Low:$d), (ins Varying:$a), "pick">;"""
    fitting, partial = (compress(f"(PICK Low:$d, |{name})", "(ONE Low:$d)", before) for name in ("R0", "R3"))
    assert_refused(fitting, FLAG, "invalid-compression", "cannot resolve HwMode")
    assert_refused(partial, FLAG, "invalid-compression", "not in register class", version=23)


def test_before_22_a_shared_name_means_the_first_register_in_the_enum():
    before = """def X1_H : Register<"x1">; def X1 : Register<"x1">; def X : RegisterClass<"Tiny", [i32], 32, (add X1)>;
def PICK : I<(outs Low:$d), (ins X:$a), "pick">;"""
    assert_accepted(compress("(PICK Low:$d, X1)", "(ONE Low:$d)", before), FLAG, 20)
