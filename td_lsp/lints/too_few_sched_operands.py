"""Instructions whose scheduling lists leave out an operand, although the target has the habit of listing them all."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import ClassVar, Final

from td_lsp.analysis.faults import Fault
from td_lsp.analysis.program.memos import ByGroup, Groups
from td_lsp.analysis.records.reading import read_bit, read_records
from td_lsp.analysis.records.record import Record
from td_lsp.base.diagnostics import Diagnostic, Label, Rule, Severity
from td_lsp.base.name_lists import few_of
from td_lsp.checks.protocol import KITE, Check, Options
from td_lsp.machine.instructions.operands import Operand
from td_lsp.machine.registers.relations import class_of
from td_lsp.machine.rejection import found_in
from td_lsp.machine.scheduling.classes import has_write, operand_read_writes, sched_class
from td_lsp.machine.scheduling.definitions import Definitions, is_write
from td_lsp.machine.scheduling.instrws import InstRWs
from td_lsp.machine.scheduling.models import MachineModel
from td_lsp.machine.scheduling.schedule import Schedule, supports
from td_lsp.machine.target import Target

_NAND: Final = KITE + 'def NAND : KiteInst<(outs GPR:$rd), (ins GPR:$rs1, GPR:$rs2), "nand $rd, $rs1, $rs2">, Sched<'
MISSING_SCHED_READ: Final = Rule(
    "missing-sched-read",
    Severity.HINT,
    "An instruction lists fewer SchedReads than those with the same inputs",
    "Reads go to the input registers in order. A register without one gets no ReadAdvance, so the scheduler misses "
    "that forwarding. It is reported where at least four in five such instructions have a read for each register.",
    faulty=_NAND + "[WriteALU, ReadALU]>;",
    fixed=_NAND + "[WriteALU, ReadALU, ReadALU]>;",
)
_DIVIDE: Final = KITE + 'def DIVREM : KiteInst<(outs GPR:$q, GPR:$r), (ins GPR:$rs), "divrem $q, $r, $rs">, Sched<'
MISSING_SCHED_WRITE: Final = Rule(
    "missing-sched-write",
    Severity.HINT,
    "An instruction has more results than a model gives it SchedWrites",
    "Writes go to the results in order. A result without one gets a default latency, and if the model is complete, a "
    "compiler with assertions stops with `DefIdx exceeds machine model writes`.",
    faulty=_DIVIDE + "[WriteALU, ReadALU]>;",
    fixed=_DIVIDE + "[WriteALU, WriteALU, ReadALU]>;",
)
_HABIT: Final = 4
"""How many instructions must do it right for each that is reported."""
_Inputs = tuple[Record, ...]


class TooFewSchedOperands(Check):
    subjects: ClassVar[tuple[str, ...]] = ("Instruction",)
    rules: ClassVar[tuple[Rule, ...]] = (MISSING_SCHED_READ, MISSING_SCHED_WRITE)

    def __init__(self, target: Target, options: Options) -> None:
        super().__init__(target, options)
        self._schedule = target.model(Schedule)
        self._by_inputs: Groups[_Inputs] = Groups(self.program)
        self._short_of_reads: ByGroup[_Inputs, list[Diagnostic]] = ByGroup(self.program, self._by_inputs, self._reads)
        self._by_results: Groups[int] = Groups(self.program)
        """Those that have several."""

    def check_record(self, record: Record) -> list[Diagnostic]:
        with suppress(Fault):  # The back ends report it.
            if read_bit(record, "hasNoSchedulingInfo") or record.get("Namespace") == "TargetOpcode":
                return []
            instruction = self.target.instruction(record)
            results, inputs = instruction.operands[: instruction.num_defs], instruction.operands[instruction.num_defs :]
            if has_write(sched_class(record)[1]) and _registers(inputs) and not instruction.is_variadic:
                self._by_inputs.file(record, [tuple([operand.record for operand in inputs])])
            # The further results of a pseudo are mostly scratch registers, which nothing waits for.
            if _registers(results) > 1 and not instruction.flag("isPseudo"):
                self._by_results.file(record, [_registers(results)])
        return []

    def check_whole(self) -> Iterator[list[Diagnostic]]:
        for _ in self._schedule.prepare():
            yield []
        yield [found for key in self._by_inputs.crowded_keys() for found in self._short_of_reads.get(key)]
        results = {each: count for count in self._by_results.all_keys() for each in self._by_results.members(count)}
        short: dict[Record, dict[Record, tuple[MachineModel, int]]] = {}
        for model in self._schedule.models() if results else []:
            for source, instruction, writes in self._short_of_writes(model, results):
                short.setdefault(source, {}).setdefault(instruction, (model, writes))
            yield []
        yield [_too_few_writes(source, instructions, results) for source, instructions in short.items()]

    def _reads(self, _inputs: _Inputs, members: list[Record]) -> list[Diagnostic]:
        first = self.target.instruction(members[0])
        wanted = _registers(first.operands[first.num_defs :])
        counts = {each: len([entry for entry in sched_class(each)[1] if not is_write(entry)]) for each in members}
        full = [each for each in members if counts[each] == wanted]
        short = [each for each in members if counts[each] < wanted]
        if len(full) < _HABIT * len(short):
            return []
        return [_too_few_reads(each, counts[each], wanted, full) for each in short]

    def _short_of_writes(self, model: MachineModel, results: dict[Record, int]) -> list[tuple[Record, Record, int]]:
        """Returns the def that schedules each such instruction, the instruction, and its number of writes."""
        by_name = {each.name: each for each in results}
        sources = {each: each for each in results}
        for instrw in reversed(self.target.model(Definitions).instrws.get().of(model.key)):
            for name in by_name.keys() & self.target.model(InstRWs).coverage(instrw).names:
                sources[by_name[name]] = instrw
        counts: dict[tuple[Record, ...], int] = {}
        found: list[tuple[Record, Record, int]] = []
        tally: Counter[bool] = Counter()
        for instruction, source in sources.items():
            with suppress(Fault):
                listed = sched_class(source)[1] if source is instruction else operand_read_writes(source)
                if listed not in counts:
                    timings = [each for each in self._schedule.timings(listed, model) if each.is_supported]
                    counts[listed] = max([len(each.operands) for each in timings], default=0)
                if counts[listed] and supports(model, read_records(instruction, "Predicates")):
                    tally[counts[listed] < results[instruction]] += 1
                    if counts[listed] < results[instruction]:
                        found.append((source, instruction, counts[listed]))
        # A lone instruction shows no habit either way.
        return found if tally[False] >= _HABIT * (tally[True] - 1) else []


def _registers(operands: list[Operand]) -> int:
    """Counts the machine operands that are registers. Predicates and optional defs need no entry."""
    parts = [
        part for operand in operands if not operand.has_default for part in operand.sub_operands or [operand.record]
    ]
    return len([part for part in parts if class_of(part) is not None])


def _too_few_reads(instruction: Record, count: int, wanted: int, full: list[Record]) -> Diagnostic:
    message = (
        f"'{instruction.label}' reads {wanted} register{'s' * (wanted > 1)}, but its SchedRW has a read for {count}. "
        f"{len(full)} instructions with the same inputs have one for each"
    )
    labels = (Label(full[0].span_of("SchedRW"), f"as {full[0].label} does"),)
    return found_in(instruction, Diagnostic(MISSING_SCHED_READ, instruction.span, message, labels))


def _too_few_writes(
    source: Record, short: dict[Record, tuple[MachineModel, int]], results: dict[Record, int]
) -> Diagnostic:
    first = min(short, key=Record.order)
    model, writes = short[first]
    names = few_of([f"'{each.label}'" for each in sorted(short, key=Record.order)], 2)
    message = (
        f"{model.name} has too few SchedWrites for {names}: {writes} for {results[first]} results, "
        "so the rest get a default latency"
    )
    labels = () if source is first else (Label(first.span, "the instruction"),)
    return found_in(source, Diagnostic(MISSING_SCHED_WRITE, source.span, message, labels))
