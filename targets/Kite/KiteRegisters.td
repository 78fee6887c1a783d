// Kite's registers, and the classes that give them value types.

class KiteReg<string name, bits<16> number> : Register<name> {
  let Namespace = "Kite";
  let HWEncoding = number;
}

// X0 always reads as zero.
foreach n = 0...15 in
  def X#n : KiteReg<"x"#n, n>;

foreach n = 0...7 in
  def F#n : KiteReg<"f"#n, n>;

// Written by compares, read by branches.
def FLAGS : KiteReg<"flags", 0>;

def GPR : RegisterClass<"Kite", [XLenVT], 32, (sequence "X%u", 0, 15)> {
  let RegInfos = RegInfoByHwMode<[DefaultMode, Kite64], [RegInfo<32, 32, 32>, RegInfo<64, 64, 64>]>;
}

def FPR : RegisterClass<"Kite", [f32], 32, (sequence "F%u", 0, 7)>;

def CCR : RegisterClass<"Kite", [i32], 32, (add FLAGS)> {
  let isAllocatable = false;
}

// The multiplier works on pairs: an even register and the odd one after it.
// The size and offset of a half depend on the model, which -1 stands for.
let Namespace = "Kite" in {
  def sub_lo : SubRegIndex<-1>;
  def sub_hi : SubRegIndex<-1, -1>;
}

// Makes X0_X1, X2_X3 and so on, from every second register.
def Pairs : RegisterTuples<[sub_lo, sub_hi], [(decimate GPR, 2), (decimate (shl GPR, 1), 2)]>;

def GPRPair : RegisterClass<"Kite", [untyped], 64, (add Pairs)> {
  let RegInfos = RegInfoByHwMode<[DefaultMode, Kite64], [RegInfo<64, 64, 64>, RegInfo<128, 128, 128>]>;
}

// GlobalISel gives each value one of these banks, and only then a class.
def GPRBank : RegisterBank<"GPRB", [GPR, GPRPair]>;
def FPRBank : RegisterBank<"FPRB", [FPR]>;
