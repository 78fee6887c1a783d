"""Tells the user which complete models lack an instruction, and what the instructions beside it have."""

from typing import Final

from td_lsp.analysis.faults import Fault
from td_lsp.analysis.records.record import Record
from td_lsp.base.diagnostics import Diagnostic, Label, Rule, Severity
from td_lsp.base.name_lists import few_of
from td_lsp.checks.protocol import KITE
from td_lsp.machine.instructions.instruction import is_generic
from td_lsp.machine.rejection import rejection
from td_lsp.machine.scheduling.classes import is_itinerary, sched_class
from td_lsp.machine.scheduling.instregex import InstructionNames
from td_lsp.machine.scheduling.models import MachineModel
from td_lsp.machine.scheduling.schedule import Schedule
from td_lsp.machine.target import Target

_STRICT: Final = (
    KITE + "def StrictModel : SchedMachineModel;\n"
    'def : ProcessorModel<"strict", StrictModel, []>;\n'
    'let SchedModel = StrictModel in\ndef : InstRW<[WriteALU], (sub (instregex "."), '
)
NO_SCHEDULE: Final = Rule(
    "no-schedule",
    Severity.ERROR,
    "A complete model has no information on an instruction.",
    "Unless it sets `CompleteModel = false`, a model needs one of these for each instruction: a write in its "
    "`Sched<[...]>`, an InstRW, an itinerary class if the model has itineraries, `hasNoSchedulingInfo`, or a predicate "
    "that is among the model's `UnsupportedFeatures`.",
    faulty=_STRICT + "ADDrr, LUI)>;",
    fixed=_STRICT + "ADDrr)>;",
)
_REMEDIES: Final = (
    "Give it a Sched<[...]> or an InstRW, set hasNoSchedulingInfo if it is expanded before scheduling, "
    "or list one of its Predicates in the model's UnsupportedFeatures."
)
_FEW: Final = 10
_MOST_ADVISED: Final = 20
_REACH: Final = 12


def missing_schedules(target: Target, lacking: dict[MachineModel, set[str]]) -> list[Diagnostic]:
    """Blames each instruction. The model is blamed for LLVM's own, and when it is hardly begun."""
    by_name = target.model(InstructionNames).by_name()
    models: dict[Record, list[MachineModel]] = {}
    found: list[Diagnostic] = []
    for model, names in lacking.items():
        instructions = sorted([by_name[name] for name in names], key=Record.order)
        generic = [each for each in instructions if _is_generic(each)]
        own = [each for each in instructions if not _is_generic(each)]
        if len(own) > _FEW and len(own) * 2 > sum([not _is_generic(each) for each in by_name.values()]):
            generic, own = own + generic, []
        if generic:
            found.append(_of_model(model, generic))
        for instruction in own:
            models.setdefault(instruction, []).append(model)
    for position, instruction in enumerate(sorted(models, key=Record.order)):
        advice = _neighbours(target, instruction, models[instruction][0]) if position < _MOST_ADVISED else []
        found.append(_of_instruction(instruction, models[instruction], advice))
    return found


def _is_generic(instruction: Record) -> bool:
    try:
        return is_generic(instruction)
    except Fault:
        return False


def _of_model(model: MachineModel, instructions: list[Record]) -> Diagnostic:
    names = few_of([f"'{each.label}'" for each in instructions])
    message = f"No schedule information for {names} in SchedMachineModel '{model.record.label}'"
    note = (
        f"Give it an InstRW for each, as in InstRW<[...], (instrs {instructions[0].label})>, "
        "or set CompleteModel = false until it is complete."
    )
    labels = (Label(instructions[0].span, "the first that it lacks"),)
    return rejection(NO_SCHEDULE, model.record, model.record.span, message, labels, (note,)).diagnostic


def _of_instruction(instruction: Record, models: list[MachineModel], advice: list[Label]) -> Diagnostic:
    names = few_of([f"'{model.record.label}'" for model in models], _FEW)
    message = f"No schedule information for instruction '{instruction.label}' in SchedMachineModel {names}"
    labels = (*advice, Label(models[0].record.span, "this model is complete"))
    notes = (*[f"Its neighbour {each.message}." for each in advice], _REMEDIES)
    return rejection(NO_SCHEDULE, instruction, instruction.span, message, labels, notes).diagnostic


def _neighbours(target: Target, instruction: Record, model: MachineModel) -> list[Label]:
    """Says what the nearest scheduled instruction before it uses, and the nearest after it."""
    everything = target.program.derived("Instruction")
    position = everything.index(instruction)
    before, after = everything[max(position - _REACH, 0) : position], everything[position + 1 : position + _REACH]
    found: dict[str, Label] = {}
    for side in (before[::-1], after):
        for neighbour in [each for each in side if not _is_generic(each)]:
            try:
                source, words = _what_it_uses(target.model(Schedule), neighbour, model)
            except Fault:
                continue
            if words:
                found.setdefault(words, Label(source.span, f"{neighbour.label} has {words}"))
                break
    return list(found.values())


def _what_it_uses(schedule: Schedule, instruction: Record, model: MachineModel) -> tuple[Record, str]:
    assignment = schedule.assignment(instruction, model)
    if assignment is not None and not assignment.source.derives("ItinRW"):
        listed = f"[{', '.join([each.label for each in assignment.read_writes])}]"
        if assignment.source is instruction:
            return instruction, f"Sched<{listed}>"
        return assignment.source, f"an InstRW with {listed} in {model.name}"
    itinerary = sched_class(instruction)[0]
    return instruction, f"the itinerary class {itinerary.label}" if is_itinerary(itinerary) else ""
