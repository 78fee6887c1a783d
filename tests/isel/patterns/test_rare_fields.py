"""Fields and types that llvm-tblgen reads only in some cases. It confirms each verdict."""

import pytest

from tests.support.backends import assert_accepted, assert_refused
from tests.support.reference import Verdict

FLAG = "-gen-dag-isel"
TARGET = """include "llvm/Target/Target.td"
def Info : InstrInfo;
def T : Target { let InstructionSet = Info; }
def R : Register<"r">;
def Word : RegisterClass<"T", [i32], 32, (add R)>;
def Long : RegisterClass<"T", [i64], 64, (add R)>;
class Inst<dag o, dag i> : Instruction { let Namespace = "T"; let OutOperandList = o; let InOperandList = i; }
def ANY : Inst<(outs unknown:$d), (ins unknown:$s)>;
"""
UNSIZED = """
def |X : Inst<(outs Word:$d), (ins Word:$s)> { let CodeSize = ?; }
def : Pat<(ctpop Word:$a), (X $a)>;
"""
SILENT_MODE = "def Silent : Predicate<?>;\ndef Mode : HwMode<[Silent]>;\n"
EMPTY = 'def Empty : ComplexPattern<i32, 0, "selectEmpty">;\n'


def test_what_is_never_read_may_be_unset():
    text = """
    def : Pat<(i32 (ctlz Word:$a)), (X (X $a))>;
    def Guard : PredicateOperand<i32, (ops i32imm), (ops (i32 1))>;
    def Bare : RegisterClassLike;
    let isPredicable = ? in {
      def GUARDED : Inst<(outs), (ins Guard:$p)>;
      def NEVER : Inst<(outs Bare:$d), (ins)> { let isUnpredicable = true; }
    }
    def : Pat<(i64 (cttz (i64 (zext Empty:$a)))), (ANY $a)>;
    """
    assert_accepted(TARGET + UNSIZED.replace("|", "") + SILENT_MODE + EMPTY + text, FLAG)


def test_code_size_is_read_to_break_a_tie():
    assert_refused(TARGET + UNSIZED + "def : Pat<(ctlz Word:$a), (X $a)>;", FLAG, "missing-value", "CodeSize")


def test_the_condition_of_a_mode_is_read_for_a_pattern_that_depends_on_it():
    text = """
    def XLen : ValueTypeByHwMode<[DefaultMode, Mode], [i32, i64]>;
    def : Pat<(XLen (ctpop XLen:$a)), (ANY $a)>;
    """
    assert_refused(
        TARGET + SILENT_MODE.replace("def Silent", "def |Silent") + text, FLAG, "missing-value", "CondString"
    )


def test_is_predicable_is_read_if_nothing_else_decides():
    assert_refused(TARGET + "def |X : Inst<(outs), (ins)> { let isPredicable = ?; }", FLAG, "missing-value")


def test_a_result_needs_a_class_that_gives_it_a_type():
    text = """
    def Bare : RegisterClassLike;
    def X : Inst<(outs Bare:$d), (ins Word:$s)>;
    def : Pat<(ctpop Word:$a), (|X $a)>;
    """
    assert_refused(TARGET + text, FLAG, "invalid-pattern", "gives its result as 'Bare'")


def test_a_complex_pattern_without_operands_yields_no_operand():
    text = "def : Pat<(i32 (ctpop Empty:$a)), (ANY |Empty:$a)>;"
    assert_refused(TARGET + EMPTY + text, FLAG, "operand-count", "yields none", verdict=Verdict.CRASHED)


def test_the_pointer_type_has_no_size():
    text = TARGET + "def : Pat<(i32 (trunc |iPTR:$a)), (ANY $a)>;"
    assert_refused(text, FLAG, "type-contradiction")
    assert_accepted(text.replace("|", ""), FLAG, version=21)


def test_a_constant_of_the_pointer_type_crashes_one_release():
    text = TARGET + "def : Pat<(i32 (ctpop (i32 srcvalue))), (ANY (iPTR |5))>;"
    assert_refused(text, FLAG, "invalid-cast", "iPTR", version=21, verdict=Verdict.CRASHED)
    assert_accepted(text.replace("|", ""), FLAG)


@pytest.mark.parametrize("kind", ["ClangBuiltin", "MSBuiltin"])
def test_the_name_of_a_builtin_must_be_set_before_20(kind):
    text = TARGET + f'def |int_new : Intrinsic<[], []>, {kind}<"x"> {{ let {kind}Name = ?; }}'
    assert_refused(text, FLAG, "missing-value", version=19)
    assert_accepted(text.replace("|", ""), FLAG)


@pytest.mark.parametrize("kind", ["Commutative", "Associative"])
def test_a_node_that_is_reordered_needs_two_operands(kind):
    node = f'def lone : SDNode<"LONE", SDTypeProfile<1, 0, []>, [SDNP{kind}]>;'
    text = TARGET + node + "def : Pat<(i32 (|lone)), (ANY (i32 1))>;"
    assert_refused(text, FLAG, "operand-count", "two operands", verdict=Verdict.CRASHED)


def test_operands_that_trade_places_must_fit_each_others_types():
    node = 'def mix : SDNode<"MIX", SDTypeProfile<1, 2, [SDTCisVT<1, i64>]>, [SDNPCommutative]>;'
    text = TARGET + node + "def : Pat<(i32 (|mix Long:$a, (i32 (ctpop (i32 srcvalue))))), (ANY $a)>;"
    assert_refused(text, FLAG, "type-contradiction", "reordered")


@pytest.mark.parametrize(
    ("text", "code"),
    [
        (
            "def X : Inst<(outs Word:$d, Extra:$e), (ins)>; def : Pat<(i32 undef), (|X)>;",
            "invalid-pattern",
        ),
        ("def Made : OperandWithDefaultOps<i32, (ops (i32 (|IMPLICIT_DEF)))>;", "misplaced-node"),
    ],
)
def test_default_operands_that_crash(text, code):
    extra = "def Extra : OperandWithDefaultOps<i32, (ops (i32 zero_reg))>;"
    assert_refused(TARGET + extra + text, FLAG, code, "crashes", verdict=Verdict.CRASHED)


def test_a_constant_need_not_fit_32_bits_before_20():
    text = TARGET + "def : Pat<(i32 (ctpop (i32 |0x100000000))), (ANY (i32 1))>;"
    assert_refused(text, FLAG, "integer-out-of-range", version=20)
    assert_accepted(text.replace("|", ""), FLAG, version=19)
