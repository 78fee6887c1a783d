"""Finds the encodings that the decoder can't tell apart.

The decoder is a tree. Each step tests a field, and sorts the candidates by their value in it; those that leave any
of its bits open stay together. So two encodings that overlap are fine as long as some step parts them, and that
depends on the other candidates too. A step takes the first of these that there is:

1. Bits that all candidates fix.
2. A longest stretch of bits that some fix and others don't, if one candidate fixes the whole of it.
3. Among exactly three candidates, the lowest stretch that the first by name fixes.

Where several fields qualify, it takes the one with the most values, and of those the lowest.
"""

from typing import Final

from td_lsp.analysis.substitution.ordering import name_key
from td_lsp.backends.disassembler.candidates import Candidate
from td_lsp.machine.encodings.layout import lowest_bit, mask_of, stretches_of
from td_lsp.releases.encodings import EncodingTraits

_CANDIDATES_A_STEP: Final = 5000
_WORD_BITS: Final = 64
_WORD: Final = mask_of(_WORD_BITS)


class Steps:
    """Chooses the steps of one table's tree."""

    def __init__(self, candidates: list[Candidate], traits: EncodingTraits, is_exact: bool) -> None:
        """Unless it `is_exact`, it may take several steps as one where that parts the same candidates."""
        self._traits = traits
        self._is_exact = is_exact or any(candidate.fixed > _WORD for candidate in candidates)

    def field(self, candidates: list[Candidate], tested: int) -> int:
        """Returns the mask of the bits to test next, or 0."""
        by_all = -1
        by_any = 0
        reach = -1
        for candidate in candidates:
            by_all &= candidate.fixed
            by_any |= candidate.fixed
            reach &= candidate.reach
        if by_all != tested:
            # All of these are tested before any other, so their order matters only if a field can outgrow a word.
            return self._most_telling(candidates, by_all & ~tested) if self._is_exact else by_all & ~tested
        field = self._most_telling(candidates, by_any & ~by_all & reach)
        if not field and len(candidates) == 3:
            for candidate in sorted(candidates, key=self._rank):
                if stretches := stretches_of(candidate.fixed & ~tested & reach):
                    return stretches[0]
        return field

    def _most_telling(self, candidates: list[Candidate], bits: int) -> int:
        best = 0
        most = 0
        for field in stretches_of(bits):
            count = len({self._value(each, field) for each in candidates if each.fixed & field == field})
            if count > most:
                best, most = field, count
        return best

    def part(self, candidates: list[Candidate], field: int) -> tuple[dict[int, list[Candidate]], list[Candidate]]:
        """Returns them by their value in the field, and those that have none."""
        by_value: dict[int, list[Candidate]] = {}
        undecided: list[Candidate] = []
        for candidate in candidates:
            if candidate.fixed & field == field:
                by_value.setdefault(self._value(candidate, field), []).append(candidate)
            else:
                undecided.append(candidate)
        return by_value, undecided

    def _value(self, candidate: Candidate, field: int) -> int:
        """llvm-tblgen keeps a field's value in 64 bits."""
        value = candidate.ones & field
        if not self._is_exact:
            return value
        value >>= lowest_bit(field)
        while self._traits.folds_long_fields and value > _WORD:
            value = (value & _WORD) | (value >> _WORD_BITS)
        return value & _WORD

    def _rank(self, candidate: Candidate) -> tuple[int, bool, str]:
        """Shorter ones come first, and instructions before additional encodings."""
        owner = candidate.owner
        is_additional = not owner.derives("Instruction")
        return candidate.reach, is_additional, name_key(owner) if is_additional else owner.name


class ConflictSearch:
    """For one table."""

    def __init__(self, candidates: list[Candidate], traits: EncodingTraits) -> None:
        self._steps = Steps(candidates, traits, is_exact=False)
        self._pending: list[tuple[list[Candidate], int]] = [(candidates, 0)] if len(candidates) > 1 else []
        """Candidates that are still together, and the bits that were tested on the way."""
        self.conflicts: list[list[Candidate]] = []

    def advance(self) -> bool:
        """Works for a moment, and tells whether there is more to do."""
        work = 0
        while self._pending and work < _CANDIDATES_A_STEP:
            candidates, tested = self._pending.pop()
            work += len(candidates)
            field = self._steps.field(candidates, tested)
            if field:
                self._part(candidates, tested, field)
            else:
                self.conflicts.append(candidates)
        return bool(self._pending)

    def _part(self, candidates: list[Candidate], tested: int, field: int) -> None:
        by_value, undecided = self._steps.part(candidates, field)
        self._pending += [(group, tested | field) for group in by_value.values() if len(group) > 1]
        if len(undecided) > 1:
            self._pending.append((undecided, tested))
