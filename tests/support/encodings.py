"""A tiny target on LLVM's real headers, for the tests of encodings."""

_TARGET = """include "llvm/Target/Target.td"
def Info : InstrInfo { let isLittleEndianEncoding = ENDIANNESS; }
def Tiny : Target { let InstructionSet = Info; }
def R0 : Register<"r0">;
def G : RegisterClass<"Tiny", [i32], 32, (add R0)>;
def F : SubtargetFeature<"f", "F", "true", "">;
def M1 : HwMode<FEATURES[]>;
def M2 : HwMode<FEATURES[]>;
def pair : Operand<i32> { let MIOperandInfo = (ops G:$base, i32imm:$offset); }
class I<dag inputs = (ins)> : Instruction {
  let Namespace = "Tiny"; let OutOperandList = (outs); let InOperandList = inputs; let Size = 1;
}
class B<bits<8> word, dag inputs = (ins)> : I<inputs> { bits<8> Inst = word; }
class X<bits<4> opcode, dag inputs> : I<inputs> { bits<4> x; bits<8> Inst = {opcode, x}; }
class V<dag word, dag inputs = (ins)> : I<inputs> { dag Inst = word; }
class E<bits<8> word> : InstructionEncoding { bits<8> Inst = word; let Size = 1; }
class EV<dag word> : InstructionEncoding { dag Inst = word; let Size = 1; }
class ByMode<list<HwMode> modes, list<InstructionEncoding> words, dag inputs = (ins)> : I<inputs> {
  let EncodingInfos = EncodingByHwMode<modes, words>;
}
class Also<Instruction original, bits<8> word> : AdditionalEncoding<original> { bits<8> Inst = word; let Size = 1; }
"""


def tiny(text, version=22, little_endian=False):
    head = _TARGET.replace("FEATURES", '"+f", ' if version < 22 else "").replace("ENDIANNESS", str(int(little_endian)))
    return head + text
