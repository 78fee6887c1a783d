"""Which bits of each operand reach the word, and the numbers that registers have there."""

from td_lsp.analysis.program.memos import ByRecord
from td_lsp.analysis.records.reading import read_record
from td_lsp.analysis.records.record import Record
from td_lsp.analysis.values.value import Bits
from td_lsp.machine.encodings.encodings import Encoding
from td_lsp.machine.encodings.layout import mask_of
from td_lsp.machine.instructions.instruction import Instruction
from td_lsp.machine.instructions.operands import Operand
from td_lsp.machine.registers.sets import Register
from td_lsp.machine.target import Target


class EncodedOperand:
    """An operand, or a sub-operand that the instruction names. `mask` has the bits of its value that are encoded."""

    __slots__ = ("kind", "mask", "name", "numbers", "operand")

    def __init__(self, operand: Operand, name: str, kind: Record, numbers: range, mask: int) -> None:
        self.operand = operand
        self.name = name
        self.kind = kind
        self.numbers = numbers
        self.mask = mask

    def has(self, method: str) -> bool:
        """Whether it names C++ of its own in that field, such as EncoderMethod."""
        name = self.kind.get(method) if self.kind.has(method) else None
        return isinstance(name, str) and name != ""


def encoded_operands(instruction: Instruction, encoding: Encoding) -> list[EncodedOperand]:
    """Returns all operands, even those of which nothing is encoded."""
    masks: dict[str, int] = {}
    for run in encoding.layout.runs:
        name = run.name.partition(".")[0]
        masks[name] = masks.get(name, 0) | mask_of(run.width) << run.first
    found: list[EncodedOperand] = []
    for operand in instruction.operands:
        if operand.aliases and operand.name not in masks:
            for offset, alias in enumerate(operand.aliases):
                numbers = operand.numbers[offset : offset + 1]
                found.append(EncodedOperand(operand, alias, operand.sub_operands[offset], numbers, masks.get(alias, 0)))
        else:
            mask = masks.get(operand.name, 0)
            found.append(EncodedOperand(operand, operand.name, operand.record, operand.numbers, mask))
    return found


class RegisterNumbers:
    def __init__(self, target: Target) -> None:
        self._target = target
        self._by_kind: ByRecord[list[tuple[Register, int]]] = ByRecord(target.program, self._read)

    def of(self, kind: Record) -> list[tuple[Register, int]]:
        """Returns the registers that an operand may be, each with its HWEncoding. Other operands have none."""
        return self._by_kind.get(kind)

    def _read(self, kind: Record) -> list[tuple[Register, int]]:
        if kind.derives("RegisterOperand"):
            kind = read_record(kind, "RegClass")
        if not kind.derives("RegisterClass"):
            return []
        return [(register, _number_of(register)) for register in self._target.subregisters().sets.members.get(kind)]


def _number_of(register: Register) -> int:
    value = register.first_def().get("HWEncoding")
    return value.number if isinstance(value, Bits) and value.entries is None else 0
