"""What -gen-global-isel refuses."""

import pytest

from tests.support.backends import assert_accepted, assert_refused
from tests.support.imports import FLAG, TOY
from tests.support.reference import Verdict

NODE = 'def fresh : SDNode<"Toy::FRESH", SDTIntUnaryOp>;\n'
USE = "def : Pat<(fresh GPR:$a), (ONE GPR:$a)>;"
REJECTED, CRASHED = Verdict.REJECTED, Verdict.CRASHED


@pytest.mark.parametrize(
    ("text", "words", "verdict", "version"),
    [
        ("def : Pat<(i32 imm:$a), (IMM |i32:$a)>;", "`$a` was not declared", REJECTED, 22),
        ("def : Pat<(i32 imm:$a), (IMM (TargetX |imm:$a))>;", "`$a` was not declared", REJECTED, 22),
        ("def : Pat<(i32 frameindex:$a), (IMM |tframeindex:$a)>;", "`$a` was not declared", REJECTED, 22),
        ("def : Pat<(bswap (i32 srcvalue)), (i32 |GPR)>;", "it needs a name", REJECTED, 22),
        ("def : Pat<(bswap timm:$a), (IMM (KnownX |timm:$a))>;", "matches no instruction for `$a`", CRASHED, 22),
        ("def : Pat<(bswap timm:$a), (IMM |imm:$a)>;", "matches no instruction for `$a`", CRASHED, 22),
        ("def : Pat<(bswap (i32 srcvalue)), (ONE |GPR)>;", "it needs a name", REJECTED, 19),
        (
            "def SPLIT : I<(outs GPR:$x, GPR:$y), (ins GPR:$a)>; def : Pat<(both GPR:$a), (PAIR (|SPLIT GPR:$a))>;",
            "`$y` of `SPLIT` was not declared",
            REJECTED,
            19,
        ),
    ],
)
def test_a_result_uses_what_was_not_matched(text, words, verdict, version):
    assert_refused(TOY + text, FLAG, "unmatched-operand", words, version, verdict)


@pytest.mark.parametrize(
    ("text", "words", "verdict", "version"),
    [
        (
            "def : Pat<(i32 (trunc (i64 imm:$a))), (ONE (EXTRACT_SUBREG (i64 (|KnownX imm:$a)), lo))>;",
            "not to a register",
            CRASHED,
            22,
        ),
        (
            "def None : RegClassByHwMode<[], []>; def : Pat<(bswap (i32 |None:$a)), (ONE $a)>;",
            "in any HwMode",
            CRASHED,
            22,
        ),
        ("def : Pat<(i64 (zext GPR:$a)), (REG_SEQUENCE DR, GPR:$a, |stray)>;", "has a `stray`", CRASHED, 22),
        (
            NODE + "def : GINodeEquiv<G_BSWAP, fresh> { let IfConvergent = G_CTPOP; }" + USE.replace("(f", "(|f"),
            "sets IfConvergent",
            CRASHED,
            22,
        ),
        (
            'def bare : SDNode<"B", SDTIntLeaf>; def : GINodeEquiv<G_ICMP, bare>; def : Pat<(i32 (|bare)), (IMM 1)>;',
            "comparison without operands",
            CRASHED,
            22,
        ),
        (
            'def seven : PatLeaf<(i32 7), "x"> { let GISelPredicateCode = "y"; } def : Pat<(|seven), (IMM 1)>;',
            "just a number",
            CRASHED,
            22,
        ),
        (
            "let Defs = [FLAGS] in def ODD : I<(outs), (ins GPR:$d, GPR:$a), [(set |GPR:$d, (bswap GPR:$a))]>;",
            "gets no value",
            CRASHED,
            22,
        ),
        ("def : Pat<(i32 (trunc DR:$a)), (ONE (EXTRACT_SUBREG DR:$a, |stray))>;", "has a `stray`", CRASHED, 19),
        ("def : Pat<(i32 (trunc DR:$a)), (ONE (EXTRACT_SUBREG DR:$a, |R0))>;", "no SubRegIndex", REJECTED, 19),
        (
            "def : Pat<(bswap HR:$a),(EXTRACT_SUBREG (i32 (|INSERT_SUBREG (i32 (IMPLICIT_DEF)), HR:$a, half)), half)>;",
            "inferred class GPR_with_half",
            CRASHED,
            19,
        ),
    ],
)
def test_importing_a_pattern_fails(text, words, verdict, version):
    assert_refused(TOY + text, FLAG, "import-crash", words, version, verdict)


@pytest.mark.parametrize(
    ("text", "field"),
    [
        ("def |Bad : GINodeEquiv<G_ADD, ?>;", "Node"),
        (NODE + "def |Bad : GINodeEquiv<?, fresh>;" + USE, "I"),
        (NODE + "def |Bad : GINodeEquiv<G_BSWAP, fresh> { let CheckMMOIsAtomic = ?; }" + USE, "CheckMMOIsAtomic"),
        ("def |Bad : GIComplexPatternEquiv<?>;", "SelDAGEquivalent"),
        ("def |Bad : GISDNodeXFormEquiv<?>;", "SelDAGEquivalent"),
        ("def |Bad : GIComplexOperandMatcher<s32, ?>;", "MatcherFn"),
        ("def |Bad : GICustomOperandRenderer<?>;", "RendererFn"),
        ("def |Bad : GISDNodeXFormEquiv<PlainX>; def : Pat<(i32 imm:$a), (IMM (PlainX imm:$a))>;", "RendererFn"),
        ("def |Bad : Unary<bswap> { let GISelPredicateCode = ?; }", "GISelPredicateCode"),
        ('def |Bad : ImmLeaf<i32, "x"> { let IsAPInt = ?; }', "IsAPInt"),
        ("def |Bad : Predicate<?>; def : Pat<(own GPR:$a), (ONE $a)>, Requires<[Bad]>;", "CondString"),
        (
            'def |Bad : Predicate<"x"> { let RecomputePerFunction = ?; }'
            "def : Pat<(own GPR:$a), (ONE $a)>, Requires<[Bad]>;",
            "RecomputePerFunction",
        ),
        ("def |Bad : CondCode<?, ?>; def : Pat<(i32 (setcc GPR:$a, 1, Bad)), (ONE $a)>;", "ICmpPredicate"),
        ("def |Bad : Pat<(own GPR:$a), (ONE $a)> { let GISelShouldIgnore = ?; }", "GISelShouldIgnore"),
    ],
)
def test_a_field_that_is_read_must_be_set(text, field):
    assert_refused(TOY + text, FLAG, "missing-value", f"`{field}'")


def test_a_fault_counts_only_in_a_pattern_that_is_imported():
    text = """
    def : Pat<(own timm:$a), (IMM (KnownX timm:$a))>;
    def : Pat<(bswap timm:$a), (TWO (IMM (KnownX timm:$a)), (IMM (PlainX timm:$a)))>;
    let GISelShouldIgnore = 1 in def : Pat<(i32 imm:$a), (IMM i32:$a)>;
    def : Pat<(i16 (trunc (sub GPR:$a, timm:$b))), (EXTRACT_SUBREG (TWO $a, (IMM imm:$b)), stray)>;
    def : GINodeEquiv<?, tglobaladdr>;
    """
    assert_accepted(TOY + text, FLAG)


def test_kite_passes():
    assert_accepted('include "Kite.td"', FLAG)
