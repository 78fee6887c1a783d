// How Kite's instructions are encoded. Hover on an instruction to see its bits.
// A field that is left unset takes the value of the operand with its name.

class Word<bits<8> opcode> {
  bits<32> Inst = 0;
  let Inst{7...0} = opcode;
}

class Encoding<bits<8> opcode> : Word<opcode> {
  bits<4> rd;
  bits<4> rs1;
  let Inst{11...8} = rd;
  let Inst{15...12} = rs1;
}

class ThreeRegisters<bits<8> opcode> : Encoding<opcode> { bits<4> rs2; let Inst{19...16} = rs2; }
class WithImmediate<bits<8> opcode>  : Encoding<opcode> { bits<12> imm; let Inst{31...20} = imm; }

// A list of fields starts with the highest bits.
class LoadWord<bits<8> opcode>    : Word<opcode> { bits<4> rd; bits<16> address; let Inst{27...8} = {address, rd}; }
class StoreWord<bits<8> opcode>   : Word<opcode> { bits<4> rs; bits<16> address; let Inst{27...8} = {address, rs}; }
class CompareWord<bits<8> opcode> : Word<opcode> { bits<4> rs1; bits<4> rs2; let Inst{19...12} = {rs2, rs1}; }
class UpperWord<bits<8> opcode>   : Word<opcode> { bits<4> rd; bits<20> imm; let Inst{31...8} = {imm, rd}; }

// A target is a multiple of 4, so its lowest two bits are left out.
class JumpWord<bits<8> opcode> : Word<opcode> { bits<26> target; let Inst{31...8} = target{25...2}; }

class ClampWord<bits<8> opcode> : Word<opcode> {
  bits<4> rd; bits<4> rs; bits<6> width;
  let Inst{21...8} = {width, rs, rd};
}

class FloatWord<bits<8> opcode> : Word<opcode> {
  bits<4> fd; bits<3> mode;
  let Inst{11...8} = fd;
  let Inst{31...29} = mode;
}

class FloatPair<bits<8> opcode>   : FloatWord<opcode> { bits<4> fs1; bits<4> fs2; let Inst{19...12} = {fs2, fs1}; }
class FromInteger<bits<8> opcode> : FloatWord<opcode> { bits<4> rs; let Inst{15...12} = rs; }
