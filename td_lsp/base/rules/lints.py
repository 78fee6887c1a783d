"""Patterns that llvm-tblgen accepts in silence, but that do not do what they say."""

from typing import Final

from td_lsp.base.diagnostics import Rule, Severity

_KITE: Final = 'include "Kite.td"\n'
_SOME_INSTANCES: Final = " Where only some instances of a multiclass or loop have the fault, it is a hint."

DROPPED_PATTERN: Final = Rule(
    "dropped-pattern",
    Severity.WARNING,
    "A pattern is dropped in every HwMode",
    "Each node has a type in some mode, but no one mode gives a type to all of them." + _SOME_INSTANCES,
    faulty=_KITE + "def : Pat<(select (i32 GPR:$test), GPR:$yes, (i64 GPR:$no)), (MAC $test, $yes, $no)>;",
    fixed=_KITE + "def : Pat<(select GPR:$test, GPR:$yes, GPR:$no), (MAC $test, $yes, $no)>;",
)
SHADOWED_PATTERN: Final = Rule(
    "shadowed-pattern",
    Severity.WARNING,
    "A pattern can never be selected, since an earlier one always wins",
    "The earlier pattern matches every DAG that this one does, and needs no condition that this one lacks. Plain "
    "overlap is not reported. It is a hint if both give the same result, or if GlobalISel may tell them apart by "
    "register bank." + _SOME_INSTANCES,
    faulty=_KITE + "def : Pat<(sub GPR:$left, GPR:$right), (MAC $left, $right, $right)>;",
    fixed=_KITE + "def : Pat<(sub GPR:$left, (mul GPR:$right, GPR:$right)), (MAC $left, $right, $right)>;",
)
MISSING_SUBREGISTER: Final = Rule(
    "missing-subregister",
    Severity.WARNING,
    "A subregister index is applied to a class that does not have it",
    "No register of the class has that index, so REG_SEQUENCE, INSERT_SUBREG or EXTRACT_SUBREG makes code that can't "
    "be given registers." + _SOME_INSTANCES,
    faulty=_KITE + "def : Pat<(sdiv GPR:$left, GPR:$right), (EXTRACT_SUBREG (MULrr $left, $right), sub_lo)>;",
    fixed=_KITE + "def : Pat<(sdiv GPR:$left, GPR:$right), (EXTRACT_SUBREG (MULWIDE $left, $right), sub_lo)>;",
)
IMM_FOR_IMMARG: Final = Rule(
    "imm-for-immarg",
    Severity.WARNING,
    "`imm` is used for an intrinsic's ImmArg parameter",
    "Such a parameter reaches selection as a target constant, which only `timm` and a TImmLeaf match."
    + _SOME_INSTANCES,
    faulty=_KITE + "def : Pat<(int_kite_clamp GPR:$value, imm:$width), (CLAMP $value, imm:$width)>;",
    fixed=_KITE + "def : Pat<(int_kite_clamp (not GPR:$value), timm:$width), (CLAMP $value, timm:$width)>;",
)
UNTESTED_PREDICATE: Final = Rule(
    "untested-predicate",
    Severity.WARNING,
    "A predicate on a ComplexPattern's operand is never tested",
    "The operands are whatever the C++ function returns, so that function has to make the test. An Operand that "
    "only repeats what the selected instruction declares is not reported." + _SOME_INSTANCES,
    faulty=_KITE + "def : Pat<(sextloadi8 (Address GPR:$base, uimm5:$offset)), (LOADB $base, $offset)>;",
    fixed=_KITE + "def : Pat<(sextloadi8 (Address GPR:$base, simm12:$offset)), (LOADB $base, $offset)>;",
)
