"""Processors, the models that they use, and the parts of a model that only llvm-mca reads."""

from collections.abc import Iterator
from contextlib import suppress
from typing import ClassVar, Final

from td_lsp.analysis.faults import Fault
from td_lsp.analysis.records.reading import read_int, read_optional_record, read_string
from td_lsp.analysis.records.record import Record
from td_lsp.backends.shared.scheduling.repeats import repeats
from td_lsp.base.diagnostics import Diagnostic, Label, Rule, Severity
from td_lsp.checks.protocol import KITE, Check
from td_lsp.machine.fields import read_fields
from td_lsp.machine.rejection import problems_of, rejection
from td_lsp.machine.scheduling.definitions import Definitions
from td_lsp.machine.scheduling.models import MachineModels, model_key, model_of_processor
from td_lsp.machine.scheduling.rules import INVALID_PROC_RESOURCE, INVALID_SCHED_MODEL

DUPLICATE_PROCESSOR: Final = Rule(
    "duplicate-processor",
    Severity.ERROR,
    "Two processors have one name.",
    faulty=KITE + 'def : ProcessorModel<"kite64", KiteModel, [Feature64Bit]>;',
    fixed=KITE + 'def : ProcessorModel<"kite64-lean", KiteModel, [Feature64Bit]>;',
)
_SPARE: Final = (
    KITE + "def SpareModel : SchedMachineModel { let CompleteModel = false; }\n"
    "let SchedModel = SpareModel in\ndef : InstRW<[WriteALU], (instrs LUI)>;\n"
)
UNUSED_SCHED_MODEL: Final = Rule(
    "unused-sched-model",
    Severity.WARNING,
    "A model has defs, but no processor uses it.",
    "llvm-tblgen knows only the models of processors. For a def of any other it reads out of bounds: it may pass, "
    "crash, or give the def to another model, and not the same on each run.",
    faulty=_SPARE,
    fixed=_SPARE + 'def : ProcessorModel<"spare", SpareModel, []>;',
)
_SINGLE_PARTS: Final = ("RetireControlUnit", "LoadQueue", "StoreQueue")
_PARTS: Final = ("RegisterFile", "RetireControlUnit", "MemoryQueue")


class ProcessorsCheck(Check):
    subjects: ClassVar[tuple[str, ...]] = ("Processor",)
    rules: ClassVar[tuple[Rule, ...]] = (DUPLICATE_PROCESSOR, UNUSED_SCHED_MODEL, INVALID_SCHED_MODEL)

    def check_record(self, record: Record) -> list[Diagnostic]:
        read_string(record, "Name")
        read_fields(model_of_processor(record).record, "UnsupportedFeatures CompleteModel")
        return []

    def check_whole(self) -> Iterator[list[Diagnostic]]:
        yield repeats(DUPLICATE_PROCESSOR, self.program.derived("Processor"), _name_taken)
        if self.program.may_have_lost("Processor") or not self.target.model(MachineModels).is_sound():
            return
        definitions = self.target.model(Definitions)
        for _ in definitions.prepare():
            yield []
        members: dict[Record | None, Record] = {}
        for index in [*definitions.of_costs(), definitions.instrws, definitions.own_reads]:
            for key, records in index.get().by_model.items():
                members.setdefault(key, records[0])
        for part in [part for name in (*_PARTS, "STIPredicate") for part in self.program.derived(name)]:
            with suppress(Fault):
                members.setdefault(read_optional_record(part, "SchedModel"), part)
        for key, member in members.items():
            if key is not None and self.target.model(MachineModels).find(key) is None:
                yield [_unused(key, member, definitions.itinrws.get().of(key))]


class ProcessorPartsCheck(Check):
    subjects: ClassVar[tuple[str, ...]] = _PARTS

    def check_record(self, record: Record) -> list[Diagnostic]:
        found = problems_of(model_key, record)
        return found + problems_of(_check_register_file, record) if record.derives("RegisterFile") else found

    def check_whole(self) -> Iterator[list[Diagnostic]]:
        for name in _SINGLE_PARTS:
            yield self._repeats(name)

    def _repeats(self, name: str) -> list[Diagnostic]:
        def claim(part: Record) -> str:
            return f"Expected a single {name} definition: {model_key(part).label} already has one"

        return repeats(INVALID_PROC_RESOURCE, self.program.derived(name), claim)


def _name_taken(processor: Record) -> str:
    return f"Processor `{read_string(processor, 'Name')}` is already defined"


def _unused(model: Record, member: Record, itinrws: list[Record]) -> Diagnostic:
    note = f'Add one: def : ProcessorModel<"name", {model.label}, []>;'
    if itinrws:
        message = f"Undefined SchedMachineModel {model.label}: it has an ItinRW, but no processor uses it"
        rule, member = INVALID_SCHED_MODEL, itinrws[0]
    else:
        message = f"No processor uses {model.label}, and llvm-tblgen may crash on its defs"
        rule = UNUSED_SCHED_MODEL
    return rejection(rule, model, model.span, message, (Label(member.span, "this belongs to it"),), (note,)).diagnostic


def _check_register_file(record: Record) -> None:
    read_fields(
        record, "MaxMovesEliminatedPerCycle AllowZeroMoveEliminationOnly RegClasses RegCosts AllowMoveElimination"
    )
    if read_int(record, "NumPhysRegs") == 0:
        message = "Invalid RegisterFile with zero physical registers: -1 means that there is no bound"
        raise rejection(INVALID_PROC_RESOURCE, record, record.span, message)
