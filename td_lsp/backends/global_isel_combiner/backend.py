"""Finds the rules of the combiners that a run names. No other rule can fail the build."""

from collections.abc import Iterator
from typing import ClassVar, Final

from td_lsp.analysis.faults import Fault
from td_lsp.analysis.records.reading import read_records, read_string
from td_lsp.analysis.records.record import Record
from td_lsp.analysis.values.value import UNSET
from td_lsp.backends.global_isel_combiner.verdicts import Verdicts
from td_lsp.backends.shared.headers import place_for_root
from td_lsp.backends.shared.machine import InstructionsCheck, TargetCheck
from td_lsp.base.diagnostics import Diagnostic, Rule
from td_lsp.base.options import is_on
from td_lsp.checks.protocol import Backend, Check
from td_lsp.machine.combines import rules
from td_lsp.machine.combines.rules import INVALID_COMBINER
from td_lsp.machine.fields import read_fields
from td_lsp.machine.quoted_names import QuotedName
from td_lsp.machine.rejection import problems_of, rejection, unreported
from td_lsp.releases.profile import Release

_COMBINERS: Final = "combiners"
_ONLY_PARSE: Final = "gicombiner-stop-after-parse"
_RULES_A_STEP: Final = 16


class CombinersCheck(Check):
    option_names: ClassVar[tuple[str, ...]] = (_COMBINERS, _ONLY_PARSE)
    rules: ClassVar[tuple[Rule, ...]] = (
        INVALID_COMBINER,
        rules.INVALID_COMBINE_PATTERN,
        rules.INVALID_COMBINE_OPERAND,
        rules.INVALID_COMBINE_ROOT,
        rules.INVALID_COMBINE_FRAGMENT,
        rules.TYPE_WITHOUT_LLT,
    )

    def check_whole(self) -> Iterator[list[Diagnostic]]:
        names = self.options[_COMBINERS].split(",") if _COMBINERS in self.options else []
        if not names:
            yield [self._unknown("", "No combiners selected: the run needs -combiners=NAME")]
        listed: dict[Record, None] = {}
        for name in names:
            combiner = self.program.find_record(name)
            if combiner is not None:
                yield problems_of(self._read_names, combiner) + self._gather(combiner, listed)
            elif not self.program.is_lost(name):
                yield [self._unknown(name, f"Could not find {name}, which -combiners names")]
        yield from self._check_rules(list(listed))

    def _check_rules(self, records: list[Record]) -> Iterator[list[Diagnostic]]:
        verdicts = self.target.model(Verdicts).by_rule
        found: dict[int, Diagnostic] = {}
        obstacles: list[Fault] = []
        for count, record in enumerate(records, 1):
            try:
                verdict = verdicts.get(record)
                if not verdict.is_parsed or not self._only_parses():
                    found.update({id(each): each for each in verdict.found})
            except Fault as failure:
                obstacles.append(failure)
            if count % _RULES_A_STEP == 0:
                yield []
        yield list(found.values())
        if obstacles:
            raise obstacles[0]

    def _only_parses(self) -> bool:
        return is_on(self.options, _ONLY_PARSE)

    def _read_names(self, combiner: Record) -> None:
        if not self._only_parses():
            read_string(combiner, "Classname")
            read_fields(combiner, "CombineAllMethodName")

    def _gather(self, combiner: Record, listed: dict[Record, None]) -> list[Diagnostic]:
        """Adds the rules to `listed`. Returns what is wrong with the groups."""
        found: list[Diagnostic] = []
        seen = {combiner}
        pending = [combiner]
        for group in pending:
            try:
                members = read_records(group, "Rules")
            except Fault as failure:
                found += unreported(failure)
                continue
            for member in members:
                if member is group or (member in seen and not self.target.release.combiners.skips_repeated_rules):
                    message = f"'{group.label}' lists '{member.label}' once more, which crashes llvm-tblgen"
                    found.append(rejection(INVALID_COMBINER, group, group.span, message).diagnostic)
                elif member.get("Rules") is UNSET:
                    listed[member] = None
                elif member not in seen:
                    pending.append(member)
                seen.add(member)
        return found

    def _unknown(self, name: str, message: str) -> Diagnostic:
        known = [each.name for each in self.program.derived_with_extension("GICombiner")]
        return QuotedName(name, place_for_root(self.target)).unknown(INVALID_COMBINER, message, known)


_CHECKS: Final[tuple[type[Check], ...]] = (TargetCheck, InstructionsCheck, CombinersCheck)


def _backend(flag: str) -> Backend:
    def skipped(release: Release) -> tuple[type[Check], ...]:
        return () if release.combiners.flag == flag else _CHECKS

    return Backend(flag, _CHECKS, skipped=skipped, list_options=(_COMBINERS,))


GLOBAL_ISEL_COMBINER: Final = _backend("-gen-global-isel-combiner")
MATCH_TABLE_COMBINER: Final = _backend("-gen-global-isel-combiner-matchtable")
