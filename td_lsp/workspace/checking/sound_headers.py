"""Remembers on disk that headers have no errors, so that their fields are read once for all targets.

What is stored is a run of statements that was sound at the very start of a root, and so needs nothing before it.
Earlier text can then change its meaning in three ways only, and each ends our trust: by a clash of names, which shows
when the statements run; through an enclosing block; and through the operators that ask what else is defined.
"""

import hashlib
import os
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby, takewhile
from typing import Final

from td_lsp.analysis.program.unit import Unit
from td_lsp.base.diagnostics import Severity
from td_lsp.base.storage import Cache
from td_lsp.base.text import encode
from td_lsp.workspace.project import Project
from td_lsp.workspace.storage.paths import is_within

_SEEING_OPERATORS: Final = ("!exists", "!instances")


@dataclass(frozen=True)
class _Stretch:
    """Consecutive statements of one file."""

    units: list[Unit]
    digest: str
    """Empty for the root's own files, which change too often to be worth remembering."""
    sees_earlier_text: bool


class SoundHeaders:
    def __init__(self, project: Project, cache: Cache, units: Sequence[Unit]) -> None:
        self._project = project
        self._cache = cache
        by_file = groupby(units, key=lambda unit: unit.piece.source.path)
        self._stretches = [self._stretch(path, list(members)) for path, members in by_file]
        self.trusted: set[Unit] = set()
        """Their `check` would add nothing to their `diagnostics`."""
        index = 0
        while index < len(self._stretches):
            known = self._known_from(index)
            self.trusted.update(unit for stretch in known for unit in stretch.units)
            index += max(len(known), 1)
        leading = takewhile(lambda stretch: stretch.digest, self._stretches)
        self._stretches = list(leading)
        relevant = self.trusted.union(stretch.units[-1] for stretch in self._stretches)
        self._last = max(relevant, key=lambda unit: unit.position, default=None)

    def outlives(self, changed: Sequence[Unit]) -> bool:
        last = self._last
        return last is None or (last.alive and all(unit.position > last.position for unit in changed))

    def store(self) -> None:
        """Call it once every unit that is not trusted has been checked."""
        sound = list(takewhile(self._is_sound, self._stretches))
        if sound and sound[-1].units[-1] not in self.trusted:
            self._cache.store(self._key(sound[0]), " ".join(stretch.digest for stretch in sound).encode())

    def _stretch(self, path: str, units: list[Unit]) -> _Stretch:
        if is_within(path, os.path.dirname(self._project.root)):
            return _Stretch(units, "", True)
        text = "\0".join([unit.piece.text for unit in units])
        sees = any(operator in text for operator in _SEEING_OPERATORS)
        return _Stretch(units, hashlib.sha256(encode(text)).hexdigest(), sees)

    def _known_from(self, start: int) -> list[_Stretch]:
        first = self._stretches[start]
        if not first.digest or first.units[0].block is not None:
            return []
        stored = (self._cache.load(self._key(first)) or b"").decode(errors="replace").split()
        known: list[_Stretch] = []
        for stretch, digest in zip(self._stretches[start:], stored, strict=False):
            if stretch.digest != digest or (start > 0 and stretch.sees_earlier_text) or _fails_to_run(stretch):
                break
            known.append(stretch)
        return known

    def _is_sound(self, stretch: _Stretch) -> bool:
        unproven = (unit for unit in stretch.units if unit not in self.trusted)
        return not _fails_to_run(stretch) and all(unit.check() == list(unit.diagnostics) for unit in unproven)

    def _key(self, first: _Stretch) -> str:
        project = self._project
        return f"sound headers {project.llvm_version} {bool(project.release_doubt)} {project.limits} {first.digest}"


def _fails_to_run(stretch: _Stretch) -> bool:
    return any(found.level is Severity.ERROR for unit in stretch.units for found in unit.diagnostics)
