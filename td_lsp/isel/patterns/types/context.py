"""What inference needs to know of the target."""

from td_lsp.analysis.records.record import Record
from td_lsp.isel.patterns.types import constraints
from td_lsp.isel.patterns.types.constraints import Constraint
from td_lsp.isel.patterns.types.typesets import TypeSet, TypeSpace
from td_lsp.machine.completeness import knows_legal_types
from td_lsp.machine.hw_modes import DEFAULT_MODE
from td_lsp.machine.target import Target
from td_lsp.machine.value_types import ValueType


class TypeContext:
    def __init__(self, target: Target) -> None:
        self.target = target
        self.traits = target.release.patterns
        self.limits = target.program.limits
        value_types = target.types().all
        self.knows_legal_types = knows_legal_types(target.bank())
        """While a register class is faulty, every type passes for legal. A contradiction then holds whatever that
        class turns out to be, but an open type says nothing."""
        legal = target.legal_types() if self.knows_legal_types else {DEFAULT_MODE: _concrete(value_types)}
        self.space = TypeSpace([*value_types, *target.types().made_up.values()], legal, self.traits.pointer_size)
        self.harmless_types = self.space.legal | self.space.pointer | self.space.of_name("Other").anywhere
        """The types that no operator is surprised by."""
        unknown = self.space.unknown
        self.constant = Constraint(constraints.IS_INTEGER, unknown)
        self.same_name = Constraint(constraints.SAME_NAME, unknown)
        self.same_root = Constraint(constraints.SAME_ROOT, unknown)
        self.inlined = Constraint(constraints.INLINED, unknown)
        self.arbitrary = Constraint(constraints.ARBITRARY, unknown)

    def types_of(self, record: Record) -> TypeSet:
        """Takes a ValueType."""
        made_up = self.target.types().made_up.get(record)
        if made_up is None:
            return self.space.of_modes(self.target.type_by_mode(record))
        return self.space.of_name("Any") if self.traits.made_up_types_are_any else self.space.of_type(made_up)


def _concrete(value_types: list[ValueType]) -> list[ValueType]:
    return [each for each in value_types if each.is_normal]
