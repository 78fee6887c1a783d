"""The subtarget predicates of a pattern."""

from td_lsp.analysis.faults import fault
from td_lsp.analysis.program.memos import ByRecord
from td_lsp.analysis.program.program import Program
from td_lsp.analysis.records.reading import read_list, read_string
from td_lsp.analysis.records.record import Record
from td_lsp.analysis.values.value import UNSET
from td_lsp.base.rules.patterns import INVALID_PATTERN

Listed = tuple[Record, ...]


class Conditions:
    """Thousands of patterns have the same predicates, so they share one tuple and one text."""

    def __init__(self, program: Program) -> None:
        self._program = program
        self._by_newest: ByRecord[dict[Listed, tuple[Listed, str]]] = ByRecord(program, lambda _: {})
        """A list is kept with its newest predicate, which is the one that is being edited."""

    def of(self, record: Record) -> tuple[Listed, str]:
        """Returns the predicates as listed, and their C++: by name, and each once."""
        predicates = tuple([item for item in read_list(record, "Predicates") if isinstance(item, Record)])
        if not predicates:
            return predicates, ""
        lists = self._by_newest.get(predicates[0] if len(predicates) == 1 else max(predicates, key=_serial))
        known = lists.get(predicates)
        if known is None:
            for predicate in predicates:
                if not predicate.derives("Predicate"):
                    raise fault(INVALID_PATTERN, record.span_of("Predicates"), f"'{predicate.label}' is no Predicate")
            texts = [_text(each) for each in self._program.by_name(list(dict.fromkeys(predicates)))]
            known = lists[predicates] = predicates, " && ".join([f"({text})" for text in texts if text])
        return known


def _text(predicate: Record) -> str:
    """An unset one is an error only for a back end that writes it."""
    return "" if predicate.get("CondString") is UNSET else read_string(predicate, "CondString")


def _serial(record: Record) -> int:
    return record.serial
