"""The small targets that patterns are generated for. They differ in their legal types, which inference turns on."""

from dataclasses import dataclass
from typing import Final

ELEMENTS: Final = {"v2i32": "i32", "v4i32": "i32", "v2i64": "i64", "v4f32": "f32", "nxv2i32": "i32"}
BITS: Final = {"i8": 8, "i16": 16, "i32": 32, "f32": 32, "XLen": 48, "i64": 64, "f64": 64, "v2i32": 64}

_COMMON: Final = """\
include "llvm/Target/Target.td"
def Info : InstrInfo;
def T : Target { let InstructionSet = Info; }
foreach n = 0...2 in def Has#n : Predicate<"has" # n # "()">;
def Always : Predicate<"">;
class Reg<string name> : Register<name> { let Namespace = "T"; }
class Inst<dag o, dag i, list<dag> p = []> : Instruction {
  let Namespace = "T"; let OutOperandList = o; let InOperandList = i; let Pattern = p;
}
class Class<list<ValueType> types, dag members> : RegisterClass<"T", types, 32, members> { let Size = 32; }
let Namespace = "T" in { def lo : SubRegIndex<32>; def hi : SubRegIndex<32, 32>; }
foreach name = ["R0", "R1", "F0", "V0", "FLAGS", "LONE"] in def name : Reg<name>;
def D0 : Reg<"d0"> { let SubRegs = [R0, R1]; let SubRegIndices = [lo, hi]; }
def Status : Class<[i32], (add FLAGS)>;
def halve : SDNodeXForm<imm, [{ return halve(N); }]>;
def negate : SDNodeXForm<imm, [{ return negate(N); }]>;
def One : OperandWithDefaultOps<i32, (ops (i32 1))>;
def Guard : PredicateOperand<OtherVT, (ops i32imm, Status), (ops (i32 14), (i32 zero_reg))>;
def Address : ComplexPattern<iPTR, 2, "selectAddress", [frameindex]>;
def Memory : Operand<iPTR> { let MIOperandInfo = (ops Status, i32imm); }
def int_pure : Intrinsic<[llvm_i32_ty], [llvm_i32_ty, llvm_i32_ty], [IntrNoMem, Commutative]>;
def int_any : Intrinsic<[llvm_anyint_ty], [LLVMMatchType<0>], [IntrNoMem]>;
def int_float : Intrinsic<[llvm_anyfloat_ty], [llvm_anyint_ty], [IntrNoMem]>;
def int_vector : Intrinsic<[llvm_anyvector_ty], [LLVMMatchType<0>, llvm_i32_ty], [IntrNoMem, ImmArg<ArgIndex<1>>]>;
def int_read : Intrinsic<[llvm_any_ty], [llvm_ptr_ty], [IntrReadMem]>;
def int_both : Intrinsic<[llvm_i32_ty, llvm_anyint_ty], [llvm_i32_ty], [IntrNoMem]>;
def int_act : Intrinsic<[], [llvm_i32_ty, llvm_anyptr_ty], []>;
"""
_MODES: Final = """\
def Wide : HwMode<{wide}>;
def Odd : HwMode<{odd}>;
def XLen : ValueTypeByHwMode<[DefaultMode, Wide], [i32, i64]>;
def FLen : ValueTypeByHwMode<[Wide, Odd, DefaultMode], [f64, f64, f32]>;
"""
_REGISTERS: Final = {"GPR": "R0, R1", "Pair": "D0", "FPR": "F0", "VR": "V0"}


@dataclass(frozen=True)
class SmallTarget:
    classes: dict[str, tuple[str, ...]]

    def types(self) -> list[str]:
        return list(dict.fromkeys(name for types in self.classes.values() for name in types))

    def holders(self, value_type: str) -> list[str]:
        return [name for name, types in self.classes.items() if value_type in types]

    def text(self, mode_class: str) -> str:
        """`mode_class` is the head of the release's class HwMode."""
        lines = [_COMMON]
        if "XLen" in self.types():
            wide, odd = [
                ", ".join(value for kind, value in (("string", '"+mode"'), ("Predicate", tests)) if kind in mode_class)
                for tests in ("[Has0]", "[Has1, Has2]")
            ]
            lines.append(_MODES.format(wide=wide, odd=odd))
        for name, types in self.classes.items():
            lines.append(f"def {name} : Class<[{', '.join(types)}], (add {_REGISTERS.get(name, 'R1')})>;\n")
            lines.append(f"def {name}Op : RegisterOperand<{name}>;\n")
        return "".join(lines)


TARGETS: Final = (
    SmallTarget({"GPR": ("i32",), "Pair": ("i64",), "FPR": ("f32", "f64"), "VR": ("v4i32", "v2i64", "v4f32")}),
    SmallTarget({"GPR": ("XLen",), "Low": ("i32",), "FPR": ("FLen",), "Single": ("f32",), "VR": ("v4i32",)}),
    SmallTarget({"GPR": ("i32",), "FPR": ("f32",)}),
    SmallTarget(
        {"GPR": ("i32", "f32"), "Low": ("i8", "i16"), "Pair": ("i64", "v2i32"), "VR": ("v4i32", "nxv2i32", "v4f32")}
    ),
)


def is_float(value_type: str) -> bool:
    return ELEMENTS.get(value_type, value_type)[0] in "fF"


def is_integer(value_type: str) -> bool:
    return not is_float(value_type)
