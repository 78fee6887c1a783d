"""The records that were added, removed and changed, field by field."""

import re
from dataclasses import dataclass
from typing import Final

from td_lsp.analysis.values.value import Bits
from td_lsp.base.spans import Location
from td_lsp.changes.causes import Causes
from td_lsp.changes.meanings import HELD, Meaning, ShapeMeaning

ADDED: Final = "added"
REMOVED: Final = "removed"
CHANGED: Final = "changed"
_DEEPEST_SHOWN: Final = 6
_LONGEST_LABEL: Final = 400


@dataclass(frozen=True)
class FieldChange:
    name: str
    old: str | None
    """None if that version has no such field."""
    new: str | None
    cause: Location
    """The edited line that it comes from, in the new text."""
    old_encoding: Bits | None
    new_encoding: Bits | None


@dataclass(frozen=True)
class RecordChange:
    name: str | None
    label: str
    change: str
    location: Location
    cause: Location
    fields: list[FieldChange]
    gained_classes: list[str]
    lost_classes: list[str]


class Records:
    """Those of one version that are within reach."""

    def __init__(self, meanings: list[Meaning], held: dict[str, Meaning]) -> None:
        self.named = {meaning.name: meaning for meaning in meanings if meaning.name is not None}
        self.nameless = [meaning for meaning in meanings if meaning.name is None]
        self.held = held


class RecordComparison:
    def __init__(self, old: Records, new: Records, causes: Causes) -> None:
        self._old = old
        self._new = new
        self._causes = causes
        self._held = old.held | new.held
        self._suspects: dict[tuple[ShapeMeaning, ShapeMeaning], list[str]] = {}

    def changes(self) -> list[RecordChange]:
        old, new = self._old.named, self._new.named
        pairs: list[tuple[Meaning | None, Meaning | None]] = [(old.get(name), new[name]) for name in new]
        pairs += [(old[name], None) for name in old if name not in new]
        pairs += _paired(self._old.nameless, self._new.nameless)
        changes = [self._change(before, after) for before, after in pairs]
        return [change for change in changes if change is not None]

    def _change(self, old: Meaning | None, new: Meaning | None) -> RecordChange | None:
        if old is None or new is None:
            only = old or new
            assert only is not None
            place, cause = only.record.span.locate(), self._causes.of([only.record], "", only.label)
            return RecordChange(only.name, only.label, ADDED if old is None else REMOVED, place, cause, [], [], [])
        fields = [self._field_change(old, new, name) for name in self._differing(old, new)]
        if not fields and old.shared.classes == new.shared.classes:
            return None
        gained = [name for name in new.shared.classes if name not in old.shared.classes]
        lost = [name for name in old.shared.classes if name not in new.shared.classes]
        cause = fields[0].cause if fields else self._causes.of([new.record, old.record], "", " ".join(gained + lost))
        return RecordChange(new.name, new.label, CHANGED, new.record.span.locate(), cause, fields, gained, lost)

    def _differing(self, old: Meaning, new: Meaning) -> list[str]:
        before, after = old.shared, new.shared
        suspects = self._suspects.get((before, after))
        if suspects is None:
            suspects = self._suspects[before, after] = [
                name
                for name in after.types | before.types
                if name not in after.constants
                or after.constants[name] != before.constants.get(name)
                or after.types[name] != before.types[name]
            ]
        return [
            name
            for name in suspects
            if old.value(name) != new.value(name) or before.types.get(name) != after.types.get(name)
        ]

    def _field_change(self, old: Meaning, new: Meaning, name: str) -> FieldChange:
        before, after = self._shown(old, new, name, 0)
        words = " ".join(set(re.findall(r"\w+", before or "")) ^ set(re.findall(r"\w+", after or "")))
        cause = self._causes.of([new.record, old.record], name, words)
        return FieldChange(name, before, after, cause, old.encoding(name), new.encoding(name))

    def _shown(self, old: Meaning, new: Meaning, name: str, depth: int) -> tuple[str | None, str | None]:
        """Returns the two values, with as much as is needed to tell them apart."""
        old_text, new_text = old.value(name), new.value(name)
        before = None if old_text is None else _spelt(old_text, self._old.held, 0)
        after = None if new_text is None else _spelt(new_text, self._new.held, 0)
        if old_text is None or new_text is None or before != after:
            return before, after
        if old_text == new_text:
            return f"{old.shared.types[name]} {before}", f"{new.shared.types[name]} {after}"
        for old_digest, new_digest in zip(HELD.findall(old_text), HELD.findall(new_text), strict=False):
            if old_digest != new_digest:
                inner = self._shown_inside(self._held[old_digest], self._held[new_digest], depth + 1)
                return f"{before} where {inner[0]}", f"{after} where {inner[1]}"
        return before, after

    def _shown_inside(self, old: Meaning, new: Meaning, depth: int) -> tuple[str, str]:
        owner = " ".join(new.record.shape.parents[:1])
        names = self._differing(old, new)
        if not names or depth > _DEEPEST_SHOWN:
            return f"{owner} : {', '.join(old.shared.classes)}", f"{owner} : {', '.join(new.shared.classes)}"
        before, after = self._shown(old, new, names[0], depth)
        return (
            f"{owner}.{names[0]} = {before or '(no such field)'}",
            f"{owner}.{names[0]} = {after or '(no such field)'}",
        )


def _spelt(text: str, held: dict[str, Meaning], depth: int) -> str:
    """Writes each anonymous record as `Class<arguments>`."""
    if "\0" not in text:
        return text
    parts = HELD.split(text)
    for index in range(1, len(parts), 2):
        label = held[parts[index]].label
        is_too_much = depth >= _DEEPEST_SHOWN or (depth > 0 and len(text) + len(label) > _LONGEST_LABEL)
        parts[index] = label.partition("<")[0] + "<...>" if is_too_much else _spelt(label, held, depth + 1)
    return "".join(parts)


def _paired(old: list[Meaning], new: list[Meaning]) -> list[tuple[Meaning | None, Meaning | None]]:
    """Leaves out equal anonymous records. Where a class has as many others on both sides, they pair up in order."""
    unmatched: dict[str, list[Meaning]] = {}
    for meaning in reversed(old):
        unmatched.setdefault(meaning.digest(), []).append(meaning)
    come: dict[str, list[Meaning]] = {}
    for meaning in new:
        equal = unmatched.get(meaning.digest())
        if equal:
            equal.pop()
        else:
            come.setdefault(meaning.label, []).append(meaning)
    left = {meaning for meanings in unmatched.values() for meaning in meanings}
    gone: dict[str, list[Meaning]] = {}
    for meaning in old:
        if meaning in left:
            gone.setdefault(meaning.label, []).append(meaning)
    pairs: list[tuple[Meaning | None, Meaning | None]] = []
    for label in gone | come:
        before, after = gone.get(label, []), come.get(label, [])
        if len(before) == len(after):
            pairs += [(meaning, after[index]) for index, meaning in enumerate(before)]
        else:
            pairs += [(meaning, None) for meaning in before]
            pairs += [(None, meaning) for meaning in after]
    return pairs
