"""Keeps track of when llvm-tblgen would have learnt each value.

llvm-tblgen substitutes in stages: on parsing, after each parent, at each `defm` and loop, and when a def is complete.
Each time it folds whatever has become known, needed or not. That shows in two ways, which we call *effects*:
a `Class<arguments>` takes an anonymous number and runs its asserts, and an operator may fail.

What an earlier stage folded away is gone. So a `!cond`, a loop or a `!head` lets its unneeded parts take effect only
if it is decided by something that the current stage brought.
"""

from collections.abc import Iterable
from typing import Final

# The stages, as seen from the current one.
EARLIER: Final = 0
SUBSTITUTION: Final = 1
COMPLETION: Final = 2


class Stages:
    def __init__(self, exact: bool) -> None:
        self.is_prompt = exact
        """Whether every effect happens at its moment. Otherwise only errors matter, and they wait for the check."""
        self.current = SUBSTITUTION
        self.newest = EARLIER
        """The latest stage of anything that was read."""
        self.postponed = 0
        """Counts effects that had to wait for something unknown."""
        self.anonymous_reads = 0
        """Counts reads of a name with an anonymous number in it, which is no string until a def is complete."""
        self.final_lookups = 0
        """Counts answers that llvm-tblgen gives only to a complete record: `!instances`, or an `!exists` of 0."""
        self.late_variables = 0
        """A bit for each enclosing `!foreach` or the like whose items go in after the last look-up of records."""
        self._instantiated: set[str] = set()
        self._listed: set[str] = set()

    def note(self, stage: int) -> None:
        """Notes the read of a value that became known at that stage."""
        if stage > self.newest:
            self.newest = stage

    def note_anonymous_name(self) -> None:
        self.anonymous_reads += 1
        self.note(COMPLETION)

    def begin_reading(self) -> int:
        """Returns what `end_reading` needs."""
        outer = self.newest
        self.newest = EARLIER
        return outer

    def end_reading(self, outer: int) -> int:
        """Returns the latest stage of what was read since `begin_reading`."""
        stage = self.newest
        self.note(outer)
        return stage

    def ends_undecided(self, outer: int) -> bool:
        """Like `end_reading`, but returns whether no earlier stage knew all that was read."""
        return self.end_reading(outer) >= self.current

    def note_classes(self, instantiated: Iterable[str], listed: Iterable[str]) -> None:
        self._instantiated.update(instantiated)
        self._listed.update(listed)

    def is_instantiated(self, class_name: str) -> bool:
        """Whether some text has had `Class<arguments>` as a value, for that class or an heir."""
        return class_name in self._instantiated

    def lists_instances(self) -> bool:
        """Whether some `!instances` may list records of `Class<arguments>`."""
        return self.is_prompt and not self._listed.isdisjoint(self._instantiated)

    def becomes_prompt(self) -> bool:
        """Once an `!instances` can list records of `Class<arguments>`, the editor has to make them all, too."""
        if self.is_prompt or self._listed.isdisjoint(self._instantiated):
            return False
        self.is_prompt = True
        return True
