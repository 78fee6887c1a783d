"""Statements that are put off until something asks for what they make, so that the first errors show early.

What a statement makes is guessed from its text. A wrong guess costs only time: all of them run in the end, and then
whatever missed one of their names runs again, as after an edit.
"""

import re
from collections.abc import Callable
from typing import Final

from td_lsp.analysis.program.unit import Unit
from td_lsp.analysis.program.written_parents import without_comments, words_like_parents
from td_lsp.analysis.records.templates import Class
from td_lsp.analysis.state.names import Names
from td_lsp.syntax.cuts import STATEMENT

_HEAD: Final = re.compile(r"(defm?|class|multiclass|foreach|let|if)\b\s*+(\w*+)(?:\s*+:\s*+(\w++))?")
_INNER_HEAD: Final = re.compile(r"\b(defm?|class|multiclass|defset|deftype)\b([^:;{]*+)")
_LOOP_VARIABLE: Final = re.compile(r"\bforeach\s+(\w+)")
_WORD: Final = re.compile(r"\w+")
_TEMPLATES: Final = ("class", "multiclass")
_ANY_NAME: Final = ""
_SHORTEST_INNER_STEM: Final = 3
_LONGEST_NAME: Final = 200

Index = dict[str, list[Unit]]


class Sleepers:
    def __init__(self, names: Names, run: Callable[[Unit], None]) -> None:
        self.makers: list[Unit] = []
        """Those that make records, in their order, whether or not they have been woken."""
        self.denials: set[tuple[Unit, str]] = set()
        """The names that an `!exists` did not find, each with the unit that asked."""
        self._names = names
        self._run = run
        self._asleep: set[Unit] = set()
        self._defs: Index = {}
        self._stems: Index = {}
        """By a part of the names that they make."""
        self._templates: Index = {}
        self._by_parent: Index = {}
        """A `def` is filed under its first parent alone, until its file proves to have members that are asked for."""
        self._paths_read_closely: set[str] = set()
        self._ancestors: dict[str, set[str]] = {}

    def accepts(self, unit: Unit) -> bool:
        """Takes a unit that is yet to run, unless it must run in its turn."""
        head = _HEAD.match(unit.piece.text) if unit.piece.kind == STATEMENT else None
        if head is None or _is_in_defset(unit):
            return False
        keyword, name, parent = head.groups("")
        if keyword in _TEMPLATES:
            _file(self._templates, name, unit)
        elif keyword == "def" and parent:
            _file(self._defs, name, unit)
            self._add_maker(unit, [parent])
        elif not self._files_by_inner_heads(unit, keyword == "let"):
            return False
        self._asleep.add(unit)
        return True

    def wake(self, unit: Unit) -> None:
        if unit in self._asleep:
            self._asleep.remove(unit)
            self._run(unit)

    def wake_template(self, name: str, before: int) -> None:
        self._wake_all(self._templates.get(name), before)

    def wake_record(self, name: str, before: int) -> None:
        """Tries the likeliest statements first, and stops once there is such a record."""
        self._wake_all(self._defs.get(name), before)
        records = self._names.records
        length = min(len(name), _LONGEST_NAME)
        for start in range(length):
            for end in range(length, start + (_SHORTEST_INNER_STEM - 1 if start else 0), -1):
                if name in records:
                    return
                self._wake_all(self._stems.get(name[start:end]), before)

    def wake_any_for(self, name: str, before: int) -> None:
        """Tries those whose text shows nothing of their names, such as `defm ""`. They may be many."""
        for unit in self._stems.get(_ANY_NAME, []):
            if name not in self._names.records and unit.position < before:
                self.wake(unit)

    def wake_members(self, class_name: str, before: int) -> None:
        makers = self._makers_of(class_name)
        paths = {unit.piece.source.path for unit in makers} - self._paths_read_closely
        if paths:
            self._file_by_all_parents(paths)
            makers = self._makers_of(class_name)
        self._wake_all(sorted(makers, key=_position), before)

    def _makers_of(self, class_name: str) -> list[Unit]:
        found = [units for parent, units in self._by_parent.items() if class_name in self._ancestors_of(parent)]
        return [unit for units in found for unit in units]

    def _file_by_all_parents(self, paths: set[str]) -> None:
        self._paths_read_closely |= paths
        for unit in self.makers:
            if unit.piece.source.path in paths and unit in self._asleep:
                for parent in self._parents_in(without_comments(unit))[1:]:
                    _file(self._by_parent, parent, unit)

    def _wake_all(self, units: list[Unit] | None, before: int) -> None:
        if units is not None:
            for unit in units:
                if unit.position < before:
                    self.wake(unit)

    def _files_by_inner_heads(self, unit: Unit, may_be_template: bool) -> bool:
        text = without_comments(unit)
        heads: list[tuple[str, str]] = _INNER_HEAD.findall(text)
        variables: list[str] = _LOOP_VARIABLE.findall(text) if "foreach" in text else []
        stems: list[str] = []
        for keyword, name in heads:
            words: list[str] = [word for word in _WORD.findall(name) if word not in variables]
            if keyword in _TEMPLATES and may_be_template and words and "{" not in text.partition(keyword)[0]:
                _file(self._templates, words[0], unit)
                return True
            if keyword not in ("def", "defm"):
                return False
            stems += words or ([_ANY_NAME] if name.strip() else [])
        for stem in dict.fromkeys(stems):
            _file(self._stems, stem, unit)
        if heads:
            self._add_maker(unit, self._parents_in(text))
        return bool(heads)

    def _add_maker(self, unit: Unit, parents: list[str]) -> None:
        self.makers.append(unit)
        for parent in parents:
            _file(self._by_parent, parent, unit)

    def _parents_in(self, text: str) -> list[str]:
        classes, multiclasses = self._names.classes, self._names.multiclasses
        words = words_like_parents(text)
        return [word for word in words if word in self._templates or word in classes or word in multiclasses]

    def _ancestors_of(self, template: str) -> set[str]:
        """Returns the classes of all that a class or a multiclass may make."""
        if template in self._ancestors:
            return self._ancestors[template]
        found = {template}
        words = [template]
        for word in words:
            known = self._ancestors.get(word)
            new = [parent for parent in self._parents_of(word) if parent not in found] if known is None else []
            found.update(known or new)
            words += new
        self._ancestors[template] = found
        return found

    def _parents_of(self, template: str) -> list[str]:
        awake = self._names.classes.get(template) or self._names.multiclasses.get(template)
        units = self._templates.get(template) or ([] if awake is None or isinstance(awake, Class) else [awake.unit])
        written = [parent for unit in units for parent in self._parents_in(without_comments(unit))]
        return written + awake.shape.parents if isinstance(awake, Class) else written


def _file(index: Index, key: str, unit: Unit) -> None:
    units = index.get(key)
    if units is None:
        index[key] = [unit]
    else:
        units.append(unit)


def _is_in_defset(unit: Unit) -> bool:
    block = unit.block
    while block is not None and block.defset is None:
        block = block.outer
    return block is not None


def _position(unit: Unit) -> int:
    return unit.position
