// Kite's instructions. Where one does just what a node does, its Pattern says
// so, and mayLoad, mayStore and hasSideEffects are inferred from that.

include "KiteFormats.td"

class KiteInst<dag results, dag inputs, string assembly, list<dag> pattern = []> : Instruction {
  let Namespace = "Kite";
  let Size = 4;
  let OutOperandList = results;
  let InOperandList = inputs;
  let AsmString = assembly;
  let Pattern = pattern;
  bits<32> Inst;
}

class RegReg<bits<8> opcode, string mnemonic, SDPatternOperator operation>
    : KiteInst<(outs GPR:$rd), (ins GPR:$rs1, GPR:$rs2), mnemonic # " $rd, $rs1, $rs2",
               [(set GPR:$rd, (operation GPR:$rs1, GPR:$rs2))]>,
      ThreeRegisters<opcode>, Sched<[WriteALU, ReadALU, ReadALU]>;

class RegImm<bits<8> opcode, string mnemonic, SDPatternOperator operation, DAGOperand immediate>
    : KiteInst<(outs GPR:$rd), (ins GPR:$rs1, immediate:$imm), mnemonic # "i $rd, $rs1, $imm",
               [(set GPR:$rd, (operation GPR:$rs1, immediate:$imm))]>,
      WithImmediate<opcode>, Sched<[WriteALU, ReadALU]>;

// Each defm makes two instructions, such as ADDrr and ADDri.
multiclass Arithmetic<bits<8> opcode, string mnemonic, SDPatternOperator operation, DAGOperand immediate = simm12> {
  def rr : RegReg<opcode, mnemonic, operation>;
  def ri : RegImm<!add(opcode, 1), mnemonic, operation, immediate>;
}

defm ADD : Arithmetic<0x10, "add", add>;
defm AND : Arithmetic<0x12, "and", and>;
defm OR  : Arithmetic<0x14, "or", or>;
defm XOR : Arithmetic<0x16, "xor", xor>;
defm SHL : Arithmetic<0x18, "shl", shl, uimm5>;
defm SHR : Arithmetic<0x1a, "shr", srl, uimm5>;

def SUBrr : RegReg<0x1c, "sub", sub>;

let Predicates = [HasMul] in
def MULrr : RegReg<0x1e, "mul", mul>;

// Memory. Address makes the two sub-operands of mem.
def LOAD  : KiteInst<(outs GPR:$rd), (ins mem:$address), "load $rd, $address",
                     [(set GPR:$rd, (load Address:$address))]>, LoadWord<0x80>;
def LOADB : KiteInst<(outs GPR:$rd), (ins mem:$address), "loadb $rd, $address",
                     [(set GPR:$rd, (any_byte_load Address:$address))]>, LoadWord<0x81>;
def STORE : KiteInst<(outs), (ins GPR:$rs, mem:$address), "store $rs, $address",
                     [(store GPR:$rs, Address:$address)]>, StoreWord<0x82>;

// CMP lists no result. Its implicit def of FLAGS is one all the same.
let Defs = [FLAGS] in
def CMP : KiteInst<(outs), (ins GPR:$rs1, GPR:$rs2), "cmp $rs1, $rs2",
                   [(set FLAGS, (kite_compare GPR:$rs1, GPR:$rs2))]>, CompareWord<0x90>;

let isTerminator = true in {
  let isBranch = true, Uses = [FLAGS] in
  def BRANCH : KiteInst<(outs), (ins brtarget:$target), "branch $target", [(kite_branch bb:$target, FLAGS)]>,
               JumpWord<0x91>;

  let isBranch = true, isBarrier = true in
  def JUMP : KiteInst<(outs), (ins brtarget:$target), "jump $target", [(br bb:$target)]>, JumpWord<0x92>;

  let isReturn = true, isBarrier = true in
  def RET : KiteInst<(outs), (ins), "ret", [(kite_return)]>, Word<0x93>;
}

// These are selected in KitePatterns.td, so they state their flags.
let hasSideEffects = false, mayLoad = false, mayStore = false in {
  def LUI   : KiteInst<(outs GPR:$rd), (ins uimm20:$imm), "lui $rd, $imm">, UpperWord<0xa0>;
  def ANDN  : KiteInst<(outs GPR:$rd), (ins GPR:$rs1, GPR:$rs2), "andn $rd, $rs1, $rs2">, ThreeRegisters<0xa1>;
  def CLAMP : KiteInst<(outs GPR:$rd), (ins GPR:$rs, i32imm:$width), "clamp $rd, $rs, $width">, ClampWord<0xa2>;

  // The sum is read from the register that it is written to.
  let Constraints = "$rd = $sum" in
  def MAC : KiteInst<(outs GPR:$rd), (ins GPR:$sum, GPR:$rs1, GPR:$rs2), "mac $rd, $rs1, $rs2">, ThreeRegisters<0xa3>;

  def MULWIDE : KiteInst<(outs GPRPair:$rd), (ins GPR:$rs1, GPR:$rs2), "mulwide $rd, $rs1, $rs2">,
                ThreeRegisters<0xa4>;

  def FADD : KiteInst<(outs FPR:$fd), (ins FPR:$fs1, FPR:$fs2, rounding:$mode), "fadd $fd, $fs1, $fs2, $mode">,
             FloatPair<0xb0>;
  def FCVT : KiteInst<(outs FPR:$fd), (ins GPR:$rs, rounding:$mode), "fcvt $fd, $rs, $mode">, FromInteger<0xb1>;
}
