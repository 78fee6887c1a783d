"""Text that a rename leaves as it is, though its meaning depends on the name."""

import os
import re
from collections import Counter
from collections.abc import Iterator
from typing import Final

from td_lsp.analysis.program.program import Program
from td_lsp.analysis.program.unit import Unit
from td_lsp.analysis.records.record import Record
from td_lsp.analysis.records.shapes import Field
from td_lsp.analysis.values.value import Bits, Dag, Value, parts_of
from td_lsp.base.spans import Location
from td_lsp.base.storage import Files
from td_lsp.base.text import SourceText
from td_lsp.changes.tables import FILTER_CLASS, strings_in, tables_of
from td_lsp.changes.versions import Side
from td_lsp.ide.editing.rename import OPERAND, Plan
from td_lsp.ide.editing.rename_links import TRAIT
from td_lsp.ide.editing.rename_refusal import RenameRefused
from td_lsp.ide.source.dag_names import names_in
from td_lsp.ide.source.declarations import place_name
from td_lsp.machine.scheduling.instregex import InstRegex
from td_lsp.machine.scheduling.instrws import InstRWs
from td_lsp.machine.target import Target
from td_lsp.syntax.lexer import tokenize
from td_lsp.workspace.discovery.skim import skim
from td_lsp.workspace.project import Project
from td_lsp.workspace.snapshot import Snapshot

_LOCAL_KINDS: Final = frozenset({"local", "template argument", OPERAND})

OperandUses = list[tuple[Record, int, int]]
"""How often each record has the old name, and the new."""


def check_instregexes(target: Target, name: str, new_name: str) -> None:
    for instrw in target.program.derived("InstRW"):
        for pattern, matches in target.model(InstRWs).coverage(instrw).matches.items():
            if (name in matches) != bool(InstRegex(pattern).select([new_name])):
                outcome = f"no longer match {new_name}" if name in matches else f"begin to match {new_name}"
                raise RenameRefused(f'The instregex "{pattern}" at {place_name(instrw.span)} would {outcome}')


def check_tables(program: Program, name: str, new_name: str, kinds: set[str]) -> None:
    """The rename must be made."""
    for table in tables_of(program) if kinds & {"class", "field", "def"} else ():
        for field in table.field_names():
            strings = strings_in(table, field)
            if field == FILTER_CLASS:
                is_stale = "class" in kinds and name in strings
            else:
                names_def = table.has(FILTER_CLASS) and (name in strings or new_name in strings)
                names_field = name in strings or field == f"TypeOf_{name}"
                is_stale = ("def" in kinds and names_def) or ("field" in kinds and names_field)
            if is_stale:
                place = place_name(table.span_of(field))
                raise RenameRefused(f"The table {table.label} has the name as a string in {field}, at {place}")


def check_inactive_text(snapshot: Snapshot, files: Files, side: Side, name: str, plan: Plan) -> None:
    """The rename must be made. What another root or another run of the build reads has been renamed by then."""
    outline = side.outline
    spellings = {name, f"${name}"}
    is_lent = OPERAND in plan.kinds and any(unit.definitions for unit in side.reached)
    is_local = plan.kinds <= _LOCAL_KINDS and not is_lent
    for source, start, end in _inactive_text(snapshot.project, files, side):
        piece = outline.piece_at(source.path, start) if source.path in outline.sources else None
        is_in_reach = piece is not None and snapshot.program.unit_of(piece) in side.reached
        text = source.text[start:end]
        for token in tokenize(text) if name in text else ():
            is_named_argument = "template argument" in plan.kinds and re.match(r"\s*=", text[token.end :])
            has_name = token.text in spellings or (OPERAND in plan.kinds and name in names_in(token.text))
            if has_name and (is_in_reach or is_named_argument or not is_local):
                place = Location(source, start + token.start, start + token.end).short_name()
                raise RenameRefused(
                    f"{place} has '{name}' in text that the preprocessor skips, so it can't be told what it means. "
                    "Define the macro in a run of the build, or edit that text first"
                )


def _inactive_text(project: Project, files: Files, side: Side) -> Iterator[tuple[SourceText, int, int]]:
    """Yields the skipped ranges outside LLVM's headers, and the files that only those include."""
    outline = side.outline
    pending = [(outline.sources[path], *skipped) for path, ranges in outline.inactive.items() for skipped in ranges]
    seen = set(outline.sources)
    for source, start, end in pending:
        if project.is_header(source.path):
            continue
        yield source, start, end
        for include in skim(SourceText(source.path, source.text[start:end])).includes:
            found = (files.read(os.path.join(folder, include.name)) for folder in project.include_dirs)
            included = next(filter(None, found), None)
            if included is not None and included.path not in seen:
                seen.add(included.path)
                pending.append((included, 0, len(included.text)))


def operand_uses(units: list[Unit], name: str, new_name: str) -> OperandUses:
    constants: dict[Field, Counter[str]] = {}
    uses = []
    for record in (record for unit in units for record in unit.records):
        is_encoded = record.derives("Instruction") or record.derives("InstructionEncoding")
        old, new = (int(is_encoded and record.has(each)) for each in (name, new_name))
        for field in record.shape.fields().values():
            counts = constants.get(field)
            if counts is None:
                counts = _operand_names(record.outcome(field))
                if field.is_constant:
                    constants[field] = counts
            old, new = old + counts.get(name, 0), new + counts.get(new_name, 0)
        uses.append((record, old, new))
    return uses


def _operand_names(start: Value) -> Counter[str]:
    """Of the records that a value holds, only a trait shares its holder's names, with the predicates that it has."""
    names: Counter[str] = Counter()
    pending = [(start, False)]
    seen: set[Record] = set()
    while pending:
        value, is_in_trait = pending.pop()
        if isinstance(value, str):
            names.update(names_in(value))
        elif isinstance(value, Record):
            if value not in seen and (value.derives(TRAIT) or (is_in_trait and value.derives("Pred"))):
                seen.add(value)
                pending += [(value.outcome(field), True) for field in value.shape.fields().values()]
        elif not isinstance(value, Bits):
            names.update(filter(None, [value.operator_name, *value.names]) if isinstance(value, Dag) else ())
            pending += [(part, is_in_trait) for part in parts_of(value)]
    return names


def check_operands_agree(before: OperandUses, after: OperandUses, name: str, new_name: str) -> None:
    """Each record must change all its uses of the name or none. Both versions have the same records by now."""
    for (record, old, new), (_, old_after, new_after) in zip(before, after, strict=True):
        if (old, new) == (old_after, new_after):
            continue
        place = place_name(record.span)
        if new:
            raise RenameRefused(f"The name '${new_name}' is taken in {record.label}, at {place}")
        if old_after:
            raise RenameRefused(f"{record.label}, at {place}, also has '${name}' from text that builds or lends it")
