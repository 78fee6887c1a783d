"""`-gen-exegesis`: the hardware counters with which llvm-exegesis measures each processor."""

from typing import ClassVar, Final

from td_lsp.analysis.faults import Fault
from td_lsp.analysis.records.reading import read_int, read_optional_record, read_records, read_string
from td_lsp.analysis.records.record import Record
from td_lsp.backends.shared.machine import TargetCheck
from td_lsp.base.diagnostics import Diagnostic, Rule, Severity
from td_lsp.checks.protocol import KITE, Backend, Check
from td_lsp.machine.fields import blamed_on, read_fields
from td_lsp.machine.rejection import rejection

_COUNTED: Final = (
    KITE + "def KiteCounters : ProcPfmCounters {\n"
    '  let IssueCounters = [PfmIssueCounter<"KiteALU", "alu_ops">, PfmIssueCounter<'
)
INVALID_PFM_COUNTER: Final = Rule(
    "invalid-pfm-counter",
    Severity.ERROR,
    "A counter has no name or too large an event, or two issue counters count one resource.",
    faulty=_COUNTED + '"KiteALU", "loads">];\n}',
    fixed=_COUNTED + '"KiteMemory", "loads">];\n}',
)
_NAMED: Final = -1
_RAW_WIDTHS: Final = {"EventSelect": 16, "UMask": 8}


class CountersCheck(Check):
    subjects: ClassVar[tuple[str, ...]] = ("ProcPfmCounters", "PfmCountersBinding")
    rules: ClassVar[tuple[Rule, ...]] = (INVALID_PFM_COUNTER,)

    def check_record(self, record: Record) -> list[Diagnostic]:
        read_fields(record, "CpuName Counters CycleCounter UopsCounter IssueCounters ValidationCounters")
        if not record.derives("ProcPfmCounters"):
            return []
        totals = [read_optional_record(record, field) for field in ("CycleCounter", "UopsCounter")]
        listed = read_records(record, "IssueCounters")
        listed += read_records(record, "ValidationCounters") if record.has("ValidationCounters") else []
        resources: set[str] = set()
        found: list[Diagnostic] = []
        for counter in [each for each in totals if each is not None] + listed:
            try:
                read_fields(counter, "Counter EventType")
                if counter in listed:
                    _check_counter(counter, resources)
                elif counter.has("EventSelect") and read_int(counter, "EventSelect") != _NAMED:
                    _check_raw_event(counter)
            except Fault as fault:
                found += [] if fault.reported else [blamed_on(record, counter, fault).diagnostic]
        return found


def _check_counter(counter: Record, resources: set[str]) -> None:
    message = "" if read_string(counter, "Counter") else "no pfm counter id for a Counter that is empty"
    if counter.has("ResourceName"):
        name = read_string(counter, "ResourceName")
        if not name or name in resources:
            message = f"duplicate ResourceName {name}" if name else "invalid empty ResourceName"
        resources.add(name)
    if message:
        raise rejection(INVALID_PFM_COUNTER, counter, counter.span, message)


def _check_raw_event(counter: Record) -> None:
    for field, width in _RAW_WIDTHS.items():
        limit = 1 << width - 1
        if not -limit <= read_int(counter, field) < limit:
            message = f"{field} must fit in {width} bits, with a sign: from {-limit} to {limit - 1}"
            raise rejection(INVALID_PFM_COUNTER, counter, counter.span, message)


EXEGESIS: Final = Backend("-gen-exegesis", (TargetCheck, CountersCheck))
