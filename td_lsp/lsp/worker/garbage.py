"""Keeps a worker's memory level, though its cyclic collector is off."""

import gc
import sys
from typing import Final

_GROWTH_UNTIL_FULL: Final = 1.4
_MOST_BLOCKS_IN_A_QUICK_COLLECTION: Final = 100_000


class Garbage:
    """A full collection takes seconds on a large target. So what has lasted is frozen, and left out of the rest."""

    def __init__(self) -> None:
        self._live_blocks = 0
        self._frozen_blocks = 0

    def tidy(self) -> None:
        blocks = sys.getallocatedblocks()
        if not self._live_blocks:
            self._live_blocks = blocks
        elif blocks > self._live_blocks * _GROWTH_UNTIL_FULL:
            gc.unfreeze()
            gc.collect()
            blocks = self._live_blocks = sys.getallocatedblocks()
        elif blocks - self._frozen_blocks < _MOST_BLOCKS_IN_A_QUICK_COLLECTION:
            gc.collect()
            return
        gc.freeze()
        self._frozen_blocks = blocks
