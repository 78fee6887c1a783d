"""A tiny target with two scheduling models, for LLVM's real headers."""

TINY = """include "llvm/Target/Target.td"
def R0 : Register<"r0">;
def GPR : RegisterClass<"Tiny", [i32], 32, (add R0)>;
def TinyInstrInfo : InstrInfo;
def Tiny : Target { let InstructionSet = TinyInstrInfo; }
class Op : Instruction { let Namespace = "Tiny"; let OutOperandList = (outs); let InOperandList = (ins); }
def WriteA : SchedWrite;
def ReadA : SchedRead;
def ADD : Op, Sched<[WriteA, ReadA]>;
def SUB : Op, Sched<[WriteA, ReadA]>;
def Fast : SchedMachineModel { let CompleteModel = false; }
def Slow : SchedMachineModel { let CompleteModel = false; }
def : ProcessorModel<"fast", Fast, []>;
def : ProcessorModel<"slow", Slow, []>;
let SchedModel = Fast in {
  def Port : ProcResource<1>;
  def Quick : SchedWriteRes<[Port]>;
  def : WriteRes<WriteA, [Port]>;
  def : ReadAdvance<ReadA, 0>;
}
def Odd : SchedPredicate<[{ odd }]>;
class Either<list<SchedReadWrite> odd, list<SchedReadWrite> even>
    : SchedWriteVariant<[SchedVar<Odd, odd>, SchedVar<NoSchedPred, even>]>;
"""
POINTERS = "defm : RemapAllTargetPseudoPointerOperands<GPR>;\n"
"""`-gen-instr-info` needs it from LLVM 22."""


def on(model, *defs):
    return f"let SchedModel = {model} in {{\n" + "\n".join(defs) + "\n}\n"


def fast(*defs):
    return on("Fast", *defs)


SLOW = on("Slow", "def : WriteRes<WriteA, []>;", "def : ReadAdvance<ReadA, 0>;")
"""Gives the second model costs, too."""
