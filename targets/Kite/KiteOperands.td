// The operands of Kite's instructions, and the pieces that its patterns are made of.

// An Operand can be listed by an instruction, and an ImmLeaf matches the
// constants for which its C++ holds. One def can be both.
def simm12 : Operand<XLenVT>, ImmLeaf<XLenVT, [{ return isInt<12>(Imm); }]>;
def uimm5  : Operand<XLenVT>, ImmLeaf<XLenVT, [{ return isUInt<5>(Imm); }]>;
def uimm20 : Operand<XLenVT>;

def brtarget : Operand<OtherVT>;

// An address is one operand with two sub-operands...
def mem : Operand<XLenVT> {
  let MIOperandInfo = (ops GPR:$base, simm12:$offset);
  let EncoderMethod = "encodeAddress";
  let DecoderMethod = "decodeAddress";
}

// ...which this ComplexPattern fills in, by calling C++ that looks at the DAG.
def Address : ComplexPattern<XLenVT, 2, "selectAddress", [frameindex]>;

// A pattern may leave this operand out. It then rounds to nearest, mode 0.
def rounding : OperandWithDefaultOps<i32, (ops (i32 0))>;

// An SDNodeXForm computes a new constant from one that was matched.
def LowBits : SDNodeXForm<imm, [{
  return CurDAG->getSignedTargetConstant(SignExtend64<12>(N->getZExtValue()), SDLoc(N), N->getValueType(0));
}]>;
def HighBits : SDNodeXForm<imm, [{
  return CurDAG->getTargetConstant(((N->getZExtValue() + 0x800) >> 12) & 0xfffff, SDLoc(N), N->getValueType(0));
}]>;

// Nodes that Kite's own lowering puts into the DAG. A type profile counts the
// results and the operands, and its constraints number the results first.
def SDTKiteCompare : SDTypeProfile<1, 2, [SDTCisVT<0, i32>, SDTCisInt<1>, SDTCisSameAs<1, 2>]>;
def SDTKiteBranch  : SDTypeProfile<0, 2, [SDTCisVT<0, OtherVT>, SDTCisVT<1, i32>]>;
def SDTKitePair    : SDTypeProfile<1, 2, [SDTCisVT<0, untyped>, SDTCisVT<1, XLenVT>, SDTCisSameAs<1, 2>]>;

def kite_compare : SDNode<"KiteISD::COMPARE", SDTKiteCompare>;
def kite_branch  : SDNode<"KiteISD::BRANCH", SDTKiteBranch, [SDNPHasChain]>;
def kite_pair    : SDNode<"KiteISD::PAIR", SDTKitePair>;
def kite_return  : SDNode<"KiteISD::RETURN", SDTNone, [SDNPHasChain, SDNPOptInGlue, SDNPVariadic]>;

// A fragment names a piece of a pattern, and may add a condition in C++...
def mul_one_use : PatFrag<(ops node:$left, node:$right), (mul node:$left, node:$right), [{
  return N->hasOneUse();
}]>;

// ...or offer alternatives, each of which makes a pattern of its own.
def any_byte_load : PatFrags<(ops node:$address), [(zextloadi8 node:$address), (extloadi8 node:$address)]>;

// Clamps a value to a number of bits, which must be a constant in the IR.
let TargetPrefix = "kite" in
def int_kite_clamp : Intrinsic<[llvm_anyint_ty], [LLVMMatchType<0>, llvm_i32_ty], [IntrNoMem, ImmArg<ArgIndex<1>>]>;
