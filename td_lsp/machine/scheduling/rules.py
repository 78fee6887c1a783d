"""The faults that the model of scheduling can meet, whoever asks it."""

from typing import Final

from td_lsp.base.diagnostics import Rule, Severity

_KITE: Final = 'include "Kite.td"\n'
ON_KITE: Final = _KITE + "let SchedModel = KiteModel in\n"
"""The start of an example that adds one def to Kite's model."""
_SLOW: Final = _KITE + "let SchedModel = KiteModel, ReleaseAtCycles = "
_HOLDING_TWO: Final = (
    "def Slow : SchedWriteRes<[KiteALU, KiteMemory]>;\n"
    "let SchedModel = KiteModel in\ndef : InstRW<[Slow], (instrs STORE)>;"
)

INVALID_INSTRW: Final = Rule(
    "invalid-instrw",
    Severity.ERROR,
    "An InstRW selects no instruction, or something else.",
    "Each string of an `instregex` must match at least one instruction. It is a POSIX extended regular expression, "
    "and matches from the start of the def's name.",
    ON_KITE + 'def : InstRW<[WriteALU], (instregex "^ADDR")>;',
    ON_KITE + 'def : InstRW<[WriteALU], (instregex "^ADDr")>;',
)
INVALID_SCHED_MODEL: Final = Rule(
    "invalid-sched-model",
    Severity.ERROR,
    "A def lacks its SchedModel, or is an ItinRW of a model that no processor uses.",
    "A `let` does not reach a value that is written in place, so a SchedWriteRes needs a def of its own.",
    _KITE + "def : InstRW<[WriteALU], (instrs ADDrr)>;",
    ON_KITE + "def : InstRW<[WriteALU], (instrs ADDrr)>;",
)
DUPLICATE_SCHED_ENTRY: Final = Rule(
    "duplicate-sched-entry",
    Severity.ERROR,
    "A model has two WriteRes defs for one write, two ReadAdvances for one read, or two ItinRWs for one class.",
    faulty=ON_KITE + "def : WriteRes<WriteALU, [KiteMemory]>;",
    fixed=_KITE + "def WriteMove : SchedWrite;\nlet SchedModel = KiteModel in\ndef : WriteRes<WriteMove, [KiteALU]>;",
)
INVALID_SCHED_ALIAS: Final = Rule(
    "invalid-sched-alias",
    Severity.ERROR,
    "A SchedAlias, a variant or a sequence does not lead to one meaning.",
    "An alias maps a write to a write or a read to a read, once in a model, and never in a circle.",
    ON_KITE + "def : SchedAlias<WriteALU, ReadDefault>;",
    ON_KITE + "def : SchedAlias<WriteALU, KiteWriteMul>;",
)
INVALID_PROC_RESOURCE: Final = Rule(
    "invalid-proc-resource",
    Severity.ERROR,
    "A model uses a resource that it lacks, or its groups do not nest.",
    "Groups that share a resource need a third that holds both, unless one holds the other. A write lists cycles for "
    "all its resources or for none.",
    _SLOW + "[4] in\n" + _HOLDING_TWO,
    _SLOW + "[4, 1] in\n" + _HOLDING_TWO,
)
MISSING_SCHED_RESOURCES: Final = Rule(
    "missing-sched-resources",
    Severity.ERROR,
    "A model does not say what a SchedWrite or SchedRead costs.",
    "A model that has any WriteRes needs one, or a ReadAdvance or a SchedAlias, for all that instructions list in "
    "SchedRW. That holds even if it is not complete, does not support the instruction or overrides it by an InstRW.",
    _KITE + "def WriteDiv : SchedWrite;\nlet SchedModel = KiteModel in\ndef : InstRW<[WriteDiv], (instrs SUBrr)>;",
    _KITE + "def WriteDiv : SchedWrite;\nlet SchedModel = KiteModel in {\n"
    "  def : WriteRes<WriteDiv, [KiteALU]>;\n  def : InstRW<[WriteDiv], (instrs SUBrr)>;\n}",
)
INVALID_MC_PREDICATE: Final = Rule(
    "invalid-mc-predicate",
    Severity.ERROR,
    "llvm-tblgen can't turn a predicate on instructions into C++.",
    "It knows only the MCInstPredicates, MCStatements and SchedPredicates of LLVM's headers, with all fields set.",
    _KITE + 'def IsOdd : MCInstPredicate;\ndef : TIIPredicate<"isOdd", MCReturnStatement<IsOdd>>;',
    _KITE + 'def IsOdd : CheckOpcode<[SUBrr]>;\ndef : TIIPredicate<"isOdd", MCReturnStatement<IsOdd>>;',
)
