// Kite is a made-up RISC machine that comes in a 32-bit and a 64-bit model.
// This is its root: the file that llvm-tblgen or td-lsp is pointed at.

include "llvm/Target/Target.td"

// Optional parts of the processor. A feature sets a flag in the subtarget...
def Feature64Bit : SubtargetFeature<"64bit", "Is64Bit", "true", "64-bit registers">;
def FeatureMul   : SubtargetFeature<"mul", "HasMul", "true", "Integer multiplier">;
def FeatureFloat : SubtargetFeature<"float", "HasFloat", "true", "Floating-point unit", [FeatureMul]>;

// ...and a predicate is the C++ with which the matcher reads that flag.
def Is64Bit  : Predicate<"Subtarget->is64Bit()">;
def HasMul   : Predicate<"Subtarget->hasMul()">;
def HasFloat : Predicate<"Subtarget->hasFloat()">;

// One set of patterns serves both models. XLenVT is i32 by default and i64 in
// the HwMode Kite64, and each pattern that uses it is copied for each mode.
def Kite64 : HwMode<[Is64Bit]>;
def XLenVT : ValueTypeByHwMode<[DefaultMode, Kite64], [i32, i64]>;

include "KiteRegisters.td"
include "KiteOperands.td"
include "KiteSchedule.td"
include "KiteInstructions.td"
include "KitePatterns.td"
include "KiteGlobalISel.td"
include "KiteAssembly.td"
include "KiteSystem.td"

// A few instructions that all targets share have pointer operands.
defm KitePointer : RemapAllTargetPseudoPointerOperands<GPR>;

def KiteInstrInfo : InstrInfo;

def Kite : Target {
  let InstructionSet = KiteInstrInfo;
  let AssemblyWriters = [KiteAsmWriter];
}
