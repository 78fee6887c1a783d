"""The patterns on which `-gen-global-isel` fails, instead of skipping them."""

from typing import Final

from td_lsp.base.diagnostics import Diagnostic, Rule, Severity
from td_lsp.isel.patterns.trees.places import diagnostic_at
from td_lsp.isel.patterns.trees.tree import PatternNode

_KITE: Final = 'include "Kite.td"\n'
_ONES: Final = 'def ones : SDNode<"KiteISD::ONES", SDTIntUnaryOp>;\ndef : Pat<(ones GPR:$x), (ANDN $x, $x)>;\n'

UNMATCHED_OPERAND: Final = Rule(
    "unmatched-operand",
    Severity.ERROR,
    "A result uses something that GlobalISel's matcher did not keep",
    "GlobalISel keeps the operands of the source by name, and the instructions that define them. It keeps neither "
    "the value of the root, nor the instruction behind a register, a `timm` or a part of a ComplexPattern. "
    "`GISelShouldIgnore` leaves such a pattern to SelectionDAG.",
    faulty=_KITE + "def : Pat<(ctpop (XLenVT timm:$count)), (LUI (LowBits timm:$count))>;",
    fixed=_KITE + "def : Pat<(ctpop (XLenVT imm:$count)), (LUI (LowBits imm:$count))>;",
)
IMPORT_CRASH: Final = Rule(
    "import-crash",
    Severity.ERROR,
    "Importing a pattern into GlobalISel crashes or stops llvm-tblgen",
    faulty=_KITE + _ONES + "def : GINodeEquiv<G_CTPOP, ones> { let IfConvergent = G_INTRINSIC; }",
    fixed=_KITE + _ONES + "def : GINodeEquiv<G_CTPOP, ones>;",
)
_WAY_OUT: Final = ("To leave a Pat to SelectionDAG, set GISelShouldIgnore in it.",)


def unmatched_operand(node: PatternNode) -> Diagnostic:
    if node.name:
        message = f"Operand `${node.name}` was not declared in GlobalISel's matcher: it is no operand of a source node"
    else:
        message = f"Operand `{node.operator.label}` was not declared in GlobalISel's matcher: it needs a name"
    return diagnostic_at(UNMATCHED_OPERAND, node, message, notes=_WAY_OUT)


def unmatched_instruction(node: PatternNode) -> Diagnostic:
    what = f"`${node.name}`" if node.name else "this operand"
    message = (
        f"GlobalISel matches no instruction for {what}, so it can't read a constant from it, "
        "which crashes llvm-tblgen: match it as `imm` or `fpimm`, or transform it with an SDNodeXForm of `timm`"
    )
    return diagnostic_at(UNMATCHED_OPERAND, node, message, notes=_WAY_OUT)


def unmatched_result(node: PatternNode, name: str) -> Diagnostic:
    message = (
        f"The result `${name}` of `{node.operator.label}` was not declared in GlobalISel's matcher: under a source "
        "with several results, this release looks for it among those of the outermost instruction"
    )
    return diagnostic_at(UNMATCHED_OPERAND, node, message, notes=_WAY_OUT)


def no_index(node: PatternNode) -> Diagnostic:
    message = f"`{node.operator.label}` is no SubRegIndex, and this release fails when it reads it as one"
    return diagnostic_at(IMPORT_CRASH, node, message, notes=_WAY_OUT)


def crash(node: PatternNode, cause: str) -> Diagnostic:
    return diagnostic_at(IMPORT_CRASH, node, f"{cause}, which crashes llvm-tblgen", notes=_WAY_OUT)
