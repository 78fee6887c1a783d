"""Keeps a worker's memory level, though its cyclic collector is off."""

import gc
import sys
from typing import Final

_GROWTH_UNTIL_FULL: Final = 2
_MOST_RECORDS_IN_A_QUICK_COLLECTION: Final = 200


class Garbage:
    """A full collection takes seconds on a large target. So what has lasted is frozen, and left out of the rest.

    The records that an edit replaces need none, since their cycles are cut. It remains as a last resort.
    """

    def __init__(self) -> None:
        self._live_blocks = 0
        self._records_made = 0

    def tidy(self, records_made: int) -> None:
        new_records, self._records_made = records_made - self._records_made, records_made
        if self._live_blocks and new_records <= _MOST_RECORDS_IN_A_QUICK_COLLECTION:
            gc.collect()
        self.collect_if_doubled()
        gc.freeze()

    def collect_if_doubled(self) -> None:
        """The first call only takes the measure."""
        blocks = sys.getallocatedblocks()
        if not self._live_blocks:
            self._live_blocks = blocks
        elif blocks > self._live_blocks * _GROWTH_UNTIL_FULL:
            self.collect_all()

    def expect_growth(self) -> None:
        """What a new root takes is no garbage, so the measure is taken again."""
        self._live_blocks = 0

    def collect_all(self) -> None:
        gc.unfreeze()
        gc.collect()
        gc.freeze()
        self._live_blocks = sys.getallocatedblocks()
