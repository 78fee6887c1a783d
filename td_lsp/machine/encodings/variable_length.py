"""Reads an `Inst` that is a dag, such as `(descend 0b1101, (operand "$src", 4), (slice "$imm", 7, 4))`."""

from typing import Final

from td_lsp.analysis.faults import Fault, over_limit
from td_lsp.analysis.records.record import Record
from td_lsp.analysis.values.printing import brief
from td_lsp.analysis.values.value import UNSET, Bits, Dag, Value, parts_of
from td_lsp.base.diagnostics import Rule, Severity
from td_lsp.base.spans import Span
from td_lsp.machine.encodings.layout import Layout
from td_lsp.machine.rejection import rejection

SMALLEST_TARGET: Final = """include "llvm/Target/Target.td"
def Flea : Target { let InstructionSet = InstrInfo<>; }
class FleaInst : Instruction { let OutOperandList = (outs); let InOperandList = (ins i8imm:$height); }
"""
"""The start of an example that can't share a target with Kite's instructions."""
INVALID_ENCODING_DAG: Final = Rule(
    "invalid-encoding-dag",
    Severity.ERROR,
    "A variable-length encoding is malformed",
    '`ascend` and `descend` list complete bits values and further dags. `(operand "$name", 4)` stands for the lowest '
    'bits of an operand, and `(slice "$name", 7, 4)` for any of them. Both may end in `(encoder "function")` and '
    '`(decoder "function")`.',
    faulty=SMALLEST_TARGET + 'def HOP : FleaInst { dag Inst = (descend 9, (operand "$height", 4)); }',
    fixed=SMALLEST_TARGET + 'def HOP : FleaInst { dag Inst = (descend 0b1001, (operand "$height", 4)); }',
)
_NUMBERS: Final = {"operand": 1, "slice": 2}
_FORMS: Final = {"operand": '(operand "$name", width)', "slice": '(slice "$name", high, low)'}


class Segments:
    """A dag with any other operator than these four adds nothing."""

    def __init__(self, record: Record, dag: Dag) -> None:
        self._record = record
        self._widest = record.unit.evaluator.limits.bits_width
        self.layout = Layout()
        self.mentions: list[tuple[str, Span]] = []
        """Each string that should name an operand, as written."""
        self._add(dag)

    def _add(self, dag: Dag) -> None:
        operator = _operator_of(dag)
        if operator in _NUMBERS:
            self._add_operand(dag, operator)
        elif operator in ("ascend", "descend"):
            items = list(zip(dag.operands, dag.origin.operands, strict=True))
            for value, span in items if operator == "ascend" else items[::-1]:
                self._add_item(value, span, operator)

    def _add_item(self, value: Value, span: Span, operator: str) -> None:
        if isinstance(value, Dag):
            self._add(value)
        elif isinstance(value, bool):
            self.layout.add_entries([value])
        elif not isinstance(value, Bits):
            advice = "expected bits, such as 0b01, or a dag"
            raise self._fault(span, f"Unrecognized type of argument in `{operator}`: {brief(value)}; {advice}")
        elif any(bit is UNSET for bit in parts_of(value)):
            raise self._fault(span, f"Expecting complete bits init in `{operator}`, but {brief(value)} has unset bits")
        else:
            self._allow(value.width, span)
            self.layout.add_bits(value)

    def _add_operand(self, dag: Dag, operator: str) -> None:
        count = _NUMBERS[operator]
        spans = dag.origin.operands
        if len(dag.operands) <= count:
            message = f"Expecting at least {count + 1} arguments for `{operator}`: write {_FORMS[operator]}"
            raise self._fault(dag.origin.span, message)
        name = dag.operands[0]
        if not isinstance(name, str):
            raise self._wrong_type(spans[0], operator)
        numbers = [self._number(dag.operands[index], spans[index], operator) for index in range(1, count + 1)]
        for option in dag.operands[count + 1 :]:
            if isinstance(option, Dag):
                self._check_coder(option)
        first = 0 if operator == "operand" else min(numbers)
        width = numbers[0] if operator == "operand" else max(numbers) - first + 1
        self._allow(width, dag.origin.span)
        self.layout.add_run(name.removeprefix("$"), first, width)
        self.mentions.append((name, spans[0]))

    def _number(self, value: Value, span: Span, operator: str) -> int:
        if not isinstance(value, int) or isinstance(value, bool):
            raise self._wrong_type(span, operator)
        if operator == "operand" and value <= 0:
            raise self._fault(span, f"Invalid number of bits for `operand`: {value} is not positive")
        if value < 0:
            raise self._fault(span, f"Invalid bit range for `slice`: {value} is negative")
        return value

    def _check_coder(self, option: Dag) -> None:
        kind = _operator_of(option)
        if kind in ("encoder", "decoder") and not (option.operands and isinstance(option.operands[0], str)):
            message = f"expected '{kind}' directive to be followed by a custom function name, as a string"
            raise self._fault(option.origin.span, message)

    def _allow(self, width: int, span: Span) -> None:
        if self.layout.width + width > self._widest:
            raise over_limit(span, "This encoding is too wide", self._widest, "bits-width")

    def _wrong_type(self, span: Span, operator: str) -> Fault:
        return self._fault(span, f"Invalid argument types for `{operator}`: write {_FORMS[operator]}")

    def _fault(self, span: Span, message: str) -> Fault:
        return rejection(INVALID_ENCODING_DAG, self._record, span, message)


def _operator_of(dag: Dag) -> str:
    operator = dag.operator
    return operator.name if isinstance(operator, Record) else ""
