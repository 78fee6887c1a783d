"""The global names, and who read them. A unit sees only what earlier units defined."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Final

from td_lsp.analysis.records.templates import Class, Multiclass
from td_lsp.analysis.state.class_index import ClassIndex
from td_lsp.analysis.state.definitions import Definition, TypeAlias, Variable

if TYPE_CHECKING:
    from td_lsp.analysis.program.sleepers import Sleepers
    from td_lsp.analysis.program.unit import Unit
    from td_lsp.analysis.records.record import Record

# Keys that a unit can read besides names. None of them is an identifier.
_ANY_BROKEN: Final = "!broken"
_MEMBERS_OF: Final = "<"
_INSTANCES_OF: Final = ">"
_STARTS: Final = "^"
_ENDS: Final = "$"


class Names:
    def __init__(self, incremental: bool) -> None:
        self.records: dict[str, Record] = {}
        self.anonymous: dict[str, Record] = {}
        self.variables: dict[str, Definition] = {}
        self.classes: dict[str, Definition] = {}
        self.empty_classes: dict[str, Definition] = {}
        self.multiclasses: dict[str, Definition] = {}
        self.aliases: dict[str, Definition] = {}
        self.new_operators: dict[str, Definition] = {}
        """The first use of each operator that we don't know, in a tree that is newer than we know."""
        self.by_class = ClassIndex()
        self.sleepers: Sleepers | None = None
        """The statements that have been put off. A look-up runs those that it may need."""
        self.draft: Class | None = None
        """The class that is being compiled."""
        self.readers: dict[str, set[Unit]] = {}
        self.stale: list[Unit] = []
        """Units that read something that has changed since."""
        self.is_incremental = incremental
        self._broken: dict[str, list[Unit]] = {}
        self._broken_stems: dict[str, list[Unit]] = {}
        self._broken_by: dict[Unit, list[tuple[str, bool]]] = {}
        self._has_guessers = False
        self._listed_classes: list[str] = []

    def read(self, key: str, unit: "Unit") -> None:
        if not self.is_incremental or not unit.alive:
            return
        readers = self.readers.get(key)
        if readers is None:
            self.readers[key] = {unit}
        elif unit in readers:
            return
        else:
            readers.add(unit)
        unit.reads.append(key)

    def read_members(self, class_name: str, unit: "Unit") -> None:
        if self.sleepers is not None:
            self.sleepers.wake_members(class_name, unit.position)
        if class_name not in self._listed_classes:
            self._listed_classes.append(class_name)
        self.read(_MEMBERS_OF + class_name, unit)

    def note_instantiation(self, source: Class, unit: "Unit") -> None:
        for class_name in source.lineage():
            self.read(_INSTANCES_OF + class_name, unit)

    def instantiators(self, class_name: str) -> "set[Unit]":
        """Returns the units whose text has `Class<arguments>` as a value, for that class or an heir."""
        return self.readers.get(_INSTANCES_OF + class_name, set())

    def read_similar(self, name: str, unit: "Unit") -> None:
        """Makes the unit depend on the names one slip away, which keep either the start or the end."""
        self._has_guessers = True
        self.read(_STARTS + name[:2], unit)
        self.read(_ENDS + name[-2:], unit)

    def find(self, table: dict[str, Definition], name: str, unit: "Unit") -> Definition | None:
        self.read(name, unit)
        found = table.get(name)
        return found if found is not None and found.unit.position <= unit.position else None

    def record(self, name: str, unit: "Unit", horizon: int) -> "Record | None":
        found = self.records.get(name)
        if found is None and self.sleepers is not None and name not in self.variables:
            self._demand(name, unit, self.sleepers.wake_record)
            found = self.records.get(name)
        self.read(name, unit)
        if found is None:
            if name.startswith("anonymous_") and name[len("anonymous_") :].isdigit():
                unit.evaluator.numbering.note_unsteady(unit)
            return self.anonymous.get(name)
        if found.unit is unit:
            return found if found.index < horizon else None
        return found if found.unit.position < unit.position else None

    def appears_on_demand(self, name: str, unit: "Unit") -> bool:
        """For a record whose lack would be an error."""
        if self.sleepers is None or name in self.records:
            return False
        if (unit, name) in self.sleepers.denials:
            self.sleepers.wake_any_for(name, unit.position)  # The unit has acted on the lack, so it will run again.
        else:
            self._demand(name, unit, self.sleepers.wake_any_for)
        return name in self.records

    def note_denial(self, name: str, unit: "Unit") -> None:
        """For a record whose lack is an answer."""
        if self.sleepers is not None:
            self.sleepers.denials.add((unit, name))

    def variable(self, name: str, unit: "Unit") -> Variable | None:
        found = self.find(self.variables, name, unit)
        return found if isinstance(found, Variable) else None

    def alias(self, name: str, unit: "Unit") -> TypeAlias | None:
        found = self.find(self.aliases, name, unit)
        return found if isinstance(found, TypeAlias) else None

    def multiclass(self, name: str, unit: "Unit") -> Multiclass | None:
        if self.sleepers is not None:
            self._demand(name, unit, self.sleepers.wake_template)
        found = self.find(self.multiclasses, name, unit)
        return found if isinstance(found, Multiclass) else None

    def class_named(self, name: str, unit: "Unit") -> Class | None:
        if self.draft is not None and self.draft.name == name:
            return self.draft
        if self.sleepers is not None:
            self._demand(name, unit, self.sleepers.wake_template)
        found = self.find(self.classes, name, unit)
        if found is None and not _has_earlier(self._broken.get(name), unit):
            found = self.find(self.empty_classes, name, unit)
        return found if isinstance(found, Class) else None

    def _demand(self, name: str, unit: "Unit", wake: Callable[[str, int], None]) -> None:
        """The unit may have sought the name in another table just now. That is no miss to be woken for."""
        readers = self.readers.get(name)
        if readers is None or unit not in readers:
            wake(name, unit.position)
            return
        readers.remove(unit)
        wake(name, unit.position)
        readers.add(unit)

    def define(self, table: dict[str, Definition], definition: Definition) -> None:
        """Adds a name that no earlier unit has."""
        self._displace(table.get(definition.name), definition)
        table[definition.name] = definition
        definition.unit.definitions.append((table, definition))

    def add_record(self, record: "Record") -> None:
        if record.is_anonymous:
            self.anonymous[record.name] = record
        else:
            self._displace(self.records.get(record.name), record)
            self.records[record.name] = record
        self._wake_listers(record)

    def _displace(self, later: Definition | None, definition: Definition) -> None:
        if self.is_incremental:
            if later is not None:
                self.stale.append(later.unit)
            self._wake_name(definition.name, definition.unit)

    def mark_broken(self, name: str, unit: "Unit", is_stem: bool) -> None:
        """Notes that a faulty statement would have defined that name, or names that contain that stem."""
        (self._broken_stems if is_stem else self._broken).setdefault(name, []).append(unit)
        self._broken_by.setdefault(unit, []).append((name, is_stem))
        self.wake(_ANY_BROKEN if is_stem else name, unit)

    def is_broken(self, name: str, unit: "Unit") -> bool:
        """Whether a faulty statement would have defined this name, so that missing it is no further error."""
        self.read(name, unit)
        return _has_earlier(self._broken.get(name), unit)

    def is_broken_record(self, name: str, unit: "Unit") -> bool:
        if self.is_broken(name, unit):
            return True
        self.read(_ANY_BROKEN, unit)
        return self._has_broken_stem(name, unit)

    def is_lost(self, name: str, last: "Unit") -> bool:
        """Like `is_broken_record`, for a reader outside the language."""
        return name in self._broken or self._has_broken_stem(name, last)

    def broken_units(self) -> "list[Unit]":
        return list(self._broken_by)

    def _has_broken_stem(self, name: str, unit: "Unit") -> bool:
        if self._broken_stems:
            name = name[:200]
            for start in range(len(name) + 1):
                for end in range(start, len(name) + 1):
                    if _has_earlier(self._broken_stems.get(name[start:end]), unit):
                        return True
        return False

    def remove(self, unit: "Unit") -> None:
        """Takes back all that a unit defined, and marks its readers as stale."""
        for key in unit.reads:
            readers = self.readers[key]
            readers.discard(unit)
            if not readers:
                del self.readers[key]
        for table, definition in unit.definitions:
            if table.get(definition.name) is definition:
                del table[definition.name]
            self._wake_name(definition.name, unit)
        self.remove_records(unit)
        self.by_class.remove(unit)
        self.stale.extend(unit.followers or ())
        for name, is_stem in self._broken_by.pop(unit, []):
            broken = self._broken_stems if is_stem else self._broken
            broken[name].remove(unit)
            if not broken[name]:
                del broken[name]
            self.wake(_ANY_BROKEN if is_stem else name, unit)

    def remove_records(self, unit: "Unit") -> None:
        for record in unit.records:
            records = self.anonymous if record.is_anonymous else self.records
            if records.get(record.name) is record:
                del records[record.name]
            self._wake_name(record.name, unit)
            self._wake_listers(record)

    def wake(self, key: str, writer: "Unit") -> None:
        readers = self.readers.get(key)
        if readers is not None:
            self.stale.extend([reader for reader in readers if reader.position > writer.position])

    def _wake_name(self, name: str, writer: "Unit") -> None:
        self.wake(name, writer)
        if self._has_guessers:
            self.wake(_STARTS + name[:2], writer)
            self.wake(_ENDS + name[-2:], writer)

    def wake_all_listers(self, writer: "Unit") -> None:
        for class_name in self._listed_classes:
            self.wake(_MEMBERS_OF + class_name, writer)

    def _wake_listers(self, record: "Record") -> None:
        for class_name in self._listed_classes:
            if class_name in record.shape.ancestors:
                self.wake(_MEMBERS_OF + class_name, record.unit)


def _has_earlier(units: "list[Unit] | None", reader: "Unit") -> bool:
    return units is not None and any(unit.position <= reader.position for unit in units)
