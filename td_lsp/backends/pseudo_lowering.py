"""`-gen-pseudo-lowering`, which turns each pseudo with a PseudoInstExpansion into one real instruction."""

from typing import ClassVar, Final

from td_lsp.analysis.records.record import Record
from td_lsp.backends.shared.assembly import instruction_problems
from td_lsp.backends.shared.machine import TargetCheck
from td_lsp.base.diagnostics import Diagnostic, Rule
from td_lsp.checks.protocol import Backend, Check
from td_lsp.machine.assembly.expansions import INVALID_EXPANSION, Expansions, has_expansion, real_instruction


class ExpansionsCheck(Check):
    subjects: ClassVar[tuple[str, ...]] = ("PseudoInstExpansion",)
    rules: ClassVar[tuple[Rule, ...]] = (INVALID_EXPANSION,)

    def check_record(self, record: Record) -> list[Diagnostic]:
        if not has_expansion(record):
            return []
        return (
            instruction_problems(self.target, [record, real_instruction(record)])
            or self.target.model(Expansions).get(record).problems
        )


PSEUDO_LOWERING: Final = Backend("-gen-pseudo-lowering", (TargetCheck, ExpansionsCheck))
