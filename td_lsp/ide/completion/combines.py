"""What may be written in a combine rule. Its text is rarely whole, so the brackets around the cursor tell where."""

import re
from typing import Final

from td_lsp.analysis.faults import Fault
from td_lsp.analysis.records.record import Record
from td_lsp.base.text import SourceText
from td_lsp.ide.completion.cursor import Role
from td_lsp.ide.completion.dag_sides import Side
from td_lsp.ide.completion.ranking import Completion, CompletionList
from td_lsp.ide.completion.surroundings import Surroundings
from td_lsp.ide.source.combines import combine_at
from td_lsp.ide.source.spot import spot_at
from td_lsp.machine.combines.combines import Combines
from td_lsp.machine.combines.patterns import Kind
from td_lsp.machine.combines.reading import kind_of, signature_of
from td_lsp.workspace.snapshot import Snapshot

_OPEN_SUBSTITUTION: Final = re.compile(r"\$\{(\w*)\Z", re.ASCII)
_LONGEST_NAME: Final = 200
_OPCODES: Final = ("GenericInstruction", "COPY", "Intrinsic")
_OPERATORS_IN: Final = {
    "match": (*_OPCODES, "GICombinePatFrag", "wip_match_opcode", "GIHasOneUse"),
    "combine": (*_OPCODES, "GICombinePatFrag", "wip_match_opcode", "GIHasOneUse"),
    "apply": (*_OPCODES, "GIReplaceReg", "GIEraseRoot"),
    "pattern": _OPCODES,
}
_TOPS: Final = {
    "GICombineRule": Side(("defs", "match", "apply", "combine"), ("root", "GIDefMatchData")),
    "GICombinePatFrag": Side(("outs", "ins", "pattern"), ("root", "gi_mo", "gi_imm")),
}
_IN_OPERAND: Final = Side(("ValueType", "MIFlags", "not"), ("MIFlagEnum",))


def combine_side(around: Surroundings) -> Side | None:
    operators = _operators(around)
    if len(operators) == 1:
        depth = max(index for index, level in enumerate(around.cursor.levels) if level.role is not Role.DAG)
        holders = (around.cursor.levels[index].head for index in range(depth, -1, -1))
        classes = filter(None, map(around.program.find_class, holders))
        return next((_TOPS[name] for each in classes for name in each.lineage() if name in _TOPS), None)
    if not _is_in_rule(around):
        return None
    if len(operators) > 2:
        return _IN_OPERAND
    return Side(_OPERATORS_IN[operators[0]], _OPCODES[:2] if operators[1] == Kind.OPCODES.value else ("ValueType",))


def combine_operands(snapshot: Snapshot, around: Surroundings, operator: Record) -> list[str] | None:
    """Returns a label for each operand, results included. None means that this is no pattern of a combine rule."""
    target = snapshot.target
    kind = kind_of(target, operator) if target is not None and _is_in_rule(around) else None
    if target is None or kind is None:
        return None
    try:
        fragment = target.model(Combines).fragment(operator) if kind is Kind.FRAGMENT else None
        signature = signature_of(target, kind, operator, fragment)
    except Fault:
        return None
    return None if signature is None else signature.labels()


def complete_substitution(snapshot: Snapshot, source: SourceText, offset: int) -> CompletionList | None:
    """After `${` in a rule's C++, offers the names that it can use."""
    opened = _OPEN_SUBSTITUTION.search(source.text, max(0, offset - _LONGEST_NAME), offset)
    spot = spot_at(snapshot, source.path, offset) if opened else None
    here = None if spot is None else combine_at(spot)
    if opened is None or here is None:
        return None
    found = CompletionList(source.text, offset, opened[1])
    applied = here.rule.apply.listed if here.rule else []
    found.add(Completion(name, "dag name") for name, each in here.meanings().items() if each.pattern not in applied)
    return found


def _operators(around: Surroundings) -> list[str]:
    """Returns those of the dags around the cursor, outermost first."""
    return [
        level.items[0][0].text if level.items[0] else "" for level in around.cursor.levels if level.role is Role.DAG
    ]


def _is_in_rule(around: Surroundings) -> bool:
    operators = _operators(around)
    return bool(operators) and operators[0] in _OPERATORS_IN and around.program.find_class("GICombineRule") is not None
