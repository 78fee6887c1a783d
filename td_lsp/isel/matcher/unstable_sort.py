"""Leaves equal items in the order in which `std::sort` of GNU's C++ library does. llvm-tblgen numbers types so."""

from typing import Final

_SHORT_RUN: Final = 16


def unstable_order(keys: list[int]) -> list[int]:
    """Returns the positions of the keys, lowest key first.

    Long runs are split round the median of three items, which shuffles equal ones. Short runs are sorted stably.
    """
    order = list(range(len(keys)))
    runs = [(0, len(keys))]
    while runs:
        start, end = runs.pop()
        if end - start > _SHORT_RUN:
            cut = _split(order, keys, start, end)
            runs += [(start, cut), (cut, end)]
    return sorted(order, key=keys.__getitem__)


def _split(order: list[int], keys: list[int], start: int, end: int) -> int:
    samples = [start + 1, (start + end) // 2, end - 1]
    chosen = samples[_median([keys[order[place]] for place in samples])]
    order[start], order[chosen] = order[chosen], order[start]
    pivot = keys[order[start]]
    low, high = start + 1, end - 1
    while True:
        while keys[order[low]] < pivot:
            low += 1
        while keys[order[high]] > pivot:
            high -= 1
        if low >= high:
            return low
        order[low], order[high] = order[high], order[low]
        low, high = low + 1, high - 1


def _median(three: list[int]) -> int:
    first, second, third = three
    if first < second:
        return 1 if second < third else 2 if first < third else 0
    return 0 if first < third else 2 if second < third else 1
