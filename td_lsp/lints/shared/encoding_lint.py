"""The base of the lints that look at encodings."""

from collections.abc import Callable, Iterator
from typing import ClassVar, Final

from td_lsp.analysis.faults import Fault
from td_lsp.analysis.program.memos import ByRecord, Groups, Once
from td_lsp.analysis.records.record import Record
from td_lsp.base.diagnostics import Diagnostic
from td_lsp.checks.protocol import Check, Options
from td_lsp.lints.shared.habits import Habits
from td_lsp.machine.encodings.encodings import Encoding, Encodings, is_encoded
from td_lsp.machine.encodings.operands import EncodedOperand, RegisterNumbers, encoded_operands
from td_lsp.machine.instructions.instruction import Instruction
from td_lsp.machine.rejection import found_in
from td_lsp.machine.target import Target

Peers = tuple[object, ...]
"""The keys of the groups of instructions with which one is compared."""
Suspicion = tuple[Peers, Callable[[], Diagnostic]]
"""Most turn out to be habits, so the diagnostic is made only on demand."""
ANY_REGISTER: Final = "any register"
"""The key of all instructions that have a register operand."""


class Subject:
    """One encoding of an instruction."""

    __slots__ = ("encoding", "instruction", "operands", "size")

    def __init__(self, instruction: Instruction, encoding: Encoding) -> None:
        self.instruction = instruction
        self.encoding = encoding
        self.operands = encoded_operands(instruction, encoding)
        self.size = encoding.record.get("Size")

    def peers(self) -> Peers:
        return ((self.encoding.record.get("DecoderNamespace"), self.size),)

    def peers_of(self, operand: EncodedOperand) -> Peers:
        """An operand is compared with those of its class, and of its class and name, in encodings of the same size."""
        return (operand.kind, self.size), (operand.kind, self.size, operand.name)


class _Census:
    """All lints are given a record in turn, so they share the work on the latest one."""

    def __init__(self, target: Target) -> None:
        self._target = target
        self.groups: Groups[object] = Groups(target.program)
        self._latest: Once[dict[Record, list[Subject]]] = Once(target.program, self._start)

    def subjects(self, record: Record) -> list[Subject]:
        latest = self._latest.get()
        if record not in latest:
            latest.clear()
            outer = self.groups.enter()
            try:
                latest[record] = self._read(record)
                keys = [key for subject in latest[record] for key in self._keys(subject)]
            finally:
                self.groups.leave(outer)
            self.groups.file(record, keys)
        return latest[record]

    def _start(self) -> dict[Record, list[Subject]]:
        self.groups.read()
        return {}

    def _read(self, record: Record) -> list[Subject]:
        encodings = self._target.model(Encodings)
        found = [encodings.of(source) for _, source in (encodings.by_mode(record) if is_encoded(record) else [])]
        return [
            Subject(self._target.instruction(record), each) for each in found if each and not each.layout.is_blank()
        ]

    def _keys(self, subject: Subject) -> list[object]:
        keys = [*subject.peers(), *[key for operand in subject.operands for key in subject.peers_of(operand)]]
        registers = self._target.model(RegisterNumbers)
        return [*keys, ANY_REGISTER] if any(registers.of(operand.kind) for operand in subject.operands) else keys


class EncodingLint(Check):
    """It keeps quiet about `Habits`."""

    subjects: ClassVar[tuple[str, ...]] = ("Instruction",)

    def __init__(self, target: Target, options: Options) -> None:
        super().__init__(target, options)
        self._census = target.model(_Census)
        self._suspicions: ByRecord[list[Suspicion]] = ByRecord(self.program, self._read)
        self._habits = Habits(self.program, self._census.groups)
        self._by_peers: Groups[Peers] = Groups(self.program)

    def suspect(self, subject: Subject) -> list[Suspicion]:
        raise NotImplementedError

    def check_record(self, record: Record) -> list[Diagnostic]:
        suspicions = self._suspicions.get(record)
        # The groups hold for as long as the suspicions do.
        self._by_peers.depend_on(self._suspicions)
        if suspicions:
            self._habits.note(record, [key for peers, _ in suspicions for key in peers], self._suspicions)
            self._by_peers.file(record, [peers for peers, _ in suspicions])
        else:
            del self._suspicions.entries[record]
        return []

    def check_whole(self) -> Iterator[list[Diagnostic]]:
        rare = {peers for peers in self._by_peers.all_keys() if not self._habits.excuse(list(peers))}
        records = sorted({record for peers in rare for record in self._by_peers.members(peers)}, key=Record.order)
        for record in records:
            yield [found_in(record, explain()) for peers, explain in self._suspicions.get(record) if peers in rare]

    def _read(self, record: Record) -> list[Suspicion]:
        try:
            return [each for subject in self._census.subjects(record) for each in self.suspect(subject)]
        except Fault:
            return []  # The back ends report it.
