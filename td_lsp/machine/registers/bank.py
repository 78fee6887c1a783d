"""The target's registers and classes as a whole. Each part is worked out when it is first asked for."""

from collections.abc import Callable
from typing import Final

from td_lsp.analysis.faults import Fault, follow_on
from td_lsp.analysis.program.memos import RecordMap
from td_lsp.analysis.program.program import Program
from td_lsp.analysis.records.reading import read_int, read_optional_record, read_record, read_records
from td_lsp.analysis.records.record import Record
from td_lsp.base.diagnostics import Diagnostic, Label
from td_lsp.base.rules.target import INVALID_REGISTER_CLASS
from td_lsp.base.spans import Span
from td_lsp.machine.headers import has_asserts
from td_lsp.machine.hw_modes import DEFAULT_MODE, HwModes
from td_lsp.machine.registers.class_families import Families
from td_lsp.machine.registers.class_inference import ClassInference, MaskedClass
from td_lsp.machine.registers.classes import ClassSize, check_allocation, class_size, stated_types
from td_lsp.machine.registers.layouts import Layout
from td_lsp.machine.registers.secondary import CompleteGraph
from td_lsp.machine.registers.subregisters import GRAPH_CLASSES, SubregisterGraph
from td_lsp.machine.rejection import Remembered, problems_of, rejection
from td_lsp.machine.value_types import TypeByMode, TypeChoices, distinct, merge
from td_lsp.releases.target import TargetTraits

BANK_CLASSES: Final = (*GRAPH_CLASSES, "RegisterCategory")


class RegisterBank:
    def __init__(
        self,
        program: Program,
        traits: TargetTraits,
        graph: SubregisterGraph,
        modes: HwModes,
        types_of: Callable[[Record], TypeByMode],
    ) -> None:
        program.watch(BANK_CLASSES)
        self._program = program
        self._traits = traits
        self._modes = modes
        self._types_of = types_of
        self._graph = graph
        self.sets = graph.sets
        self._stated_types: Remembered[list[TypeByMode]] = Remembered(program, self._read_types)
        self._types_by_mode: Remembered[TypeChoices] = Remembered(program, self._choose_types, is_checked=False)
        self._class_types: RecordMap[TypeChoices] = RecordMap(program)
        self._register_types: dict[Record, list[TypeByMode]] = {}
        self._classes_of: dict[Record, list[Record]] | None = None
        self._legal_types: TypeChoices | None = None
        self._doubt: Span | None = program.units[0].span() if program.may_have_lost("RegisterClass") else None
        self._asked_graph: CompleteGraph | None = None
        self._register_numbers: dict[Record, int] = {}
        self._class_numbers: dict[Record, int] = {}

    def classes(self) -> list[Record]:
        return self._program.derived("RegisterClass")

    def legal_types(self) -> TypeChoices:
        """Raises a reported fault while a class is broken, since any pattern may depend on its types."""
        if self._legal_types is None:
            if self._doubt is not None:
                raise follow_on(self._doubt)
            try:
                self._legal_types = merge(self._types_of_classes(self.classes()))
            except Fault as fault:
                self._doubt = fault.diagnostic.span
                raise follow_on(self._doubt) from None
        return self._legal_types

    def class_types(self, record: Record) -> TypeChoices:
        """Takes a RegisterClass, a RegClassByHwMode, or a RegisterOperand of either."""
        types = self._class_types.entries.get(record)
        if types is None:
            if record.derives("RegisterOperand"):
                types = self.class_types(read_record(record, "RegClass"))
            elif record.derives("RegClassByHwMode"):
                types = self._types_by_mode.get(record)
            else:
                types = merge(self._usable_types(record))
            self._class_types.put(record, types)
        return types

    def register_types(self, register: Record) -> list[TypeByMode]:
        """Returns the types of all classes that hold the register."""
        types = self._register_types.get(register)
        if types is None:
            types = self._register_types[register] = self._types_of_classes(self.holders(register))
        return types

    def stated_types(self, record: Record) -> list[TypeByMode]:
        return self._stated_types.get(record)

    def first_type(self, register: Record) -> TypeByMode:
        """Returns the first type of the register's first class in the enum, which is never an inferred one."""
        holders = self.holders(register)
        return self._stated_types.get(min(holders, key=self._enum_key))[0] if holders else {}

    def has_index(self, register_class: Record, index: Record) -> bool:
        """Tells whether some register of the class has the subregister index."""
        table = self._graph.table
        number = table.number(index)
        # Finding the register that joins some others is slow. Having all of those is near enough.
        covering = [table.number(each) for each in read_records(index, "CoveringSubRegIndices")]
        for layout in self._layouts(register_class):
            if number in layout.places or (covering and all(each in layout.places for each in covering)):
                return True
        if not table.indices[number].covering:
            return False
        if self._asked_graph is None:
            self._asked_graph = CompleteGraph(self._graph)
        complete = self._asked_graph
        return any(number in complete.subregisters(member) for member in self.sets.members.get(register_class))

    def index_names(self, register_class: Record) -> list[str]:
        """Returns the declared subregister indices that lead into the registers of the class."""
        numbers = {number for layout in self._layouts(register_class) for number in layout.places}
        return [index.label for index, number in self._graph.table.numbers.items() if number in numbers]

    def register_number(self, record: Record) -> int:
        if not self._register_numbers:
            numbered = enumerate(next(self.sets.enum_in_runs()), 1)
            self._register_numbers = {each.record: number for number, each in numbered}
        return self._register_numbers[record]

    def class_number(self, record: Record) -> int:
        if not self._class_numbers:
            for number, each in enumerate(self.class_enum()):
                if not each.is_inferred:
                    self._class_numbers[each.record] = number
        return self._class_numbers[record]

    def class_enum(self) -> list[MaskedClass]:
        """Returns the declared and the inferred classes."""
        graph = CompleteGraph(self._graph)
        graph.fill()
        records = self._program.by_name(self.classes())
        members = [self.sets.members.get(record) for record in records]
        families = Families(self._graph.registers(), members, graph)
        declared = [
            MaskedClass(record.name, record, families.family(held), families.mask(held), self.size(record))
            for record, held in zip(records, members, strict=True)
        ]
        return ClassInference(declared, graph.table, self._traits).run()

    def check(self, record: Record) -> list[Diagnostic]:
        found: list[Diagnostic] = []
        if record.derives("RegisterTuples"):
            found += self.sets.members.problems(record)
        if record.derives("RegisterClass"):
            found += self._stated_types.problems(record) + self.sets.members.problems(record)
            found += problems_of(self.size, record) + problems_of(self._check_allocation, record)
        if record.derives("SubRegIndex"):
            found += problems_of(self._check_index, record)
        if record.derives("RegisterCategory"):
            found += problems_of(self._check_category, record)
        return found

    def size(self, record: Record) -> ClassSize:
        return class_size(record, self._stated_types.get(record), self._modes, self._traits)

    def require_known(self, record: Record, user: Record | None = None) -> None:
        """Raises the fault of a class that llvm-tblgen leaves out of its tables."""
        if not record.derives("RegisterClass"):
            reason = "it is neither a RegisterClass nor a RegClassByHwMode"
        elif all(register.is_artificial for register in self.sets.members.get(record)):
            reason = "it is empty, or holds only artificial registers"
        else:
            return
        message = f"'{record.label}' is not a known RegisterClass: {reason}"
        if user is None:
            raise rejection(INVALID_REGISTER_CLASS, record, record.span, message)
        raise rejection(INVALID_REGISTER_CLASS, user, user.span, message, (Label(record.span, "defined here"),))

    def _layouts(self, register_class: Record) -> set[Layout]:
        return {self._graph.anatomy(member).layout for member in self.sets.members.get(register_class)}

    def _read_types(self, record: Record) -> list[TypeByMode]:
        return stated_types(record, self._types_of, has_asserts(self._program, "RegisterClass"))

    def _check_index(self, record: Record) -> None:
        ranges = read_optional_record(record, "SubRegRanges")
        if ranges is None or DEFAULT_MODE not in self._modes.selections.get(ranges):
            read_int(record, "Size")
            read_int(record, "Offset")

    def _check_category(self, record: Record) -> None:
        for each in read_records(record, "Classes"):
            self.require_known(each)

    def _check_allocation(self, record: Record) -> None:
        check_allocation(record, self.sets, self._traits)

    def _usable_types(self, record: Record) -> list[TypeByMode]:
        self.require_known(record)
        self._stated_types.get(record)
        return [self._types_of(each) for each in read_records(record, "RegTypes")]

    def _choose_types(self, record: Record) -> TypeChoices:
        choices: TypeChoices = {}
        for mode, chosen in self._modes.selections.get(record).items():
            choices[mode] = []
            for types in self._usable_types(chosen):
                value_type = types.get(mode, types.get(DEFAULT_MODE))
                if value_type is None:
                    name = self._modes.all()[mode].name
                    message = f"Could not resolve VT for Mode {name}: a type of '{chosen.label}' has none for it"
                    raise rejection(INVALID_REGISTER_CLASS, record, record.span, message)
                if value_type not in choices[mode]:
                    choices[mode].append(value_type)
        return choices

    def _types_of_classes(self, classes: list[Record]) -> list[TypeByMode]:
        return distinct([types for record in classes for types in self._stated_types.get(record)])

    def _enum_key(self, record: Record) -> tuple[ClassSize, int, str]:
        return self.size(record), -len(self.sets.members.get(record)), record.name

    def holders(self, register: Record) -> list[Record]:
        """Raises a reported fault while the members of some class are unknown."""
        if self._classes_of is None:
            self._classes_of = self._index_members()
        return self._classes_of.get(register, [])

    def _index_members(self) -> dict[Record, list[Record]]:
        classes_of: dict[Record, list[Record]] = {}
        # All are asked first, so that a faulty class costs little each time that it is met again.
        members = {record: self.sets.members.get(record) for record in self.classes()}
        for record, held in members.items():
            for register in held:
                if not register.sub_registers:
                    classes_of.setdefault(register.record, []).append(record)
        return classes_of
