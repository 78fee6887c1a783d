"""Which encodings an instruction has, and what each is made of."""

from typing import Final

from td_lsp.analysis.program.memos import Once
from td_lsp.analysis.records.bit_fields import plan_of
from td_lsp.analysis.records.reading import read_bit, read_optional_record, read_record
from td_lsp.analysis.records.record import Record
from td_lsp.analysis.values.types import DAG
from td_lsp.analysis.values.value import Bits, Dag
from td_lsp.base.spans import Span
from td_lsp.machine.encodings.layout import Layout, layout_of
from td_lsp.machine.encodings.variable_length import Segments
from td_lsp.machine.instructions.instruction import is_generic
from td_lsp.machine.rejection import Remembered
from td_lsp.machine.target import Target

INST: Final = "Inst"
SOFT_FAIL: Final = "SoftFail"


class Encoding:
    """The `Inst` of an InstructionEncoding, which is an instruction itself or stands for one."""

    __slots__ = ("is_reversed", "layout", "mentions", "record")

    def __init__(
        self, record: Record, layout: Layout, is_reversed: bool, mentions: list[tuple[str, Span]] | None
    ) -> None:
        self.record = record
        self.layout = layout
        self.is_reversed = is_reversed
        """Whether the layout, which is that of the word, has the bits of `Inst` in the opposite order."""
        self.mentions = mentions
        """The strings by which a dag names operands. Bits have None."""

    @property
    def is_variable_length(self) -> bool:
        return self.mentions is not None

    def span_of_bit(self, position: int) -> Span:
        """Returns the assignment that won that bit of the word."""
        return span_of_bit(self.record, INST, self.position_of(position))

    def position_of(self, index: int) -> int:
        """Returns where a bit of `Inst` lies in the word, and the other way round."""
        return self.layout.width - 1 - index if self.is_reversed else index


class Encodings:
    """A fault in an encoding is the caller's to report, as the back ends read different ones."""

    def __init__(self, target: Target) -> None:
        self._target = target
        program = target.program
        self._encodings: Remembered[Encoding] = Remembered(program, self._read, is_checked=False)
        self._is_little_endian: Once[bool] = Once(program, self._read_endianness)
        self._variable_length: Once[list[Record]] = Once(program, self._find_variable_length)

    def of(self, record: Record) -> Encoding | None:
        """Returns None unless the record has an `Inst` that is bits or a dag."""
        return self._encodings.get(record) if inst_width(record) is not None or has_dag_inst(record) else None

    def by_mode(self, instruction: Record) -> list[tuple[Record | None, Record]]:
        """Returns each HwMode with the record that encodes the instruction in it. None stands for all modes."""
        selection = read_optional_record(instruction, "EncodingInfos")
        if selection is None:
            return [(None, instruction)]
        modes = self._target.hw_modes()
        modes.selections.get(selection)  # Some releases refuse a mode that is listed twice.
        chosen: dict[Record | None, Record] = {}
        for mode, record in modes.pairs(selection):
            chosen.setdefault(mode, record)
        return list(chosen.items())

    def is_little_endian(self) -> bool:
        return self._is_little_endian.get()

    def variable_length_instructions(self) -> list[Record]:
        """One is enough, even a pseudo, to make the whole target's encodings variable-length. It reads all records."""
        return self._variable_length.get()

    def _read(self, record: Record) -> Encoding:
        value = record.take(INST)
        if isinstance(value, Dag):
            segments = Segments(record, value)
            return Encoding(record, segments.layout, False, segments.mentions)
        assert isinstance(value, Bits)
        is_reversed = self.is_little_endian()
        return Encoding(record, layout_of(value, is_reversed), is_reversed, None)

    def _read_endianness(self) -> bool:
        target = self._target
        return target.exists() and read_bit(
            read_record(target.records()[0], "InstructionSet"), "isLittleEndianEncoding"
        )

    def _find_variable_length(self) -> list[Record]:
        return [record for record in self._target.program.derived("Instruction") if has_dag_inst(record)]


def is_encoded(instruction: Record) -> bool:
    """Whether it stands for bits in a program: it is the target's own, and no pseudo."""
    return not read_bit(instruction, "isPseudo") and not is_generic(instruction)


def soft_fail_of(record: Record) -> Layout | None:
    value = record.get(SOFT_FAIL) if record.has(SOFT_FAIL) else None
    return layout_of(value) if isinstance(value, Bits) else None


def instruction_of(record: Record) -> Record:
    """Takes an instruction or an AdditionalEncoding."""
    return record if record.derives("Instruction") else read_record(record, "AliasOf")


def inst_width(record: Record) -> int | None:
    """Returns None unless it has an `Inst` that is bits."""
    field = record.shape.field(INST)
    return None if field is None or field.width < 0 else field.width


def has_dag_inst(record: Record) -> bool:
    field = record.shape.field(INST)
    return field is not None and field.type is DAG and isinstance(record.outcome(field), Dag)


def span_of_bit(record: Record, name: str, index: int) -> Span:
    """Returns the assignment that won one bit of a bits field."""
    field = record.shape.field(name)
    layer = None if field is None or field.below is None else plan_of(field).layers[index]
    return record.span_of(name) if layer is None else layer.span
