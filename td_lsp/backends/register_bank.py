"""`-gen-register-bank`: the groups of register classes among which GlobalISel chooses."""

from collections.abc import Iterator
from typing import ClassVar, Final

from td_lsp.analysis.records.reading import read_records, read_string
from td_lsp.analysis.records.record import Record
from td_lsp.backends.shared.machine import RegistersCheck, TargetCheck
from td_lsp.base.diagnostics import Diagnostic, Rule, Severity
from td_lsp.checks.protocol import KITE, Backend, Check
from td_lsp.machine.rejection import problems_of, rejection

INVALID_REGISTER_BANK: Final = Rule(
    "invalid-register-bank",
    Severity.ERROR,
    "A register bank is missing, has no class, or is named like an inferred class",
    faulty=KITE + 'def FlagsBank : RegisterBank<"Flags", []>;',
    fixed=KITE + 'def FlagsBank : RegisterBank<"Flags", [CCR]>;',
)


class BanksCheck(Check):
    subjects: ClassVar[tuple[str, ...]] = ("RegisterBank", "Target")
    rules: ClassVar[tuple[Rule, ...]] = (INVALID_REGISTER_BANK,)

    def check_record(self, record: Record) -> list[Diagnostic]:
        if not record.derives("RegisterBank"):
            return []
        return problems_of(self._check_classes, record) + problems_of(self._check_name, record)

    def check_whole(self) -> Iterator[list[Diagnostic]]:
        needs_one = self.target.release.target.needs_register_bank
        if needs_one and not self.program.derived("RegisterBank") and not self.program.may_have_lost("RegisterBank"):
            target = self.target.records()[0]
            message = 'No register banks defined: write one as RegisterBank<"Name", [classes]>'
            yield [rejection(INVALID_REGISTER_BANK, target, target.span, message).diagnostic]

    def _check_classes(self, record: Record) -> None:
        classes = read_records(record, "RegisterClasses")
        if not classes:
            message = f"Register bank '{record.label}' has no register class, which crashes llvm-tblgen"
            raise rejection(INVALID_REGISTER_BANK, record, record.span, message)
        for each in classes:
            self.target.bank().require_known(each, record)

    def _check_name(self, record: Record) -> None:
        name = read_string(record, "Name").lower()
        # Inferring the classes is slow, and each of their names holds one of these.
        if ("_with_" in name or "_and_" in name) and self.target.subregisters().is_sound():
            for each in self.target.bank().class_enum():
                if each.is_inferred and each.name.lower() == name:
                    message = (
                        "Register bank names should be distinct from register classes: "
                        f"llvm-tblgen infers a class {each.name}, and crashes on the clash"
                    )
                    raise rejection(INVALID_REGISTER_BANK, record, record.span, message)


REGISTER_BANK: Final = Backend("-gen-register-bank", (TargetCheck, RegistersCheck, BanksCheck))
