"""What -gen-register-info, -gen-register-bank and -gen-instr-info refuse. llvm-tblgen confirms each verdict."""

import pytest

from tests.support.backends import assert_accepted, assert_refused
from tests.support.reference import Verdict

REGISTERS, BANKS, INSTRUCTIONS = "-gen-register-info", "-gen-register-bank", "-gen-instr-info"
REJECTED, CRASHED = Verdict.REJECTED, Verdict.CRASHED
MACHINE = """include "llvm/Target/Target.td"
let Namespace = "T" in {
  def lo : SubRegIndex<32>;
  def hi : SubRegIndex<32, 32>;
  class Reg<list<Register> parts = []> : Register<NAME> {
    let SubRegs = parts;
    let SubRegIndices = !foreach(n, !range(parts), !if(n, hi, lo));
  }
  class Inst<dag inputs = (ins)> : Instruction { let OutOperandList = (outs); let InOperandList = inputs; }
}
foreach name = ["A", "B", "C"] in def name : Reg;
class Class<dag members> : RegisterClass<"T", [i32], 32, members>;
def GPR : Class<(add A, B)>;
def NOP : Inst;
def Info : InstrInfo;
"""
TARGET = MACHINE + "def T : Target { let InstructionSet = Info; }\n"
REMAPPED = TARGET + "defm : RemapAllTargetPseudoPointerOperands<GPR>;\n"
MODES = TARGET + 'def Wide : HwMode<[Predicate<"wide()">]>;\n'
INTERVALS = MACHINE + "def T : Target { let InstructionSet = Info; let RegistersAreIntervals = true; }\n"

REFUSED = [
    (22, REGISTERS, TARGET + "def D : Reg { let DwarfNumbers = |[?]; }", "missing-value", REJECTED),
    (22, REGISTERS, TARGET + "def Saved : CalleeSavedRegs<(add A, |NOP)>;", "invalid-register-set", REJECTED),
    (
        22,
        REGISTERS,
        TARGET + "let CoveredBySubRegs = true in { def P : Reg<[A, B]>; def |Q : Reg<[A, B]>; }",
        "invalid-register",
        REJECTED,
    ),
    (22, REGISTERS, TARGET + "foreach n = 0...63 in def |cut#n : SubRegIndex<1, n>;", "too-many-lanes", REJECTED),
    (22, REGISTERS, TARGET.replace("def GPR", "let isAllocatable = false in def |GPR"), "no-pressure-set", REJECTED),
    (
        22,
        INSTRUCTIONS,
        REMAPPED
        + 'def m : InstrMapping { let FilterClass = "Inst"; let RowFields = ["Size"]; let ColFields = ["Size"];'
        'let KeyCol = ["0"]; let ValueCols = |[]; }',
        "invalid-instruction-mapping",
        REJECTED,
    ),
    (22, BANKS, TARGET + 'def |Empty : RegisterBank<"Empty", []>;', "invalid-register-bank", CRASHED),
    (22, BANKS, TARGET.replace("def T ", "def |T "), "invalid-register-bank", CRASHED),
    (22, INSTRUCTIONS, REMAPPED + "def |X : Inst { bit slow; let TSFlags{0} = slow; }", "unset-tsflags", REJECTED),
    (22, INSTRUCTIONS, REMAPPED + "def X : Inst<(ins |ptr_rc:$p)>;", "pointer-operand", REJECTED),
    (22, INSTRUCTIONS, TARGET.replace("def T ", "def |T "), "missing-target-override", REJECTED),
    (
        22,
        INSTRUCTIONS,
        REMAPPED + "def |Again : RemapPointerOperands<LOAD_STACK_GUARD, GPR>;",
        "repeated-target-override",
        REJECTED,
    ),
    (
        22,
        INSTRUCTIONS,
        REMAPPED + 'def |EARLY : Inst { let Namespace = ""; }',
        "no-instruction-namespace",
        REJECTED,
    ),
    (24, INSTRUCTIONS, TARGET.replace("def T ", "def |T "), "missing-target-override", REJECTED),
    (24, INSTRUCTIONS, REMAPPED + "def X : Inst<(ins |ptr_rc:$p)>;", "pointer-operand", REJECTED),
    (
        24,
        INSTRUCTIONS,
        REMAPPED + "def P : RegisterOperand<RegClassByHwMode<[], []>>; def X : Inst<(ins |P:$p)>;",
        "pointer-operand",
        REJECTED,
    ),
    (
        24,
        REGISTERS,
        MODES + "def |S : RegisterByHwMode<GPR, [DefaultMode, Wide], [A, C]>;",
        "invalid-register",
        REJECTED,
    ),
    (24, REGISTERS, MODES + "def |S : RegisterByHwMode<GPR, [Wide, Wide], [A, B]>;", "invalid-hw-mode", REJECTED),
    (
        24,
        REGISTERS,
        INTERVALS + "def |P : Reg<[A, B]>; def Q : Reg<[B, C]>; def R : Reg<[A, C]>;",
        "invalid-register",
        REJECTED,
    ),
    (
        24,
        "-gen-dag-isel",
        MODES + "def S : RegisterByHwMode<GPR, [DefaultMode], [A]>; "
        "def X : Inst<(ins GPR:$a)>; def : Pat<(trap), (X |S)>;",
        "misplaced-node",
        REJECTED,
    ),
]
ACCEPTED = [
    (17, INSTRUCTIONS, TARGET + "def X : Inst<(ins ptr_rc:$p)>;"),
    (24, INSTRUCTIONS, REMAPPED),
    (24, REGISTERS, MODES + "def S : RegisterByHwMode<GPR, [DefaultMode, Wide], [A, B]>;"),
    (24, REGISTERS, INTERVALS + "def P : Reg<[A, C]>;"),
]


@pytest.mark.parametrize(("version", "flag", "text", "code", "verdict"), REFUSED, ids=range(len(REFUSED)))
def test_refused(version, flag, text, code, verdict):
    assert_refused(text, flag, code, version=version, verdict=verdict)


@pytest.mark.parametrize(("version", "flag", "text"), ACCEPTED, ids=range(len(ACCEPTED)))
def test_accepted(version, flag, text):
    assert_accepted(text, flag, version)


MAPPED = """class Sized<string row, string column> : Inst { string Row = row; string Column = column; }
def BYTE : Sized<"a", "b">;
def WORD : Sized<"a", "w">;
def widen : InstrMapping {
  let FilterClass = "Sized"; let RowFields = ["Row"]; let ColFields = ["Column"];
  let KeyCol = ["b"]; let ValueCols = [["w"]];
}
"""


@pytest.mark.parametrize(
    ("text", "code", "words"),
    [
        (MAPPED + 'def |WIDE : Sized<"a", "w">;', "ambiguous-instruction-mapping", "Multiple matches"),
        (MAPPED.replace('["Row"]', '|["Rows"]'), "invalid-instruction-mapping", 'No value "Rows"'),
        (MAPPED.replace('[["w"]]', '|[["w", "d"]]'), "invalid-instruction-mapping", "don't match"),
        (MAPPED.replace('"Sized"', '|"Size"'), "invalid-instruction-mapping", "not defined"),
    ],
    ids=range(4),
)
def test_refused_mappings(text, code, words):
    assert_refused(REMAPPED + text, INSTRUCTIONS, code, words)


@pytest.mark.parametrize(
    ("text", "code", "words"),
    [
        ("def a : ComposedSubRegIndex<lo, hi>; def |b : ComposedSubRegIndex<lo, hi>;", "invalid-register", "Ambiguous"),
        ("def |None : Class<(add)>; def Fixed : RegisterCategory<[None]>;", "invalid-register-class", "not a known"),
        (
            "def |part : SubRegIndex<8> {"
            "let SubRegRanges = SubRegRangeByHwMode<[Wide, Wide], [SubRegRange<8>, SubRegRange<16>]>; }",
            "invalid-hw-mode",
            "duplicate SubRegRange entry",
        ),
    ],
)
def test_refused_parts_of_registers(text, code, words):
    assert_refused(MODES + text, REGISTERS, code, words)


COVERED = (
    TARGET
    + """
foreach n = 0...3 in { def S#n : Reg; def at#n : SubRegIndex<8, !mul(8, n)>; }
def last_two : SubRegIndex<16, 8>;
def first_two : SubRegIndex<16>;
def first_three : SubRegIndex<24>;
class Joined<list<Register> parts, list<SubRegIndex> places> : Reg<parts> {
  let SubRegIndices = places; let CoveredBySubRegs = true;
}
def S01 : Joined<[S0, S1], [at0, at1]>;
def S12 : Joined<[S1, S2], [at0, at1]>;
def Flat : Joined<[S0, S1, S2], [at0, at1, at2]>;
"""
)


@pytest.mark.parametrize("parts", ["[S0, S1, S2], [at0, at1, at2]", "[S01, S2], [first_two, at2]"])
def test_two_registers_cannot_lie_within_each_other(parts):
    assert_refused(f"{COVERED}def |Twin : Joined<{parts}>;", REGISTERS, "invalid-register", "No SubRegIndex for")


def test_a_register_may_lie_within_its_twin_until_a_larger_one_has_one_index_for_both():
    twin = COVERED.replace("def S01 ", "// ") + "def |Twin : Joined<[S0, S12], [at0, last_two]>;"
    assert_accepted(twin.replace("|", "") + "def Whole : Joined<[Flat, S3], [first_three, at3]>;", REGISTERS)
    crashing = twin + "def Whole : Joined<[Twin, S3], [first_three, at3]>;"
    assert_refused(crashing, REGISTERS, "invalid-register", "fill the same part", verdict=CRASHED)


def test_a_type_needs_each_mode_that_chooses_its_class():
    text = """def Narrow : HwMode<[]>; def VT : ValueTypeByHwMode<[Narrow], [i32]>;
        def Only : RegisterClass<"T", [VT], 32, (add A)> { let Size = 32; }
        def |Chosen : RegClassByHwMode<[Wide], [Only]>;
        def USE : Inst<(ins Chosen:$a)> { let Pattern = [(brind Chosen:$a)]; }"""
    assert_refused(MODES + text, "-gen-dag-isel", "invalid-register-class", "Could not resolve VT for Mode Wide")
