// Stand-in for LLVM's value types: a handful of them, so their enum values differ from LLVM's.

class ValueType<int width, string spelling = NAME> {
  string LLVMName = spelling;
  int Size = width;

  // What kind of type it is. A vector is also of its element's kind.
  bit isInteger = 0;
  bit isFP = 0;
  bit isVector = 0;
  bit isScalable = 0;
  int nElem = 1;
  ValueType ElementType;

  // Placeholders are not normal, and those that stand for many types are overloaded.
  bit isNormalValueType = 1;
  bit isOverloaded = 0;
}

class StandInVector<int lanes, ValueType lane> : ValueType<!mul(lanes, lane.Size)> {
  let isVector = 1;
  let nElem = lanes;
  let ElementType = lane;
  let isInteger = lane.isInteger;
  let isFP = lane.isFP;
}

// The type of chains, basic blocks and condition codes.
def OtherVT : ValueType<0, spelling = "Other">;

let isInteger = 1 in
foreach width = [1, 8, 16, 32, 64] in
  def i#width : ValueType<width>;

let isFP = 1 in
foreach width = [32, 64] in
  def f#width : ValueType<width>;

def v4i32 : StandInVector<4, i32>;
def v2i64 : StandInVector<2, i64>;
def v4f32 : StandInVector<4, f32>;

foreach name = ["Glue", "isVoid"] in
  def name : ValueType<0>;

def untyped : ValueType<8, spelling = "Untyped">;

let isNormalValueType = 0 in {
  let isOverloaded = 1 in
  foreach name = ["pAny", "vAny", "fAny", "iAny"] in
    def name : ValueType<0>;

  // An integer as wide as a pointer.
  def iPTR : ValueType<width = 0>;
}
