// How long Kite's instructions take. Hover on one, or on a write, to see its latency.

// An instruction lists a write for each result and a read for each register that it takes...
def WriteALU : SchedWrite;
def ReadALU  : SchedRead;

def KiteModel : SchedMachineModel {
  let IssueWidth = 1;
  let CompleteModel = false; // Otherwise every instruction needs an entry.
}

// ...and each model says what those cost.
let SchedModel = KiteModel in {
  def KiteALU    : ProcResource<1>;
  def KiteMemory : ProcResource<1>;

  def : WriteRes<WriteALU, [KiteALU]>;
  def : ReadAdvance<ReadALU, 0>;

  // A model can also give instructions writes of its own.
  def KiteWriteMul  : SchedWriteRes<[KiteALU]> { let Latency = 3; }
  def KiteWriteLoad : SchedWriteRes<[KiteMemory]> { let Latency = 2; }
  def : InstRW<[KiteWriteMul], (instregex "^MULrr$", "^MULWIDE$", "^MAC$")>;
  def : InstRW<[KiteWriteLoad], (instregex "^LOADB?$")>;
}

def : ProcessorModel<"kite32", KiteModel, []>;
def : ProcessorModel<"kite64", KiteModel, [Feature64Bit, FeatureFloat]>;
