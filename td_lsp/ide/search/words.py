"""Finds the instructions that a word encodes, and the values of their operands."""

import re
from dataclasses import dataclass
from typing import Final

from td_lsp.analysis.records.reading import read_bit, read_int, read_records, read_string
from td_lsp.analysis.records.record import Record
from td_lsp.ide.search.results import BadQuery, Hit, Skipped, one_line
from td_lsp.isel.debugger.immediates import immediate_of
from td_lsp.machine.assembly.text import AssemblyText
from td_lsp.machine.encodings.encodings import Encoding, Encodings, instruction_of, is_encoded, soft_fail_of
from td_lsp.machine.encodings.layout import mask_of
from td_lsp.machine.encodings.operands import EncodedOperand, RegisterNumbers, encoded_operands
from td_lsp.machine.target import Target

_BINARY: Final = re.compile(r"0b([01]{8,})")
_GROUP: Final = re.compile(r"(?:0x)?([0-9a-f]+)")
_MOST_DIGITS: Final = 1024


@dataclass(frozen=True)
class Word:
    number: int
    width: int
    """As many bits as were written."""
    byte_order: str = ""


def parse_words(text: str) -> list[Word]:
    """Takes hex or `0b` digits, highest first. Bytes with gaps between them are read in both orders."""
    groups = [group for group in re.split(r"[\s,\[\]]+", text.lower().replace("_", "")) if group]
    if len(groups) == 1 and (binary := _BINARY.fullmatch(groups[0])):
        return [Word(int(binary[1], 2), len(binary[1]))]
    digits = [found[1] for found in map(_GROUP.fullmatch, groups) if found]
    if not digits or len(digits) < len(groups) or len(text) > _MOST_DIGITS:
        raise BadQuery("an encoding is a word in hex or binary, as in 0x00b50533, or its bytes, as in 33 05 b5 00")
    if len(digits) == 1 or any(len(group) > 2 for group in digits):
        return [Word(int("".join(digits), 16), 4 * sum(map(len, digits)))]
    data = bytes([int(group, 16) for group in digits])
    little, big = int.from_bytes(data, "little"), int.from_bytes(data, "big")
    words = [Word(little, 8 * len(data), "little-endian"), Word(big, 8 * len(data), "big-endian")]
    return words if little != big else [Word(little, 8 * len(data))]


class _Entry:
    """One encoding. A word matches if `word & fixed == ones`."""

    def __init__(self, owner: Record, encoding: Encoding, mode: Record | None) -> None:
        self.owner = owner
        self.instruction = instruction_of(owner)
        self.encoding = encoding
        self.mode = mode
        layout = encoding.layout
        size = 0 if encoding.is_variable_length else 8 * read_int(encoding.record, "Size")
        self.width = min(size, layout.width) if size > 0 else layout.width
        soft = soft_fail_of(encoding.record)
        self.fixed = layout.fixed & mask_of(self.width) & ~(0 if soft is None else soft.ones)
        self.ones = layout.ones & self.fixed
        is_hidden = read_bit(self.instruction, "isCodeGenOnly") or read_bit(self.instruction, "isAsmParserOnly")
        self.is_decoded = not is_hidden and (size > 0 or encoding.is_variable_length)


class WordIndex:
    def __init__(self, target: Target, skipped: Skipped) -> None:
        self._target = target
        self._skipped = skipped
        owners = [*target.program.derived("Instruction"), *target.program.derived("AdditionalEncoding")]
        self._entries = skipped.collect(owners, self._entries_of)

    def find(self, word: Word) -> list[Hit]:
        """Longer encodings count only if none has the width of the word. Those with more fixed bits come first."""
        number = word.number
        found = [each for each in self._entries if number & each.fixed == each.ones and each.width >= word.width]
        if word.byte_order or any(each.width == word.width for each in found):
            found = [each for each in found if each.width == word.width]
        found.sort(key=lambda each: (not each.is_decoded, -each.fixed.bit_count(), each.owner.order()))
        hits: list[Hit] = []
        for entry in found:
            with self._skipped.if_faulty(entry.owner):
                hits.append(self._hit(entry, word))
        return hits

    def _entries_of(self, owner: Record) -> list[_Entry]:
        encodings = self._target.model(Encodings)
        if not owner.derives("Instruction"):
            sources: list[tuple[Record | None, Record]] = [(None, owner)]
        else:
            sources = encodings.by_mode(owner) if is_encoded(owner) else []
        entries = [_Entry(owner, found, mode) for mode, source in sources if (found := encodings.of(source))]
        return [each for each in entries if each.ones or (each.is_decoded and not each.encoding.layout.is_all_unset())]

    def _hit(self, entry: _Entry, word: Word) -> Hit:
        instruction = self._target.instruction(entry.instruction)
        values = _field_values(entry.encoding, word.number)
        operands = {each.name: each for each in encoded_operands(instruction, entry.encoding)}
        names = sorted(values, key=lambda name: operands[name].numbers.start if name in operands else len(operands))
        meanings = {name: self._meaning(operands[name], values[name]) for name in names if name in operands}
        assembly = one_line(AssemblyText(entry.instruction).text)
        predicates = [each.label for each in read_records(entry.encoding.record, "Predicates")]
        namespace = read_string(entry.encoding.record, "DecoderNamespace")
        remarks = [
            ", ".join(f"{name} = {meanings.get(name, values[name])}" for name in names),
            f"if {', '.join(predicates)}" if predicates else "",
            f"in HwMode {entry.mode.label}" if entry.mode else "",
            f"in namespace {namespace}" if namespace else "",
            "" if entry.is_decoded else "not decoded",
            word.byte_order,
        ]
        details: dict[str, object] = {
            "assembly": assembly,
            "word": f"0x{word.number:0{(entry.width + 3) // 4}x}",
            "operands": {name: meanings.get(name, values[name]) for name in names},
            "fields": {name: values[name] for name in names},
            "predicates": predicates,
            "mode": entry.mode and entry.mode.label,
            "namespace": namespace,
            "decoded": entry.is_decoded,
        }
        return Hit(entry.instruction.label, entry.owner, f'"{assembly}"  {"; ".join(filter(None, remarks))}', details)

    def _meaning(self, operand: EncodedOperand, value: int) -> str | int:
        """Returns a register's name, or a number with the sign that the operand's ImmLeaf asks for."""
        registers = [] if operand.has("EncoderMethod") else self._target.model(RegisterNumbers).of(operand.kind)
        names = [register.name for register, number in registers if number & operand.mask == value]
        if names:
            return " or ".join(names[:2]) + (" or others" if names[2:] else "")
        immediate = immediate_of(operand.kind, 64)
        negative = value - (1 << operand.mask.bit_length())
        is_signed = immediate and not immediate.is_transformed and immediate.accepts(value) is False
        return negative if is_signed and immediate and immediate.accepts(negative) else value


def _field_values(encoding: Encoding, word: int) -> dict[str, int]:
    values: dict[str, int] = {}
    for run in encoding.layout.runs:
        values[run.name] = values.get(run.name, 0) | (word >> run.position & mask_of(run.width)) << run.first
    return values
