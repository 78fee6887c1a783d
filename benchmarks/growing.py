"""Writes larger and larger versions of the example target, in several shapes."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from string import Template

from benchmarks.measuring import REPOSITORY

KITE = REPOSITORY / "targets" / "Kite"
_INSTRUCTIONS_A_FAMILY = 5
_PATTERNS_AN_INSTRUCTION = 10


class _Text(Template):
    delimiter = "@"  # TableGen has its own use for `$`.


# It includes the rest of Kite, so one root serves every run.
_PREAMBLE = """\
include "KiteCombiner.td"

class Grown<bits<24> family, bits<4> form, dag results, dag inputs, string assembly, list<dag> pattern = []>
    : Instruction {
  let Namespace = "Kite";
  let Size = 8;
  let OutOperandList = results;
  let InOperandList = inputs;
  let AsmString = assembly;
  let Pattern = pattern;
  let hasSideEffects = false;
  let mayStore = false;
  bits<4> rd;
  bits<64> Inst = 0;
  let Inst{11...0} = {rd, 0b1111, form};
  let Inst{63...40} = family;
}

multiclass Family<int number, string mnemonic, string mode, SDPatternOperator operation, SchedWrite write> {
  let SchedRW = [write, ReadALU, ReadALU], mayLoad = false in {
    def _rr : Grown<number, 0, (outs GPR:$rd), (ins GPR:$rs1, GPR:$rs2), mnemonic # " $rd, $rs1, $rs2" # mode,
                    [(set GPR:$rd, (operation GPR:$rs1, GPR:$rs2))]> {
      bits<4> rs1; bits<4> rs2;
      let Inst{19...12} = {rs2, rs1};
    }
    def _ri : Grown<number, 1, (outs GPR:$rd), (ins GPR:$rs1, simm12:$imm), mnemonic # " $rd, $rs1, $imm" # mode,
                    [(set GPR:$rd, (operation GPR:$rs1, simm12:$imm))]> {
      bits<4> rs1; bits<12> imm;
      let Inst{27...12} = {imm, rs1};
    }
    let Predicates = [HasFloat] in
    def _f : Grown<number, 2, (outs FPR:$rd), (ins FPR:$rs1), mnemonic # " $rd, $rs1" # mode> {
      bits<4> rs1;
      let Inst{15...12} = rs1;
    }
    let Constraints = "$rd = $old" in
    def _r : Grown<number, 3, (outs GPR:$rd), (ins GPR:$old), mnemonic # " $rd" # mode>;
  }
  let SchedRW = [write, ReadALU], mayLoad = true in
  def _rm : Grown<number, 4, (outs GPR:$rd), (ins GPR:$rs1, mem:$address), mnemonic # " $rd, $rs1, [$address]" # mode,
                  [(set GPR:$rd, (operation GPR:$rs1, (XLenVT (load Address:$address))))]> {
    bits<4> rs1; bits<16> address;
    let Inst{31...12} = {address, rs1};
  }
}

def GrownModel : SchedMachineModel { let IssueWidth = 2; let CompleteModel = false; }
def : ProcessorModel<"grown", GrownModel, []>;
def IsShort   : SchedPredicate<"TII->isShort(*MI)">;
def Otherwise : SchedPredicate<"true">;
let SchedModel = GrownModel in {
  def GrownALU : ProcResource<2>;
  def GrownWriteALU : SchedWriteRes<[GrownALU]>;
  def : WriteRes<WriteALU, [GrownALU]>;
  def : ReadAdvance<ReadALU, 0>;
}
"""

_SELECTED = """
defvar operations = [sra, rotl, rotr, sdiv, udiv, smin, smax, sub, shl, srl];
multiclass Selected<int number> {
  let mayLoad = false in
  def _r : Grown<number, 0, (outs GPR:$rd), (ins GPR:$rs1, GPR:$rs2, uimm5:$kind),
                 "op" # number # " $rd, $rs1, $rs2, $kind"> {
    bits<4> rs1; bits<4> rs2; bits<5> kind;
    let Inst{24...12} = {kind, rs2, rs1};
  }
  foreach index = !range(operations) in
    def : Pat<(XLenVT (!cast<SDNode>(operations[index]) (sdiv GPR:$left, (XLenVT number)), (XLenVT GPR:$right))),
              (!cast<Instruction>(NAME # "_r") GPR:$left, GPR:$right, index)>;
}
"""

_FAMILY = _Text("""
def Write@n : SchedWrite;
let TargetPrefix = "kite" in
def int_kite_op@n : Intrinsic<[llvm_anyint_ty], [LLVMMatchType<0>, LLVMMatchType<0>], [IntrNoMem]>;
defm OP@n : Family<@n, "@mnemonic", "@mode", int_kite_op@n, Write@n>;
def : Pat<(sra (sdiv GPR:$value, (XLenVT @n)), (XLenVT 1)), (OP@{n}_r GPR:$value)>;

def : InstAlias<"@{mnemonic}z $rd, $rs@mode", (OP@{n}_rr GPR:$rd, GPR:$rs, X0)>;
def : InstAlias<"@{mnemonic}i $rd, $rs@mode", (@aliased GPR:$rd, GPR:$rs, @n)>;
def : MnemonicAlias<"old@n", "@mnemonic">;

let SchedModel = KiteModel in {
  def : WriteRes<Write@n, [KiteALU]>;
  def : InstRW<[KiteWriteLoad, ReadALU], (instrs OP@{n}_rm)>;
}
let SchedModel = GrownModel in {
  def : WriteRes<Write@n, [GrownALU]>;
  def Slow@n : SchedWriteRes<[GrownALU]> { let Latency = @latency; }
  def Varying@n : SchedWriteVariant<[SchedVar<IsShort, [GrownWriteALU]>, SchedVar<Otherwise, [Slow@n]>]>;
  def : InstRW<[Varying@n, ReadALU, ReadALU], (instregex "@regex")>;
}
""")


@dataclass(frozen=True)
class Families:
    """Each has five instructions with one mnemonic, four patterns, three aliases and seven scheduling rules.

    All share one decoder namespace. In each text, `{}` stands for the family's number.
    """

    mnemonic: str = "op{}"
    mode: str = ""
    """Ends each assembly string."""
    aliased: str = "OP{}_ri"
    regex: str = "^OP{}_r(r|i)$"

    def __call__(self, instructions: int) -> str:
        return _PREAMBLE + "".join(map(self._family, range(instructions // _INSTRUCTIONS_A_FAMILY)))

    def _family(self, number: int) -> str:
        texts = {name: text.format(number) for name, text in vars(self).items()}
        return _FAMILY.substitute(texts, n=number, latency=2 + number % 20)


def with_patterns(patterns: int) -> str:
    """All are different, and there is an instruction for every ten."""
    uses = (f"defm OP{number} : Selected<{number}>;\n" for number in range(patterns // _PATTERNS_AN_INSTRUCTION))
    return _PREAMBLE + _SELECTED + "".join(uses)


SHAPES: dict[str, Callable[[int], str]] = {
    "patterns": with_patterns,
    "instructions": Families(),
    "one-mnemonic": Families(mnemonic="op", mode=", mode{}"),
    "one-aliased": Families(aliased="ADDri"),
    "open-regexes": Families(regex=".*P{}_r(r|i)$"),
}


def runs_of_the_build() -> list[str]:
    return re.findall(r"(?m)^tablegen\(LLVM \S+ (.*)\)", (KITE / "CMakeLists.txt").read_text())
