import pytest

from tests.support.backends import assert_accepted, assert_refused
from tests.support.encodings import tiny
from tests.support.reference import Verdict

EMITTER = "-gen-emitter"
REJECTED, CRASHED = Verdict.REJECTED, Verdict.CRASHED


def test_kite_passes():
    assert_accepted('include "Kite.td"', EMITTER)


@pytest.mark.parametrize("version", [19, 22])
def test_what_is_let_through(version):
    text = """
        def same : B<1>;
        def twice : B<1>;
        def pseudo : I { let isPseudo = 1; }
        def unset : I { bits<8> Inst; }
        def unencoded : B<2, (ins G:$x)> { bits<4> x; bits<4> y; }
        def given : X<1, (ins)> { let x = 3; }
        def open : I { field bits<4> x; bits<8> Inst = {0b0000, x}; }
        def alias : X<1, (ins (pair $x, $y):$both)>;
        def whole : X<1, (ins pair:$x)>;
        def modes : ByMode<[DefaultMode, M1], [E<1>, E<2>]>;
        def unused : InstructionEncoding;
    """
    assert_accepted(tiny(text, version), EMITTER, version)


def test_variable_lengths_that_are_let_through():
    text = """
        def a : V<(descend 0b10, (operand "$p.base", 4, (encoder "f"), 7), (slice "$p", 0, 3)), (ins pair:$p)>;
        def b : V<(ascend (operand "$x", 1), (ops 1, 2), (descend)), (ins (pair $x, $y):$p)>;
        def c : ByMode<[M1, M2], [EV<(ascend 0b1)>, EV<(ascend 0b11)>]>;
        def pseudo : B<1> { let isPseudo = 1; }
        def bad : V<(ascend 1)> { let isPseudo = 1; }
    """
    assert_accepted(tiny(text), EMITTER)


@pytest.mark.parametrize(
    ("text", "code", "words", "verdict"),
    [
        ("def |a : X<1, (ins G:$y)>;", "unknown-encoded-operand", "No operand named x", REJECTED),
        ("def |a : X<1, (ins)> { let x{0} = 1; }", "unknown-encoded-operand", "No operand named x", REJECTED),
        ("def a : B<0> { bit x; let Inst{3} = |x; }", "unknown-encoded-operand", "No operand named x", REJECTED),
        ("def |a : X<1, (ins pair:$p)> { bits<4> base; let x = base; }", "unknown-encoded-operand", "base", REJECTED),
        (
            "def e : E<0> { bit x; let Inst{0} = x; } def |a : ByMode<[M1], [e]>;",
            "unknown-encoded-operand",
            "'a' (encoding e)",
            REJECTED,
        ),
        ("def |a : I { let isCodeGenOnly = 1; }", "missing-encoding", "does not have a field named `Inst'", REJECTED),
        ("def a : I { int Inst = |1; }", "missing-encoding", "bits initializer", REJECTED),
        ("def e : InstructionEncoding; def |a : ByMode<[M1], [e]>;", "missing-encoding", "`Inst'", REJECTED),
        ("def |a : B<1> { let PostEncoderMethod = ?; }", "missing-value", "PostEncoderMethod", REJECTED),
        ("def |a : ByMode<[M1], [EV<(ascend 0b1)>]>;", "mixed-encodings", "own `Inst'", REJECTED),
        ("def a : B<1>; def b : B<2>; def |c : V<(ascend 0b1)>;", "mixed-encodings", "'a' does not", CRASHED),
        ("def a : V<(ascend 0b1)>; def |b : B<2>;", "mixed-encodings", "'a' does", CRASHED),
        ("def a : V<(ascend 0b1)>; def |b : I;", "missing-encoding", "`Inst'", CRASHED),
        (
            "def a : V<(ascend)>; def |b : ByMode<[DefaultMode], [EV<(ascend 0b1)>]>;",
            "invalid-hw-mode",
            "DefaultMode",
            CRASHED,
        ),
        ('def a : V<(operand |"$y", 4), (ins G:$x)>;', "unknown-encoded-operand", "operand named '$y'", REJECTED),
        ('def a : V<(slice |"$x.y", 4, 0), (ins G:$x)>;', "unknown-encoded-operand", "unknown suboperand", REJECTED),
        ('def a : V<(operand |"x", 4), (ins G:$x)>;', "unknown-encoded-operand", "Illegal operand name", REJECTED),
        ('def a : V<(operand |"", 4)>;', "unknown-encoded-operand", "Illegal operand name", REJECTED),
    ],
)
def test_faulty_encodings(text, code, words, verdict):
    assert_refused(tiny(text), EMITTER, code, words, verdict=verdict)


@pytest.mark.parametrize(
    ("word", "words"),
    [
        ("(ascend |1)", "Unrecognized type of argument in `ascend`"),
        ("(ascend |true)", "Unrecognized type of argument in `ascend`"),
        ("(descend 0b1, |{1, ?})", "Expecting complete bits init in `descend`"),
        ('|(operand "$x")', "Expecting at least 2 arguments"),
        ('|(slice "$x", 1)', "Expecting at least 3 arguments"),
        ("(operand |G, 4)", "Invalid argument types for `operand`"),
        ('(slice "$x", 1, |0b0)', "Invalid argument types for `slice`"),
        ('(operand "$x", |0)', "Invalid number of bits"),
        ('(slice "$x", |-1, 0)', "Invalid bit range"),
        ('(operand "$x", 4, |(decoder 1))', "custom function name"),
    ],
)
def test_malformed_dags(word, words):
    assert_refused(tiny(f"def a : V<{word}, (ins G:$x)>;"), EMITTER, "invalid-encoding-dag", words)


def test_a_mode_is_listed_once():
    text = "def |s : EncodingByHwMode<[M1, M1], [E<1>, E<2>]>; def a : I { let EncodingInfos = s; }"
    assert_refused(tiny(text), EMITTER, "invalid-hw-mode", "duplicate InstructionEncoding entry")


def test_a_target_of_pseudos():
    assert_accepted(tiny("", 21), EMITTER, 21)
    assert_refused(tiny("").replace("def Tiny", "def |Tiny"), EMITTER, "missing-encoding", verdict=CRASHED)


def test_a_disabled_operand_is_not_encoded():
    text = 'def a : X<1, (ins G:$x)> { let DisableEncoding = |"$x"; }'
    assert_refused(tiny(text, 21), EMITTER, "invalid-operand-constraint", "marked as not emitted", 21)


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("def |a : I { bits<7> Inst = 1; }", CRASHED),
        ("def |a : V<(ascend 0b11)>;", REJECTED),
        ("def |a : I;", REJECTED),
        ("def a : B<1>; def |e : E<1>;", REJECTED),
    ],
)
def test_what_cannot_be_reversed(text, verdict):
    assert_refused(tiny(text, little_endian=True), EMITTER, "irreversible-encoding", verdict=verdict)


@pytest.mark.parametrize("flags", [EMITTER, "-gen-disassembler"])
def test_old_releases_crash_on_the_default_mode(flags):
    text = "def |a : ByMode<[DefaultMode], [E<1>]>;"
    assert_refused(tiny(text, 18), flags, "invalid-hw-mode", "DefaultMode", 18, CRASHED)


def test_old_releases_need_an_encoding_in_each_mode():
    text = "def |a : ByMode<[M1], [E<1>]>; def b : ByMode<[M2], [E<2>]> { bits<8> Inst = 0; }"
    assert_refused(tiny(text, 18), EMITTER, "missing-encoding", "HwMode M2", 18)
    assert_refused(tiny("def |a : ByMode<[], []>;", 18), EMITTER, "missing-encoding", "any HwMode", 18)
    assert_accepted(tiny(text.replace("|", ""), 19), EMITTER, 19)


def test_new_releases_let_bits_through_among_dags():
    text = "def a : V<(ascend 0b1)>; def |b : B<2>;"
    assert_refused(tiny(text, 23), EMITTER, "mixed-encodings", version=23, verdict=CRASHED)
    assert_accepted(tiny(text.replace("|", ""), 24), EMITTER, 24)
    assert_accepted(tiny("def a : V<(ascend 0b1)>; def b : X<1, (ins)>;", 24), EMITTER, 24)


def test_llvm_17_needs_a_dag_in_each_mode():
    text = "def a : V<(ascend 0b1)>; def |b : ByMode<[M1], [EV<(ascend 0b1)>]>; def c : ByMode<[M1, M2], [%s, %s]>;"
    text %= ("EV<(ascend 0b0)>",) * 2
    assert_refused(tiny(text, 17), EMITTER, "missing-encoding", "HwMode M2", 17)
    assert_accepted(tiny(text.replace("|", ""), 18), EMITTER, 18)
