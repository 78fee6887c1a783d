"""All the statements of one root, kept up to date. An edit reruns its statement and, in turn, whatever read that."""

from collections.abc import Iterable, Iterator
from typing import Final

from td_lsp.analysis.compiler.blocks import Block
from td_lsp.analysis.compiler.environment import Environment
from td_lsp.analysis.compiler.top_level import TopLevelCompiler
from td_lsp.analysis.evaluation.instances import release
from td_lsp.analysis.faults import unexpected
from td_lsp.analysis.program.dependencies import Dependencies
from td_lsp.analysis.program.sleepers import Sleepers
from td_lsp.analysis.program.unit import Unit
from td_lsp.analysis.program.usage import records_using
from td_lsp.analysis.program.written_parents import without_comments, words_like_parents
from td_lsp.analysis.records.record import Record
from td_lsp.analysis.records.templates import Class, Multiclass
from td_lsp.analysis.state.evaluator import Evaluator
from td_lsp.analysis.substitution import ordering
from td_lsp.base.diagnostics import Severity
from td_lsp.base.limits import Limits
from td_lsp.releases.profile import Release
from td_lsp.syntax.piece import Piece

_DEEPEST_WAKING: Final = 50


class Change:
    def __init__(self, removed: list[Unit], added: list[Unit], overtaken: list[Unit], released: list[Record]) -> None:
        self.removed = removed
        self.added = added
        self._overtaken = overtaken
        """The units that both came and went since the last change."""
        self.released = released
        """The instances that nothing uses any more."""

    def free_the_dead(self) -> Iterator[None]:
        """Frees what went, in short steps. Nothing may read it afterwards."""
        yield from free(self.removed + self._overtaken)
        for record in self.released:
            record.forget()


def free(dead: list[Unit]) -> Iterator[None]:
    for unit in dead:
        unit.dismantle()
        yield


class Program:
    """Ask about records only when it is settled.

    With `exact`, anonymous records get llvm-tblgen's numbers, and it can be updated only once unless it `is_edited`.
    """

    def __init__(self, release: Release, limits: Limits, exact: bool, is_edited: bool = False) -> None:
        self.release = release
        self.limits = limits
        self.exact = exact
        self.is_edited = is_edited or not exact
        self.evaluator = Evaluator(release.language, limits, exact, self.is_edited)
        self._by_piece: dict[Piece, Unit] = {}
        self._next = 0
        self._block: Block | None = None
        self._added: dict[Unit, None] = {}
        self._removed: list[Unit] = []
        self._overtaken: list[Unit] = []
        self._released: list[Record] = []
        self._wakings = 0
        self._derived: dict[str, list[Record]] = {}
        self._derived_with_extension: dict[str, list[Record]] = {}
        self._extension: frozenset[str] = frozenset()
        self.dependencies = Dependencies()
        self._touched: list[Unit] = []
        """The units that came or went since it was last settled."""
        self._dead: set[Record] = set()

    @property
    def units(self) -> list[Unit]:
        return self.evaluator.units

    @property
    def is_settled(self) -> bool:
        return self._next >= len(self.evaluator.units)

    def progress(self) -> float:
        return self._next / max(len(self.evaluator.units), 1)

    def update(self, pieces: list[Piece]) -> None:
        """Takes the statements as they now are. `step` then runs what that left to do."""
        self.evaluator.names.stale.extend(self.evaluator.unsteady)
        self.evaluator.unsteady = {}
        self._retract_stale()
        old = self.evaluator.units
        units: list[Unit] = []
        passed = 0
        for piece in pieces:
            unit = self._by_piece.get(piece)
            # The units that another moved past see other names now, so they are dropped and then count as new.
            if unit is None:
                unit = Unit(self.evaluator, piece, -1)
            else:
                for index in range(passed, unit.position):
                    self._drop(old[index])
                passed = unit.position + 1
            units.append(unit)
        for index in range(passed, len(old)):
            self._drop(old[index])
        for position, unit in enumerate(units):
            if unit.position < 0:
                self._by_piece[unit.piece] = unit
            unit.position = position
        self.evaluator.units = units
        self._start_pass()

    def _start_pass(self) -> None:
        names = self.evaluator.names
        names.sleepers = None
        self.evaluator.numbering.start_pass(names.anonymous)
        self._next = 0
        self._block = None

    def gone(self) -> list[Unit]:
        """Returns the units that the next change is known to remove. The list is shared."""
        return self._removed

    def put_off(self) -> Sleepers:
        """From now until `catch_up` or the next update, a statement runs only when it is needed. Not if `exact`."""
        sleepers = self.evaluator.names.sleepers = Sleepers(self.evaluator.names, self._wake)
        return sleepers

    def has_guessed_wrong(self) -> bool:
        """Whether a statement may have missed something that a sleeping one makes."""
        return bool(self.evaluator.names.stale) or any(_has_error(unit) for unit in self._added)

    def catch_up(self) -> None:
        """Leaves all sleeping statements to `step`."""
        self._discard_dead()
        self._start_pass()
        self._retract_stale()
        if self.evaluator.stages.becomes_prompt():
            self._start_over()

    def _wake(self, unit: Unit) -> None:
        """One that is too deep for compiled code's stack runs in its turn. After `_start_over`, all do."""
        if self._wakings < _DEEPEST_WAKING and not unit.has_run:
            self._wakings += 1
            self.evaluator.set_aside(lambda: self._run(unit))
            self._wakings -= 1

    def _wake_class(self, class_name: str) -> None:
        if self.evaluator.names.sleepers is not None:
            self.evaluator.names.sleepers.wake_members(class_name, len(self.units))

    def set_extension(self, paths: frozenset[str]) -> None:
        """Names the files that only a second root reads, after all of the first. `derived` leaves them out."""
        moved, self._extension = paths ^ self._extension, paths
        if moved:
            self._touched += [unit for unit in self.units if unit.piece.source.path in moved]
            if self.is_settled:
                self._drop_outdated_memos()

    def add_instances(self, unit: Unit, instances: list[Record]) -> None:
        """Lists instances that only the unit's fields asked for. The program must be settled."""
        if instances:
            unit.instances += instances
            self.evaluator.names.by_class.add(unit)
            self._touched.append(unit)
            self._drop_outdated_memos()

    def is_in_extension(self, unit: Unit) -> bool:
        return unit.piece.source.path in self._extension

    def _drop(self, unit: Unit) -> None:
        del self._by_piece[unit.piece]
        self.evaluator.names.stale.append(unit)
        self._retract_stale()

    def _retract_stale(self) -> None:
        evaluator = self.evaluator
        stale = evaluator.names.stale
        while stale:
            unit = stale.pop()
            if not unit.alive:
                continue
            unit.alive = False
            evaluator.names.remove(unit)
            if unit.obtained is not None:
                self._wake_listers(unit)
            evaluator.record_count -= len(unit.records)
            self._dead.update(unit.records)
            released = release(evaluator, unit.obtained)
            self._dead.update(released)
            self._released += released
            self._touched.append(unit)
            if unit in self._added:
                del self._added[unit]
                self._overtaken.append(unit)
            else:
                self._removed.append(unit)

    def _wake_listers(self, unit: Unit) -> None:
        """Its instances may be among those that an `!instances` lists."""
        if self.evaluator.stages.lists_instances():
            self.evaluator.names.wake_all_listers(unit)

    def _drop_outdated_memos(self) -> None:
        touched, self._touched = self._touched, []
        if self.evaluator.names.sleepers is None:
            self._discard_dead()
        if not touched or not (self._derived_with_extension or self.dependencies.is_in_use()):
            return
        changed = [record for unit in touched for record in unit.records + unit.instances]
        if self.exact:  # It also lists the instances that only other instances ask for.
            changed += [ticket.record for unit in touched for ticket in unit.tickets or [] if ticket.record is not None]
        classes = {name for shape in {record.shape for record in changed} for name in shape.ancestors}
        if changed:
            classes.add("")
        for name in classes:
            self._derived.pop(name, None)
            self._derived_with_extension.pop(name, None)
        self.dependencies.take_edit(changed, classes)

    def _discard_dead(self) -> None:
        """It takes long after a large edit, and nothing that was put off needs it done."""
        dead, self._dead = self._dead, set()
        self.dependencies.discard(dead)

    def step(self) -> bool:
        """Runs the next statement that needs it. Returns False if none does."""
        units = self.evaluator.units
        while self._next < len(units):
            unit = units[self._next]
            self._next += 1
            is_intact = unit.alive and unit.block is self._block and self._has_same_members(unit)
            if is_intact and self.evaluator.numbering.carries_over(unit):
                self._block = unit.block_after
                continue
            if unit.has_run:
                self.evaluator.names.stale.append(unit)
                self._retract_stale()
                unit = Unit(self.evaluator, unit.piece, unit.position)
                units[unit.position] = self._by_piece[unit.piece] = unit
            unit.block = self._block
            sleepers = self.evaluator.names.sleepers
            if sleepers is not None and sleepers.accepts(unit):
                continue
            self._run(unit)
            self._block = unit.block_after
            self._retract_stale()
            if self.evaluator.stages.becomes_prompt():
                self._start_over()
            if self.is_settled:
                self._drop_outdated_memos()
            return True
        self._drop_outdated_memos()
        return False

    def _start_over(self) -> None:
        self.evaluator.names.stale.extend(self.units)
        self._retract_stale()
        self._start_pass()

    def _has_same_members(self, unit: Unit) -> bool:
        if unit.members is None or unit.block is None:
            return True
        return unit.members == self.evaluator.units[unit.block.opening.position + 1 : unit.position]

    def _run(self, unit: Unit) -> None:
        evaluator = self.evaluator
        unit.alive = unit.has_run = True
        unit.block_after = unit.block
        evaluator.running = unit
        evaluator.numbering.begin(unit)
        try:
            TopLevelCompiler(Environment(unit, None)).statement(unit.piece.parse())
        except Exception as error:
            unit.report(unexpected(unit.span(), error))
            evaluator.reader = None
            evaluator.early = False
            evaluator.depth = 0
        evaluator.numbering.end()
        if unit.is_exhausted:
            # A runaway's records would leave no room for the statements after it.
            evaluator.names.remove_records(unit)
            evaluator.record_count -= len(unit.records)
            unit.records = []
        if unit.obtained is not None:
            unit.instances = list(unit.obtained)
            self._wake_listers(unit)
        evaluator.names.by_class.add(unit)
        self._added[unit] = None
        self._touched.append(unit)

    def settle(self) -> None:
        while self.step():
            pass

    def take_change(self) -> Change:
        """Returns the units that went and came since the last call."""
        change = Change(self._removed, list(self._added), self._overtaken, self._released)
        self._removed, self._overtaken, self._released = [], [], []
        self._added = {}
        return change

    def unit_of(self, piece: Piece) -> Unit | None:
        return self._by_piece.get(piece)

    def watch(self, class_names: Iterable[str]) -> None:
        """Makes the memo that is being worked out depend on all records of these classes."""
        for name in class_names:
            self.dependencies.read_class(name)

    def find_record(self, name: str) -> Record | None:
        self.dependencies.read_name(name)
        if self.evaluator.names.sleepers is not None:
            self.evaluator.names.sleepers.wake_record(name, len(self.units))
        return self.evaluator.names.records.get(name) or self.evaluator.names.anonymous.get(name)

    def find_class(self, name: str) -> Class | None:
        self.dependencies.read_answer(("class", name), lambda: self._class(name))
        return self._class(name)

    def _class(self, name: str) -> Class | None:
        if self.evaluator.names.sleepers is not None:
            self.evaluator.names.sleepers.wake_template(name, len(self.units))
        found = self.evaluator.names.classes.get(name) or self.evaluator.names.empty_classes.get(name)
        return found if isinstance(found, Class) else None

    def classes(self) -> list[Class]:
        """Returns those that are not empty, in no certain order."""
        self.dependencies.read_answer("classes", lambda: list(self.evaluator.names.classes.values()))
        return [each for each in self.evaluator.names.classes.values() if isinstance(each, Class)]

    def find_multiclass(self, name: str) -> Multiclass | None:
        found = self.evaluator.names.multiclasses.get(name)
        return found if isinstance(found, Multiclass) else None

    def records(self) -> list[Record]:
        """Returns every def in the order of IDs. Unless `exact`, instances that only fields ask for are missing."""
        self.dependencies.read_class("")
        records = [record for unit in self.evaluator.units for record in unit.records]
        return self._with_instances(records, self.evaluator.units, "")

    def derived(self, class_name: str) -> list[Record]:
        """Like `records`, for one class and without the extension. The list is shared: don't change it."""
        found = self.derived_with_extension(class_name)
        if not self._extension:
            return found
        if class_name not in self._derived:
            self._derived[class_name] = [record for record in found if not self.is_in_extension(record.unit)]
        return self._derived[class_name]

    def derived_with_extension(self, class_name: str) -> list[Record]:
        self.dependencies.read_class(class_name)
        found = self._derived_with_extension.get(class_name)
        if found is None:
            self._wake_class(class_name)
            units = self.evaluator.names.by_class.units_with(class_name)
            found = [record for unit in units for record in unit.records if class_name in record.shape.ancestors]
            found = self._derived_with_extension[class_name] = self._with_instances(found, units, class_name)
        return found

    def _with_instances(self, records: list[Record], units: list[Unit], class_name: str) -> list[Record]:
        if class_name and not self.evaluator.stages.is_instantiated(class_name):
            return records
        if self.exact:
            known = [record for record in self.evaluator.names.anonymous.values() if record.instance is not None]
        else:
            known = [record for unit in units for record in unit.instances]
        instances = [record for record in known if not class_name or class_name in record.shape.ancestors]
        return sorted(records + list(dict.fromkeys(instances)), key=Record.order) if instances else records

    def is_lost(self, name: str) -> bool:
        """Whether a statement with an error would have defined that name. Missing it is then no further error."""
        self.dependencies.read_answer(("lost", name), lambda: self._is_lost(name))
        return self._is_lost(name)

    def _is_lost(self, name: str) -> bool:
        return bool(self.units) and self.evaluator.names.is_lost(name, self.units[-1])

    def may_have_lost(self, class_name: str) -> bool:
        """Whether a statement with an error might have made a def of that class, going by its written parents."""
        self.dependencies.read_answer(("lost class", class_name), lambda: self._may_have_lost(class_name))
        return self._may_have_lost(class_name)

    def _may_have_lost(self, class_name: str) -> bool:
        units = self.evaluator.names.broken_units()
        for unit in units:
            for word in words_like_parents(without_comments(unit)):
                parent = self._class(word)
                if parent is not None and class_name in parent.lineage():
                    return True
                multiclass = self.find_multiclass(word)
                if multiclass is not None and multiclass.unit not in units:
                    units.append(multiclass.unit)
        return False

    def why_incomplete(self) -> str:
        """Says why values are missing though there is no error, if any are."""
        operators = ", ".join(sorted(self.evaluator.names.new_operators))
        return operators and f"This tree is newer than td-lsp, which can't work out the values of {operators}."

    def by_name(self, records: list[Record]) -> list[Record]:
        return ordering.by_name(records)

    def records_using(self, piece: Piece, offset: int) -> Iterator[Record]:
        """Yields the records that the text at that offset of the piece helped to make, nearest first."""
        unit = self._by_piece.get(piece)
        return iter([]) if unit is None else records_using(unit, offset)


def _has_error(unit: Unit) -> bool:
    return any(each.level is Severity.ERROR for each in unit.diagnostics)
