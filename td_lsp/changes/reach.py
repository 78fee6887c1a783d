"""The statements whose meaning an edit may change."""

import re
from typing import Final

from td_lsp.analysis.program.program import Program
from td_lsp.analysis.program.unit import Unit
from td_lsp.analysis.program.usage import dependents
from td_lsp.syntax import nodes
from td_lsp.syntax.walk import walk

_LOOKUP: Final = re.compile(r"!(?:cast|exists|instances)\b")
_NO_RECORDS: Final = ("bit", "int", "string", "code", "dag")


class _Lookup:
    """A `!cast`, `!exists` or `!instances`, with what its text tells of the records that it can find."""

    def __init__(self, unit: Unit, class_name: str, name_parts: list[str]) -> None:
        self.unit = unit
        self.class_name = class_name
        """Empty if it is not known."""
        self.name_parts = name_parts


class Reach:
    """Fields are lazy, so the program does not know of a look-up in a field that nobody has read.

    This reads the fields that may find a changed record, and no others.
    """

    def __init__(self, program: Program, gone: list[Unit], come: list[Unit]) -> None:
        self._program = program
        self._lookups: list[_Lookup] | None = None
        self._names: set[str] = set()
        self._classes: set[str] = set()
        self.units = set(come)
        fresh = gone + come
        while fresh:
            self._read_lookups(fresh)
            readers = program.evaluator.names.readers
            found = {reader for name in self._names for reader in readers.get(name, set())}
            fresh = [unit for unit in found if unit not in self.units and self._has_found_changed(unit)]
            self.units.update(fresh)

    def _has_found_changed(self, unit: Unit) -> bool:
        """A statement that runs before a record is made does not see it."""
        records = self._program.evaluator.names.records
        read = [records.get(name) for name in unit.reads if name in self._names]
        return any(record is None or record.unit.position < unit.position for record in read)

    def _read_lookups(self, units: list[Unit]) -> None:
        records = [record for unit in units for record in unit.records]
        if not records:
            return
        self._names.update([record.name for record in records if not record.is_anonymous])
        self._classes.update([name for shape in {record.shape for record in records} for name in shape.ancestors])
        all_names = "\n".join(self._names)
        unread: list[_Lookup] = []
        holders: dict[Unit, None] = {}
        for lookup in _lookups_in(self._program) if self._lookups is None else self._lookups:
            fits = not lookup.class_name or lookup.class_name in self._classes
            if fits and all(part in all_names for part in lookup.name_parts):
                holders[lookup.unit] = None
            else:
                unread.append(lookup)
        self._lookups = unread
        for holder in holders:
            for unit in dependents(holder):
                unit.check()


def _lookups_in(program: Program) -> list[_Lookup]:
    lookups: list[_Lookup] = []
    for unit in program.units:
        text = unit.piece.text
        if "!" not in text or _LOOKUP.search(text) is None:
            continue
        for node in walk(unit.piece.parse()):
            if isinstance(node, nodes.Operation) and node.operands and _LOOKUP.fullmatch("!" + node.name.text):
                wanted = node.type
                if isinstance(wanted, nodes.NamedType) and wanted.name not in _NO_RECORDS:
                    class_name = wanted.name if wanted.name in program.evaluator.names.classes else ""
                    parts = [] if node.name.text == "instances" else _literal_parts(node.operands[0])
                    lookups.append(_Lookup(unit, class_name, parts))
    return lookups


def _literal_parts(name: nodes.ValueNode) -> list[str]:
    parts: list[str] = []
    pending = [name]
    while pending:
        node = pending.pop()
        if isinstance(node, nodes.String):
            parts.append(node.text)
        elif isinstance(node, nodes.Paste):
            pending += [node.left] if node.right is None else [node.left, node.right]
        elif isinstance(node, nodes.Operation) and node.name.text == "strconcat":
            pending += node.operands
    return parts
