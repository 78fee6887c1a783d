"""Spells opcodes and their operands as the C++ of the table's bytes."""

from typing import Final

from td_lsp.isel.matcher import numbers
from td_lsp.isel.matcher.opcodes import BY_MODE, CURRENT, Opcodes
from td_lsp.isel.matcher.options import MatcherOptions
from td_lsp.isel.matcher.side_tables import SideTables
from td_lsp.isel.matcher.table_type import TableType
from td_lsp.machine.target import Target
from td_lsp.machine.value_types import ValueType

LARGEST_BYTE: Final = 255


class Encoder:
    """Collects the `code` and `size` of one step. A line break in the code marks where a long step is wrapped."""

    def __init__(
        self, target: Target, side: SideTables, options: MatcherOptions, opcodes: Opcodes, child: int = CURRENT
    ) -> None:
        self.target = target
        self.side = side
        self.traits = target.release.matcher
        self.options = options
        self.code = ""
        self.size = 0
        self._opcodes = opcodes
        self._child = child

    def opcode(self, suffix: str = "") -> "Encoder":
        return self.byte(self._opcodes.spelt(suffix, self._child))

    def has_form(self, suffix: str) -> bool:
        return self._opcodes.has_form(suffix, self.traits)

    def short_form(self, suffix: str) -> bool:
        """Writes the opcode with that suffix if the release has one, and says whether it has."""
        exists = self.has_form(suffix)
        if exists:
            self.opcode(suffix)
        return exists

    def opcode_with_number(self, number: int) -> "Encoder":
        return self if self.short_form(str(number)) else self.opcode().byte(str(number))

    def opcode_with_type(self, wanted: TableType) -> "Encoder":
        if wanted.only is not None:
            return self if self.short_form(wanted.only.name.upper()) else self.opcode().value_type(wanted.only)
        if self.side.types.of(wanted) == 0 and self.short_form(f"{BY_MODE}0"):
            return self
        return self.opcode(BY_MODE).type_index(wanted)

    def any_type(self, wanted: TableType) -> "Encoder":
        return self.type_index(wanted) if wanted.only is None else self.value_type(wanted.only)

    def type_index(self, wanted: TableType) -> "Encoder":
        note = f"/*{wanted.note()}*/" if self.options.comments else ""
        return self.byte(f"{note}{self.side.types.of(wanted)}")

    def slot_bytes(self, slots: tuple[int, ...]) -> "Encoder":
        self.byte(str(len(slots)))
        for slot in slots:
            self.byte(str(slot))
        return self

    def value_type(self, value_type: ValueType) -> "Encoder":
        name = "MVT::" + value_type.name
        if value_type.number <= self.traits.largest_named_type:
            return self.byte(name)
        digits = numbers.unsigned_digits(value_type.number)
        return self.write((f"/*{name}*/" if self.options.comments else "") + numbers.spell(digits), len(digits))

    def unsigned(self, value: int) -> "Encoder":
        length = 1 if 0 <= value <= 127 else len(numbers.unsigned_digits(value))
        return self.write(numbers.spell_unsigned(value, self.options.comments), length)

    def signed(self, value: int) -> "Encoder":
        digits = numbers.signed_digits(value, self.traits.twos_complement)
        comment = f"/*{value}*/" if self.options.comments and digits != [value] else ""
        return self.write(numbers.spell(digits) + comment, len(digits))

    def word(self, text: str) -> "Encoder":
        return self.write(f"TARGET_VAL({text})", 2)

    def byte(self, text: str) -> "Encoder":
        return self.write(text, 1)

    def write(self, text: str, size: int) -> "Encoder":
        code = self.code
        self.code = f"{code} {text}," if code and not code.endswith("\n") else f"{code}{text},"
        self.size += size
        return self

    def wrap(self, indent: str = "") -> "Encoder":
        self.code += "\n" + indent
        return self
