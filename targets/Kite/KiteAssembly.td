// Other ways to write Kite's instructions, and instructions that turn into others.

// The assembler accepts an alias, and the printer prefers it to its instruction.
def : InstAlias<"copy $rd, $rs", (ADDri GPR:$rd, GPR:$rs, 0)>;
def : InstAlias<"fetch $rd, $base", (LOAD GPR:$rd, (mem GPR:$base, 0))>;
def : MnemonicAlias<"goto", "jump">;

let hasSideEffects = false, mayLoad = false, mayStore = false in {
  // A pseudo is replaced just before it is written out. Nobody types it, so the assembler skips it.
  let isCodeGenOnly = true in
  def ZERO : KiteInst<(outs GPR:$rd), (ins), "">, PseudoInstExpansion<(ADDri GPR:$rd, X0, 0)>;

  let Size = 2 in
  def MOVEshort : KiteInst<(outs GPR:$rd), (ins GPR:$rs1), "move.s $rd, $rs1">, Encoding<0xc0>;
}

// Where the operands allow it, the assembler uses the short form.
def : CompressPat<(ADDrr GPR:$rd, GPR:$rs, X0), (MOVEshort GPR:$rd, GPR:$rs)>;

// Compression may depend on features, so the printer is told the subtarget.
def KiteAsmWriter : AsmWriter {
  let PassSubtarget = 1;
}
