"""What llvm-tblgen refuses while it builds its model of the target."""

from collections.abc import Iterator
from typing import ClassVar

from td_lsp.analysis.records.record import Record
from td_lsp.base.diagnostics import Diagnostic
from td_lsp.checks.protocol import Check
from td_lsp.machine.target import CHECKED_CLASSES


class MachineCheck(Check):
    subjects: ClassVar[tuple[str, ...]] = CHECKED_CLASSES

    def check_record(self, record: Record) -> list[Diagnostic]:
        return self.target.check(record)

    def check_whole(self) -> Iterator[list[Diagnostic]]:
        yield self.target.check_whole()
