"""Each check of the reference: its rule, the text that is underlined, and the key words."""

import pytest

from td_lsp.base.limits import Limits
from td_lsp.isel.matcher import matchable
from tests.isel.patterns.support import VECTORS, errors, findings, only_error, underlined
from tests.support.marked import KITE
from tests.support.reference import Verdict, run_tblgen

PAIR = "def : Pat<(kite_pair GPR:$a, (ctpop GPR:$a)), "
INSTRUCTION = 'def NEW : KiteInst<(outs GPR:$rd), (ins GPR:$rs), "new", '
SUM = 'def Sum : ComplexPattern<XLenVT, 2, "selectSum">;\n'
FAULTS = [
    ("def : Pat<(sra GPR:$a, GPR:$b), (SUBrr $a, $a)>;", "dead-named-input", "GPR:$b", "dead named input: $b"),
    ("def : Pat<(ctpop GPR:$a), (SUBrr $a, $z)>;", "unbound-name", "$z", "Node 'z' in output pattern but not input"),
    ("def : Pat<(ctpop GPR:$a), (SUBrr $a)>;", "operand-count", "SUBrr", "expects more than the provided 1"),
    ("def : Pat<(ctpop GPR:$a), (SUBrr $a, $a, 1)>;", "operand-count", "1", "provided 3 operands but expected only 2"),
    ("def : Pat<(ctpop GPR:$a), (LOAD $a)>;", "operand-count", "LOAD", "2 sub-operands"),
    ("def : Pat<(sra GPR:$a), (SUBrr $a, $a)>;", "operand-count", "sra", "requires exactly 2 operands"),
    ("def : Pat<(not GPR:$a, 1), (SUBrr $a, $a)>;", "operand-count", "not", "fragment requires 1 operand"),
    ("def : Pat<(int_kite_clamp GPR:$a), (SUBrr $a, $a)>;", "operand-count", "int_kite_clamp", "expects 2 operands"),
    ("def : Pat<(ctpop imm:$a), (LUI (LowBits))>;", "operand-count", "LowBits", "Node transform 'LowBits' requires"),
    (PAIR + "(REG_SEQUENCE GPRPair, $a)>;", "invalid-reg-sequence", "REG_SEQUENCE", "at least 3"),
    (PAIR + "(REG_SEQUENCE GPRPair, $a, sub_lo, $a)>;", "invalid-reg-sequence", "REG_SEQUENCE", "odd number"),
    (PAIR + "(REG_SEQUENCE sub_hi, $a, sub_lo)>;", "invalid-reg-sequence", "sub_hi", "RegisterClass for first"),
    (PAIR + "(REG_SEQUENCE GPRPair, $a, GPR)>;", "invalid-reg-sequence", "GPR", "SubRegIndex for operand 2"),
    (PAIR + "(INSERT_SUBREG $a, $a, sub_lo)>;", "type-contradiction", "INSERT_SUBREG", "type set is empty"),
    ("def : Pat<(ctpop GPR:$a), (CLAMP $a, -2147483649)>;", "integer-out-of-range", "-2147483649", "out of range"),
    ("def : Pat<(sra GPR:$a, GPR), (SUBrr $a, $a)>;", "invalid-pattern", "GPR", "must be named"),
    ("def : Pat<(sra GPR:$a, $b), (SUBrr $a, $b)>;", "invalid-pattern", "$b", "must be an identifier"),
    ("def : Pat<(sra GPR:$a, 1:$b), (SUBrr $a, $b)>;", "invalid-pattern", "1", "should not have a name"),
    ('def : Pat<(sra GPR:$a, "b"), (SUBrr $a, $a)>;', "invalid-pattern", '"b"', "unexpected init kind"),
    ("def : Pat<(ctpop (store GPR:$a, GPR:$a)), (LUI 1)>;", "invalid-pattern", "store", "void nodes"),
    ("def : Pat<(sext_inreg GPR:$a, 8), (SUBrr $a, $a)>;", "type-contradiction", "8", "type set is empty"),
    ("def : Pat<(sra GPR:$a, XLenVT:$a), (LUI 1)>;", "inconsistent-name", "XLenVT:$a", "must agree"),
    ("def : Pat<(ctpop (i32 1, 2)), (LUI 1)>;", "invalid-cast", "(i32 1, 2)", "only takes one operand"),
    ("def : Pat<(ctpop (i32 imm):$k), (LUI $k)>;", "invalid-cast", "(i32 imm)", "should not have a name"),
    ("def : Pat<(i32 (store GPR:$a, GPR:$a)), (RET)>;", "invalid-cast", "i32", "only have one type"),
    ("def : Pat<(LUI imm:$k), (LUI imm:$k)>;", "misplaced-node", "LUI", "in an input pattern"),
    ("def : Pat<(ctpop GPR:$a), (ctlz $a)>;", "misplaced-node", "ctlz", "in an output pattern"),
    ("def : Pat<(GPR GPR:$a), (SUBrr $a, $a)>;", "misplaced-node", "GPR", "Unrecognized node"),
    ("def : Pat<(ctpop GPR:$a), (SUBrr $a, RET)>;", "misplaced-node", "RET", "Unknown node flavor"),
    ("def : Pat<(ctpop uimm20:$k), (LUI $k)>;", "misplaced-node", "uimm20:$k", "Unknown leaf kind"),
    ("def : Pat<(sub GPR:$b, node:$a), (SUBrr $b, $a)>;", "misplaced-node", "node:$a", "Unknown leaf kind"),
    ("def : Pat<(ctpop GPR:$a), (ADDri $a, imm)>;", "misplaced-node", "imm", "Unknown node in result"),
    ("def : Pat<(ctpop GPR:$a), (SUBrr $a, srcvalue)>;", "misplaced-node", "srcvalue", "unhandled leaf"),
    ("def : Pat<(ctpop Address), (LUI 1)>;", "invalid-complex-pattern", "Address", "to have names"),
    (SUM + "def : Pat<(Sum GPR:$a, GPR:$b), (SUBrr $a, $b)>;", "invalid-complex-pattern", "Sum", "list of opcodes"),
    (SUM + "def : Pat<(ctpop (Sum GPR:$a, 1)), (SUBrr $a, $a)>;", "invalid-complex-pattern", "1", "must be named"),
    ("def : Pat<(set GPR:$d, (ctpop GPR:$a)), (SUBrr $a, $a)>;", "invalid-set", "set", "only allowed"),
    (INSTRUCTION + "[(ctpop GPR:$rs)]>;", "invalid-set", "ctpop", "should have void types"),
    (INSTRUCTION + "[(NEW GPR:$rs)]>;", "misplaced-node", "NEW", "belongs in the result"),
    ("def : Pat<(intrinsic_void 0), (RET)>;", "invalid-pattern", "intrinsic_void", "number of an intrinsic"),
    (INSTRUCTION + "[(set GPR, (ctpop GPR:$rs))]>;", "invalid-set", "GPR", "must have a name"),
    (INSTRUCTION + "[(set 1, (ctpop GPR:$rs))]>;", "invalid-set", "1", "should be a register"),
    (INSTRUCTION + "[(set GPR:$r, (ctpop GPR:$rs))]>;", "operand-mismatch", "GPR:$r", "does not exist in operand"),
    (INSTRUCTION + "[(set CCR:$rd, (ctpop GPR:$rs))]>;", "operand-mismatch", "CCR:$rd", "class mismatch"),
    (INSTRUCTION + "[(set GPR:$rd, (ctpop CCR:$rs))]>;", "operand-mismatch", "CCR:$rs", "register class disagrees"),
    (INSTRUCTION + "[(set GPR:$rd, 1)]>;", "operand-mismatch", "(set GPR:$rd, 1)", "$rs does not appear"),
    ("def f : PatFrag<(ops node:$a), (ctpop 1)>;", "invalid-fragment", "node", "does not occur"),
    ("def f : PatFrag<(ops), (ctpop node:$a)>;", "invalid-fragment", "node:$a", "does not contain an entry"),
    ("def f : PatFrag<(ops GPR:$a), (ctpop GPR:$a)>;", "invalid-fragment", "GPR", "all be 'node'"),
    ("def f : PatFrag<(add node:$a), (ctpop node:$a)>;", "invalid-fragment", "add", "should start with '(ops"),
    ("def f : PatFrag<(ops node), (ctpop 1)>;", "invalid-fragment", "node", "should have names"),
    ("def f : PatFrag<(ops node:$a), (set node:$a, 1)>;", "invalid-set", "set", "only allowed at the top"),
    (
        "def f : PatFrag<(ops node:$a), (ctpop (f node:$a))>;\ndef : Pat<(f GPR:$a), (SUBrr $a, $a)>;",
        "fragment-cycle",
        "f",
        "f -> f",
    ),
    ("def : Pat<(ctpop GPR:$a), (CLAMP $a, {1, ?})>;", "invalid-pattern", "{1, ?}", "must be constants"),
    ("def : Pat<(sra GPR:$a, ?), (SUBrr $a, $a)>;", "invalid-pattern", "?", "requires a name"),
    ("def : Pat<(ctpop (? GPR:$a)), (SUBrr $a, $a)>;", "invalid-pattern", "?", "unexpected operator type"),
    ("def : Pattern<(ctpop GPR:$a), [(LUI 1), (SUBrr $a, $a)]>;", "invalid-pattern", "SUBrr", "with temporaries"),
    ("def : Pat<(ctpop imm:$a), (SUBrr GPR:$a, GPR:$a)>;", "cannot-infer-type", "imm:$a", "Could not infer"),
    (INSTRUCTION + "[(set)]>;", "invalid-set", "set", "set requires operands"),
    (
        INSTRUCTION + "[(set GPR:$rd, (ctpop GPR:$rs)), (set GPR:$rd, (ctlz GPR:$rs))]>;",
        "invalid-set",
        "GPR:$rd",
        "multiple times",
    ),
    (INSTRUCTION + "[(set GPR:$rd, (sra GPR:$rs, GPR:$rt))]>;", "operand-mismatch", "GPR:$rt", "not in operands list"),
    (
        'def n : SDNode<"N", SDTypeProfile<1, 1, [SDTCisInt<5>]>>; def : Pat<(XLenVT (n GPR:$a)), (SUBrr $a, $a)>;',
        "operand-count",
        "n",
        "Invalid operand number",
    ),
    (VECTORS + "def d : OperandWithDefaultOps<i32, (ops 1)>;", "cannot-infer-type", "1", "concrete type"),
    (
        "def f : PatFrags<(ops), [(i32 1), (i32 2)]>;\ndef : Pat<(ctpop GPR:$a), (CLAMP $a, (f))>;",
        "invalid-pattern",
        "f",
        "multi-alternative",
    ),
    (
        "def f : PatFrag<(ops node:$a), (load node:$a)> { let IsLoad = true; }\n"
        "def : Pat<(XLenVT (f Address:$a)), (LOAD Address:$a)>;",
        "invalid-predicate",
        "f",
        "IsLoad cannot be used by itself",
    ),
    (
        "def f : PatFrag<(ops node:$a), (bitconvert node:$a), [{ return true; }]>;\n"
        "def : Pat<(fmul (f32 (f FPR:$a)), FPR:$b), (FADD $a, $b)>;",
        "invalid-predicate",
        "f",
        "trivial bitconvert",
    ),
]


@pytest.mark.parametrize(("text", "code", "place", "words"), FAULTS, ids=[fault[3] for fault in FAULTS])
def test_fault(text, code, place, words):
    error = only_error(text)
    assert (error.rule.code, underlined(error)) == (code, place)
    assert words in error.message


@pytest.mark.parametrize("text", [fault[0] for fault in FAULTS], ids=[fault[3] for fault in FAULTS])
def test_llvm_tblgen_fails_too(text):
    assert run_tblgen(KITE + text, "-gen-dag-isel").verdict is not Verdict.ACCEPTED


@pytest.mark.parametrize(
    "text",
    [
        "def : Pat<(sra GPR:$a, GPR:$a), (LUI 1)>;",
        "def : Pat<(null_frag GPR:$dead), (SUBrr $unbound)>;",
        "def : Pattern<(sra GPR:$a, GPR:$dead), []>;",
        "def : Pat<(fmul FPR:$a, FPR:$b), (FADD $a, $b, 3)>;",
        "def : Pat<(XLenVT (load (sra GPR:$a, simm12:$k))), (LOAD $a, simm12:$k)>;",
        "def : Pat<(ctpop GPR:$a), (CLAMP $a, 4294967295)>;",
        "def unused : PatFrag<(ops node:$a), (load node:$a)> { let IsLoad = true; }",
        "def unused : PatFrag<(ops node:$a), (v4i32 (fadd (v4i32 (ctpop node:$a)), node:$a))>;",
    ],
)
def test_accepted(text):
    assert errors(text) == []


def test_a_type_that_is_not_legal_contradicts_the_matchers_assumptions():
    error = only_error("def : Pat<(i16 (sub i16:$a, i16:$a)), (i16 (COPY $a))>;")
    assert error.rule.code == "type-contradiction"
    assert "no register class" in error.message


def test_one_faulty_pattern_hides_no_other():
    text = """
    def : Pat<(sra GPR:$a, GPR:$b), (SUBrr $a, $a)>;
    def : Pat<(fmul FPR:$a, FPR:$b), (SUBrr $a, $b)>;
    def : Pat<(smin 1, GPR:$a), (SUBrr $a, $a)>;
    def : Pat<(ctpop GPR:$a), (SUBrr $a)>;
    """
    codes = [finding.rule.code for finding in findings(text)]
    assert codes == ["dead-named-input", "type-contradiction", "immediate-on-left", "operand-count"]


def test_users_of_a_broken_fragment_stay_quiet():
    text = """
    def broken : PatFrag<(ops node:$a), (sra node:$a)>;
    def outer : PatFrag<(ops node:$a), (ctpop (broken node:$a))>;
    def : Pat<(outer GPR:$a), (SUBrr $a, $a)>;
    """
    assert underlined(only_error(text)) == "sra"


def test_an_instruction_with_a_broken_pattern_is_still_checked_in_results():
    text = INSTRUCTION + "[(ctpop GPR:$rs)]>;\n"
    assert len(errors(text + "def : Pat<(ctlz GPR:$a), (NEW $a)>;")) == 1
    assert len(errors(text + "def : Pat<(ctlz GPR:$a), (NEW $a, $a)>;")) == 2


def test_a_fragment_written_inline_is_reported_through_its_user():
    text = "def : Pat<(PatFrag<(ops node:$x), (sra node:$x)> GPR:$a), (SUBrr $a, $a)>;"
    assert underlined(only_error(text)) == "sra"


def test_too_many_variants_is_an_error():
    text = "def : Pat<(mul (add (ctpop GPR:$a), GPR:$a), (xor (ctlz GPR:$b), GPR:$b)), (SUBrr $a, $b)>;"
    assert only_error(text, limits=Limits(variants=7)).rule.code == "limit-exceeded"


def test_fragments_that_double_at_each_level_stop_at_a_limit():
    text = "def f0 : PatFrag<(ops node:$a), (sra node:$a, node:$a)>;\n"
    for level in range(1, 12):
        text += f"def f{level} : PatFrag<(ops node:$a), (f{level - 1} (f{level - 1} node:$a))>;\n"
    assert only_error(text, limits=Limits(variants=50)).rule.code == "limit-exceeded"


@pytest.mark.pure_python
def test_a_bug_costs_one_pattern(monkeypatch):
    check_result = matchable.check_result

    def failing(result, traits):
        return {}["bug"] if result.operator.label == "MULrr" else check_result(result, traits)

    monkeypatch.setattr(matchable, "check_result", failing)
    text = "def : Pat<(rotr GPR:$x, GPR:$y), (MULrr $x, $y)>;\ndef : Pat<(rotl GPR:$x, GPR:$y), (SUBrr $x, $x)>;"
    in_snippet = [error for error in errors(text, defines=("APART",)) if error.location.path.endswith("Main.td")]
    assert [error.rule.code for error in in_snippet] == ["internal-error", "dead-named-input"]


def test_a_predicate_loses_an_operand_that_is_a_fragment():
    text = """
    let PredicateCodeUsesOperands = true in
    def odd : PatFrag<(ops node:$x), (ctpop node:$x), [{ return true; }]>;
    def : Pat<(odd (not GPR:$a)), (SUBrr $a, $a)>;
    """
    [warning] = findings(text)
    assert (warning.rule.code, underlined(warning)) == ("uncaptured-operand", "odd")


def test_a_default_operand_that_cannot_be_made_is_at_fault_where_it_is_taken():
    text = """
    def odd : OperandWithDefaultOps<i32, (ops (i32 imm))>;
    def NEW : KiteInst<(outs GPR:$d), (ins GPR:$s, odd:$o), "new">;
    """
    assert errors(text + "def : Pat<(ctpop GPR:$a), (NEW $a, 1)>;") == []
    assert "Unknown node in result" in only_error(text + "def : Pat<(ctpop GPR:$a), (NEW $a)>;").message


def test_an_instruction_of_a_result_needs_a_code_size():
    text = INSTRUCTION + "[(set GPR:$rd, (ctpop GPR:$rs))]> { let CodeSize = ?; }"
    assert "CodeSize" in only_error(text).message


def test_a_class_that_depends_on_the_mode_is_no_constant_of_a_result():
    text = """
    def ByMode : RegClassByHwMode<[DefaultMode, Kite64], [GPR, GPR]>;
    def Wrapped : RegisterOperand<ByMode>;
    def : Pat<(sra GPR:$a, GPR:$b), (COPY_TO_REGCLASS (SUBrr $a, $b), Wrapped)>;
    """
    assert "unhandled leaf node" in only_error(text).message
