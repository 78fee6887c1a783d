// Stand-in for the classes that describe a machine: its modes, registers and instructions.

// ---- The target and its variants ----

class InstrInfo {
  bit guessInstructionProperties = 1;
  bit isLittleEndianEncoding = 0; // Whether bit 0 of an encoding is its highest.
}

class Target {
  InstrInfo InstructionSet = ?;
  list<AsmWriter> AssemblyWriters = [DefaultAsmWriter];
  list<AsmParser> AssemblyParsers = [DefaultAsmParser];
  list<AsmParserVariant> AssemblyParserVariants = [DefaultAsmParserVariant];
}

class SubtargetFeature<string option, string member, string setting, string help,
                       list<SubtargetFeature> implied = []> {
  string Name = option;
  string FieldName = member;
  string Value = setting;
  string Desc = help;
  list<SubtargetFeature> Implies = implied;
}

class Predicate<string test> {
  string CondString = test;
  bit AssemblerMatcherPredicate = 0;
  dag AssemblerCondDag = ?;
  string PredicateName = [{}];
}

// The same test for the assembler, over features: (all_of FeatureA, (not FeatureB)).
class AssemblerPredicate<dag features, string description = ""> {
  bit AssemblerMatcherPredicate = 1;
  dag AssemblerCondDag = features;
  string PredicateName = description;
}

foreach name = ["all_of", "any_of"] in
  def name;

class Requires<list<Predicate> tests> { list<Predicate> Predicates = tests; }
class HwMode<list<Predicate> tests> { list<Predicate> Predicates = tests; }
def DefaultMode : HwMode<tests = []>;

// A class that derives from this lists one of its Objects for each mode.
class HwModeSelect<list<HwMode> modes, int values> {
  list<HwMode> Modes = modes;
  assert !eq(!size(modes), values), "give one value for each mode";
}

class ValueTypeByHwMode<list<HwMode> modes, list<ValueType> types>
    : HwModeSelect<modes, !size(types)>, ValueType<0, ""> {
  list<ValueType> Objects = types;
}

// ---- Registers ----

class SubRegIndex<int width, int start = 0> {
  string Namespace = [{}];
  int Size = width;
  int Offset = start;
  list<SubRegIndex> ComposedOf = []<SubRegIndex>;
  list<SubRegIndex> CoveringSubRegIndices = []<SubRegIndex>;
}

class Register<string spelling> {
  string Namespace = [{}];
  string AsmName = spelling;
  list<string> AltNames = []<string>; // One for each of the indices.
  list<RegAltNameIndex> RegAltNameIndices = []<RegAltNameIndex>;
  bits<16> HWEncoding;
  int PositionOrder = 0;
  bit isArtificial = 0;

  list<Register> SubRegs = []<Register>;
  list<SubRegIndex> SubRegIndices = []<SubRegIndex>;
  bit CoveredBySubRegs = 0;
}

class RegisterWithSubRegs<string spelling, list<Register> parts> : Register<spelling> { let SubRegs = parts; }

// Zips the columns into registers, with one index for each column.
class RegisterTuples<list<SubRegIndex> indices, list<dag> columns, list<string> spellings = []> {
  list<SubRegIndex> SubRegIndices = indices;
  list<dag> SubRegs = columns;
  list<string> RegAsmNames = spellings;
  int PositionOrder = 0;
}

// Operators on sets of registers. add, sub, and, shl, trunc, rotl and rotr share their defs with the nodes.
foreach name = ["sequence", "decimate", "interleave"] in
  def name;

class RegInfo<int width, int spill_width, int spill_alignment> {
  int RegSize = width;
  int SpillSize = spill_width;
  int SpillAlignment = spill_alignment;
}

class RegInfoByHwMode<list<HwMode> modes, list<RegInfo> sizes> : HwModeSelect<modes, !size(sizes)> {
  list<RegInfo> Objects = sizes;
}

class DAGOperand;
class RegisterClassLike : DAGOperand {}

class RegisterClass<string scope, list<ValueType> types, int spill_alignment, dag members> : RegisterClassLike {
  string Namespace = scope;
  list<ValueType> RegTypes = types;
  dag MemberList = members;

  // With neither Size nor RegInfos, a register is as wide as the first type.
  int Size = 0;
  int Alignment = spill_alignment;
  RegInfoByHwMode RegInfos = ?;

  bit isAllocatable = 1;
  int AllocationPriority = 0;
  int CopyCost = 1;
  list<dag> AltOrders = []<dag>;
}

class RegClassByHwMode<list<HwMode> modes, list<RegisterClass> classes>
    : HwModeSelect<modes, !size(classes)>, RegisterClassLike {
  list<RegisterClass> Objects = classes;
}

// ---- Operands ----

foreach name = ["outs", "ins", "ops", "variable_ops", "zero_reg"] in
  def name;

class Operand<ValueType type> : DAGOperand {
  ValueType Type = type;
  dag MIOperandInfo = (ops); // Its sub-operands.
  string EncoderMethod = [{}];
  string DecoderMethod = [{}];
  string PrintMethod = "printOperand";
  string OperandType = "OPERAND_UNKNOWN";
  AsmOperandClass ParserMatchClass = ImmAsmOperand;
  code MCOperandPredicate = ?;
}

class OperandWithDefaultOps<ValueType type, dag defaults> : Operand<type> { dag DefaultOps = defaults; }

class RegisterOperand<RegisterClassLike registers> : DAGOperand {
  RegisterClassLike RegClass = registers;
  string PrintMethod = "printOperand";
  string OperandType = "OPERAND_REGISTER";
  AsmOperandClass ParserMatchClass = ?;
}

foreach type = [i8, i16, i32, i64] in
  def type#imm : Operand<type>;

// An operand of any type.
class unknown_class {}
def unknown : unknown_class {}

// ---- Instructions ----

include "llvm/Target/StandInEncodings.td"

class SchedReadWrite;
class InstrItinClass {}
def NoItinerary : InstrItinClass {}

class Instruction : InstructionEncoding {
  string Namespace = [{}];
  string AsmString = [{}];
  string AsmVariantName = [{}];
  string AsmMatchConverter = [{}];
  string TwoOperandAliasConstraint = [{}];

  // A pseudo is not encoded, and none of these three is decoded.
  bit isPseudo = 0;
  bit isCodeGenOnly = 0;
  bit isAsmParserOnly = 0;

  let Size = 0;
  EncodingByHwMode EncodingInfos = ?;
  string PostEncoderMethod = [{}];

  dag OutOperandList = ?;
  dag InOperandList = ?;
  string Constraints = [{}];
  bits<64> TSFlags = 0; // For the target's own C++.
  list<Register> Defs = []<Register>;
  list<Register> Uses = []<Register>;

  // When it is selected, and how it ranks against other choices.
  list<dag> Pattern = ?;
  int AddedComplexity = 0;
  int CodeSize = 0;
  bit usesCustomInserter = 0;

  // What it costs: a write for each result, then a read for each input.
  list<SchedReadWrite> SchedRW;
  InstrItinClass Itinerary = NoItinerary;
  bit hasNoSchedulingInfo = 0;

  // Left unset, these are inferred from its patterns.
  bit mayLoad;
  bit mayStore;
  bit hasSideEffects;

  bit isBarrier = 0;
  bit isBitcast = 0;
  bit isBranch = 0;
  bit isCall = 0;
  bit isCommutable = 0;
  bit isReturn = 0;
  bit isTerminator = 0;
  bit hasCtrlDep = 0;
  bit canFoldAsLoad = 0;
  bit mayRaiseFPException = 0;
}

// One more encoding that decodes as the instruction.
class AdditionalEncoding<Instruction original> : InstructionEncoding { Instruction AliasOf = original; }

// Instructions that every target has, for moving values between registers.
class StandInCopy<dag inputs> : Instruction {
  let Namespace = "TargetOpcode";
  let OutOperandList = (outs unknown:$result);
  let InOperandList = inputs;
  let isCodeGenOnly = 1;
  let hasNoSchedulingInfo = !ne(NAME, "COPY");
  let mayLoad = 0;
  let mayStore = 0;
  let hasSideEffects = 0;
}

def IMPLICIT_DEF     : StandInCopy<(ins)>;
def COPY             : StandInCopy<(ins unknown:$value)>;
def COPY_TO_REGCLASS : StandInCopy<(ins unknown:$value, i32imm:$class)>;
def EXTRACT_SUBREG   : StandInCopy<(ins unknown:$whole, i32imm:$index)>;
def INSERT_SUBREG    : StandInCopy<(ins unknown:$whole, unknown:$part, i32imm:$index)>;
def SUBREG_TO_REG    : StandInCopy<(ins unknown:$rest, unknown:$part, i32imm:$index)>;
def REG_SEQUENCE     : StandInCopy<(ins unknown:$class, variable_ops)>;
