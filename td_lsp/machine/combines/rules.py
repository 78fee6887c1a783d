"""What can be wrong with a combine rule."""

from typing import Final

from td_lsp.base.diagnostics import Rule, Severity

_START: Final = 'include "Kite.td"\ninclude "llvm/Target/GlobalISel/Combine.td"\n'
_NEGATIONS: Final = "(G_SUB $negated, 0, $value), (G_SUB $result, 0, $negated)"
_REPLACE: Final = "(GIReplaceReg $result, $value)"


def _example(match: str = _NEGATIONS, apply: str = _REPLACE, before: str = "") -> str:
    return (
        f"{_START}{before}def undo : GICombineRule<\n  (defs root:$result),\n  (match {match}),\n  (apply {apply})>;\n"
        'def Combiner : GICombiner<"CombinerImpl", [undo]>;'
    )


def _with_fragment(second: str) -> str:
    alternatives = f"[(pattern (G_ADD $out, $in, 0)), (pattern {second})]"
    fragment = f"def same : GICombinePatFrag<(outs root:$out), (ins $in),\n  {alternatives}>;\n"
    return _example("(same $result, $value)", before=fragment)


INVALID_COMBINER: Final = Rule(
    "invalid-combiner",
    Severity.ERROR,
    "`-combiners` names no combiner, or its rules can't be listed",
    "The option takes the names of GICombiner defs, with commas between them. Only the rules that those list are "
    "checked. The examples on this page are run with `-combiners=Combiner`.",
    faulty=_example().replace("def Combiner", "def Combine"),
    fixed=_example(),
)
INVALID_COMBINE_PATTERN: Final = Rule(
    "invalid-combine-pattern",
    Severity.ERROR,
    "A pattern of a combine rule is malformed, or not allowed where it stands",
    "An instruction lists its results, and then its inputs. Each is a `$name`, a `type:$name`, a number or "
    "`(type number)`. A rule applies either C++, or instructions and builtins.",
    faulty=_example("(G_SUB $result, $value)"),
    fixed=_example("(G_SUB $result, $value, 0)"),
)
INVALID_COMBINE_OPERAND: Final = Rule(
    "invalid-combine-operand",
    Severity.ERROR,
    "A `$name` of a combine rule is unknown, is defined twice, or has no single type",
    "What is applied, and each `${name}` in C++, can only use what was matched. A new register needs a type, unless "
    "its instruction ties it to a matched operand. A result of a matched instruction can be matched as one input only.",
    faulty=_example(apply="(GIReplaceReg $result, $valu)"),
    fixed=_example(),
)
TYPE_WITHOUT_LLT: Final = Rule(
    "type-without-llt",
    Severity.WARNING,
    "An operand of a combine rule has a value type that GlobalISel lacks",
    "Only integers, floats and vectors have a low-level type. For `iPTR`, `untyped` or a type by HwMode, llvm-tblgen "
    "reads uninitialised memory, and writes an arbitrary type. Where a release crashes instead, the error is "
    "`invalid-combine-operand`.",
    faulty=_example("(G_SUB $result, iPTR:$value, 0)"),
    fixed=_example("(G_SUB $result, i32:$value, 0)"),
)
INVALID_COMBINE_ROOT: Final = Rule(
    "invalid-combine-root",
    Severity.ERROR,
    "A combine rule has no usable root, or a pattern is not connected to it",
    "Matching starts at the root and follows each input to the pattern that defines it. The instructions that are "
    "applied replace the root, so they must define its results again, and no other matched register.",
    faulty=_example(_NEGATIONS.replace("0, $negated", "0, $other")),
    fixed=_example(),
)
INVALID_COMBINE_FRAGMENT: Final = Rule(
    "invalid-combine-fragment",
    Severity.ERROR,
    "A GICombinePatFrag is malformed, or is given the wrong operands",
    "Each alternative defines all results, one of which is the root, and no input. It holds only instructions and C++.",
    faulty=_with_fragment("(G_SUB $result, $in, 0)"),
    fixed=_with_fragment("(G_SUB $out, $in, 0)"),
)
