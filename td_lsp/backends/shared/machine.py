"""What llvm-tblgen refuses while it builds each part of its model of the target. A back end lists those it needs."""

from collections.abc import Iterator
from contextlib import suppress
from typing import ClassVar

from td_lsp.analysis.faults import Fault
from td_lsp.analysis.records.record import Record
from td_lsp.base.diagnostics import Diagnostic
from td_lsp.checks.protocol import Check
from td_lsp.machine.completeness import extra_targets, no_classes, no_integers
from td_lsp.machine.operators.intrinsic_properties import check_property
from td_lsp.machine.registers.alignment import unaligned_classes
from td_lsp.machine.registers.bank import BANK_CLASSES
from td_lsp.machine.registers.secondary import CompleteGraph
from td_lsp.machine.rejection import problems_of
from td_lsp.machine.required_fields import RequiredFields
from td_lsp.machine.target import guesses_properties


class TargetCheck(Check):
    """Every back end that reads a target makes this check."""

    subjects: ClassVar[tuple[str, ...]] = ("Target", "HwMode", "HwModeSelect")

    def check_record(self, record: Record) -> list[Diagnostic]:
        found: list[Diagnostic] = []
        if record.derives("HwMode"):
            found += self.target.hw_modes().described.problems(record)
        if record.derives("HwModeSelect"):
            found += problems_of(self.target.hw_modes().pairs, record)
        return found

    def check_whole(self) -> Iterator[list[Diagnostic]]:
        yield extra_targets(self.target.records())


class RegistersCheck(Check):
    subjects: ClassVar[tuple[str, ...]] = BANK_CLASSES

    def check_record(self, record: Record) -> list[Diagnostic]:
        return self.target.bank().check(record) or problems_of(self.target.model(RequiredFields).check, record)

    def check_whole(self) -> Iterator[list[Diagnostic]]:
        yield no_classes(self.target.records()[0], self.program)
        graph = self.target.subregisters()
        while graph.step():
            yield []
        found = graph.faults() + graph.sets.repeated_tuples()
        yield found
        if graph.is_sound() and not found:
            complete = CompleteGraph(graph)
            yield complete.twins()
            for register in graph.samples():
                if register.is_covered and len(graph.anatomy(register).inside) > 2:
                    yield complete.nameless(register)
            with suppress(Fault):  # The faulty class has its own error.
                yield unaligned_classes(self.target.bank(), graph)


class InstructionsCheck(Check):
    subjects: ClassVar[tuple[str, ...]] = ("Instruction",)

    def check_record(self, record: Record) -> list[Diagnostic]:
        found = self.target.instructions.problems(record) + problems_of(self._check, record)
        return found + self.target.operand_constraints.problems(record)

    def _check(self, record: Record) -> None:
        instruction = self.target.instruction(record)
        required = self.target.model(RequiredFields)
        required.check(record)
        instruction.implicit_defs()
        instruction.implicit_uses()
        for operand in instruction.operands:
            required.check(operand.record)


class IntrinsicsCheck(Check):
    subjects: ClassVar[tuple[str, ...]] = ("Intrinsic", "IntrinsicProperty")

    def check_record(self, record: Record) -> list[Diagnostic]:
        if not record.derives("Intrinsic"):
            return problems_of(check_property, record)
        return self.target.signatures.problems(record) + problems_of(self.target.model(RequiredFields).check, record)

    def check_whole(self) -> Iterator[list[Diagnostic]]:
        if self.target.release.target.checks_intrinsic_names:
            yield self.target.intrinsic_table().clashes(self.target.intrinsic)


class NodesCheck(Check):
    subjects: ClassVar[tuple[str, ...]] = ("SDNode",)

    def check_record(self, record: Record) -> list[Diagnostic]:
        return self.target.nodes.problems(record) + problems_of(self.target.model(RequiredFields).check, record)


class OperatorsCheck(Check):
    """What patterns are made of besides nodes, and what a target needs before any pattern can be typed."""

    subjects: ClassVar[tuple[str, ...]] = ("ComplexPattern", "SDNodeXForm", "Target")

    def check_record(self, record: Record) -> list[Diagnostic]:
        target = self.target
        found: list[Diagnostic] = []
        if record.derives("ComplexPattern"):
            found += target.complex_patterns.problems(record)
        if record.derives("SDNodeXForm"):
            found += target.transforms.problems(record)
        if record.derives("Target"):
            found += problems_of(guesses_properties, record)
        return found

    def check_whole(self) -> Iterator[list[Diagnostic]]:
        yield no_integers(self.target.bank())
