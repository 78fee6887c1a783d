"""A tiny target on LLVM's real headers, for the tests of assembly, expansions and compression."""

_PARTS = """include "llvm/Target/Target.td"
foreach n = 0...3 in def R#n : Register<"r"#n>;
def F0 : Register<"f0">;
def G : RegisterClass<"Tiny", [i32], 32, (add R0, R1, R2, R3)>;
def Low : RegisterClass<"Tiny", [i32], 32, (add R0, R1)>;
def F : RegisterClass<"Tiny", [f32], 32, (add F0)>;
def number : Operand<i32>, ImmLeaf<i32, [{ return true; }]> { let MCOperandPredicate = [{ return true; }]; }
def mem : Operand<i32> { let MIOperandInfo = (ops G:$base, number:$offset); }
class I<dag results, dag inputs, string text, int size = 4> : Instruction {
  let Namespace = "Tiny"; let OutOperandList = results; let InOperandList = inputs;
  let AsmString = text; let Size = size;
}
def Writer : AsmWriter { let PassSubtarget = 1; }
def Second : AsmWriter { let Variant = 1; }
def Info : InstrInfo;
"""


def tiny(text, writers="[Writer]", parser="", variant=""):
    return (
        f"{_PARTS}def Parser : AsmParser {{ {parser} }}\ndef Variant0 : AsmParserVariant {{ {variant} }}\n"
        f"def Tiny : Target {{ let InstructionSet = Info; let AssemblyWriters = {writers};\n"
        f"  let AssemblyParsers = [Parser]; let AssemblyParserVariants = [Variant0]; }}\n{text}"
    )


def instruction(string, inputs="(ins G:$a)", body="", name="OP"):
    return f'def {name} : I<(outs G:$d), {inputs}, "{string}"> {{ {body} }}\n'


def alias(string, result):
    return f'def : InstAlias<"{string}", {result}>;\n'


NEGATE = instruction("neg $d, $a", name="NEG")
LOAD = instruction("load $d, $a", "(ins mem:$a)", name="LOAD")
ADD_TO = instruction("addto $d, $b", "(ins G:$a, G:$b)", 'let Constraints = "$d = $a";', "ADDTO")
