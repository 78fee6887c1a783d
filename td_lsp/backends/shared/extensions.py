"""Names what a fork has added to LLVM's headers, since the checks take it as adding nothing."""

from collections.abc import Iterator
from contextlib import suppress
from typing import ClassVar, Final

from td_lsp.analysis.faults import Fault
from td_lsp.analysis.program.memos import RecordMap
from td_lsp.analysis.records.record import Record
from td_lsp.base.diagnostics import Diagnostic, Label, Rule, Severity
from td_lsp.checks.protocol import Check, Options
from td_lsp.machine.headers import is_in_headers
from td_lsp.machine.operators.extensions import Extension
from td_lsp.machine.operators.intrinsic_properties import check_property
from td_lsp.machine.rejection import found_in
from td_lsp.machine.target import Target

UNKNOWN_EXTENSION: Final = Rule(
    "unknown-extension",
    Severity.INFORMATION,
    "LLVM's headers declare a type constraint or a property that td-lsp does not know",
    "A fork, or a newer LLVM, teaches these to its own llvm-tblgen. td-lsp takes each as adding nothing, does not "
    "report types that such a constraint may settle, and builds no matcher.",
)


class ExtensionsCheck(Check):
    subjects: ClassVar[tuple[str, ...]] = ("SDNode", "ComplexPattern", "Intrinsic", "IntrinsicProperty")
    rules: ClassVar[tuple[Rule, ...]] = (UNKNOWN_EXTENSION,)

    def __init__(self, target: Target, options: Options) -> None:
        super().__init__(target, options)
        self._used: RecordMap[list[Extension]] = RecordMap(self.program)

    def check_record(self, record: Record) -> list[Diagnostic]:
        with suppress(Fault):  # Its own check reports it.
            if extensions := self._extensions_of(record):
                self._used.put(record, extensions)
        return []

    def check_whole(self) -> Iterator[list[Diagnostic]]:
        """Each is named at its first use outside the headers, if it has one."""
        uses = [(record, extension) for record, extensions in self._used.entries.items() for extension in extensions]
        notices: dict[str, Diagnostic] = {}
        for record, extension in sorted(uses, key=_rank):
            notices.setdefault(extension.name, _notice(record, extension))
        yield list(notices.values())

    def _extensions_of(self, record: Record) -> list[Extension]:
        if record.derives("Intrinsic"):
            return self.target.intrinsic(record).extensions
        if record.derives("SDNode"):
            return self.target.node(record).extensions
        if record.derives("ComplexPattern"):
            return self.target.complex_pattern(record).extensions
        return check_property(record)


def _rank(use: tuple[Record, Extension]) -> tuple[bool, tuple[int, int]]:
    record, extension = use
    return is_in_headers(record.span, extension.span), record.order()


def _notice(record: Record, extension: Extension) -> Diagnostic:
    message = f"td-lsp does not know the {extension.kind} '{extension.name}', and takes it as adding nothing"
    return found_in(
        record, Diagnostic(UNKNOWN_EXTENSION, record.span, message, (Label(extension.span, "declared here"),))
    )
