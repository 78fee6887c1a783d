// Stand-in for the common nodes of the selection DAG.

// ---- Type constraints. Positions count a node's results first, then its operands. ----

class SDTypeConstraint<int at> { int OperandNum = at; }
class StandInRelation<int at, int other> : SDTypeConstraint<at> { int OtherOperandNum = other; }

class SDTCisInt<int at> : SDTypeConstraint<at>;
class SDTCisFP<int at> : SDTypeConstraint<at>;
class SDTCisVec<int at> : SDTypeConstraint<at>;
class SDTCisPtrTy<int at> : SDTypeConstraint<at>;
class SDTCisVT<int at, ValueType type> : SDTypeConstraint<at> { ValueType VT = type; }
class SDTCVecEltisVT<int at, ValueType type> : SDTypeConstraint<at> { ValueType VT = type; }
class SDTCisSameAs<int at, int other> : StandInRelation<at, other>;
class SDTCisSameSizeAs<int at, int other> : StandInRelation<at, other>;
class SDTCisSameNumEltsAs<int at, int other> : StandInRelation<at, other>;
class SDTCisVTSmallerThanOp<int at, int other> : StandInRelation<at, other>;
class SDTCisOpSmallerThanOp<int at, int larger> : SDTypeConstraint<at> { int BigOperandNum = larger; }
class SDTCisEltOfVec<int at, int vector> : SDTypeConstraint<at> { int OtherOpNum = vector; }
class SDTCisSubVecOfVec<int at, int vector> : SDTypeConstraint<at> { int OtherOpNum = vector; }

// -1 operands means any number.
class SDTypeProfile<int results, int operands, list<SDTypeConstraint> rules> {
  int NumResults = results;
  int NumOperands = operands;
  list<SDTypeConstraint> Constraints = rules;
}

defvar StandInAlike = [SDTCisSameAs<0, 1>, SDTCisSameAs<0, 2>];
defvar StandInSameLanes = SDTCisSameNumEltsAs<0, 1>;
defvar StandInIntegers = [SDTCisInt<0>, SDTCisInt<1>];

def SDTNone        : SDTypeProfile<results = 0, operands = 0, rules = []>;
def SDTIntUnaryOp  : SDTypeProfile<1, 1, [SDTCisSameAs<0, 1>, SDTCisInt<0>]>;
def SDTIntBinOp    : SDTypeProfile<1, 2, StandInAlike # [SDTCisInt<0>]>;
def SDTFPBinOp     : SDTypeProfile<1, 2, StandInAlike # [SDTCisFP<0>]>;
def StandInShift   : SDTypeProfile<1, 2, [SDTCisSameAs<0, 1>, SDTCisInt<0>, SDTCisInt<2>, SDTCisSameNumEltsAs<0, 2>]>;
def StandInCount   : SDTypeProfile<1, 1, StandInIntegers # [StandInSameLanes]>;
def StandInWiden   : SDTypeProfile<1, 1, StandInIntegers # [SDTCisOpSmallerThanOp<1, 0>, StandInSameLanes]>;
def StandInNarrow  : SDTypeProfile<1, 1, StandInIntegers # [SDTCisOpSmallerThanOp<0, 1>, StandInSameLanes]>;
def StandInToFloat : SDTypeProfile<1, 1, [SDTCisFP<0>, SDTCisInt<1>, StandInSameLanes]>;
def StandInToInt   : SDTypeProfile<1, 1, [SDTCisInt<0>, SDTCisFP<1>, StandInSameLanes]>;
def StandInInPlace : SDTypeProfile<1, 2, [SDTCisSameAs<0, 1>, SDTCisInt<0>, SDTCisVT<2, OtherVT>,
                                          SDTCisVTSmallerThanOp<2, 1>]>;

// ---- Nodes ----

class SDNodeProperty {}

foreach name = ["Commutative", "Associative", "HasChain", "InGlue", "OptInGlue", "OutGlue",
                "MayLoad", "MayStore", "MemOperand", "SideEffect", "Variadic"] in
  def SDNP#name : SDNodeProperty;

// Whatever can be the operator of a source pattern.
class SDPatternOperator { list<SDNodeProperty> Properties = []<SDNodeProperty>; }

class SDNode<string enumerator, SDTypeProfile profile, list<SDNodeProperty> traits = [],
             string cpp_class = "SDNode"> : SDPatternOperator {
  string Opcode = enumerator;
  SDTypeProfile TypeProfile = profile;
  string SDClass = cpp_class;
  let Properties = traits;
}

// A node whose opcode is its name in capitals.
class StandInNode<SDTypeProfile profile, list<SDNodeProperty> traits = []>
    : SDNode<"ISD::" # !toupper(NAME), profile, traits>;

class StandInLeaf<string kind, SDTypeConstraint rule, string cpp_class>
    : SDNode<"ISD::" # kind, SDTypeProfile<1, 0, [rule]>, [], cpp_class # "SDNode">;

def imm        : StandInLeaf<"Constant", SDTCisInt<0>, "Constant">;
def timm       : StandInLeaf<"TargetConstant", SDTCisInt<0>, "Constant">;
def fpimm      : StandInLeaf<"ConstantFP", SDTCisFP<0>, "ConstantFP">;
def frameindex : StandInLeaf<"FrameIndex", SDTCisPtrTy<0>, "FrameIndex">;
def bb         : StandInLeaf<"BasicBlock", SDTCisVT<0, OtherVT>, "BasicBlock">;

foreach name = ["add", "mul", "and", "or", "xor", "smin", "smax"] in
  def name : StandInNode<SDTIntBinOp, [SDNPCommutative, SDNPAssociative]>;
foreach name = ["sub", "sdiv", "udiv"] in
  def name : StandInNode<SDTIntBinOp>;
foreach name = ["shl", "srl", "sra", "rotl", "rotr"] in
  def name : StandInNode<StandInShift>;
foreach name = ["ctlz", "cttz", "ctpop"] in
  def name : StandInNode<StandInCount>;
foreach name = ["fadd", "fmul"] in
  def name : StandInNode<SDTFPBinOp, [SDNPCommutative]>;

def mulhu      : StandInNode<SDTIntBinOp, [SDNPCommutative]>;
def bswap      : StandInNode<SDTIntUnaryOp>;
def fsub       : StandInNode<SDTFPBinOp>;
def sint_to_fp : StandInNode<StandInToFloat>;
def fp_to_sint : StandInNode<StandInToInt>;
def sext       : SDNode<"ISD::SIGN_EXTEND", StandInWiden>;
def zext       : SDNode<"ISD::ZERO_EXTEND", StandInWiden>;
def trunc      : SDNode<"ISD::TRUNCATE", StandInNarrow>;
def sext_inreg : SDNode<"ISD::SIGN_EXTEND_INREG", StandInInPlace>;
def bitconvert : SDNode<"ISD::BITCAST", SDTypeProfile<1, 1, []>>;

def br     : StandInNode<SDTypeProfile<0, 1, [SDTCisVT<0, OtherVT>]>, [SDNPHasChain]>;
def select : StandInNode<SDTypeProfile<1, 3, [SDTCisInt<1>, SDTCisSameAs<0, 2>, SDTCisSameAs<2, 3>]>>;
def setcc  : StandInNode<SDTypeProfile<1, 3, [SDTCisInt<0>, SDTCisSameAs<1, 2>, SDTCisVT<3, OtherVT>]>>;

class CondCode;
foreach name = ["EQ", "NE", "LT", "ULT"] in
  def SET#name : CondCode;

def ld : SDNode<"ISD::LOAD", SDTypeProfile<1, 1, [SDTCisPtrTy<1>]>, [SDNPHasChain, SDNPMayLoad, SDNPMemOperand]>;
def st : SDNode<"ISD::STORE", SDTypeProfile<0, 2, [SDTCisPtrTy<1>]>, [SDNPHasChain, SDNPMayStore, SDNPMemOperand]>;
