"""The subtarget predicates of a pattern."""

from td_lsp.analysis.faults import fault
from td_lsp.analysis.program.program import Program
from td_lsp.analysis.records.reading import read_list
from td_lsp.analysis.records.record import Record
from td_lsp.base.rules.patterns import INVALID_PATTERN
from td_lsp.machine.target import Target


def is_alive(record: Record) -> bool:
    """One that `Class<arguments>` made lives while any statement uses it."""
    return record.unit.alive if record.instance is None else record.instance.users > 0


class Conditions:
    """Thousands of patterns have the same predicates, so they share one tuple and one text."""

    def __init__(self, program: Program, target: Target) -> None:
        self._program = program
        self._target = target
        self._known: dict[tuple[Record, ...], tuple[tuple[Record, ...], str]] = {}

    def of(self, record: Record) -> tuple[tuple[Record, ...], str]:
        """Returns the predicates as listed, and their C++: by name, and each once."""
        predicates = tuple([item for item in read_list(record, "Predicates") if isinstance(item, Record)])
        known = self._known.get(predicates)
        if known is None:
            for predicate in predicates:
                if not predicate.derives("Predicate"):
                    raise fault(INVALID_PATTERN, record.span_of("Predicates"), f"'{predicate.label}' is no Predicate")
            texts = [self._target.condition(each) for each in self._program.by_name(list(dict.fromkeys(predicates)))]
            known = self._known[predicates] = predicates, " && ".join([f"({text})" for text in texts if text])
        return known

    def forget_dead(self) -> None:
        for predicates in list(self._known):
            if not all(is_alive(predicate) for predicate in predicates):
                del self._known[predicates]
