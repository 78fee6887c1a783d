"""What each register is made of, as far as the defs state it."""

from collections.abc import Hashable, Iterator
from typing import Final

from td_lsp.analysis.faults import Fault, follow_on
from td_lsp.analysis.program.program import Program
from td_lsp.analysis.records.reading import read_records
from td_lsp.analysis.records.record import Record
from td_lsp.base.diagnostics import Diagnostic
from td_lsp.machine.headers import has_asserts
from td_lsp.machine.registers.layouts import Anatomy, Layout, Naming, bad_register
from td_lsp.machine.registers.sets import Register, RegisterSets
from td_lsp.machine.registers.subregister_indices import declared_indices
from td_lsp.releases.target import TargetTraits

GRAPH_CLASSES: Final = ("Register", "RegisterClass", "RegisterTuples", "SubRegIndex")
_REGISTERS_A_STEP: Final = 200


class SubregisterGraph:
    """Made-up indices depend on which register came first, so all are worked out in the order of their enum."""

    def __init__(self, program: Program, traits: TargetTraits) -> None:
        program.watch(GRAPH_CLASSES)
        self._traits = traits
        self._asserts_sizes = has_asserts(program, "Register")
        self.sets = RegisterSets(program, traits)
        self.table = declared_indices(program)
        self._registers: list[Register] = []
        self._anatomies: dict[Register, Anatomy] = {}
        self._faults: dict[Record, Diagnostic] = {}
        self._faulty: set[Register] = set()
        self._layouts: dict[Hashable, Layout] = {}
        self._stated_indices: dict[Record, tuple[int, ...]] = {}
        self._work = self._work_through()

    def step(self) -> bool:
        """Does a short part of the work, if any is left. Each question below finishes it first."""
        return next(self._work, False)

    def registers(self) -> list[Register]:
        """Returns those that have no fault, in the order of their enum."""
        while self.step():
            pass
        return self._registers

    def faults(self) -> list[Diagnostic]:
        self.registers()
        return [*self.table.faults, *self._faults.values()]

    def is_sound(self) -> bool:
        return not self.faults() and not self._faulty and self.sets.is_complete

    def anatomy(self, register: Register) -> Anatomy:
        """Raises a reported fault for a faulty register."""
        self.registers()
        return self._anatomy(register)

    def samples(self) -> list[Register]:
        """Returns the declared registers, and of each def's tuples the first with each layout."""
        samples: dict[tuple[Record, Layout], Register] = {}
        for register in self.registers():
            samples.setdefault((register.record, self._anatomies[register].layout), register)
        return list(samples.values())

    def _work_through(self) -> Iterator[bool]:
        for run in self.sets.enum_in_runs():
            for count, register in enumerate(run):
                if count % _REGISTERS_A_STEP == 0:
                    yield True
                try:
                    self._anatomy(register)
                except Fault:
                    continue
                self._registers.append(register)
        self.table.flatten_coverings()

    def _anatomy(self, register: Register) -> Anatomy:
        anatomy = self._anatomies.get(register)
        if anatomy is None and register not in self._faulty:
            try:
                anatomy = self._anatomies[register] = self._take_apart(register)
            except Fault as fault:
                self._faulty.add(register)
                if not fault.reported:
                    self._faults.setdefault(register.record, fault.diagnostic)
        if anatomy is None:
            raise follow_on(register.record.span)
        return anatomy

    def _take_apart(self, register: Register) -> Anatomy:
        stated = self._stated(register)
        numbers = self._indices_of(register.record)
        if len(numbers) != len(stated):
            if self._asserts_sizes:
                raise follow_on(register.record.span)
            message = (
                f"SubRegs and SubRegIndices must have the same size, but '{register.name}' has "
                f"{len(stated)} subregisters and {len(numbers)} indices"
            )
            raise bad_register(register, message)
        met = list(stated)
        layouts: list[Layout] = []
        for sub in stated:
            below = self._anatomy(sub)
            met += below.inside
            layouts.append(below.layout)
        inside = tuple(dict.fromkeys(met))
        overlaps = () if len(inside) == len(met) else tuple([inside.index(each) for each in met])
        likeness = (numbers, tuple(layouts), overlaps, register.is_covered, register.is_artificial)
        layout = self._layouts.get(likeness)
        if layout is None or layout.valid_at != self.table.lessons:
            lessons = self.table.lessons
            places = self._places(register, numbers, stated, inside)
            if layout is None or layout.places != places:
                layout = self._layouts[likeness] = Layout(numbers, places)
            layout.valid_at = lessons
        return Anatomy(stated, inside, layout)

    def _stated(self, register: Register) -> tuple[Register, ...]:
        if register.sub_registers:
            return register.sub_registers
        records = read_records(register.record, "SubRegs")
        if register.record in records:
            raise bad_register(register, f"Register {register.name} has itself as a sub-register")
        return tuple([self.sets.register(record) for record in records])

    def _indices_of(self, record: Record) -> tuple[int, ...]:
        numbers = self._stated_indices.get(record)
        if numbers is None:
            numbers = tuple([self.table.number(index) for index in read_records(record, "SubRegIndices")])
            self._stated_indices[record] = numbers
        return numbers

    def _places(
        self, register: Register, numbers: tuple[int, ...], stated: tuple[Register, ...], inside: tuple[Register, ...]
    ) -> dict[int, int]:
        names = Naming(register, self.table, self._anatomies).run(numbers, stated)
        real = [(number, sub) for number, sub in zip(numbers, stated, strict=True) if not sub.is_artificial]
        for number, _ in real:
            self.table.learn_real(number)
        for number, sub in real:
            if sub.is_covered:
                self.table.learn_covering(number, self._covering(self._anatomies[sub], names))
        return {names[sub]: place for place, sub in enumerate(inside) if sub in names}

    def _covering(self, whole: Anatomy, names: dict[Register, int]) -> tuple[int, ...]:
        """An index that leads to a register made of others is the name for those together."""
        pairs = zip(whole.stated, whole.layout.stated_indices, strict=True)
        real = [sub for sub, number in pairs if not self.table.indices[number].is_artificial]
        if len(whole.stated) < 2 or (len(real) < len(whole.stated) and not self._traits.ignores_artificial_indices):
            return ()
        return tuple([names[sub] for sub in real if sub in names])
