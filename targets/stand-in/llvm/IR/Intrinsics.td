// Stand-in for the classes that declare an intrinsic. It declares none of LLVM's own.

class LLVMType<ValueType type> { ValueType VT = type; }

// The same type as the signature's overloaded type at `position`.
class LLVMMatchType<int position> : LLVMType<OtherVT> { int Number = position; }

foreach type = [i32, i64] in
  def llvm_#type#_ty : LLVMType<type>;

// A type that each call chooses, which makes the intrinsic overloaded.
class LLVMAnyType<ValueType family> : LLVMType<family>;
def llvm_anyint_ty : LLVMAnyType<family = iAny>;

// With no property, an intrinsic may read, write and do anything else.
class IntrinsicProperty;

foreach name = ["NoMem", "ReadMem", "WriteMem", "HasSideEffects"] in
  def Intr#name : IntrinsicProperty;

// Position 0 is the result, so parameters count from 1.
class ArgIndex<int parameter> { int Value = !add(parameter, 1); }
class ImmArg<ArgIndex position> : IntrinsicProperty { int ArgNo = position.Value; }

class Intrinsic<list<LLVMType> results, list<LLVMType> parameters = [], list<IntrinsicProperty> effects = [],
                string spelling = ""> : SDPatternOperator {
  list<LLVMType> RetTypes = results;
  list<LLVMType> ParamTypes = parameters;
  list<IntrinsicProperty> IntrProperties = effects;
  string LLVMName = spelling;
  string TargetPrefix = [{}];
}

// Lets Clang call the intrinsic as a builtin function.
class ClangBuiltin<string function> { string ClangBuiltinName = function; }

// In the DAG, a call of an intrinsic is one of these, with the intrinsic's ID as its first operand.
defvar StandInCall = SDTypeProfile<1, -1, [SDTCisPtrTy<1>]>;
def intrinsic_wo_chain : SDNode<"ISD::INTRINSIC_WO_CHAIN", StandInCall>;
def intrinsic_w_chain : SDNode<"ISD::INTRINSIC_W_CHAIN", StandInCall, [SDNPHasChain]>;
def intrinsic_void : SDNode<"ISD::INTRINSIC_VOID", SDTypeProfile<0, -1, [SDTCisPtrTy<0>]>, [SDNPHasChain]>;
