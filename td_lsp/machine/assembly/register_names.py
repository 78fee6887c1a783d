"""What registers are called in assembly."""

from typing import Final

from td_lsp.analysis.faults import Fault
from td_lsp.analysis.program.memos import Once
from td_lsp.analysis.records.reading import read_records, read_string, read_strings
from td_lsp.analysis.records.record import Record
from td_lsp.machine.registers.sets import Register
from td_lsp.machine.target import Target

_BLANKS: Final = " \t\n\v\f\r"


class RegisterNames:
    def __init__(self, target: Target) -> None:
        self._target = target
        self._all: Once[dict[str, Record]] = Once(target.program, self._read_all)

    def owner(self, name: str) -> Record | None:
        """Returns the def of the first register in the enum with that name. A tuple without one has the empty name."""
        return self._all.get().get(name)

    def owners(self) -> list[Record]:
        """Returns the Register and RegisterTuples defs, in the order in which they are defined."""
        program = self._target.program
        return sorted(program.derived("Register") + program.derived("RegisterTuples"), key=Record.order)

    def names(self, owner: Record) -> list[str]:
        """Returns the name of each register that a def makes, or none if its own check finds it faulty."""
        try:
            if owner.derives("Register"):
                return [read_string(owner, "AsmName")]
            count = len(self._target.bank().sets.members.get(owner))
            return read_strings(owner, "RegAsmNames")[:count] or [""] * count
        except Fault:
            return []

    def alternative_names(self, owner: Record) -> list[str]:
        """A tuple has those of its first register."""
        if owner.derives("Register"):
            return [name.strip(_BLANKS) for name in read_strings(owner, "AltNames")]
        tuples = self._target.bank().sets.members.get(owner)
        return [name for register in tuples for name in self.alternative_names(register.first_def())]

    def names_under(self, index: Record, owner: Record) -> list[str]:
        """Returns the alternative name that a Register has for a RegAltNameIndex, if any."""
        indices = read_records(owner, "RegAltNameIndices") if owner.derives("Register") else []
        return self.alternative_names(owner)[indices.index(index) :][:1] if index in indices else []

    def _read_all(self) -> dict[str, Record]:
        sharing: dict[str, list[Record]] = {}
        for owner in self.owners():
            for name in self.names(owner):
                sharing.setdefault(name, []).append(owner)
        return {name: self._first_in_enum(owners) for name, owners in sharing.items()}

    def _first_in_enum(self, owners: list[Record]) -> Record:
        declared = [owner for owner in owners if owner.derives("Register")]
        if len(declared) < 2:
            return (declared or owners)[0]
        return min([self._target.bank().sets.register(owner) for owner in declared], key=Register.enum_key).record
