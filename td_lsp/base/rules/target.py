"""Faults in a target's description. Each example uses the Kite target."""

from typing import Final

from td_lsp.base.diagnostics import Rule, Severity

_KITE: Final = 'include "Kite.td"\n'
_HALF: Final = 'def Half : RegisterClass<"Kite", [HalfVT], 32, (add X1)> { let Size = 32; }'
_UNFINISHED: Final = """\
include "llvm/Target/Target.td"
def R0 : Register<"r0">;
def GPR : RegisterClass<"My", [i32], 32, (add R0)>;"""

INVALID_TARGET: Final = Rule(
    "invalid-target",
    Severity.ERROR,
    "The target as a whole is incomplete or ambiguous",
    "A selector needs exactly one Target with an InstructionSet, and a register class with an integer type.",
    faulty=_KITE + "def Second : Target { let InstructionSet = KiteInstrInfo; }",
    fixed=_KITE + "def Second : InstrInfo;",
)
MISSING_TARGET: Final = Rule(
    "missing-target",
    Severity.INFORMATION,
    "A root has parts of a target, but no def of class Target",
    "Registers, instructions and patterns are checked all the same. It is an error where the build lists a back end "
    "that needs the target.",
    faulty=_UNFINISHED,
    fixed=_UNFINISHED + "\ndef MyInstrInfo : InstrInfo;\ndef My : Target { let InstructionSet = MyInstrInfo; }",
)
INVALID_HW_MODE: Final = Rule(
    "invalid-hw-mode",
    Severity.ERROR,
    "A selection by HwMode does not give each mode one value",
    "The list of modes and the list of values pair up by position, and each mode appears once.",
    faulty=_KITE + "def HalfVT : ValueTypeByHwMode<[Kite64, Kite64], [i16, i32]>;\n" + _HALF,
    fixed=_KITE + "def HalfVT : ValueTypeByHwMode<[DefaultMode, Kite64], [i16, i32]>;\n" + _HALF,
)
UNKNOWN_VALUE_TYPE: Final = Rule(
    "unknown-value-type",
    Severity.ERROR,
    "A value type is not one of LLVM's",
    "Value types are compiled into LLVM, so a new one has to be declared in ValueTypes.td.",
    faulty=_KITE + 'def i24 : ValueType<24>;\ndef odd : SDNode<"ODD", SDTypeProfile<1, 0, [SDTCVecEltisVT<0, i24>]>>;',
    fixed=_KITE + 'def odd : SDNode<"ODD", SDTypeProfile<1, 0, [SDTCVecEltisVT<0, i32>]>>;',
)
INVALID_REGISTER_SET: Final = Rule(
    "invalid-register-set",
    Severity.ERROR,
    "A list of registers can't be worked out",
    "Sets are built from registers, classes and tuples with add, sub, and, shl, trunc, rotl, rotr, decimate, "
    "interleave and sequence.",
    faulty=_KITE + 'def Low : RegisterClass<"Kite", [i32], 32, (sequence "X%u", 0, 99)>;',
    fixed=_KITE + 'def Low : RegisterClass<"Kite", [i32], 32, (sequence "X%u", 0, 7)>;',
)
INVALID_REGISTER: Final = Rule(
    "invalid-register",
    Severity.ERROR,
    "A register, tuple or subregister index is inconsistent",
    "Each subregister of a register is reached by exactly one index.",
    faulty=_KITE + 'def Both : RegisterWithSubRegs<"both", [X1, X2]> { let SubRegIndices = [sub_lo, sub_lo]; }',
    fixed=_KITE + 'def Both : RegisterWithSubRegs<"both", [X1, X2]> { let SubRegIndices = [sub_lo, sub_hi]; }',
)
INVALID_REGISTER_CLASS: Final = Rule(
    "invalid-register-class",
    Severity.ERROR,
    "A register class has no type, no size or a field out of range",
    faulty=_KITE + 'def Low : RegisterClass<"Kite", [], 32, (add X1)>;',
    fixed=_KITE + 'def Low : RegisterClass<"Kite", [i32], 32, (add X1)>;',
)
INVALID_OPERAND_LIST: Final = Rule(
    "invalid-operand-list",
    Severity.ERROR,
    "An instruction's operand list is malformed",
    "Results go in (outs ...) and inputs in (ins ...). Each is a register class or an Operand with its own $name.",
    faulty=_KITE + 'def NEG : KiteInst<(outs GPR:$rd), (ins GPR), "neg">;',
    fixed=_KITE + 'def NEG : KiteInst<(outs GPR:$rd), (ins GPR:$rs), "neg">;',
)
INVALID_OPERAND_CONSTRAINT: Final = Rule(
    "invalid-operand-constraint",
    Severity.ERROR,
    "An instruction's Constraints string is malformed or names no operand",
    "Constraints are separated by commas. `$a = $b` ties one input to one result; `@earlyclobber $a` marks a result.",
    faulty=_KITE + 'def INC : KiteInst<(outs GPR:$rd), (ins GPR:$rs), "inc"> { let Constraints = "$rd = $src"; }',
    fixed=_KITE + 'def INC : KiteInst<(outs GPR:$rd), (ins GPR:$rs), "inc"> { let Constraints = "$rd = $rs"; }',
)
INVALID_NODE: Final = Rule(
    "invalid-node",
    Severity.ERROR,
    "An SDNode or ComplexPattern has a property or type constraint that it can't have",
    faulty=_KITE + 'def Pair : ComplexPattern<i32, 2, "selectPair", [], [SDNPCommutative]>;',
    fixed=_KITE + 'def Pair : ComplexPattern<i32, 2, "selectPair">;',
)
INVALID_INTRINSIC: Final = Rule(
    "invalid-intrinsic",
    Severity.ERROR,
    "An intrinsic's name or properties are inconsistent",
    "Its def starts with int_, then the TargetPrefix. Its name in IR is unique, and its memory properties agree.",
    faulty=_KITE + 'let TargetPrefix = "kite" in def int_spin : Intrinsic<[]>;',
    fixed=_KITE + 'let TargetPrefix = "kite" in def int_kite_spin : Intrinsic<[]>;',
)
