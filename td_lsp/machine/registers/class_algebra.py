"""How register classes relate through subregister indices, the classes that LLVM infers included."""

from td_lsp.analysis.program.memos import Once
from td_lsp.analysis.records.reading import read_bit
from td_lsp.analysis.records.record import Record
from td_lsp.machine.hw_modes import DEFAULT_MODE
from td_lsp.machine.registers.class_families import leading_into
from td_lsp.machine.registers.class_inference import MaskedClass
from td_lsp.machine.registers.secondary import CompleteGraph
from td_lsp.machine.target import Target
from td_lsp.machine.value_types import ValueType

RegisterClass = Record | MaskedClass
"""A class by its def, or any class of the enum."""


def class_name(register_class: RegisterClass) -> str:
    return register_class.label if isinstance(register_class, Record) else register_class.name


class ClassSplit:
    """What an index makes of a class."""

    __slots__ = ("is_whole", "part")

    def __init__(self, is_whole: bool, part: RegisterClass) -> None:
        self.is_whole = is_whole
        """Whether every register of the class has the subregister, and `part` holds all those."""
        self.part = part


class ClassAlgebra:
    """Get it by `Target.model`. The first question after an edit of the registers infers the missing classes."""

    def __init__(self, target: Target) -> None:
        self._classes: Once[_Classes] = Once(target.program, lambda: _Classes(target))
        self._samples: Once[_Samples] = Once(target.program, lambda: _Samples(target))

    def surely_splits(self, whole: RegisterClass, index: Record) -> bool:
        """If so, `split` finds something. It infers no classes, and so takes no time."""
        return isinstance(whole, Record) and self._samples.get().splits(whole, index)

    def split(self, whole: RegisterClass, index: Record) -> ClassSplit | None:
        """Returns None unless some register of the class has that subregister, and a class holds it."""
        return self._classes.get().split(whole, index)

    def largest_with(self, value_type: ValueType, index: Record) -> MaskedClass | None:
        """Returns the largest allocatable class that has this type in all HwModes, and the index in all registers."""
        return self._classes.get().largest_with(value_type, index)


class _Samples:
    """Looks at the first register of a class alone."""

    def __init__(self, target: Target) -> None:
        bank = target.bank()
        self._members = bank.sets.members
        self._graph = CompleteGraph(target.subregisters())
        self._in_classes = {register for each in bank.classes() for register in self._members.get(each)}

    def splits(self, whole: Record, index: Record) -> bool:
        for first in self._members.get(whole)[:1]:
            part = self._graph.subregisters(first).get(self._graph.table.numbers.get(index, 0))
            return part is not None and part in self._in_classes and not (first.is_artificial or part.is_artificial)
        return False


class _Classes:
    def __init__(self, target: Target) -> None:
        self._target = target
        self._enum = [each for each in target.bank().class_enum() if not each.is_artificial()]
        self._by_size = sorted(self._enum, key=lambda each: -each.members.bit_count())
        self._declared = {each.record: each for each in self._enum if not each.is_inferred}
        self._numbers = target.subregisters().table.numbers
        self._splits: dict[tuple[RegisterClass, Record], ClassSplit | None] = {}
        self._largest: dict[tuple[ValueType, Record], MaskedClass | None] = {}
        self._models: dict[MaskedClass, tuple[Record, bool]] = {}

    def split(self, whole: RegisterClass, index: Record) -> ClassSplit | None:
        if (whole, index) not in self._splits:
            known = self._declared.get(whole) if isinstance(whole, Record) else whole
            self._splits[whole, index] = None if known is None else self._split(known, self._numbers.get(index, 0))
        return self._splits[whole, index]

    def largest_with(self, value_type: ValueType, index: Record) -> MaskedClass | None:
        if (value_type, index) not in self._largest:
            number = self._numbers.get(index, 0)
            having = [each for each in self._enum if number in each.whole_indices]
            having.sort(key=lambda each: (-each.members.bit_count(), each.name))
            self._largest[value_type, index] = next(
                (each for each in having if self._allocates(each, value_type)), None
            )
        return self._largest[value_type, index]

    def _split(self, whole: MaskedClass, number: int) -> ClassSplit | None:
        """Takes the largest subclass that leads into one class. Of the classes that it leads into, the largest with
        no more registers than it has is the best, and else the smallest."""
        ordered = sorted(self._by_size, key=lambda each: (-each.members.bit_count(), each is not whole))
        moves = whole.family.moves.get(number, {})
        parts = [(each, leading_into(moves[each.family], each.members)) for each in ordered if each.family in moves]
        for subclass in ordered:
            if number in subclass.whole_indices and _includes(whole, subclass):
                fitting = [part for part, leading in parts if not subclass.members & ~leading]
                if fitting:
                    count = subclass.members.bit_count()
                    best = next((part for part in fitting if part.members.bit_count() <= count), fitting[-1])
                    return ClassSplit(subclass is whole, best)
        return None

    def _allocates(self, register_class: MaskedClass, value_type: ValueType) -> bool:
        model, is_allocatable = self._model(register_class)
        wanted = {DEFAULT_MODE: value_type}
        return is_allocatable and wanted in self._target.bank().stated_types(model)

    def _model(self, register_class: MaskedClass) -> tuple[Record, bool]:
        """Returns the def whose types a class has, and whether it is allocatable. An inferred one inherits both."""
        if not register_class.is_inferred:
            return register_class.record, read_bit(register_class.record, "isAllocatable")
        if register_class not in self._models:
            earlier = self._enum[: self._enum.index(register_class)]
            models = [self._model(each) for each in earlier if _includes(each, register_class)]
            allocatable = [model for model in models if model[1]]
            if allocatable and self._target.release.imports.prefers_allocatable_superclass:
                models = allocatable
            self._models[register_class] = models[-1][0] if models else register_class.record, bool(allocatable)
        return self._models[register_class]


def _includes(outer: MaskedClass, inner: MaskedClass) -> bool:
    """A subclass may also ask for a larger and more aligned spill slot."""
    if outer is inner:
        return True
    if outer.family is not inner.family or inner.members & ~outer.members:
        return False
    size, spill_size, alignment = outer.size
    return size <= inner.size[0] and spill_size <= inner.size[1] and alignment != 0 and inner.size[2] % alignment == 0
