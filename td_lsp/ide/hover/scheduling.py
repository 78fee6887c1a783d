"""What an instruction, a SchedWrite or a SchedRead costs on each model."""

from itertools import islice
from typing import Final

from td_lsp.analysis.faults import Fault
from td_lsp.analysis.records.reading import read_int, read_ints, read_optional_record, read_records
from td_lsp.analysis.records.record import Record
from td_lsp.base.markup import markdown_code, markdown_text
from td_lsp.base.name_lists import few_of
from td_lsp.ide.hover.words import bullets, labels
from td_lsp.machine.scheduling.costs import MissingCostError
from td_lsp.machine.scheduling.definitions import is_write
from td_lsp.machine.scheduling.models import MachineModel
from td_lsp.machine.scheduling.schedule import Schedule, Timing, supports
from td_lsp.machine.target import Target

NOT_READY: Final = "Latencies follow once the scheduling models are checked."
_MOST_STEPS: Final = 60
_MOST_MODELS: Final = 40
_MOST_RESOURCES: Final = 2
_MOST_CASES: Final = 3
_UNSUPPORTED: Final = "unsupported"
_UNKNOWN: Final = "no schedule"


def instruction_costs(target: Target, instruction: Record, most_lines: int) -> list[str]:
    """Returns a line for each latency, with the models that have it and the resources that they use."""
    schedule = _ready(target)
    if schedule is None:
        return [NOT_READY]
    by_latency: dict[str, list[str]] = {}
    for model in schedule.models()[:_MOST_MODELS]:
        try:
            latency, resources = _on_model(schedule, instruction, model)
        except Fault:
            latency, resources = _UNKNOWN, []
        used = f" ({few_of(map(markdown_text, resources), _MOST_RESOURCES)})" if resources else ""
        by_latency.setdefault(latency, []).append(markdown_code(model.name) + used)
    ranked = sorted(by_latency, key=lambda latency: (latency in (_UNSUPPORTED, _UNKNOWN), -len(by_latency[latency])))
    clauses = [f"{latency} on {_models(by_latency[latency], latency)}" for latency in ranked]
    lines = [*clauses[: most_lines - 1], "; ".join(clauses[most_lines - 1 :])]
    return [line[0].upper() + line[1:] for line in lines if line]


def read_write_costs(target: Target, read_write: Record) -> str:
    """Returns a list with a line for each model that knows it."""
    schedule = _ready(target)
    if schedule is None:
        return NOT_READY
    owner = read_optional_record(read_write, "SchedModel")
    lines: list[str] = []
    without: list[Record] = []
    for model in [each for each in schedule.models() if owner in (None, each.key)][:_MOST_MODELS]:
        if not schedule.costs(model.key).is_per_operand:
            continue
        try:
            cost = (_write_cost if is_write(read_write) else _read_cost)(schedule, read_write, model)
        except (Fault, MissingCostError):
            cost = ""
        if cost:
            lines.append(f"{markdown_code(model.name)}: {cost}")
        else:
            without.append(model.key)
    return bullets([*lines, f"No cost on {labels(without, _MOST_CASES)}" if without else ""])


def _ready(target: Target) -> Schedule | None:
    """A large target takes seconds, which are left to the background."""
    schedule = target.model(Schedule)
    return None if len(list(islice(schedule.prepare(), _MOST_STEPS))) == _MOST_STEPS else schedule


def _models(names: list[str], latency: str) -> str:
    return few_of(names, _MOST_CASES) if latency in (_UNSUPPORTED, _UNKNOWN) else ", ".join(names)


def _on_model(schedule: Schedule, instruction: Record, model: MachineModel) -> tuple[str, list[str]]:
    if not supports(model, read_records(instruction, "Predicates")):
        return _UNSUPPORTED, []
    timings = schedule.instruction_timings(instruction, model)
    supported = [timing for timing in timings if timing.is_supported]
    if supported:
        low, high = min(each.latency for each in supported), max(each.latency for each in supported)
        resources = [held.resource.label for timing in supported for held in timing.occupations]
        return f"latency {low}" + (f" to {high}" if high > low else ""), resources
    entry = schedule.itinerary(instruction, model)
    if timings or entry is None:
        return _UNSUPPORTED if timings else _UNKNOWN, []
    units = [unit.label for stage in read_records(entry, "Stages") for unit in read_records(stage, "Units")]
    return f"latency {_itinerary_latency(entry)}", units


def _itinerary_latency(entry: Record) -> int:
    """The cycle in which the first result is ready, or else that in which the last stage ends."""
    start = end = 0
    for stage in read_records(entry, "Stages"):
        cycles, advance = read_int(stage, "Cycles"), read_int(stage, "TimeInc")
        end = max(end, start + cycles)
        start += cycles if advance < 0 else advance
    return next(iter(read_ints(entry, "OperandCycles")), end)


def _write_cost(schedule: Schedule, write: Record, model: MachineModel) -> str:
    timings = schedule.timings((write,), model)
    cases = [_case(timing, len(timings) > 1) for timing in timings[:_MOST_CASES]]
    return "; ".join(cases) + (f"; {len(timings) - len(cases)} more cases" if len(timings) > len(cases) else "")


def _case(timing: Timing, is_one_of_several: bool) -> str:
    tests = [each for each in timing.predicates if each.name != "NoSchedPred"]
    condition = f"if {labels(tests)}, " if tests else "otherwise " if is_one_of_several else ""
    if not timing.is_supported:
        return condition + _UNSUPPORTED
    cycles: dict[Record, int] = {}
    for held in timing.occupations:
        cycles[held.resource] = cycles.get(held.resource, 0) + held.release - held.acquire
    parts = [f"latency {timing.latency}"]
    parts += [markdown_text(each.label) + f" for {count} cycles" * (count != 1) for each, count in cycles.items()]
    parts += [f"{timing.micro_ops} micro-ops"] * (timing.micro_ops != 1)
    return condition + ", ".join(parts)


def _read_cost(schedule: Schedule, read: Record, model: MachineModel) -> str:
    costs = schedule.costs(model.key)
    if costs.variants.arms(read):
        return "depends on a predicate"
    advance = costs.of_read(read)
    cycles = 0 if advance is None else read_int(advance, "Cycles")
    writes = [] if advance is None or not cycles else read_records(advance, "ValidWrites")
    return f"advance {cycles}" + (f" after {labels(writes, _MOST_CASES)}" if writes else "")
