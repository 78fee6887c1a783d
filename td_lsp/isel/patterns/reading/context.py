"""What all patterns of one target share. It lasts until a fact about the whole target changes."""

from td_lsp.analysis.faults import follow_on
from td_lsp.analysis.program.memos import ByRecord
from td_lsp.analysis.records.record import Record
from td_lsp.isel.patterns.reading.fragments import Fragments
from td_lsp.isel.patterns.reading.operators import describe_leaf, describe_operand, describe_operator
from td_lsp.isel.patterns.trees import kinds
from td_lsp.isel.patterns.trees.tree import Operator, Scope
from td_lsp.isel.patterns.types import constraints
from td_lsp.isel.patterns.types.constraints import Constraint
from td_lsp.isel.patterns.types.context import TypeContext
from td_lsp.isel.patterns.types.typesets import TypeSet
from td_lsp.machine.completeness import has_integers
from td_lsp.machine.target import Target


class PatternContext(TypeContext):
    def __init__(self, target: Target) -> None:
        super().__init__(target)
        self.program = program = target.program
        self.has_integers = not self.knows_legal_types or has_integers(target.bank())
        self.modes_without_condition = target.hw_modes().without_condition()
        self.guesses_flags = target.guesses_properties()
        self.fragments = Fragments(self)
        self._serial = 0
        self.integer = self.new_operator(kinds.INTEGER, None)
        self.bare_name = self.new_operator(kinds.BARE_NAME, None)
        self._operators: ByRecord[Operator | None] = ByRecord(program, lambda record: describe_operator(self, record))
        self._leaves: ByRecord[Operator] = ByRecord(program, self._describe_leaf)
        self._casts: ByRecord[Constraint] = ByRecord(program, self._describe_cast)
        self._operands: ByRecord[TypeSet | None] = ByRecord(program, lambda record: describe_operand(self, record))

    def operator(self, record: Record) -> Operator | None:
        """Returns None for a record that can't be an operator."""
        return self._operators.get(record)

    def leaf(self, record: Record) -> Operator:
        return self._leaves.get(record)

    def cast(self, record: Record) -> Constraint | None:
        """Returns None for a record that is no value type."""
        return self._casts.get(record) if record.derives("ValueType") else None

    def operand_types(self, record: Record) -> TypeSet | None:
        return self._operands.get(record)

    def need_all_classes(self, user: Record) -> None:
        """A register has the types of all classes that hold it, and a statement with an error may be one of them."""
        if self.program.may_have_lost("RegisterClass"):
            raise follow_on(user.span)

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

    def _describe_leaf(self, record: Record) -> Operator:
        """An SDNode or a fragment written without parentheses is still an operator."""
        found = self.operator(record) if record.derives("SDNode") or record.derives("PatFrags") else None
        return found or describe_leaf(self, record)

    def _describe_cast(self, record: Record) -> Constraint:
        return Constraint(constraints.CAST, self.types_of(record), source=record)
