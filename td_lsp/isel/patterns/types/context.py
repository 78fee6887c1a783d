"""What inference needs to know of the target."""

from td_lsp.isel.patterns.types import constraints
from td_lsp.isel.patterns.types.constraints import Constraint
from td_lsp.isel.patterns.types.typesets import TypeSpace
from td_lsp.machine.target import Target


class TypeContext:
    def __init__(self, target: Target) -> None:
        self.target = target
        self.limits = target.program.limits
        self.space = TypeSpace(target.types().all, target.legal_types())
        self.harmless_types = self.space.legal | self.space.pointer | self.space.of_name("Other").anywhere
        """The types that no operator is surprised by."""
        unknown = self.space.unknown
        self.constant = Constraint(constraints.IS_INTEGER, unknown)
        self.same_name = Constraint(constraints.SAME_NAME, unknown)
        self.same_root = Constraint(constraints.SAME_ROOT, unknown)
        self.inlined = Constraint(constraints.INLINED, unknown)
        self.arbitrary = Constraint(constraints.ARBITRARY, unknown)
