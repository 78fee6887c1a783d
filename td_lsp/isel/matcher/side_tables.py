"""What newer releases keep beside the table, and refer to by an index."""

from td_lsp.isel.matcher import numbers
from td_lsp.isel.matcher.table_type import TableType
from td_lsp.isel.matcher.unstable_sort import unstable_order


class TypeIndexes:
    """Numbers the types that are looked up by HwMode. The most used comes first, since it has opcodes of its own."""

    def __init__(self, uses: dict[TableType, int]) -> None:
        listed = sorted(uses, key=lambda each: each.key)
        ranked = [listed[position] for position in unstable_order([-uses[each] for each in listed])]
        self.numbers = {each: number for number, each in enumerate(ranked)}

    def of(self, wanted: TableType) -> int:
        """One that only instructions have is numbered when it is first written."""
        return self.numbers.setdefault(wanted, len(self.numbers))


class OperandLists:
    """The slots of each instruction's operands. A list that ends another shares its bytes."""

    def __init__(self, lists: set[tuple[int, ...]]) -> None:
        self.rows: list[bytes] = []
        # Read backwards, a list comes just before those that it ends.
        backwards = sorted({_encoded(slots)[::-1] for slots in lists if slots})
        self._offsets: dict[bytes, int] = {}
        waiting: list[bytes] = []
        end = 0
        for position, each in enumerate(backwards, 1):
            waiting.append(each[::-1])
            if position == len(backwards) or not backwards[position].startswith(each):
                self.rows.append(waiting[-1])
                end += len(each)
                self._offsets.update({tail: end - len(tail) for tail in waiting})
                waiting = []

    def offset(self, slots: tuple[int, ...]) -> int:
        return self._offsets[_encoded(slots)]


def _encoded(slots: tuple[int, ...]) -> bytes:
    encoded: list[int] = []
    for slot in slots:
        digits = numbers.unsigned_digits(slot)
        encoded += [digit | 128 for digit in digits[:-1]] + digits[-1:]
    return bytes(encoded)


class SideTables:
    def __init__(self, type_uses: dict[TableType, int], operand_lists: set[tuple[int, ...]]) -> None:
        self.types = TypeIndexes(type_uses)
        self.operands = OperandLists(operand_lists)
