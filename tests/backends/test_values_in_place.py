"""llvm-tblgen takes a `Class<arguments>` value for a def like any other, even if nothing uses it."""

import pytest

from tests.support.assembly import NEGATE, tiny
from tests.support.backends import assert_accepted, assert_refused, errors_of, exact_codes
from tests.support.marked import unmark

FEATURE = 'def A : SubtargetFeature<"a", "A", "true", "">; def : Processor<"cpu", NoItineraries, [%s]>;'
ALIAS = NEGATE + 'def Holder { InstAlias Alias = |InstAlias<"n $x", (NEG R0, R0)>; }'
LATE = 'class Holding<string text> { %s Value = %s; } def Holder : Holding<"%s">;'
"""Its value is made only when the field is read."""
MODEL = (
    NEGATE
    + """def M : SchedMachineModel { let CompleteModel = false; } def : ProcessorModel<"cpu", M, []>;
let SchedModel = M in { def W : SchedWriteRes<[]>; class RW<dag chosen> : InstRW<[W], chosen>; }
"""
)
WIDE = LATE % ("RegisterClass", "RegisterClass<text, [i64], 32, (add R0)>", "Tiny")
CASES = [
    ("-gen-register-info", WIDE.replace("R0", "|Info"), "invalid-register-set"),
    ("-gen-dag-isel", NEGATE + WIDE + "def : Pat<(ctpop |imm:$a), (NEG (i32 (IMPLICIT_DEF)))>;", "cannot-infer-type"),
    ("-gen-dag-isel", "defvar short = PatFrag<(ops node:$a), (|sra node:$a)>;", "operand-count"),
    ("-gen-dag-isel", 'defvar glued = |ComplexPattern<i32, 1, "f", [], [SDNPInGlue]>;', "invalid-node"),
    ("-gen-subtarget", MODEL + LATE % ("InstRW", "RW<(instregex |text)>", "NONE"), "invalid-instrw"),
    (
        "-gen-subtarget",
        MODEL + "def : RW<(instrs NEG)>;" + LATE % ("InstRW", "RW<(instregex |text)>", "NEG"),
        "overlapping-instrw",
    ),
    ("-gen-asm-matcher", "defvar nameless = |AsmOperandClass<>;", "missing-value"),
    ("-gen-subtarget", FEATURE % '|SubtargetFeature<"b", ?, "true", "">', "missing-value"),
    ("-gen-subtarget", FEATURE % '|SubtargetFeature<"a", "B", "true", "">', "duplicate-feature"),
    ("-gen-subtarget", FEATURE % "" + 'defvar again = |Processor<"cpu", NoItineraries, []>;', "duplicate-processor"),
    ("-gen-asm-matcher", ALIAS, "unknown-assembly-operand"),
    ("-gen-asm-matcher", 'defvar same = |TokenAlias<"a", "a">;', "invalid-token-alias"),
    ("-gen-asm-writer", NEGATE + 'defvar short = InstAlias<"n", |(NEG R0)>;', "invalid-alias-result"),
    (
        "-gen-register-info",
        "def Holder { CalleeSavedRegs Saved = CalleeSavedRegs<(add |Info)>; }",
        "invalid-register-set",
    ),
]


@pytest.mark.parametrize(("flag", "text", "code"), CASES, ids=range(len(CASES)))
def test_refused(flag, text, code):
    assert_refused(tiny(text), flag, code)


@pytest.mark.parametrize(("flag", "text", "code"), [CASES[4], CASES[9], CASES[12]], ids=range(3))
def test_the_command_line_refuses_too(flag, text, code):
    assert exact_codes(tiny(unmark(text)[0]), flag) == [code]


def test_the_error_comes_and_goes_with_the_value():
    faulty = tiny(unmark(ALIAS)[0])
    for text, count in [(tiny(NEGATE), 0), (faulty, 1), (tiny(NEGATE), 0), (faulty, 1)]:
        assert len(errors_of(text, "-gen-asm-matcher")) == count
    assert_accepted(faulty.replace("n $x", "n"), "-gen-asm-matcher")


@pytest.mark.parametrize("flag", ["-gen-register-info", "-gen-asm-matcher", "-gen-subtarget"])
def test_sound_values_pass(flag):
    values = ["Operand<i32>", "RegisterOperand<G>", 'Predicate<"x">', 'Register<"x">', "RW<(instrs NEG)>"]
    text = "".join(f"defvar unused{number} = {value};" for number, value in enumerate(values))
    assert_accepted(tiny(MODEL + WIDE + text), flag)
