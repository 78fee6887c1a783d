"""The inputs on which a claim is tried: small ones first, since they explain best, then edges and seeded ones."""

from collections.abc import Iterator
from itertools import islice, product
from random import Random
from typing import Final

from td_lsp.isel.meaning.bits import Bits, exact
from td_lsp.isel.meaning.claims import Claim
from td_lsp.isel.meaning.sources import Input, Inputs
from td_lsp.machine.encodings.layout import mask_of

_SMALL: Final = 3
_MOST_SMALL_TRIALS: Final = 27
_SEEDED_TRIALS: Final = 40
_EDGE_WIDTHS: Final = (8, 16, 32, 64)
_BYTES: Final = (0x80, 0x01, 0x7F, 0x00)


def samples(claim: Claim) -> Iterator[tuple[Inputs, int]]:
    """Yields the inputs, with the byte that fills memory."""
    random = Random(0)
    names = [each.name for each in claim.inputs]
    pools = [_pool(each, claim.constants, random) for each in claim.inputs]
    rows = [list(row) for row in islice(product(*[pool[:_SMALL] for pool in pools]), _MOST_SMALL_TRIALS)]
    if pools and all(pools):
        rows += [[random.choice(pool) for pool in pools] for _ in range(_SEEDED_TRIALS)]
    for number in range(max(len(rows), len(_BYTES)) if rows else 0):
        yield dict(zip(names, rows[number % len(rows)], strict=True)), _BYTES[number % len(_BYTES)]


def _pool(wanted: Input, constants: list[int], random: Random) -> list[Bits]:
    width = wanted.width
    values = [0, 1, -1, 2, 3, 5, width - 1]
    values += [constant + step for constant in constants for step in (-1, 0, 1)]
    if wanted.tests:
        values += wanted.tests[0].samples()
    else:
        edges = [edge for edge in _EDGE_WIDTHS if edge <= width]
        values += [value for edge in edges for value in (mask_of(edge - 1), 1 << (edge - 1), mask_of(edge))]
        values += [random.getrandbits(width) for _ in range(4)]
    distinct = [exact(value, width) for value in dict.fromkeys([value & mask_of(width) for value in values])]
    return [bits for bits in distinct if wanted.accepts(bits)]
