"""mayLoad, mayStore and hasSideEffects: inferred from patterns where unset, and held against them."""

import re
from collections.abc import Callable
from typing import Final

from td_lsp.analysis.records.reading import read_optional_bit, read_string
from td_lsp.analysis.records.record import Record
from td_lsp.base.diagnostics import Diagnostic, Edit, Fix, Label
from td_lsp.base.rules.patterns import INSTRUCTION_FLAGS
from td_lsp.base.spans import Span, text_of
from td_lsp.isel.patterns.trees import kinds
from td_lsp.isel.patterns.trees.pattern import SelectionPattern
from td_lsp.isel.patterns.trees.places import diagnostic_at
from td_lsp.isel.patterns.trees.tree import PatternNode
from td_lsp.machine.operators.properties import HAS_CHAIN, MAY_LOAD, MAY_STORE, SIDE_EFFECT

FIELDS: Final = {SIDE_EFFECT: "hasSideEffects", MAY_STORE: "mayStore", MAY_LOAD: "mayLoad"}
ALL_FLAGS: Final = SIDE_EFFECT | MAY_STORE | MAY_LOAD
_DOINGS: Final = {SIDE_EFFECT: "has side effects", MAY_STORE: "may store", MAY_LOAD: "may load"}
_DEF_KEYWORD: Final = re.compile(r"\bdef\s+$")
_LOOK_BACK: Final = 200


class Stated:
    """The flags that an instruction sets to true, and those that it sets at all."""

    __slots__ = ("given", "true")

    def __init__(self, record: Record) -> None:
        self.given = 0
        self.true = 0
        for flag, field in FIELDS.items():
            value = read_optional_bit(record, field)
            if value is not None:
                self.given |= flag
                self.true |= flag if value else 0


class Flags:
    """An instruction's flags after inference."""

    __slots__ = ("has_chain", "inferred_from", "mask")

    def __init__(self, mask: int, has_chain: bool | None, inferred_from: Record | None) -> None:
        self.mask = mask
        self.has_chain = has_chain
        """None unless the instruction has a pattern of its own."""
        self.inferred_from = inferred_from

    @property
    def may_load(self) -> bool:
        return self.mask & MAY_LOAD != 0

    @property
    def may_store(self) -> bool:
        return self.mask & MAY_STORE != 0

    @property
    def has_side_effects(self) -> bool:
        return self.mask & SIDE_EFFECT != 0


def effects_of(node: PatternNode) -> int:
    effects = node.operator.effects
    for child in node.children:
        effects |= effects_of(child)
    return effects


def instructions_in(node: PatternNode, found: list[Record]) -> list[Record]:
    if node.operator.kind == kinds.INSTRUCTION and node.operator.record is not None:
        found.append(node.operator.record)
    for child in node.children:
        instructions_in(child, found)
    return found


def inferred(stated: Stated, patterns: list[SelectionPattern]) -> Flags:
    """Unset flags come from the first pattern alone. With none unset, all of its own say whether it has a chain."""
    is_open = stated.given != ALL_FLAGS
    effects = 0
    for pattern in patterns[:1] if is_open else patterns:
        effects |= effects_of(pattern.source)
    has_chain = effects & HAS_CHAIN != 0 if patterns[0].record.derives("Instruction") else None
    return Flags(stated.true | effects & ALL_FLAGS, has_chain, patterns[0].record if is_open else None)


def conflicting(stated: Stated, effects: int) -> int:
    """An instruction may claim to load or to have side effects beyond its pattern, but not to store."""
    return effects & stated.given & ~stated.true | stated.true & ~effects & MAY_STORE


def needed(effects: int) -> int:
    """Side effects excuse a missing mayStore, and a store a missing mayLoad, since intrinsics imply those."""
    excused = (MAY_STORE if effects & SIDE_EFFECT else 0) | (MAY_LOAD if effects & MAY_STORE else 0)
    return effects & ALL_FLAGS & ~excused


def conflict_problems(pattern: SelectionPattern, instruction: Record, stated: Stated) -> list[Diagnostic]:
    problems = []
    wrong = conflicting(stated, effects_of(pattern.source))
    for flag, field in FIELDS.items():
        if wrong & flag:
            is_set = stated.true & flag != 0
            node = _cause(pattern.source, flag)
            fact = "nothing in it stores" if is_set else f"'{(node.fragment or node.operator).label}' {_DOINGS[flag]}"
            message = f"Pattern doesn't match {field} = {int(is_set)} of '{instruction.label}': {fact}"
            labels = (Label(instruction.span_of(field), f"{field} is set here"),)
            fixes = _setting(instruction, field, "false" if is_set else "true")
            problems.append(diagnostic_at(INSTRUCTION_FLAGS, node, message, labels, fixes=fixes))
    return problems


def missing_problems(
    pattern: SelectionPattern, instructions: list[Record], missing: int, flags_of: Callable[[Record], Flags]
) -> list[Diagnostic]:
    problems = []
    distinct = list(dict.fromkeys(instructions))
    labels = [Label(instruction.span, f"'{instruction.label}' is defined here") for instruction in distinct]
    for instruction in distinct:
        origin = flags_of(instruction).inferred_from
        if origin is not None and origin is not instruction and origin is not pattern.record:
            labels.append(Label(origin.span, f"the flags of '{instruction.label}' are inferred from this pattern"))
    names = ", ".join([f"'{instruction.label}'" for instruction in distinct])
    where = f"the instruction {names}" if len(instructions) == 1 else f"the output instructions {names}"
    for flag, field in FIELDS.items():
        if missing & flag:
            message = f"The pattern {_DOINGS[flag]}, but {field} isn't set on {where}"
            fixes = tuple([fix for instruction in distinct for fix in _setting(instruction, field, "true")])
            problems.append(
                diagnostic_at(INSTRUCTION_FLAGS, _cause(pattern.source, flag), message, tuple(labels), fixes=fixes)
            )
    return problems


def unset_problem(instruction: Record, stated: Stated) -> Diagnostic:
    fields = [field for flag, field in FIELDS.items() if not stated.given & flag]
    message = (
        f"Can't infer {', '.join(fields)} from patterns: no pattern selects '{instruction.label}' alone, "
        "and the target has guessInstructionProperties off"
    )
    settings = ", ".join([f"{field} = false" for field in fields])
    fixes = _fixes(instruction, settings, _let_edits(instruction, settings))
    return Diagnostic(INSTRUCTION_FLAGS, instruction.span, message, fixes=fixes)


def _cause(source: PatternNode, flag: int) -> PatternNode:
    return next((node for node in source.preorder() if node.operator.effects & flag), source)


def _setting(instruction: Record, field: str, value: str) -> tuple[Fix, ...]:
    """Changes the `let` that is wrong. Where sound records share that, the second fix overrides it for this one."""
    if read_string(instruction, "Namespace") == "TargetOpcode":
        return ()
    written = instruction.span_of(field)
    setting = f"{field} = {value}"
    is_literal = text_of(written) in ("0", "1", "false", "true")
    edits = [Edit(written, value)] if is_literal else []
    edits += _let_edits(instruction, setting) if _can_override(instruction, written) else []
    return _fixes(instruction, setting, edits, binds_patterns=field == FIELDS[MAY_STORE])


def _fixes(instruction: Record, settings: str, edits: list[Edit], binds_patterns: bool = False) -> tuple[Fix, ...]:
    title = f"Set {settings} on {instruction.label}"
    return tuple([Fix(title, (edit,), instruction.name, binds_patterns) for edit in edits])


def _can_override(instruction: Record, written: Span) -> bool:
    """A `let` round the def loses to one in its body, and to a `let` or a class that a `defm` adds."""
    if instruction.shape.extent is not None and instruction.shape.extent.contains(written):
        return False
    origin = instruction.origin
    while origin is not None:
        if origin.defm.extension is not None and origin.defm.extension.has_parents:
            return False
        origin = origin.outer
    block = instruction.unit.block
    is_in_block = block is not None and any(each.span == written for each in block.lets)
    round_defms = [link.span.anchor for link in instruction.chain()[1:]]
    return not round_defms or not (is_in_block or written.anchor in round_defms)


def _let_edits(instruction: Record, settings: str) -> list[Edit]:
    name = instruction.span
    before = text_of(Span(name.anchor, max(0, name.start - _LOOK_BACK), name.start))
    keyword = _DEF_KEYWORD.search(before)
    if keyword is None:
        return []
    start = name.start - len(keyword[0])
    return [Edit(Span(name.anchor, start, start), f"let {settings} in ")]
