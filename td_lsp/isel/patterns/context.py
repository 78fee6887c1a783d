"""What all patterns of one target share. It lasts until a fact about the whole target changes."""

from td_lsp.analysis.program.program import Program
from td_lsp.analysis.records.record import Record
from td_lsp.base.limits import Limits
from td_lsp.isel.patterns.reading.fragments import Fragments
from td_lsp.isel.patterns.reading.operators import describe_leaf, describe_operand, describe_operator
from td_lsp.isel.patterns.trees import kinds
from td_lsp.isel.patterns.trees.conditions import is_alive
from td_lsp.isel.patterns.trees.tree import INTRINSIC_NODES, Operator, Scope
from td_lsp.isel.patterns.types import demands
from td_lsp.isel.patterns.types.demands import Demand
from td_lsp.isel.patterns.types.typesets import TypeSet, TypeSpace
from td_lsp.machine.completeness import has_integers
from td_lsp.machine.target import Target
from td_lsp.releases.patterns import PatternTraits


class PatternContext:
    def __init__(self, program: Program, target: Target, traits: PatternTraits, limits: Limits) -> None:
        self.program = program
        self.target = target
        self.traits = traits
        self.limits = limits
        self.space = TypeSpace(target.types().all, target.legal_types())
        self.harmless_types = self.space.legal | self.space.pointer | self.space.of_name("Other").anywhere
        """The types that no operator is surprised by."""
        self.has_integers = has_integers(target.bank())
        self.guesses_flags = target.guesses_properties()
        self.has_numbered_intrinsics = False
        """Whether some pattern names an intrinsic by its number, which every other intrinsic can shift."""
        self.fragments = Fragments(self)
        self._serial = 0
        self.integer = self.new_operator(kinds.INTEGER, None)
        self.bare_name = self.new_operator(kinds.BARE_NAME, None)
        unknown = self.space.unknown
        self.constant = Demand(demands.IS_INTEGER, unknown)
        self.same_name = Demand(demands.SAME_NAME, unknown)
        self.same_root = Demand(demands.SAME_ROOT, unknown)
        self.inlined = Demand(demands.INLINED, unknown)
        self.arbitrary = Demand(demands.ARBITRARY, unknown)
        self._operators: dict[Record, Operator] = {}
        self._leaves: dict[Record, Operator] = {}
        self._casts: dict[Record, Demand] = {}
        self._operands: dict[Record, TypeSet] = {}
        self._instances: list[Record] = []

    def operator(self, record: Record) -> Operator | None:
        """Returns None for a record that can't be an operator."""
        found = self._operators.get(record)
        if found is None:
            found = describe_operator(self, record)
            if found is not None:
                self._operators[self._watched(record)] = found
        return found

    def leaf(self, record: Record) -> Operator:
        """An SDNode or a fragment written without parentheses is still an operator."""
        found = self._leaves.get(record)
        if found is None:
            found = self.operator(record) if record.derives("SDNode") or record.derives("PatFrags") else None
            found = self._leaves[self._watched(record)] = found or describe_leaf(self, record)
        return found

    def cast(self, record: Record) -> Demand | None:
        """Returns None for a record that is no value type."""
        found = self._casts.get(record)
        if found is None and record.derives("ValueType"):
            types = self.space.of_modes(self.target.type_by_mode(record))
            found = self._casts[self._watched(record)] = Demand(demands.CAST, types, source=record)
        return found

    def operand_types(self, record: Record) -> TypeSet | None:
        found = self._operands.get(record)
        if found is None:
            found = describe_operand(self, record)
            if found is not None:
                self._operands[self._watched(record)] = found
        return found

    def new_operator(self, kind: int, record: Record | None) -> Operator:
        self._serial += 1
        operator = Operator(kind, record, self._serial)
        operator.results = self.space.unknown.alone
        return operator

    def new_scope(self) -> Scope:
        self._serial += 1
        return Scope(self._serial)

    def precedes(self, first: Record, second: Record) -> bool:
        """Whether llvm-tblgen, which goes by name, comes to `first` earlier."""
        return self.program.by_name([first, second])[0] is first

    def looks_up(self, record: Record) -> bool:
        """Whether patterns may depend on the record without referring to it."""
        if self.has_numbered_intrinsics and record.derives("Intrinsic"):
            return True
        return not record.is_anonymous and record.name in INTRINSIC_NODES

    def forget(self, records: list[Record]) -> None:
        """Also lets go of the dead among the records that `Class<arguments>` made, which no change lists."""
        dead = [record for record in self._instances if not is_alive(record)]
        if dead:
            self._instances = [record for record in self._instances if is_alive(record)]
        for record in records + dead:
            self._operators.pop(record, None)
            self._leaves.pop(record, None)
            self._casts.pop(record, None)
            self._operands.pop(record, None)
            self.fragments.forget(record)

    def _watched(self, record: Record) -> Record:
        if record.instance is not None:
            self._instances.append(record)
        return record
