"""The base of the lints that look at how each operand is encoded."""

from functools import partial

from td_lsp.base.diagnostics import Diagnostic
from td_lsp.checks.protocol import Options
from td_lsp.isel.debugger.immediates import immediate_of
from td_lsp.lints.shared.collisions import Collisions
from td_lsp.lints.shared.encoding_lint import EncodingLint, Peers, Subject, Suspicion
from td_lsp.machine.assembly.text import AssemblyText
from td_lsp.machine.encodings.operands import EncodedOperand, RegisterNumbers
from td_lsp.machine.target import Target


class OperandLint(EncodingLint):
    def __init__(self, target: Target, options: Options) -> None:
        super().__init__(target, options)
        self.registers = target.model(RegisterNumbers)
        self.collisions = target.model(Collisions)

    def is_suspect(self, subject: Subject, operand: EncodedOperand) -> bool:
        raise NotImplementedError

    def explain(self, subject: Subject, operand: EncodedOperand) -> Diagnostic:
        raise NotImplementedError

    def peers_of(self, subject: Subject, operand: EncodedOperand) -> Peers:
        return subject.peers_of(operand)

    def suspect(self, subject: Subject) -> list[Suspicion]:
        return [
            (self.peers_of(subject, operand), partial(self.explain, subject, operand))
            for operand in subject.operands
            if self.is_suspect(subject, operand)
        ]

    def has_choice(self, operand: EncodedOperand) -> bool:
        """Whether it may have several values. One with a default, as a predicate has, is often kept elsewhere."""
        if operand.operand.has_default:
            return False
        immediate = immediate_of(operand.kind)
        return len(self.registers.of(operand.kind) if immediate is None else immediate.samples()) != 1

    def has_encoded_partner(self, subject: Subject, operand: EncodedOperand) -> bool:
        constraints = self.target.constraints(subject.instruction.record)
        partners = {constraints.partner(number) for number in operand.numbers}
        return any(number in partners for other in subject.operands if other.mask for number in other.numbers)


def is_printed(subject: Subject, operand: EncodedOperand) -> bool:
    """Whether the first variant of the syntax shows it, by itself or with its whole operand."""
    names = (operand.name, operand.operand.name)
    return any(reference.name in names for reference in AssemblyText(subject.instruction.record).references())


def field_width(subject: Subject, operand: EncodedOperand) -> int | None:
    """Returns None if it has no field. A `bits<0>` is how a target says that an operand has no bits."""
    field = subject.encoding.record.shape.field(operand.name)
    return None if field is None else field.width if field.width >= 0 else 1
