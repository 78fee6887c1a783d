"""The lints of encodings and immediates. `|` marks where each must start."""

import pytest

from tests.support.marked import KITE
from tests.support.reference import run_tblgen
from tests.support.snapshots import snapshot_of

HEAD = (
    KITE
    + """
class Inst<dag inputs, string text> : KiteInst<(outs GPR:$rd), inputs, text>, Word<0xf0> {
  bits<4> rd; let Inst{11...8} = rd;
}
class Five<DAGOperand kind> : Inst<(ins kind:$x), "op $rd, $x"> { bits<5> x; let Inst{16...12} = x; }
class Three<DAGOperand kind> : Inst<(ins kind:$x), "op $rd, $x"> { bits<3> x; let Inst{14...12} = x; }
class Leaf<code test> : Operand<i32>, ImmLeaf<i32, test>;
class Encoded<code test> : Leaf<test> { let EncoderMethod = "encode"; }
def Upper : RegisterClass<"Kite", [i32], 32, (sequence "X%u", 8, 15)>;
def One : RegisterClass<"Kite", [i32], 32, (add X1)>;
"""
)
SHORT = """class Short<bits<6> opcode> : Instruction {
  field bits<8> Inst = {0b11, opcode};
  let OutOperandList = (outs); let InOperandList = (ins); let Size = 1; let Namespace = "Kite";
}"""
BARE = 'KiteInst<(outs), (ins), "op">'
SRA = "def : Pat<(sra GPR:$a, "

REPORTED = [
    (SHORT + "def A : Short<|0x44>;", "constant-too-wide", "68 does not fit"),
    ("def |A : Three<GPR>;", "operand-exceeds-field", "X0 and X8"),
    ("def k : Leaf<[{ return isUInt<6>(Imm); }]>; def |A : Five<k>;", "operand-exceeds-field", "0 and 32"),
    ("def k : Leaf<[{ return isInt<6>(Imm); }]>; def |A : Five<k>;", "operand-exceeds-field", "0 and -32"),
    ("def k : Leaf<[{ return Imm >= 0 && Imm <= 33; }]>; def |A : Five<k>;", "operand-exceeds-field", "x{4-0}"),
    ("def k : Encoded<[{ return isInt<6>(Imm); }]>; def |A : Five<k>;", "operand-exceeds-field", "same bits"),
    (
        'def A : Inst<(ins |uimm5:$x), "op $x"> { bits<5> x; let Inst{15...12} = x{4...1}; }',
        "operand-exceeds-field",
        "only x{4-1} is encoded, so 0 and 1",
    ),
    ('def A : Inst<(ins GPR:|$x), "op $x">;', "unencoded-operand", "it has no field"),
    ('def A : Inst<(ins i32imm:|$x), "op $x"> { bits<4> x; }', "unencoded-operand", "does not use the field 'x'"),
    ("def |A : Five<GPR> { let x = 0; }", "unencoded-operand", "$x of 'A' is never encoded"),
    (
        "def A : Five<uimm5> { let Inst{19...16} = |0; }",
        "overwritten-operand",
        "Inst{16} of 'A' is overwritten, so x{4}",
    ),
    ("def A : Five<i32imm> { let Inst{16...12} = |0; }", "overwritten-operand", "x{4-0} is never encoded"),
    ('def A : Inst<(ins GPR:|$old), "op $rd">;', "untied-input", "$old of 'A' is not encoded, printed or tied"),
    (f"def |A : {BARE} {{ let Inst{{30...2}} = 60; let Inst{{0}} = 0; }}", "unset-encoding-bits", "Bits 31, 1 are"),
    (SRA + "|simm12:$n), (SHRri $a, imm:$n)>;", "immediate-exceeds-operand", "may be -1, which is out of range"),
    (SRA + "|simm12:$n), (ADDrr $a, (SHRri $a, $n))>;", "immediate-exceeds-operand", "operand 'uimm5' of 'SHRri'"),
    (SRA + "(XLenVT 32)), (SHRri $a, |32)>;", "immediate-exceeds-operand", "`32` is out of range"),
    (SRA + "|simm12:$n), (CLAMP $a, imm:$n)>;", "immediate-exceeds-operand", "encodes 0 and 64 alike"),
    (
        "def wide : PatLeaf<(XLenVT imm), [{ return N->getZExtValue() <= 32; }]>;"
        + SRA
        + "|wide:$n), (SHRri $a, imm:$n)>;",
        "immediate-exceeds-operand",
        "may be 32",
    ),
]
QUIET = [
    SHORT + "def A : Short<0x3f>;",
    "def A : Three<Upper>;",
    "def k : Leaf<[{ return Imm >= -16 && Imm < 32; }]>; def A : Five<k>;",
    "def k : Leaf<[{ return Imm >= 1 && Imm <= 32; }]>; def A : Five<k>;",
    "def k : Leaf<[{ return Subtarget->isWide() ? isUInt<6>(Imm) : isUInt<5>(Imm); }]>; def A : Five<k>;",
    "def k : Encoded<[{ return isShiftedUInt<5, 2>(Imm); }]>; def A : Five<k>;",
    "def k : Operand<i32>, ImmLeaf<i32, [{ return isUInt<7>(Imm); }], LowBits>; def A : Five<k>;",
    "def A : Five<GPR> { let Inst{16} = 1; }",
    'def A : Inst<(ins One:$x, One:$y), "op $x">;',
    'def A : Inst<(ins GPR:$x, GPR:$y), "op $x"> { bits<0> x; bits<0> y; }',
    'def A : Inst<(ins GPR:$x), "op $x"> { let Constraints = "$rd = $x"; }',
    'def A : Inst<(ins GPR:$x), "op"> { let Constraints = "$rd = $x"; }',
    'def A : Inst<(ins GPR:$x), "op"> { let isPseudo = true; }',
    'def A : KiteInst<(outs), (ins GPR:$x, GPR:$y), "op $x"> { let Inst = 0; }',
    f"def A : {BARE} {{ let Inst{{30...0}} = 0xf0; let Inst{{31}} = ?; }}",
    f'def A : {BARE} {{ let Inst{{30...0}} = 0xf0; let PostEncoderMethod = "finish"; }}',
    f"def A : {BARE} {{ let Inst{{15...0}} = 0xf0; let Size = 2; }}",
    SRA + "uimm5:$n), (ADDri $a, imm:$n)>;",
    SRA + "simm12:$n), (SHRri $a, (LowBits imm:$n))>;",
    SRA + "(XLenVT imm:$n)), (SHRri $a, imm:$n)>;",
    "def odd : ImmLeaf<XLenVT, [{ return Imm & 1; }]>;" + SRA + "odd:$n), (SHRri $a, imm:$n)>;",
    "def k : Leaf<[{ return Imm == 8; }]>; def A : Five<k> { let Inst{16...12} = 0; }",
    "def small : PatFrag<(ops node:$a, node:$b), (sra $a, $b), [{ return isSmall(N); }]>;"
    "def : Pat<(small GPR:$a, simm12:$n), (SHRri $a, imm:$n)>;",
]


def findings_of(text):
    return snapshot_of(HEAD + text).snapshot.findings()


@pytest.mark.parametrize(("text", "code", "words"), REPORTED)
def test_reported(text, code, words):
    marked = snapshot_of(HEAD + text)
    [finding] = marked.snapshot.findings()
    assert (finding.rule.code, finding.location.start) == (code, marked.offsets[0])
    assert words in finding.message


@pytest.mark.parametrize("text", QUIET)
def test_quiet(text):
    assert [finding.message for finding in findings_of(text)] == []


def test_a_habit_is_not_reported_and_an_edit_can_end_it():
    defs = [f"def A{number} : Three<GPR>;" for number in range(3)]
    assert [len(findings_of("".join(defs[:count]))) for count in (2, 3, 2)] == [2, 0, 2]


def test_a_change_of_a_register_reaches_the_instructions_that_use_it():
    text = 'def R : Register<"r"> { let HWEncoding = NUMBER; } def C : RegisterClass<"Kite", [i32], 32, (add X1, R)>;'
    counts = [len(findings_of(text.replace("NUMBER", number) + "def A : Three<C>;")) for number in "292"]
    assert counts == [0, 1, 0]


def test_llvm_tblgen_encodes_a_constant_that_is_too_wide_as_zero():
    output = run_tblgen(KITE + SHORT + "def HALT : Short<0x45>;", "-gen-emitter").output
    assert f"UINT64_C({0b11000000}),\t// HALT" in output


def test_an_operand_of_the_targets_own_node_gets_a_hint():
    text = 'def shift : SDNode<"NAMESPACE::SHIFT", SDTIntBinOp>;'
    text += "def : Pat<(shift GPR:$a, simm12:$n), (SHRri $a, imm:$n)>;"
    levels = [findings_of(text.replace("NAMESPACE", each))[0].severity.value for each in ("KiteISD", "ISD")]
    assert levels == ["hint", "warning"]
