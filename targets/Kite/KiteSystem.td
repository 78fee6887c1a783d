// What Kite's C++ needs besides instructions: how calls pass values, and a table to search.

include "llvm/TableGen/SearchableTable.td"

// Small integers are widened. What finds no free register goes on the stack.
def CC_Kite : CallingConv<[
  CCIfType<[i8, i16], CCPromoteToType<i32>>,
  CCIfType<[i32, i64], CCAssignToReg<[X2, X3, X4, X5]>>,
  CCIfType<[f32], CCAssignToReg<[F0, F1]>>,
  CCAssignToStack<8, 8>
]>;

// The control registers, which the assembler finds by name and the disassembler by number.
class KiteControl<string name, bits<4> number> {
  string Name = name;
  bits<4> Number = number;
}

def KiteStatus : KiteControl<"status", 0>;
def KiteCycles : KiteControl<"cycles", 1>;

def KiteControls : GenericTable {
  let FilterClass = "KiteControl";
  let Fields = ["Name", "Number"];
  let PrimaryKey = ["Number"];
  let PrimaryKeyName = "findControlByNumber";
}

def findControlByName : SearchIndex {
  let Table = KiteControls;
  let Key = ["Name"];
}
