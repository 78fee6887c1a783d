"""The defs of a model, whether or not an instruction gets to them: costs, resources and aliases."""

from collections.abc import Iterator
from contextlib import suppress
from typing import ClassVar

from td_lsp.analysis.faults import Fault
from td_lsp.analysis.records.reading import read_record, read_records
from td_lsp.analysis.records.record import Record
from td_lsp.backends.shared.scheduling.repeats import repeated
from td_lsp.base.diagnostics import Diagnostic, Label, Rule
from td_lsp.checks.protocol import Check
from td_lsp.machine.fields import blamed_on
from td_lsp.machine.rejection import problems_of, rejection
from td_lsp.machine.scheduling.classes import operand_read_writes, parts_of
from td_lsp.machine.scheduling.definitions import Definitions, Index, is_write
from td_lsp.machine.scheduling.models import model_key
from td_lsp.machine.scheduling.resources import Resources
from td_lsp.machine.scheduling.rules import DUPLICATE_SCHED_ENTRY, INVALID_PROC_RESOURCE, INVALID_SCHED_ALIAS


class CostsCheck(Check):
    subjects: ClassVar[tuple[str, ...]] = ("WriteRes", "SchedWriteRes", "ReadAdvance")
    rules: ClassVar[tuple[Rule, ...]] = (DUPLICATE_SCHED_ENTRY, INVALID_PROC_RESOURCE)

    def check_record(self, record: Record) -> list[Diagnostic]:
        key = model_key(record)
        if record.derives("ReadAdvance"):
            read_record(record, "ReadType")
            return []
        if record.derives("WriteRes"):
            read_record(record, "WriteType")
        self.target.model(Resources).taken_by(record, key)
        return []

    def check_whole(self) -> Iterator[list[Diagnostic]]:
        if self.target.release.subtarget.rejects_repeated_costs:
            definitions = self.target.model(Definitions)
            for _ in definitions.prepare():
                yield []
            yield _repeated_costs(definitions.write_res.get(), "WriteType", "WriteRes")
            yield _repeated_costs(definitions.read_advances.get(), "ReadType", "ReadAdvance")


class ResourcesCheck(Check):
    subjects: ClassVar[tuple[str, ...]] = ("ProcResGroup",)

    def check_record(self, record: Record) -> list[Diagnostic]:
        if isinstance(record.get("SchedModel"), Record):
            read_records(record, "Resources")
        return []

    def check_whole(self) -> Iterator[list[Diagnostic]]:
        for key, groups in self.target.model(Definitions).groups.get().by_model.items():
            if key is not None and not self.program.may_have_lost("ProcResGroup"):
                with suppress(Fault):  # Its own check reports it.
                    yield _loose_overlaps(groups)


class AliasesCheck(Check):
    subjects: ClassVar[tuple[str, ...]] = ("SchedAlias", "ItinRW", "SchedVariant", "WriteSequence")
    rules: ClassVar[tuple[Rule, ...]] = (INVALID_SCHED_ALIAS,)

    def check_record(self, record: Record) -> list[Diagnostic]:
        if record.derives("SchedAlias"):
            return problems_of(_check_alias, record)
        if record.derives("ItinRW"):
            model_key(record)
            read_records(record, "MatchedItinClasses")
            check_values_in_place(record, list(operand_read_writes(record)))
            return []
        try:
            parts = parts_of(record)
        except Fault:
            return []  # It counts only if it is used.
        check_values_in_place(record, parts)
        return []

    def check_whole(self) -> Iterator[list[Diagnostic]]:
        leading_to: dict[Record, Record] = {}
        found: list[Diagnostic] = []
        for alias in self.program.by_name(self.program.derived("SchedAlias")):
            with suppress(Fault):  # Its own check reports it.
                leading_to.setdefault(read_record(alias, "AliasRW"), alias)
                match = read_record(alias, "MatchRW")
                if match in leading_to:
                    message = f"Cannot Alias an Alias: a SchedAlias already leads to '{match.label}'"
                    labels = (Label(leading_to[match].span, "this one"),)
                    found.append(rejection(INVALID_SCHED_ALIAS, alias, alias.span, message, labels).diagnostic)
        yield found


def check_values_in_place(owner: Record, read_writes: list[Record]) -> None:
    """No `let` reaches a `SchedWriteRes<...>` that is written as a value, so it may lack its model."""
    pending = [each for each in read_writes if each.instance is not None]
    seen = set(pending)
    while pending:
        value = pending.pop()
        if value.derives("SchedWriteRes"):
            try:
                model_key(value)
            except Fault as fault:
                raise blamed_on(owner, value, fault) from None
        fresh = [each for each in parts_of(value) if each.instance is not None and each not in seen]
        seen.update(fresh)
        pending += fresh


def _check_alias(alias: Record) -> None:
    match, meaning = read_record(alias, "MatchRW"), read_record(alias, "AliasRW")
    kind = "SchedWrite" if is_write(match) else "SchedRead"
    if not meaning.derives(kind):
        message = f"{kind} Alias must be {kind}: '{match.label}' is one, and '{meaning.label}' is not"
        raise rejection(INVALID_SCHED_ALIAS, alias, alias.span, message)
    check_values_in_place(alias, [meaning])


def _repeated_costs(index: Index, field: str, kind: str) -> list[Diagnostic]:
    found: list[Diagnostic] = []
    for key, topic in index.repeated:
        first, *others = index.topics(key)[topic]
        message = f"{field} already used in another {kind}: {key.label} has two for {topic.label}"
        found += [repeated(DUPLICATE_SCHED_ENTRY, other, first, message) for other in others]
    return found


def _loose_overlaps(groups: list[Record]) -> list[Diagnostic]:
    members = [frozenset(read_records(group, "Resources")) for group in groups]
    found: list[Diagnostic] = []
    for position, own in enumerate(members):
        holders = [other for other in members if own <= other]
        for earlier, theirs in zip(groups[:position], members, strict=False):
            if not own.isdisjoint(theirs) and not any(theirs <= holder for holder in holders):
                group = groups[position]
                message = f"proc resource group overlaps with {earlier.label} but no supergroup contains both"
                both = ", ".join([each.label for each in sorted(own | theirs, key=Record.order)])
                labels, notes = (Label(earlier.span, "the other group"),), (f"Add a ProcResGroup<[{both}]>.",)
                found.append(rejection(INVALID_PROC_RESOURCE, group, group.span, message, labels, notes).diagnostic)
                break
    return found
