"""What a node's printed memory operand says: `<(volatile load (s8) from %ir.p, align 2), sext from i8>`."""

import re
from dataclasses import dataclass
from typing import Final

from td_lsp.isel.debugger.dag import DagNode

_QUOTED: Final = re.compile(r'"[^"]*"|`[^`]*`')
_OPERAND: Final = re.compile(
    r"<\((?P<words>[\w\"() -]*?\b(?:load|store)\b[a-z_ \"()]*?) (?P<size>\(<|\([spif]\d|\d|unknown-size)"
)
_SIZE: Final = re.compile(r"\((?:<(\d{1,9}) x )?[sif](\d{1,9})>?\)|(\d{1,9})\b")
_ALIGNMENT: Final = re.compile(r", align (\d{1,19})")
_ADDRESS_SPACE: Final = re.compile(r", addrspace (\d{1,9})")
_CONVERSION: Final = re.compile(r", (anyext|sext|zext|trunc) (?:from|to) (\w+)")
_INDEXING: Final = re.compile(r", <((?:pre|post)-(?:inc|dec))>")
_TRAIT: Final = re.compile(r"\b(expanding|compressing|unsigned|signed|unscaled|scaled)(?=[ ,>])")
_ORDERINGS: Final = ("unordered", "monotonic", "acquire", "release", "acq_rel", "seq_cst")


@dataclass(frozen=True)
class Access:
    """A field is None where the log does not tell."""

    words: frozenset[str] | None
    """`volatile`, `non-temporal`, `load`, `store` and so on."""
    orderings: tuple[str, ...] | None
    bits: int | None
    alignment: int | None
    address_space: int | None
    conversion: str
    """`anyext`, `sext`, `zext`, `trunc` or nothing."""
    converted_type: str
    indexing: str
    traits: frozenset[str]


def access_of(node: DagNode) -> Access:
    details = _QUOTED.sub('""', node.details)
    conversion = _CONVERSION.search(details)
    indexing = _INDEXING.search(details)
    operand = _OPERAND.match(details)
    words = operand["words"].split() if operand else None
    bits = _bits(details, operand.start("size")) if operand else None
    alignment = _ALIGNMENT.search(details)
    address_space = _ADDRESS_SPACE.search(details)
    return Access(
        words=None if words is None else frozenset(words),
        orderings=None if words is None else tuple(word for word in words if word in _ORDERINGS),
        bits=bits,
        # The alignment is printed only where it differs from the size.
        alignment=int(alignment[1]) if alignment else bits and (bits + 7) // 8,
        address_space=int(address_space[1]) if address_space else 0 if operand else None,
        conversion=conversion[1] if conversion else "",
        converted_type=conversion[2] if conversion else "",
        indexing=indexing[1] if indexing else "",
        traits=frozenset(_TRAIT.findall(details.rpartition(")")[2])),
    )


def memory_operand(node: DagNode) -> str:
    """Returns the part in parentheses, which an instruction inherits."""
    return node.details[1 : node.details.rfind(")") + 1] if node.details.startswith("<(") else ""


def _bits(details: str, start: int) -> int | None:
    size = _SIZE.match(details, start)
    if not size:
        return None
    return int(size[3]) * 8 if size[3] else int(size[1] or 1) * int(size[2])
