"""The example target, with a few more patterns so that its table has every kind of step."""

from functools import cache

from td_lsp.base.text import SourceText
from td_lsp.isel.debugger.cover import Questions
from td_lsp.isel.debugger.debugger import Debugger
from td_lsp.isel.debugger.logs.reader import read_log
from td_lsp.workspace.build import MatcherBuilder
from td_lsp.workspace.storage.files import DiskFiles
from tests.support.marked import KITE
from tests.support.snapshots import MAIN, PROJECT

EXTRAS = """
def VR : RegisterClass<"Kite", [v4i32, v2i64], 128, (add F0)>;
def SDTBuild : SDTypeProfile<1, -1, []>;
def build_vector : SDNode<"ISD::BUILD_VECTOR", SDTBuild>;
def twist : SDNode<"KiteISD::TWIST", SDTIntUnaryOp>;
def exact_sra : PatFrag<(ops node:$a, node:$b), (sra node:$a, node:$b), [{ return N->getFlags().hasExact(); }]>;
def rotate_by_register : PatFrag<(ops node:$a, node:$b), (rotl node:$a, node:$b), [{
  return !isa<ConstantSDNode>(Operands[1]);
}]> { let PredicateCodeUsesOperands = 1; }
def aligned_load : PatFrag<(ops node:$p), (load node:$p), [{
  auto *Load = cast<LoadSDNode>(N);
  return Load->getAlign() >= Load->getMemoryVT().getStoreSize() && Load->isSimple();
}]>;
def HasLuck : Predicate<"Subtarget->feelsLucky()">;
def HasWide : Predicate<"Subtarget->wide()">, AssemblerPredicate<(all_of Feature64Bit)>;
def Opaque : SDNodeXForm<imm, [{ return encode(N); }]>;

class Unary<dag source, DAGOperand kind = GPR> : KiteInst<(outs kind:$rd), (ins kind:$a), "", [(set kind:$rd, source)]>;
class Binary<dag source> : KiteInst<(outs GPR:$rd), (ins GPR:$a, GPR:$b), "", [(set GPR:$rd, source)]>;
def ZEXTB : Unary<(and GPR:$a, 65535)>;
def SEXTB : Unary<(sext_inreg GPR:$a, i8)>;
def DOUBLE : Unary<(mul GPR:$a, GPR:$a)>;
def VNOT : Unary<(xor (v4i32 VR:$a), immAllOnesV), VR>;
def VNEG : Unary<(sub immAllZerosV, (v4i32 VR:$a)), VR>;
def SLT : Binary<(setcc GPR:$a, GPR:$b, SETLT)>;
def SRAX : Binary<(exact_sra GPR:$a, GPR:$b)>;
def ROL : Binary<(rotate_by_register GPR:$a, GPR:$b)>;
def SUBM : Binary<(sub GPR:$a, (aligned_load GPR:$b))>;
def INCM : KiteInst<(outs), (ins GPR:$p), "", [(store (XLenVT (add (load GPR:$p), 1)), GPR:$p)]>;
let Predicates = [HasLuck] in def LUCKY : Unary<(bswap GPR:$a)>;
let Predicates = [HasWide] in def WIDE : Unary<(ctpop GPR:$a)>;
def SWAP : Unary<(bswap GPR:$a)>;
def Identity : Pat<(twist GPR:$a), (XLenVT GPR:$a)>;
def Rotate : Pat<(rotr GPR:$a, (XLenVT imm:$n)), (SHRri GPR:$a, (Opaque imm:$n))>;
let AddedComplexity = -1 in def Late : Pat<(sub GPR:$a, GPR:$b), (ADDrr GPR:$a, GPR:$b)>;
"""

INPUTS = """\
t0: ch,glue = EntryToken
t1: i32,ch = CopyFromReg t0, Register:i32 %1
t2: i32,ch = CopyFromReg t0, Register:i32 %2
"""


def built(extras=EXTRAS):
    return _load(extras)[0]


def debugger(extras=EXTRAS):
    return _load(extras)[1]


@cache
def _load(extras):
    files = DiskFiles()
    files.set_overlay(MAIN, KITE + extras)
    result = MatcherBuilder(PROJECT, files, None).build()
    assert result.table is not None, [each.message for each in result.diagnostics]
    return result, Debugger(result.table)


def select_all(log, features="", extras=EXTRAS, **questions):
    read = read_log(SourceText("test.log", log))
    return debugger(extras).select(read.pick(), read.origin, Questions(features=features, **questions))


def select(log, features="", extras=EXTRAS, **questions):
    return select_all(log, features, extras, **questions).replays[0]


def explain(lines, features="", node="t9"):
    return next(each for each in select(INPUTS + lines, features).explanations if each.node.id == node)


def instructions(explanation):
    return [candidate.at.instruction for candidate in explanation.candidates]


def failures(explanation):
    return {miss.at.instruction: miss.failed for miss in explanation.near_misses}
