// Stand-in for processors and their scheduling models. It has no itineraries.

class InstrItinData;
class ProcessorItineraries { list<InstrItinData> IID = []<InstrItinData>; }
def NoItineraries : ProcessorItineraries {}

class SchedMachineModel {
  int IssueWidth = -1;
  ProcessorItineraries Itineraries = NoItineraries;

  // A complete model knows every instruction, but for those that need one of these predicates.
  bit CompleteModel = 1;
  list<Predicate> UnsupportedFeatures = []<Predicate>;
  bit FullInstRWOverlapCheck = 1;
}

let CompleteModel = 0 in
def NoSchedModel : SchedMachineModel;

class Processor<string option, ProcessorItineraries stages, list<SubtargetFeature> has,
                list<SubtargetFeature> prefers = []> {
  string Name = option;
  list<SubtargetFeature> Features = has;
  list<SubtargetFeature> TuneFeatures = prefers;
  ProcessorItineraries ProcItin = stages;
  SchedMachineModel SchedModel = NoSchedModel;
}

class ProcessorModel<string option, SchedMachineModel model, list<SubtargetFeature> has,
                     list<SubtargetFeature> prefers = []> : Processor<option, NoItineraries, has, prefers> {
  let SchedModel = model;
}

// ---- What instructions list ----

class SchedWrite : SchedReadWrite {}
class SchedRead : SchedReadWrite {}
def ReadDefault : SchedRead {}
class Sched<list<SchedReadWrite> effects> { list<SchedReadWrite> SchedRW = effects; }

// ---- What a model says. Each def is written inside `let SchedModel = ... in`. ----

class StandInOfModel { SchedMachineModel SchedModel; }

class ProcResourceKind {}
class ProcResourceUnits<ProcResourceKind what, int count> : StandInOfModel {
  ProcResourceKind Kind = what;
  int NumUnits = count;
}
class ProcResource<int count> : ProcResourceKind, ProcResourceUnits<!cast<ProcResourceKind>(NAME), count>;
class ProcResGroup<list<ProcResource> members> : ProcResourceKind, StandInOfModel {
  list<ProcResource> Resources = members;
}

class ProcWriteResources<list<ProcResourceKind> held> : StandInOfModel {
  int Latency = 1;
  int NumMicroOps = 1;
  bit Unsupported = 0;

  // Each is held from cycle 0 to cycle 1, unless these lists say otherwise.
  list<ProcResourceKind> ProcResources = held;
  list<int> AcquireAtCycles = []<int>;
  list<int> ReleaseAtCycles = []<int>;
}
class WriteRes<SchedWrite what, list<ProcResourceKind> held> : ProcWriteResources<held> { SchedWrite WriteType = what; }
class SchedWriteRes<list<ProcResourceKind> held> : SchedWrite, ProcWriteResources<held> {}

// The operand is needed that many cycles late, if it comes from one of these writes or none is listed.
class ReadAdvance<SchedRead what, int late, list<SchedWrite> sources = []> : StandInOfModel {
  SchedRead ReadType = what;
  int Cycles = late;
  list<SchedWrite> ValidWrites = sources;
  bit Unsupported = 0;
}

class SchedAlias<SchedReadWrite from, SchedReadWrite to> : StandInOfModel {
  SchedReadWrite MatchRW = from;
  SchedReadWrite AliasRW = to;
}

// A variant stands for the writes of its first choice whose C++ holds.
class SchedPredicateBase {}
class SchedPredicate<code test> : SchedPredicateBase, StandInOfModel { code Predicate = test; }
class SchedVar<SchedPredicateBase test, list<SchedReadWrite> effects> : StandInOfModel {
  SchedPredicateBase Predicate = test;
  list<SchedReadWrite> Selected = effects;
}
class SchedVariant<list<SchedVar> choices> : StandInOfModel {
  list<SchedVar> Variants = choices;
  bit Variadic = 0;
}
class SchedWriteVariant<list<SchedVar> choices> : SchedWrite, SchedVariant<choices> {}

foreach name = ["instrs", "instregex"] in
  def name;

class InstRW<list<SchedReadWrite> effects, dag overridden> : StandInOfModel {
  dag Instrs = overridden;
  list<SchedReadWrite> OperandReadWrites = effects;
}

// ---- Tests of an instruction, which become C++ ----

class MCInstPredicate {}
class CheckOpcode<list<Instruction> wanted> : MCInstPredicate { list<Instruction> ValidOpcodes = wanted; }

class MCStatement {}
class MCReturnStatement<MCInstPredicate answer> : MCStatement { MCInstPredicate Pred = answer; }
class TIIPredicate<string function, MCStatement statement> : MCInstPredicate {
  string FunctionName = function;
  MCStatement Body = statement;
}

// A feature under which two instructions are kept together, if all its predicates hold.
class FusionTarget {}
foreach which = ["first", "second", "both"] in
  def which#_fusion_target : FusionTarget;

class FusionPredicate<FusionTarget tested> { FusionTarget Target = tested; }
class FusionPredicateWithMCInstPredicate<FusionTarget tested, MCInstPredicate test> : FusionPredicate<tested> {
  MCInstPredicate Predicate = test;
}
class Fusion<string option, string member, string help, list<FusionPredicate> tests>
    : SubtargetFeature<option, member, "true", help> {
  list<FusionPredicate> Predicates = tests;
}

// ---- The hardware counters that llvm-exegesis reads ----

class PfmCounter<string event> { string Counter = event; }
class PfmIssueCounter<string port, string event> : PfmCounter<event> { string ResourceName = port; }
class ProcPfmCounters { list<PfmIssueCounter> IssueCounters = []<PfmIssueCounter>; }
