"""What only this back end reads of single records: DWARF numbers, callee-saved lists and registers by HwMode."""

from typing import ClassVar

from td_lsp.analysis.records.reading import read_ints, read_record, read_string
from td_lsp.analysis.records.record import Record
from td_lsp.analysis.values.value import Dag
from td_lsp.base.diagnostics import Diagnostic, Label
from td_lsp.base.rules.target import INVALID_HW_MODE, INVALID_REGISTER
from td_lsp.checks.protocol import Check
from td_lsp.machine.rejection import problems_of, rejection


class RegisterFieldsCheck(Check):
    subjects: ClassVar[tuple[str, ...]] = ("Register", "CalleeSavedRegs", "RegisterByHwMode")

    def check_record(self, record: Record) -> list[Diagnostic]:
        if record.derives("Register"):
            return problems_of(self._check_register, record)
        if record.derives("RegisterByHwMode"):
            return problems_of(self._check_by_mode, record)
        return problems_of(self._check_saved, record) + problems_of(self._check_preserved, record)

    def _check_register(self, record: Record) -> None:
        read_string(record, "Namespace")
        if record.has("DwarfNumbers"):
            read_ints(record, "DwarfNumbers")
        if record.has("DwarfAlias") and not isinstance(record.get("DwarfAlias"), Record) and self._has_numbers():
            read_record(record, "DwarfAlias")

    def _has_numbers(self) -> bool:
        return any(read_ints(register, "DwarfNumbers") for register in self.program.derived("Register"))

    def _check_saved(self, record: Record) -> None:
        self.target.subregisters().sets.evaluate(record, record, record.span)

    def _check_preserved(self, record: Record) -> None:
        preserved = record.get("OtherPreserved") if record.has("OtherPreserved") else None
        if isinstance(preserved, Dag):
            self.target.subregisters().sets.evaluate(record, preserved, record.span_of("OtherPreserved"))

    def _check_by_mode(self, record: Record) -> None:
        modes = self.target.hw_modes()
        bank = self.target.bank()
        stated = read_record(record, "RegClass")
        for mode, register in modes.selections.get(record).items():
            name = modes.all()[mode].name
            holder = modes.selections.get(stated).get(mode) if stated.derives("RegClassByHwMode") else stated
            if holder is None:
                message = f"'{stated.label}' has no register class for HwMode {name}, which '{record.label}' names"
                raise rejection(INVALID_HW_MODE, record, record.span, message)
            bank.require_known(holder)
            if bank.sets.register(register) not in bank.sets.members.get(holder):
                message = (
                    f"Register {register.label} for HwMode {name} is not a member of register class {holder.label}"
                )
                raise rejection(INVALID_REGISTER, record, record.span, message, (Label(holder.span, "the class"),))
