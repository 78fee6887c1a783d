"""What llvm-tblgen refuses while it builds its model of a target. `|` marks where the error must start."""

import pytest

from tests.support.marked import KITE, unmark
from tests.support.reference import Verdict, run_tblgen
from tests.support.snapshots import snapshot_of


def register_class(members="(add X1)", types="[i32]", body=""):
    return f'def Low : RegisterClass<"Kite", {types}, 32, {members}> {{ {body} }}'


def instruction(outs="(outs GPR:$rd)", ins="(ins GPR:$rs)", body=""):
    return f'def NEW : KiteInst<{outs}, {ins}, ""> {{ {body} }}'


def constrained(text, ins="(ins GPR:$rs, GPR:$rt, mem:$address)"):
    return instruction("(outs GPR:$rd, GPR:$re)", ins, f'let Constraints = |"{text}";')


def pair(parts, indices):
    return f'def |Both : RegisterWithSubRegs<"both", {parts}> {{ let SubRegIndices = {indices}; }}'


REJECTED = [
    (register_class('|(sequence "X%u", 0, 99)'), "No def named 'X16'"),
    (register_class('|(sequence "X%u", 0)'), "Bad args to (sequence"),
    (register_class('|(sequence "X%u", 0, 3, 0)'), "would never end"),
    (register_class('|(sequence "X%s", 0, 3)'), "one integer conversion"),
    (register_class('|(sequence "X%u", -1, 3)'), "From out of range"),
    (register_class("|(mul X1)"), "Unknown set operator"),
    (register_class("|(sub GPR)"), "at least two arguments"),
    (register_class("|(and GPR)"), "requires two arguments"),
    (register_class("|(shl GPR, -1)"), "Positive shift required"),
    (register_class("|(decimate GPR, 0)"), "Positive stride required"),
    (register_class("|(trunc GPR, X1)"), "must be an integer"),
    (register_class("(add X1, |i32)"), "Invalid set element"),
    (register_class("(add X1, |7)"), "Invalid set element"),
    (register_class(body="let RegTypes = |[];"), "must not be empty"),
    (register_class(body="let AllocationPriority = |32;"), "out of range"),
    (register_class(body="let CopyCost = |256;"), "8-bit value"),
    (register_class(body="let AltOrders = |[(add X2)];"), "X2 is not a class member"),
    (register_class(types="[XLenVT]").replace("Low", "|Low"), "Impossible to determine register size"),
    (pair("[X1, X2]", "[sub_lo]"), "must have the same size"),
    (pair("[X1, X2]", "[sub_lo, sub_lo]"), "appears twice"),
    (pair("[X1, X1]", "[sub_lo, sub_hi]"), "can't have two names"),
    ("def |Twins : RegisterTuples<[sub_lo, sub_hi], [(add X0), (add X1)]>;", "redefines register 'X0_X1'"),
    ('def |Few : RegisterTuples<[sub_lo, sub_hi], [(add X1, X3), (add X4, X6)], ["a"]>;', "missing name"),
    (pair('[!cast<Register>("Both")]', "[sub_lo]"), "itself as a sub-register"),
    (
        "def |Twice : ValueTypeByHwMode<[Kite64, Kite64], [i32, i64]>;"
        + register_class(types="[Twice]", body="let Size = 32;"),
        "duplicate ValueType entry",
    ),
    ("def Lone : RegisterTuples<[], []> { let SubRegs = |[]; }", "at least 2 sub-registers"),
    ("def Odd : RegisterTuples<[sub_lo], []> { let SubRegs = |[]; }", "size mismatch"),
    ("def whole : SubRegIndex<64> { let ComposedOf = |[sub_lo]; }", "exactly two entries"),
    ("def whole : SubRegIndex<64> { let CoveringSubRegIndices = |[sub_lo]; }", "two or more entries"),
    (instruction(outs="(|ins GPR:$rd)"), "use 'outs'"),
    (instruction(ins="(|ops GPR:$rs)"), "use 'ins'"),
    (instruction(outs="(|? GPR:$rd)"), "use 'outs'"),
    (instruction(ins="(|? GPR:$rs)"), "use 'ins'"),
    (instruction(ins="(ins |(? $base):$address)"), "Illegal operand"),
    (instruction(ins="(ins (mem $base, |$base):$address)"), "same name as a previous operand"),
    (instruction(ins="(ins (mem $base, |?):$address)"), "has no name"),
    (instruction(ins="(ins |GPR)"), "operand #1 has no name"),
    (instruction(ins="(ins GPR:|$rd)"), "same name as a previous operand"),
    (instruction(ins="(ins |$rs)"), "Illegal operand"),
    (instruction(ins="(ins |i32:$rs)"), "Unknown operand class 'i32'"),
    (instruction(ins="(ins |(mem $base):$address)"), "1 sub-arg names, expected 2"),
    (instruction(ins="(ins |(GPR $base):$address)"), "but no sub-operands"),
    (instruction(ins="(ins (mem |GPR:$base, $offset):$address)"), "expected only $name"),
    (instruction(body="let isCommutable = ?;").replace("NEW", "|NEW"), "isCommutable"),
    ("def bad : Operand<i32> { let MIOperandInfo = (|ins GPR); }" + instruction(ins="(ins bad:$rs)"), "MIOperandInfo"),
    (constrained("$rd = $source"), "does not have an operand named '$source'"),
    (constrained("$rd=$rs"), "Unrecognized constraint"),
    (constrained("$rd = $rs, @earlyclobber $rd"), "Unrecognized constraint"),
    (constrained("$rs = $rt"), "Input operands"),
    (constrained("$rd = $re"), "Output operands"),
    (constrained("$rd = $rs,$re = $rs"), "multiple constraints"),
    (constrained("$rd = $rs,$rd = $rt"), "multiple operands tied"),
    (constrained("$rd = $address"), "whole operand"),
    (constrained("$rd = $address.index"), "unknown suboperand"),
    (constrained("$rd = $address."), "empty suboperand name"),
    (constrained("$rd = $base.low", "(ins (mem $base, $offset):$address)"), "dotted suboperand name"),
    (constrained("@earlyclobber "), "Illegal format for @earlyclobber"),
    (constrained(" = $rs"), "Illegal format for tied-to"),
    (constrained("$rd = "), "Illegal format for tied-to"),
    (constrained("rd = $rs"), "Illegal operand name"),
    ('def P : SDTypeProfile<1, 0, []> { let Constraints = |[SDTCisVT<0, isVoid>]; } def n : SDNode<"N", P>;', "Void"),
    ('def Pair : ComplexPattern<i32, 2, "f"> { let Properties = |[SDNPInGlue]; }', "Unsupported SD Node property"),
    ("def Odd : IntrinsicProperty; def int_a : Intrinsic<[]> { let IntrProperties = |[Odd]; }", "Unknown property"),
    (
        register_class(
            body="let RegInfos = RegInfoByHwMode<[Kite64, Kite64], [RegInfo<8, 8, 8>, RegInfo<8, 8, 8>]>;"
        ).replace("Low", "|Low"),
        "duplicate RegInfo entry",
    ),
    ("def |spin : Intrinsic<[]>;", "does not start with 'int_'"),
    ('let TargetPrefix = "kite" in def |int_spin : Intrinsic<[]>;', "does not start with 'llvm.kite.'"),
    ("def int_spin : Intrinsic<[]> { let IntrProperties = |[IntrNoMem, IntrReadMem]; }", "cannot be used after"),
    ('def int_a : Intrinsic<[]>; def |int_b : Intrinsic<[], [], [], "llvm.a">;', "already defined"),
    ("def |int_kite_spin : Intrinsic<[]>;", "conflicts with intrinsics for target 'kite'"),
    ('let TargetPrefix = "kite" in def |int_kite_clamp_i32 : Intrinsic<[]>;', "cannot share prefix"),
    ("def |int_spin : Intrinsic<[llvm_i32_ty], [LLVMMatchType<0>]>;", "out of range"),
    ("def |Second : Target { let InstructionSet = KiteInstrInfo; }", "Multiple subclasses of Target"),
]
ACCEPTED = [
    register_class("(add)"),
    register_class("(add X1, [X2, X3])"),
    register_class('(sequence "X%d", 3, 0)'),
    instruction(ins="(ins (mem $base, $offset):$address)", body='let Constraints = "$rd = $base";'),
    instruction(ins="(ins mem:$address)", body='let Constraints = "$address.base = $rd,@earlyclobber $rd,";'),
    "def unused : Operand<i32> { let MIOperandInfo = (ins GPR); }",
    "def Unused : ValueTypeByHwMode<[Kite64, Kite64], [i32, i64]>;",
    "def i24 : ValueType<24>;" + register_class(types="[i24]"),
    'let TargetPrefix = "kite" in def int_kite_clamp_signed : Intrinsic<[]>;',
]


@pytest.mark.parametrize(("text", "words"), REJECTED)
def test_rejects_once_in_the_right_place(text, words):
    marked = snapshot_of(KITE + text)
    [finding] = marked.snapshot.findings()
    assert words in finding.message
    assert (finding.location.path, finding.location.start) == (marked.path, marked.offsets[0])


@pytest.mark.parametrize("text", [text for text, _ in REJECTED], ids=range(len(REJECTED)))
def test_llvm_tblgen_rejects_it_too(text):
    run = run_tblgen(unmark(KITE + text)[0], "-gen-instr-info", cpu_seconds=1)
    assert run.verdict is not Verdict.ACCEPTED


@pytest.mark.parametrize("text", ACCEPTED)
def test_accepts(text):
    assert snapshot_of(KITE + text).snapshot.findings() == []


def test_patterns_that_use_a_faulty_instruction_stay_quiet():
    text = instruction(ins="(ins GPR)") + "def : Pat<(bswap GPR:$value), (NEW $value)>;"
    assert [finding.rule.code for finding in snapshot_of(KITE + text).snapshot.findings()] == ["invalid-operand-list"]


def test_an_inline_node_is_judged_where_it_is_used():
    node = 'SDNode<"N", SDTypeProfile<1, 1, [SDTCisVT<0, isVoid>]>>'
    [finding] = snapshot_of(KITE + f"def : Pat<({node} GPR:$a), (ADDrr $a, $a)>;").snapshot.findings()
    assert "Void" in finding.message
    assert finding.location.path.endswith("Main.td")


def test_an_empty_class_cannot_be_used():
    text = register_class("(add)") + "def : Pat<(bswap Low:$value), (ADDrr $value, $value)>;"
    [finding] = snapshot_of(KITE + text).snapshot.findings()
    assert "not a known RegisterClass" in finding.message


BARE = """
include "llvm/Target/Target.td"
def Set : InstrInfo;
def Bare : Target { let InstructionSet = Set; }
def R : Register<"r">;
"""


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "No 'RegisterClass' subclasses"),
        ('def Floats : RegisterClass<"Bare", [f32], 32, (add R)>;', "no legal integer type"),
        ('def Ints : RegisterClass<"Bare", [i32] 32, (add R)>;', "expected"),
    ],
)
def test_an_incomplete_target_gets_one_error(text, words):
    [finding] = snapshot_of(BARE + text).snapshot.findings()
    assert words.lower() in finding.message.lower()


MACHINE = """
include "llvm/Target/Target.td"
def Set : InstrInfo;
def Small : Target { let InstructionSet = Set; }
class Reg : Register<"r">;
foreach n = 0...1 in def R#n : Reg;
def Ints : RegisterClass<"Small", [i32], 32, (sequence "R%u", 0, 1)>;
def Floats : RegisterClass<"Small", [f32], 32, (add R0)>;
def MOVE : Instruction { let OutOperandList = (outs unknown:$to); let InOperandList = (ins unknown:$from); }
def : Pat<(fadd f32:$a, f32:$a), (MOVE $a)>;
def : Pat<(bswap R1), (MOVE R1)>;
"""


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('Register<"r">;', 'Register<"r" 1>;'),
        ("0...1 in", "0... in"),
        ("[f32], 32,", "[f32] 32,"),
        ("[f32], 32,", "[], 32,"),
        ('"R%u", 0, 1', '"R%u", 0, 2'),
    ],
)
def test_a_broken_part_of_the_machine_causes_no_further_errors(old, new):
    assert len(snapshot_of(MACHINE.replace(old, new)).snapshot.findings()) == 1


def test_patterns_stay_checked_while_a_broken_class_comes_and_goes():
    faulty = "def : Pat<(bswap GPR:$a), (ADDrr $a)>;\n"
    codes = [
        [finding.rule.code for finding in snapshot_of(KITE + text).snapshot.findings()]
        for text in (faulty, faulty + 'def Low : RegisterClass<"Kite",, [i32]>;', faulty)
    ]
    assert codes == [["operand-count"], ["operand-count", "syntax-error"], ["operand-count"]]
