"""A small target in three files, and random edits to it."""

import re

FILES = {
    "Main": """\
include "Kite.td"
include "Classes.td"
include "Uses.td"
def Summary { int count = !size(Wide); list<Sized> all = !instances<Sized>(); bit has = !exists<Sized>("Late"); }
def : Pat<(sra GPR:$left, (XLenVT GPR:$right)), (DIVS_rr GPR:$left, GPR:$right)>;
def : Pat<(twice GPR:$value), (ADDrr GPR:$value, GPR:$value)>;
def Late : Sized<Width>;
""",
    "Classes": """\
defvar Width = 4;
deftype Amount = int;
class Sized<Amount bytes> { Amount size = bytes; int double = !mul(size, 2); assert !lt(size, 64), "too large"; }
class Linked<string name> { Sized other = !cast<Sized>(name); int size = other.size; }
class Doubled<int number> { int result = !add(number, number); }
def Narrow : RegisterClass<"Kite", [i16], 16, (add X1, X2)>;
def twice : PatFrag<(ops node:$value), (rotl node:$value, (XLenVT 1))>;
class Binary<RegisterClass registers> : KiteInst<(outs registers:$rd), (ins registers:$rs1, registers:$rs2), "op">;
class BinaryPat<SDNode node, Instruction result> : Pat<(node GPR:$left, GPR:$right), (result GPR:$left, GPR:$right)>;
multiclass Divide<SDNode node> {
  def _rr : Binary<GPR>;
  def : BinaryPat<node, !cast<Instruction>(NAME # "_rr")>;
}
""",
    "Uses": """\
defset list<Sized> Wide = {
  def Word : Sized<Width>;
  def Pair : Sized<Doubled<Width>.result>;
}
let size = 8 in {
  def Forced : Sized<1>;
  def Link : Linked<"Word">;
}
foreach index = 1...3 in def Byte#index : Sized<index>;
if !gt(Word.size, 2) then { def Chosen : Sized<2>; }
defm DIVS : Divide<sdiv>;
defm DIVU : Divide<udiv>;
let mayLoad = false in
def MIN : Binary<Narrow>;
def : Pat<(smin Narrow:$left, Narrow:$right), (MIN Narrow:$left, Narrow:$right)>;
def : Pat<(smax GPR:$value, (XLenVT 3)), (ADDrr GPR:$value, GPR:$value)>;
""",
}

STATEMENTS = [
    "class Sized;",
    "class Doubled<int number> { int result = 100; }",
    "def Word : Sized<16>;",
    "def Late : Sized<1>;",
    "def : Sized<3>;",
    "defvar Width = 70;",
    "defvar Wide = [1];",
    'def Extra : Linked<"Late">;',
    "defm DIVS : Divide<rotr>;",
    "multiclass Divide<SDNode node> { def _rr : Binary<FPR>; }",
    'def Vectors : RegisterClass<"Kite", [v4i32], 128, (add F0)>;',
    "def : BinaryPat<sdiv, SUBrr>;",
    "def : Pat<(sextloadi8 GPR:$address), (DIVU_rr GPR:$address, GPR:$address)>;",
    "def Second : Target { let InstructionSet = KiteInstrInfo; }",
    'include "Classes.td"',
    'include "Absent.td"',
    "let size = 99 in {",
    "let AddedComplexity = 5 in",
    "defset list<Sized> More = {",
    "}",
    "#ifdef NEVER",
    "#endif",
    "/*",
    "*/",
    "// td-lsp: ignore[dead-named-input]",
    "dump !repr(Width);",
]

# Any word may be typed over another of its group.
WORDS = [
    ["Word", "Pair", "Late", "Chosen", "Forced", "Byte2", "Wird"],
    ["Sized", "Linked", "Doubled", "Sizeable"],
    ["GPR", "FPR", "Narrow", "CCR"],
    ["sdiv", "udiv", "smin", "rotl", "fadd", "twice"],
    ["i16", "i8", "f64", "XLenVT"],
    ["left", "right", "value"],
    ["size", "double", "result", "mayLoad"],
    ["1", "2", "4", "8", "64"],
    ["int", "string", "bit", "Amount"],
    ["DIVS", "DIVU", "MIN", "ADDrr"],
]


def edited(text, random):
    lines = text.splitlines(keepends=True) or [""]
    line = random.randrange(len(lines))
    kind = random.choice(["word", "word", "word", "rename", "insert", "insert", "delete", "move", "break"])
    if kind == "insert":
        lines.insert(line, random.choice(STATEMENTS) + "\n")
    elif kind == "delete":
        del lines[line]
    elif kind == "move":
        lines.insert(random.randrange(len(lines)), lines.pop(line))
    elif kind == "break":
        cut = random.randint(0, len(lines[line]))
        lines[line] = lines[line][:cut] + random.choice(["", "", '"', "(", "{", "<"]) + lines[line][cut + 2 :]
    else:
        return _retyped(text, random, everywhere=kind == "rename")
    return "".join(lines)


def _retyped(text, random, everywhere):
    places = [(found, group) for group in WORDS for found in re.finditer(rf"\b(?:{'|'.join(group)})\b", text)]
    if not places:
        return text
    found, group = random.choice(places)
    word = random.choice(group)
    return re.sub(rf"\b{found[0]}\b", word, text) if everywhere else text[: found.start()] + word + text[found.end() :]
