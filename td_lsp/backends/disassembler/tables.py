"""Sorts candidates into the decoder's tables: one for each namespace, size and HwMode."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Final

from td_lsp.analysis.faults import Fault
from td_lsp.analysis.program.memos import ByGroup, Groups
from td_lsp.analysis.records.reading import read_string
from td_lsp.analysis.records.record import Record
from td_lsp.backends.disassembler.candidates import Candidate
from td_lsp.backends.disassembler.conflicts import explain
from td_lsp.backends.disassembler.jumps import overlong_jumps
from td_lsp.backends.disassembler.lengths import overrun_lengths
from td_lsp.backends.disassembler.search import ConflictSearch
from td_lsp.base.diagnostics import Diagnostic
from td_lsp.machine.encodings.encodings import Encodings
from td_lsp.machine.hw_modes import DEFAULT_NAME
from td_lsp.machine.target import Target

_Key = tuple[str, int, str]
"""A namespace, a size and the name of a mode."""
_NO_MODES: Final = [DEFAULT_NAME]


class _Shelf:
    """The candidates of one key. It stays the same object until they change."""

    def __init__(self, candidates: list[Candidate]) -> None:
        self.candidates = candidates


class Tables:
    """`suppression` is the level of `-suppress-per-hwmode-duplicates`, and `is_large` is `-large-decoder-table`."""

    def __init__(
        self, target: Target, candidates_of: Callable[[Record], list[Candidate]], suppression: str, is_large: bool
    ) -> None:
        self._target = target
        self._candidates_of = candidates_of
        self._suppression = suppression
        self._owners: Groups[_Key] = Groups(target.program)
        self._shelves: ByGroup[_Key, _Shelf] = ByGroup(target.program, self._owners, self._fill_shelf)
        self._selections: Groups[Record] = Groups(target.program)
        self._searches: dict[frozenset[_Shelf], ConflictSearch] = {}
        self._limits_jumps = target.release.encodings.limits_decoder_jumps and not is_large
        self._overflows: dict[frozenset[_Shelf], list[Diagnostic]] = {}

    def file(self, owner: Record) -> None:
        selection = owner.get("EncodingInfos") if owner.has("EncodingInfos") else None
        if isinstance(selection, Record):
            self._selections.file(owner, [selection])  # If it is written in place, the program may not list it.
        if not self._target.release.encodings.rejects_conflicts:
            return
        outer = self._owners.enter()  # The groups hold for as long as the candidates do.
        try:
            candidates = self._candidates_of(owner)
        finally:
            self._owners.leave(outer)
        self._owners.file(owner, [_key_of(candidate) for candidate in candidates])

    def conflicts(self) -> Iterator[list[Diagnostic]]:
        """Searches only the tables whose shelves have changed."""
        earlier, self._searches = self._searches, {}
        for shelves in self._tables():
            self._searches[shelves] = earlier.get(shelves) or ConflictSearch(
                [candidate for shelf in shelves for candidate in shelf.candidates], self._target.release.encodings
            )
        found: list[Diagnostic] = []
        for search in list(self._searches.values()):
            while search.advance():
                yield []
            for conflict in search.conflicts:
                found += explain(conflict)
        # Encodings that serve in all modes meet in each mode's table.
        yield sorted(dict.fromkeys(found), key=lambda problem: problem.message)

    def overflows(self) -> Iterator[list[Diagnostic]]:
        traits = self._target.release.encodings
        earlier, self._overflows = self._overflows, {}
        for shelves in self._tables() if self._limits_jumps else []:
            candidates = [candidate for shelf in shelves for candidate in shelf.candidates]
            self._overflows[shelves] = earlier[shelves] if shelves in earlier else overlong_jumps(candidates, traits)
            yield []
        found = {each.span: each for found in self._overflows.values() for each in found}
        yield sorted(found.values(), key=lambda problem: problem.message)
        if traits.overruns_length_table and self._target.model(Encodings).variable_length_instructions():
            modes = self._modes_by_namespace()
            yield overrun_lengths(self._target, self._candidates_of, lambda record: self._copies(record, modes))

    def _copies(self, instruction: Record, modes: dict[str, set[str]]) -> int:
        return len(self._shared_modes(read_string(instruction, "DecoderNamespace"), modes))

    def _tables(self) -> list[frozenset[_Shelf]]:
        target = self._target
        is_one_size = target.release.encodings.compares_all_lengths and bool(
            target.model(Encodings).variable_length_instructions()
        )
        modes = self._modes_by_namespace()
        tables: dict[_Key, list[_Shelf]] = {}
        for key in self._owners.all_keys():
            namespace, size, own_mode = key
            for mode in [own_mode] if own_mode else self._shared_modes(namespace, modes):
                tables.setdefault((namespace, 0 if is_one_size else size, mode), []).append(self._shelves.get(key))
        return list(dict.fromkeys([frozenset(shelves) for shelves in tables.values()]))

    def _shared_modes(self, namespace: str, modes: dict[str, set[str]]) -> list[str]:
        """Returns the modes whose tables get an encoding that serves in all."""
        if self._suppression == "O2":
            return _NO_MODES
        if self._suppression == "O1":
            return list(modes.get(namespace, ())) or _NO_MODES
        return list({mode for names in modes.values() for mode in names}) or _NO_MODES

    def _modes_by_namespace(self) -> dict[str, set[str]]:
        modes: dict[str, set[str]] = {}
        counts_unused = self._target.release.encodings.counts_unused_modes
        listed = self._target.program.derived("HwModeSelect") if counts_unused else []
        for selection in {*listed, *self._selections.all_keys()}:
            with suppress(Fault):  # It is reported where the selection is defined or used.
                for mode, record in self._target.hw_modes().pairs(selection):
                    if record.derives("InstructionEncoding"):
                        modes.setdefault(read_string(record, "DecoderNamespace"), set()).add(mode.name)
        return modes

    def _fill_shelf(self, key: _Key, owners: list[Record]) -> _Shelf:
        return _Shelf([each for owner in owners for each in self._candidates_of(owner) if _key_of(each) == key])


def _key_of(candidate: Candidate) -> _Key:
    return candidate.namespace, candidate.size, candidate.mode
