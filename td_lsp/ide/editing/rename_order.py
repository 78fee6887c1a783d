"""Back ends take defs in the order of their names. A new name must not move a def past one where that order decides."""

import re
from collections.abc import Callable, Hashable, Iterator
from contextlib import suppress
from typing import Final

from td_lsp.analysis.faults import Fault
from td_lsp.analysis.records.reading import read_dag, read_optional_record, read_record
from td_lsp.analysis.records.record import Record
from td_lsp.changes.tables import FILTER_CLASS, strings_in
from td_lsp.ide.editing.rename_cxx import Cxx
from td_lsp.ide.editing.rename_refusal import RenameRefused
from td_lsp.ide.source.declarations import place_name
from td_lsp.isel.matcher.context import MatcherContext
from td_lsp.isel.matcher.roots import root_keys
from td_lsp.isel.patterns.checker import PatternChecker
from td_lsp.machine.assembly.aliases import Aliases
from td_lsp.machine.assembly.dialects import variants_of
from td_lsp.machine.assembly.text import AssemblyText
from td_lsp.machine.registers.sets import Register
from td_lsp.machine.target import Target
from td_lsp.workspace.snapshot import Snapshot

_ORDER_DECIDES: Final = {
    "RegisterTuples": "the numbers of registers",
    "SubRegIndex": "the numbers of subregister indices",
    "HwMode": "the numbers of the modes",
    "InstAlias": "which alias the assembler tries first",
    "MnemonicAlias": "which alias the assembler tries first",
    "RegisterBank": "the numbers of the banks",
    "CompressPat": "which compression is tried first",
    "GINodeEquiv": "which one GlobalISel takes",
    "InstRW": "which one overrides the other",
}
_SELECTORS_BY_NAME: Final = frozenset({"-gen-global-isel", "-gen-fast-isel"})
"""The trial compares the order of the SelectionDAG matcher itself."""

Spelling = tuple[int, tuple[str | Record, ...]]
"""A variant of the syntax, and the tokens in it. An operand stands as the class by which the assembler matches it."""


def check_order(snapshot: Snapshot, record: Record, new_name: str, cxx: Cxx) -> None:
    order = _Order(snapshot, record, new_name)
    for rival, decision in order.rivals():
        raise RenameRefused(
            f"As '{new_name}' it would change places with {rival.label}, at {place_name(rival.span)}, "
            f"and the order of their names decides {decision}"
        )
    cxx.check_no_range_ends_at(record, order.passed("Instruction"))


class _Order:
    def __init__(self, snapshot: Snapshot, record: Record, new_name: str) -> None:
        self._snapshot = snapshot
        self._record = record
        self._new_name = new_name

    def passed(self, class_name: str) -> list[Record]:
        """Some back ends compare runs of digits as numbers, and others don't."""
        old, new = self._record.name, self._new_name
        return [
            other
            for other in self._others(class_name)
            if (old < other.name) != (new < other.name)
            or (_by_numbers(old) < _by_numbers(other.name)) != (_by_numbers(new) < _by_numbers(other.name))
        ]

    def rivals(self) -> Iterator[tuple[Record, str]]:
        """Yields the defs that it would pass and must not, with what their order decides."""
        decisions = dict(_ORDER_DECIDES)
        for enum in self._snapshot.program.derived("GenericEnum"):
            if not strings_in(enum, "ValueField"):
                decisions |= dict.fromkeys(strings_in(enum, FILTER_CLASS), f"their values in {enum.label}")
        for class_name, decision in decisions.items():
            yield from ((other, decision) for other in self.passed(class_name))
        if self._record.has("sourcePattern"):
            yield from self._tying("Pattern", _rewritten, "which rewrite is tried first")
        if self._snapshot.target is not None:
            yield from self._rivals_in(self._snapshot.target)

    def _rivals_in(self, target: Target) -> Iterator[tuple[Record, str]]:
        flags = self._snapshot.checker.backends()
        yield from ((other, "the numbers of registers") for other in self._passed_registers())
        yield from self._tying("RegisterClass", lambda each: _members(target, each), "which class a register gets")
        if "-gen-asm-matcher" in flags:
            decision = "which instruction the assembler tries first"
            yield from self._tying("Instruction", lambda each: set(_spellings(target, each)), decision)
            yield from ((other, decision) for other in self._passed_match_classes(target))
        if not _SELECTORS_BY_NAME.isdisjoint(flags):
            decision = "which pattern GlobalISel and FastISel try first"
            yield from self._tying("Pattern", lambda each: _ranks(target, each), decision)

    def _others(self, class_name: str) -> list[Record]:
        if not self._record.derives(class_name):
            return []
        derived = self._snapshot.program.derived_with_extension(class_name)
        return [other for other in derived if other is not self._record]

    def _tying(
        self, class_name: str, keys_of: Callable[[Record], set[Hashable]], decision: str
    ) -> Iterator[tuple[Record, str]]:
        for other in self.passed(class_name):
            # A faulty record is in no output.
            with suppress(Fault):
                own = keys_of(self._record)
                if own and not own.isdisjoint(keys_of(other)):
                    yield other, decision

    def _passed_registers(self) -> Iterator[Record]:
        for other in self._others("Register"):
            with suppress(Fault):
                register, key = Register(self._record), Register(other).enum_key()
                was_before = register.enum_key() < key
                register.name = self._new_name
                if was_before != (register.enum_key() < key):
                    yield other

    def _passed_match_classes(self, target: Target) -> Iterator[Record]:
        """Yields those that stand in its place in a spelling with the same mnemonic and length."""
        passed = set(self.passed("AsmOperandClass"))
        alike: dict[Hashable, set[str | Record]] = {}
        for record in target.program.derived("Instruction") + target.program.derived("InstAlias") if passed else ():
            with suppress(Fault):
                for variant, tokens in _spellings(target, record):
                    for position, token in enumerate(tokens):
                        alike.setdefault((variant, tokens[0], len(tokens), position), set()).add(token)
        for classes in alike.values():
            yield from sorted(passed.intersection(classes), key=Record.order) if self._record in classes else ()


def _by_numbers(name: str) -> str:
    return re.sub(r"[0-9]+", lambda digits: digits[0].zfill(20), name)


def _rewritten(pattern: Record) -> set[Hashable]:
    return {read_dag(pattern, "sourcePattern").operator}


def _members(target: Target, register_class: Record) -> set[Hashable]:
    """Of two classes that have a register, the smaller comes first whatever its name."""
    members = target.bank().sets.members.get(register_class)
    return {(register, len(members)) for register in members}


def _ranks(target: Target, record: Record) -> set[Hashable]:
    context = MatcherContext(target.model(PatternChecker))
    return {
        (root, pattern.complexity, result)
        for pattern in context.matchable.expand([record])
        for root in root_keys(pattern.source, context)
        for result in [each.name for types in pattern.source.types[:1] for each in types.by_mode.values()] or [""]
    }


def _spellings(target: Target, record: Record) -> list[Spelling]:
    """Those of an instruction or an InstAlias."""
    if record.derives("InstAlias"):
        operands = {each.name: each.type for each in target.model(Aliases).get(record).bindings if each.type}
    elif record.get("isCodeGenOnly") is True:
        return []
    else:
        operands = {each.name: each.record for each in target.instruction(record).operands}
    spellings: list[Spelling] = []
    for variant in variants_of(target.records()[0]):
        words = [token.text for token in variant.tokens(AssemblyText(record, variant.number).text)]
        named = [operands.get(word.strip("${}")) if word.startswith("$") else None for word in words]
        tokens = [word if each is None else _match_class(each) for word, each in zip(words, named, strict=True)]
        spellings += [(variant.number, tuple(tokens))] if tokens else []
    return spellings


def _match_class(operand: Record) -> Record:
    stated = read_optional_record(operand, "ParserMatchClass") if operand.has("ParserMatchClass") else None
    return stated or (read_record(operand, "RegClass") if operand.derives("RegisterOperand") else operand)
