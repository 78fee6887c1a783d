"""Hover on an instruction: its assembly, features, operands, patterns, flags, latencies and encoding."""

from itertools import groupby, islice
from typing import Final

from td_lsp.analysis.faults import Fault
from td_lsp.analysis.records.reading import read_optional_int, read_record, read_records
from td_lsp.analysis.records.record import Record
from td_lsp.analysis.symbols.occurrences import symbol_of
from td_lsp.base.markup import markdown_code, markdown_text
from td_lsp.base.name_lists import few_of
from td_lsp.base.spans import Span
from td_lsp.ide.hover.encoding_layout import encoding_layout
from td_lsp.ide.hover.scheduling import instruction_costs
from td_lsp.ide.hover.section import HoverSection, Provider
from td_lsp.ide.hover.selection import selection_lines
from td_lsp.ide.hover.subtarget import needs
from td_lsp.ide.hover.symbols import summary_of
from td_lsp.ide.hover.words import bullets, labels, paragraphs
from td_lsp.ide.source.declarations import place_name
from td_lsp.ide.source.spot import Spot, spot_at
from td_lsp.isel.patterns.checker import PatternChecker
from td_lsp.isel.patterns.checks.flags import FIELDS
from td_lsp.isel.patterns.explaining.wording import describe_types, either
from td_lsp.isel.patterns.trees.places import counted
from td_lsp.machine.assembly.text import AssemblyText
from td_lsp.machine.instructions.instruction import Instruction
from td_lsp.machine.instructions.operands import Operand
from td_lsp.syntax import nodes
from td_lsp.workspace.snapshot import Snapshot

_MOST_INSTANCES: Final = 12
_MOST_LINES: Final = 20
_LEAST_ROOM: Final = 4
_MOST_PATTERNS: Final = 5
_MOST_PREDICATES: Final = 5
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
        return HoverSection(_describe(snapshot.patterns, records, snapshot.is_checked()), span.locate())
    except Fault:
        return None  # A diagnostic says what is wrong with it.


def unless_instruction(provider: Provider) -> Provider:
    """An instruction's hover says all in one section, so that it fits on a screen."""

    def narrowed(snapshot: Snapshot, path: str, offset: int) -> HoverSection | None:
        spot = spot_at(snapshot, path, offset)
        named = spot.occurrence.symbol.definition if spot and spot.occurrence else None
        is_instruction = isinstance(named, Record) and named.derives("Instruction")
        if is_instruction and instruction_hover(snapshot, path, offset):
            return None
        return provider(snapshot, path, offset)

    return narrowed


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


def _describe(checker: PatternChecker, records: list[Record], is_complete: bool) -> str:
    """The lists of patterns and of latencies share the lines that the rest leaves."""
    record, target = records[0], checker.target
    instruction = target.instruction(record)
    heading = f"**Instruction** {markdown_code(record.label)}"
    if len(records) > 1:
        heading += f" (this text also stands for {labels(records[1:], 3)})"
    assembly = " ".join(AssemblyText(record).text.split())
    size = read_optional_int(record, "Size") or 0
    summary = ", ".join(filter(None, [assembly and markdown_code(assembly), counted(size, "byte") * (size > 0)]))
    heading += f": {summary}" * bool(summary)
    predicates = few_of([needs(target, each) for each in read_records(record, "Predicates")], _MOST_PREDICATES)
    facts = [f"Needs {predicates}"] * bool(predicates) + _operands(checker, instruction)
    layout = encoding_layout(target, record) or ""
    origin = summary_of(symbol_of(record))
    fixed = paragraphs(heading, bullets([*facts, "flags"]), layout, origin).count("\n") + 1
    room = max(_MOST_LINES - fixed, _LEAST_ROOM)
    selection = selection_lines(checker, record, is_complete, min(room - 2, _MOST_PATTERNS))
    costs = instruction_costs(target, record, room - len(selection))
    flags = _flags(checker, instruction, is_complete)
    return paragraphs(heading, bullets([*facts, *selection, flags, *costs]), layout, origin)


def _operands(checker: PatternChecker, instruction: Instruction) -> list[str]:
    """Returns a line for the results and one for the inputs. Neighbours share what is said of both."""
    lines: list[str] = []
    results, inputs = instruction.operands[: instruction.num_defs], instruction.operands[instruction.num_defs :]
    for role, operands, verb, implicit in (
        ("Out", results, "writes", instruction.implicit_defs()),
        ("In", inputs, "reads", instruction.implicit_uses()),
    ):
        parts = [
            f"{', '.join(markdown_code(f'{each.record.label}:${each.name}') for each in alike)} ({remarks})"
            for remarks, alike in groupby(operands, lambda operand: _remarks(checker, instruction, operand))
        ]
        parts += ["any number more"] * (instruction.is_variadic and operands is inputs)
        clauses = [f"{role}: {', '.join(parts)}."] * bool(parts) + [f"Also {verb} {labels(implicit, 6)}."] * bool(
            implicit
        )
        lines.append(" ".join(clauses))
    return [line for line in lines if line]


def _remarks(checker: PatternChecker, instruction: Instruction, operand: Operand) -> str:
    constraints = checker.target.constraints(instruction.record)
    remarks = [_types(checker, operand)] + ["has a default"] * operand.has_default
    for source, result in constraints.ties.items():
        if source in operand.numbers:
            remarks.append(f"tied to {markdown_code('$' + instruction.operand_at(result).name)}")
    if any(number in operand.numbers for number in constraints.early_clobbers):
        remarks.append("early clobber")
    return "; ".join(remarks)


def _types(checker: PatternChecker, operand: Operand) -> str:
    if len(operand.sub_operands) < 2:
        return _type_of(checker, operand.record)
    names = operand.aliases or operand.sub_operand_names
    parts = zip(operand.sub_operands, names, strict=True)
    return "made of " + ", ".join(markdown_code(f"{sub.label}:${name}" if name else sub.label) for sub, name in parts)


def _type_of(checker: PatternChecker, record: Record) -> str:
    """Names the types as the operand's def does."""
    if record.derives("RegisterOperand"):
        record = read_record(record, "RegClass")
    written = read_records(record, "RegTypes") if record.derives("RegisterClass") else []
    written += [read_record(record, "Type")] if record.derives("Operand") else []
    if written and not any(each.is_anonymous for each in written):
        names = [each.label for each in written]
        return markdown_text(either(names if len(names) < 3 else [names[0], f"{len(names) - 1} other types"]))
    types = checker.context.operand_types(record)
    if types is None or types.is_unknown:
        return "any type"
    return markdown_text(describe_types(checker.context, types, as_written=True))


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


def _place(span: Span) -> str:
    return markdown_text(place_name(span))
