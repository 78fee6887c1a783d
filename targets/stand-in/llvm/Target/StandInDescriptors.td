// Stand-in for the classes that only the tables of registers and instructions need.

// The registers that a call leaves as they were. OtherPreserved are not saved, yet survive.
class CalleeSavedRegs<dag saved> {
  dag SaveList = saved;
  dag OtherPreserved = ?;
}

// GlobalISel chooses among banks before it chooses among classes.
class RegisterBank<string spelling, list<RegisterClass> members> {
  string Name = spelling;
  list<RegisterClass> RegisterClasses = members;
}

// Leads from the instruction in a row's KeyCol to those in its ValueCols.
class InstrMapping {
  string FilterClass = ?;
  list<string> RowFields = []<string>;
  list<string> ColFields = []<string>;
  list<string> KeyCol = []<string>;
  list<list<string>> ValueCols = []<list<string>>;
}

// ---- An instruction of every target, which needs to be told the class of its pointer ----

class PointerLikeRegClass<int kind> { int RegClassKind = kind; }
def ptr_rc : PointerLikeRegClass<0>;

class StandardPseudoInstruction : StandInCopy<(ins)> { let isPseudo = 1; }
def LOAD_STACK_GUARD : StandardPseudoInstruction { let OutOperandList = (outs ptr_rc:$guard); }

class TargetSpecializedStandardPseudoInstruction<StandardPseudoInstruction original> : StandInCopy<(ins)> {
  StandardPseudoInstruction Instruction = original;
  let isPseudo = 1;
}

class RemapPointerOperands<StandardPseudoInstruction original, RegisterClassLike pointers>
    : TargetSpecializedStandardPseudoInstruction<original> {
  let OutOperandList = (outs pointers:$guard);
}

multiclass RemapAllTargetPseudoPointerOperands<RegisterClassLike pointers> {
  def _guard : RemapPointerOperands<LOAD_STACK_GUARD, pointers>;
}
