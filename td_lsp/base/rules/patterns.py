"""Faults in selection patterns. Each example uses the Kite target."""

from typing import Final

from td_lsp.base.diagnostics import Rule, Severity

_KITE: Final = 'include "Kite.td"\n'
_SUBTRACT: Final = _KITE + "def : Pat<(add GPR:$a, (sub 0, GPR:$b)), (SUBrr GPR:$a, GPR:$b)>;"
_PROBE: Final = _KITE + 'def probe : SDNode<"KiteISD::PROBE", SDTypeProfile<0, 1, [SDTCisInt<0>]>, [SDNPHasChain]>;\n'
_JOIN: Final = _KITE + 'def join : SDNode<"KiteISD::JOIN", SDTKitePair>;\n'
_COUNT: Final = _KITE + 'def COUNT : KiteInst<(outs GPR:$rd), (ins GPR:$rs), "count", '
_FETCH: Final = 'def FETCH : KiteInst<(outs FPR:$fd), (ins GPR:$p), "fetch", [(set FPR:$fd, (load GPR:$p))]>;'
_HALF: Final = _KITE + "def half_load : PatFrag<(ops node:$p), (ld node:$p)> { "
_USE_HALF: Final = " }\ndef : Pat<(XLenVT (half_load Address:$a)), (LOAD Address:$a)>;"
_READS_OPERANDS: Final = (
    _KITE + "let PredicateCodeUsesOperands = true in\n"
    "def disjoint : PatFrag<(ops node:$x, node:$y), (or node:$x, node:$y), [{ return areDisjoint(Operands); }]>;\n"
)

TYPE_CONTRADICTION: Final = Rule(
    "type-contradiction",
    Severity.ERROR,
    "No type satisfies all that a pattern says about a value",
    "Register classes, casts, the constraints of nodes and the operands of instructions each narrow a value's types. "
    'The message names the two that collide. llvm-tblgen calls this "Type set is empty for each HW mode".',
    faulty=_KITE + "def : Pat<(fmul FPR:$a, FPR:$b), (MULrr $a, $b)>;",
    fixed=_KITE + "def : Pat<(fmul FPR:$a, FPR:$b), (FADD $a, $b)>;",
)
CANNOT_INFER_TYPE: Final = Rule(
    "cannot-infer-type",
    Severity.ERROR,
    "A value could have more than one type",
    "Each value needs one type in each HwMode. Types flow from the source to the result through names, but flow "
    "back only at the root. A cast settles it.",
    faulty=_PROBE + "def : Pat<(probe 7), (RET)>;",
    fixed=_PROBE + "def : Pat<(probe (XLenVT 7)), (RET)>;",
)
INTEGER_OUT_OF_RANGE: Final = Rule(
    "integer-out-of-range",
    Severity.ERROR,
    "A constant does not fit its type",
    "It must fit as a signed or as an unsigned number, in every HwMode.",
    faulty=_KITE + "def : Pat<(ctpop GPR:$a), (CLAMP GPR:$a, 0x100000000)>;",
    fixed=_KITE + "def : Pat<(ctpop GPR:$a), (CLAMP GPR:$a, 0xffffffff)>;",
)
DEAD_NAMED_INPUT: Final = Rule(
    "dead-named-input",
    Severity.ERROR,
    "The source binds a name that nothing uses",
    "A name must appear in the result, or twice in the source. To match a value and ignore it, write `srcvalue`.",
    faulty=_KITE + "def : Pat<(add GPR:$a, (sub 0, GPR:$b)), (SUBrr GPR:$a, GPR:$a)>;",
    fixed=_SUBTRACT,
)
UNBOUND_NAME: Final = Rule(
    "unbound-name",
    Severity.ERROR,
    "The result uses a name that the source does not bind",
    "With a fragment that has alternatives, each alternative must bind it.",
    faulty=_KITE + "def : Pat<(add GPR:$a, (sub 0, GPR:$b)), (SUBrr GPR:$a, GPR:$c)>;",
    fixed=_SUBTRACT,
)
INCONSISTENT_NAME: Final = Rule(
    "inconsistent-name",
    Severity.ERROR,
    "Two uses of one name disagree",
    "A name that appears twice in a source means one value, so both uses need the same class and type.",
    faulty=_KITE + "def : Pat<(smin GPR:$a, XLenVT:$a), (ORrr $a, $a)>;",
    fixed=_KITE + "def : Pat<(smin GPR:$a, GPR:$a), (ORrr $a, $a)>;",
)
IMMEDIATE_ON_LEFT: Final = Rule(
    "immediate-on-left",
    Severity.WARNING,
    "A constant is on the left of a commutative node",
    "LLVM moves such a constant to the right before selection, so the pattern never matches and is left out.",
    faulty=_KITE + "def : Pat<(add simm12:$k, (not GPR:$a)), (ADDri (XORri $a, -1), imm:$k)>;",
    fixed=_KITE + "def : Pat<(add (not GPR:$a), simm12:$k), (ADDri (XORri $a, -1), imm:$k)>;",
)
OPERAND_COUNT: Final = Rule(
    "operand-count",
    Severity.ERROR,
    "A node, fragment or instruction has too few or too many operands",
    "An operand with sub-operands takes one ComplexPattern, or one value for each. Operands with defaults may be "
    "left out at the end, and must be left out elsewhere.",
    faulty=_KITE + "def : Pat<(add GPR:$a, (sub 0, GPR:$a)), (SUBrr GPR:$a)>;",
    fixed=_SUBTRACT,
)
INVALID_REG_SEQUENCE: Final = Rule(
    "invalid-reg-sequence",
    Severity.ERROR,
    "A REG_SEQUENCE is not a register class followed by pairs of a value and a subregister index",
    "It needs at least one pair.",
    faulty=_JOIN + "def : Pat<(join GPR:$a, GPR:$b), (REG_SEQUENCE GPRPair, $a, sub_lo, $b)>;",
    fixed=_JOIN + "def : Pat<(join GPR:$a, GPR:$b), (REG_SEQUENCE GPRPair, $a, sub_lo, $b, sub_hi)>;",
)
INVALID_CAST: Final = Rule(
    "invalid-cast",
    Severity.ERROR,
    "A type cast is malformed",
    "A cast has one operand and no name, and gives as many types as its operand has results.",
    faulty=_KITE + "def : Pat<(mul (XLenVT:$a), 2), (ADDrr $a, $a)>;",
    fixed=_KITE + "def : Pat<(mul XLenVT:$a, 2), (ADDrr $a, $a)>;",
)
INVALID_PATTERN: Final = Rule(
    "invalid-pattern",
    Severity.ERROR,
    "A pattern is malformed",
    "For example, a register class without a name, a name without a class, a named constant, or a result with "
    "several alternatives.",
    faulty=_KITE + "def : Pat<(add GPR:$a, (sub 0, $b)), (SUBrr $a, $b)>;",
    fixed=_SUBTRACT,
)
MISPLACED_NODE: Final = Rule(
    "misplaced-node",
    Severity.ERROR,
    "A def stands where its kind can't",
    "A source is made of SDNodes, fragments, intrinsics and ComplexPatterns. A result is made of instructions and "
    "SDNodeXForms. A plain Operand describes a machine operand and matches nothing.",
    faulty=_KITE + "def : Pat<(add GPR:$a, (sub 0, GPR:$b)), (sub GPR:$a, GPR:$b)>;",
    fixed=_SUBTRACT,
)
INVALID_COMPLEX_PATTERN: Final = Rule(
    "invalid-complex-pattern",
    Severity.ERROR,
    "A ComplexPattern is used in a way that the matcher can't handle",
    "At the root it must list the nodes that it can match. As a leaf it needs a name, and as an operator each of its "
    "operands does.",
    faulty=_KITE + 'def Sum : ComplexPattern<XLenVT, 2, "selectSum">;\n'
    "def : Pat<(Sum GPR:$a, GPR:$b), (ADDrr $a, $b)>;",
    fixed=_KITE + 'def Sum : ComplexPattern<XLenVT, 2, "selectSum", [sra]>;\n'
    "def : Pat<(Sum GPR:$a, GPR:$b), (ADDrr $a, $b)>;",
)
INVALID_FRAGMENT: Final = Rule(
    "invalid-fragment",
    Severity.ERROR,
    "A fragment's operands disagree with its tree",
    "Each operand is listed once as `node:$name`, and the tree uses exactly those names.",
    faulty=_KITE + "def twice : PatFrag<(ops node:$a), (add node:$a, node:$b)>;",
    fixed=_KITE + "def twice : PatFrag<(ops node:$a), (add node:$a, node:$a)>;",
)
FRAGMENT_CYCLE: Final = Rule(
    "fragment-cycle",
    Severity.ERROR,
    "A fragment uses itself",
    "Fragments are inlined, so they can't be recursive. llvm-tblgen drops the alternative, and this is a warning. It "
    "is an error if the use is at the root, if a fragment with an earlier name uses this one, or if a pattern finds "
    "no alternative left.",
    faulty=_KITE + "def ones : PatFrag<(ops node:$a), (ones (not node:$a))>;",
    fixed=_KITE + "def ones : PatFrag<(ops node:$a), (ctpop (not node:$a))>;",
)
INVALID_PREDICATE: Final = Rule(
    "invalid-predicate",
    Severity.ERROR,
    "A fragment's predicate can't be generated",
    "Fields such as MemoryVT need IsLoad, IsStore or IsAtomic, and those need such a field. A predicate on a "
    "bitconvert between equal types has no node to test.",
    faulty=_HALF + "let IsLoad = true;" + _USE_HALF,
    fixed=_HALF + "let IsLoad = true; let MemoryVT = i16;" + _USE_HALF,
)
UNCAPTURED_OPERAND: Final = Rule(
    "uncaptured-operand",
    Severity.WARNING,
    "A predicate reads an operand that the matcher never captures",
    "With PredicateCodeUsesOperands, an operand that is itself a fragment is lost. llvm-tblgen accepts the pattern "
    "and writes an invalid slot number into the table.",
    faulty=_READS_OPERANDS + "def : Pat<(disjoint GPR:$a, (not GPR:$b)), (ANDN $a, $b)>;",
    fixed=_READS_OPERANDS + "def : Pat<(disjoint GPR:$a, (xor GPR:$b, -1)), (ANDN $a, $b)>;",
)
INVALID_SET: Final = Rule(
    "invalid-set",
    Severity.ERROR,
    "A `set` is missing, misplaced or malformed",
    "In an instruction's own pattern, each value is given to a named register class or a register by `set`. "
    "A Pat has no `set`.",
    faulty=_COUNT + "[(ctpop GPR:$rs)]>;",
    fixed=_COUNT + "[(set GPR:$rd, (ctpop GPR:$rs))]>;",
)
OPERAND_MISMATCH: Final = Rule(
    "operand-mismatch",
    Severity.ERROR,
    "An instruction's pattern disagrees with its operand lists",
    "Each operand without a default appears in the pattern, with the same name and class, and the pattern has no "
    "other names.",
    faulty=_COUNT + "[(set GPR:$rd, (ctpop GPR:$src))]>;",
    fixed=_COUNT + "[(set GPR:$rd, (ctpop GPR:$rs))]>;",
)
INSTRUCTION_FLAGS: Final = Rule(
    "instruction-flags",
    Severity.ERROR,
    "mayLoad, mayStore or hasSideEffects disagrees with a pattern",
    "An unset flag is inferred from the first pattern that selects the instruction alone. Every pattern that loads, "
    "stores or has side effects must select an instruction that says so.",
    faulty=_KITE + "let mayLoad = false in\n" + _FETCH,
    fixed=_KITE + "let mayLoad = true in\n" + _FETCH,
)
