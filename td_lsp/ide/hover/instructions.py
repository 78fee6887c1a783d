"""Hover on an instruction: its operands, its flags, and the patterns that select it."""

from itertools import islice
from typing import Final

from td_lsp.analysis.faults import Fault
from td_lsp.analysis.records.record import Record
from td_lsp.base.markup import markdown_code, markdown_text
from td_lsp.base.spans import Span
from td_lsp.ide.hover.section import HoverSection
from td_lsp.ide.source.declarations import place_name
from td_lsp.ide.source.spot import Spot, spot_at
from td_lsp.isel.patterns.checker import PatternChecker
from td_lsp.isel.patterns.checks.flags import FIELDS
from td_lsp.isel.patterns.explaining.wording import describe_types
from td_lsp.isel.patterns.trees.places import whole_of
from td_lsp.isel.patterns.trees.printing import sketch
from td_lsp.machine.instructions.instruction import Instruction
from td_lsp.machine.instructions.operands import Operand
from td_lsp.syntax import nodes
from td_lsp.workspace.snapshot import Snapshot

_MOST_INSTANCES: Final = 12
_MOST_PATTERNS: Final = 8
_LONGEST_SOURCE: Final = 100
_PLAIN_FLAGS: Final = (
    "isBranch",
    "isIndirectBranch",
    "isCall",
    "isReturn",
    "isTerminator",
    "isBarrier",
    "isCompare",
    "isCommutable",
    "isConvergent",
    "isReMaterializable",
    "isPseudo",
    "isCodeGenOnly",
    "hasDelaySlot",
    "mayRaiseFPException",
    "usesCustomInserter",
)


def instruction_hover(snapshot: Snapshot, path: str, offset: int) -> HoverSection | None:
    spot = spot_at(snapshot, path, offset)
    if snapshot.patterns is None or spot is None:
        return None
    found = _instructions_at(spot, snapshot.patterns)
    if found is None:
        return None
    span, records = found
    try:
        parts = _describe(snapshot.patterns, snapshot.patterns.target.instruction(records[0]), snapshot.is_checked())
    except Fault:
        return None  # A diagnostic says what is wrong with it.
    heading = f"**Instruction** {markdown_code(records[0].label)}"
    if len(records) > 1:
        others = ", ".join(markdown_code(record.label) for record in records[1:4])
        heading += f" (this text also stands for {others}{' and more' if len(records) > 4 else ''})"
    return HoverSection("\n\n".join([heading, *parts]), span.locate())


def _instructions_at(spot: Spot, checker: PatternChecker) -> tuple[Span, list[Record]] | None:
    """Finds a mention by name, or else the name of a generic def or a computed operator of a result."""
    mention = spot.occurrence
    if mention is not None and not mention.is_declaration and isinstance(mention.symbol.definition, Record):
        named = mention.symbol.definition
        return (Span(spot.piece, mention.start, mention.end), [named]) if named.derives("Instruction") else None
    here = Span(spot.piece, spot.offset, spot.offset)
    is_in_dag = any(isinstance(node, nodes.DagLiteral) for node in spot.nodes)
    if not is_in_dag and not any(isinstance(node, nodes.Def) and _is_name(node, spot.offset) for node in spot.nodes):
        return None
    found: dict[Record, Span] = {}
    for record in islice(spot.snapshot.program.records_using(spot.piece, spot.offset), _MOST_INSTANCES):
        if record.derives("Instruction"):
            if record.span.contains(here):
                found[record] = record.span
        elif is_in_dag:
            for pattern in checker.check(record).patterns[:1]:
                for node in pattern.result.preorder():
                    if node.operator.instruction is not None and node.fragment is None and node.span.contains(here):
                        found[node.operator.instruction.record] = node.span
    return (next(iter(found.values())), list(found)) if found else None


def _is_name(definition: nodes.Def, offset: int) -> bool:
    return definition.name is not None and definition.name.start <= offset <= definition.name.end


def _describe(checker: PatternChecker, instruction: Instruction, is_complete: bool) -> list[str]:
    registers = [
        f"{role} {', '.join(markdown_code(register.label) for register in listed)}."
        for role, listed in (("Also writes", instruction.implicit_defs()), ("Also reads", instruction.implicit_uses()))
        if listed
    ]
    parts = [_operands(checker, instruction), " ".join(registers), _flags(checker, instruction, is_complete)]
    parts.append(_selected_by(checker, instruction.record, is_complete))
    return [part for part in parts if part]


def _operands(checker: PatternChecker, instruction: Instruction) -> str:
    constraints = checker.context.target.constraints(instruction.record)
    lines = []
    for position, operand in enumerate(instruction.operands):
        remarks = [_types(checker, operand)]
        if operand.has_default:
            remarks.append("has a default")
        for source, result in constraints.ties.items():
            if source in operand.numbers:
                remarks.append(f"tied to {markdown_code('$' + instruction.operand_at(result).name)}")
        if any(number in operand.numbers for number in constraints.early_clobbers):
            remarks.append("early clobber")
        role = "out" if position < instruction.num_defs else "in"
        lines.append(f"- {role} {markdown_code(f'{operand.record.label}:${operand.name}')}: {'; '.join(remarks)}")
    if instruction.is_variadic:
        lines.append("- any number of further operands")
    return "\n".join(lines)


def _types(checker: PatternChecker, operand: Operand) -> str:
    if len(operand.sub_operands) < 2:
        return _type_of(checker, operand.record)
    names = operand.aliases or operand.sub_operand_names
    return "made of " + ", ".join(
        f"{markdown_code(f'{sub.label}:${name}' if name else sub.label)} ({_type_of(checker, sub)})"
        for sub, name in zip(operand.sub_operands, names, strict=True)
    )


def _type_of(checker: PatternChecker, record: Record) -> str:
    types = checker.context.operand_types(record)
    return "any type" if types is None or types.is_unknown else markdown_text(describe_types(checker.context, types))


def _flags(checker: PatternChecker, instruction: Instruction, is_complete: bool) -> str:
    flags = checker.flags(instruction.record)
    if flags.inferred_from is not instruction.record and not is_complete:
        origin = "so far: patterns are still being checked"
    elif flags.inferred_from is None:
        origin = "guessed, since no pattern decides it" if checker.target.guesses_properties() else "not set"
    elif flags.inferred_from is instruction.record:
        origin = "inferred from its pattern"
    else:
        origin = f"inferred from the pattern at {_place(flags.inferred_from.span)}"
    by_origin: dict[str, list[str]] = {}
    for flag, field in reversed(FIELDS.items()):
        stated = instruction.stated(field)
        value = bool(flags.mask & flag) if stated is None else stated
        by_origin.setdefault(origin if stated is None else "stated", []).append(f"`{field} = {int(value)}`")
    for field in _PLAIN_FLAGS:
        if instruction.flag(field):
            by_origin.setdefault("stated", []).append(f"`{field}`")
    return "Flags: " + "; ".join(f"{', '.join(listed)} ({origin})" for origin, listed in by_origin.items())


def _selected_by(checker: PatternChecker, instruction: Record, is_complete: bool) -> str:
    records = [instruction, *sorted(checker.selecting(instruction), key=Record.order)]
    patterns = [checked.patterns[0] for checked in map(checker.check, records) if checked.patterns]
    if not patterns:
        return "No pattern selects it." if is_complete else "None of the patterns checked so far selects it."
    lines = []
    for pattern in patterns[:_MOST_PATTERNS]:
        conditions = ", ".join(markdown_code(predicate.label) for predicate in pattern.predicates)
        source = markdown_code(_shortened(sketch(pattern.source)))
        lines.append(f"- {source} at {_place(whole_of(pattern.source))}" + (f", if {conditions}" if conditions else ""))
    if len(patterns) > _MOST_PATTERNS:
        lines.append(f"- and {len(patterns) - _MOST_PATTERNS} more")
    return "\n".join(["Selected by:" if is_complete else "Among the patterns checked so far, selected by:", *lines])


def _shortened(text: str) -> str:
    return text if len(text) <= _LONGEST_SOURCE else text[: _LONGEST_SOURCE - 3] + "..."


def _place(span: Span) -> str:
    return markdown_text(place_name(span))
