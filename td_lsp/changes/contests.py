"""Where a back end takes whichever def comes first. The SelectionDAG matcher's own order is in `rankings`."""

from collections.abc import Callable, Collection, Hashable
from typing import Final

from td_lsp.analysis.faults import Fault
from td_lsp.analysis.records.reading import read_dag, read_optional_record, read_record, read_string
from td_lsp.analysis.records.record import Record
from td_lsp.changes.tables import FILTER_CLASS, strings_in
from td_lsp.isel.matcher.context import MatcherContext
from td_lsp.isel.matcher.roots import root_keys
from td_lsp.isel.patterns.checker import PatternChecker
from td_lsp.machine.assembly.aliases import Aliases
from td_lsp.machine.assembly.dialects import variants_of
from td_lsp.machine.assembly.text import AssemblyText
from td_lsp.machine.scheduling.instrws import InstRWs
from td_lsp.machine.target import Target

ASSEMBLER: Final = "-gen-asm-matcher"
FIRST_INSTRUCTION: Final = "which instruction the assembler tries first"
FIRST_SELECTED: Final = "which pattern GlobalISel and FastISel try first"
_FIRST_ALIAS: Final = "which alias the assembler tries first"
_NUMBERED: Final = {
    "RegisterTuples": "the numbers of registers",
    "SubRegIndex": "the numbers of subregister indices",
    "HwMode": "the numbers of the modes",
    "RegisterBank": "the numbers of the banks",
}

Stakes = Callable[[Target, Record], set[Hashable]]
Spelling = tuple[int, tuple[str | Record, ...]]
"""A variant of the syntax, and the tokens in it. An operand stands as the class by which the assembler matches it."""


class Contest:
    """Two defs of the class are rivals if they have a stake in common."""

    def __init__(self, target: Target, class_name: str, decision: str, stakes: Stakes, by_name: bool = True) -> None:
        self._target = target
        self._stakes = stakes
        self.class_name = class_name
        self.decision = decision
        self.by_name = by_name
        """Otherwise they go in the order in which they are made."""

    def stakes(self, record: Record) -> set[Hashable]:
        try:
            return self._stakes(self._target, record)
        except Fault:
            return set()  # A faulty record is in no output.


def contests_of(target: Target, flags: Collection[str]) -> list[Contest]:
    """Takes the flags of the build's runs. Where none is known, it may make any."""
    contests = [Contest(target, name, decision, _everything) for name, decision in _NUMBERED.items()]
    contests.append(Contest(target, "Pattern", "which rewrite is tried first", _rewritten))
    for enum in target.program.derived("GenericEnum"):
        is_stated = strings_in(enum, "ValueField") or strings_in(enum, "NameField")
        for name in [] if is_stated else strings_in(enum, FILTER_CLASS):
            contests.append(Contest(target, name, f"their values in {enum.label}", _everything))
    if not target.is_begun():
        return contests
    contests += [
        Contest(target, "RegisterClass", "which class a register gets", _members),
        Contest(target, "InstAlias", _FIRST_ALIAS, _parsed),
        Contest(target, "InstAlias", "which alias the printer tries first", _printed, by_name=False),
        Contest(target, "MnemonicAlias", _FIRST_ALIAS, _mnemonic),
        Contest(target, "CompressPat", "which compression is tried first", _compressed),
        Contest(target, "GINodeEquiv", "which one GlobalISel takes", _node),
        Contest(target, "InstRW", "which one overrides the other", _overridden),
    ]
    if not flags or ASSEMBLER in flags:
        contests.append(Contest(target, "Instruction", FIRST_INSTRUCTION, _parsed))
        contests.append(Contest(target, "Instruction", FIRST_INSTRUCTION, _parsed_in_place, by_name=False))
    if not flags or "-gen-global-isel" in flags or "-gen-fast-isel" in flags:
        contests.append(Contest(target, "Pattern", FIRST_SELECTED, _ranks))
        contests.append(Contest(target, "Instruction", FIRST_SELECTED, _ranks, by_name=False))
    return contests


def spellings(target: Target, record: Record) -> list[Spelling]:
    """Those of an instruction or an InstAlias."""
    operands: dict[str | None, Record]
    if record.derives("InstAlias"):
        operands = {each.name: each.type for each in target.model(Aliases).get(record).bindings if each.type}
    elif record.get("isCodeGenOnly") is True:
        return []
    else:
        operands = {each.name: each.record for each in target.instruction(record).operands}
    found: list[Spelling] = []
    for variant in variants_of(target.records()[0]):
        tokens: list[str | Record] = []
        for token in variant.tokens(AssemblyText(record, variant.number).text):
            operand = operands.get(token.text.strip("${}")) if token.text.startswith("$") else None
            tokens.append(token.text if operand is None else _match_class(operand))
        if tokens:
            found.append((variant.number, tuple(tokens)))
    return found


def _match_class(operand: Record) -> Record:
    stated = read_optional_record(operand, "ParserMatchClass") if operand.has("ParserMatchClass") else None
    return stated or (read_record(operand, "RegClass") if operand.derives("RegisterOperand") else operand)


def _everything(_target: Target, _record: Record) -> set[Hashable]:
    return {None}


def _rewritten(_target: Target, pattern: Record) -> set[Hashable]:
    """MLIR's patterns have this field."""
    return {read_dag(pattern, "sourcePattern").operator} if pattern.has("sourcePattern") else set()


def _members(target: Target, register_class: Record) -> set[Hashable]:
    """Of two classes that have a register, the smaller comes first whatever its name."""
    members = target.bank().sets.members.get(register_class)
    return {(register, len(members)) for register in members}


def _parsed(target: Target, record: Record) -> set[Hashable]:
    found = spellings(target, record)
    return {(variant, tuple([_accepted(target, token) for token in tokens])) for variant, tokens in found}


def _accepted(target: Target, token: str | Record) -> Hashable:
    """The assembler can't tell register classes with the same members apart."""
    if isinstance(token, Record) and token.derives("RegisterClass"):
        return frozenset(target.bank().sets.members.get(token))
    return token


def _parsed_in_place(target: Target, record: Record) -> set[Hashable]:
    is_placed = record.has("HasPositionOrder") and record.get("HasPositionOrder") is True
    return _parsed(target, record) if is_placed else set()


def _printed(_target: Target, alias: Record) -> set[Hashable]:
    priority = alias.get("EmitPriority")
    is_printed = isinstance(priority, int) and priority > 0
    return {(read_dag(alias, "ResultInst").operator, priority)} if is_printed else set()


def _mnemonic(_target: Target, alias: Record) -> set[Hashable]:
    return {read_string(alias, "FromMnemonic").lower()}


def _compressed(_target: Target, pattern: Record) -> set[Hashable]:
    sides = ["Input"] if pattern.get("isCompressOnly") is True else ["Input", "Output"]
    return {(side, read_dag(pattern, side).operator) for side in sides}


def _node(_target: Target, equivalence: Record) -> set[Hashable]:
    return {read_record(equivalence, "Node")}


def _overridden(target: Target, instrw: Record) -> set[Hashable]:
    model = read_optional_record(instrw, "SchedModel")
    return {(model, name) for name in target.model(InstRWs).coverage(instrw).names}


def _ranks(target: Target, record: Record) -> set[Hashable]:
    context = MatcherContext(target.model(PatternChecker))
    ranks: set[Hashable] = set()
    for pattern in context.matchable.expand([record]):
        results = [each.name for types in pattern.source.types[:1] for each in types.by_mode.values()] or [""]
        for root in root_keys(pattern.source, context):
            ranks.update([(root, pattern.complexity, result) for result in results])
    return ranks
