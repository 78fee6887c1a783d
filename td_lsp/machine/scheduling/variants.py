"""What a list of SchedReadWrites becomes on one model, under each combination of SchedPredicates."""

from typing import Final

from td_lsp.analysis.faults import Fault
from td_lsp.analysis.records.reading import read_bit, read_int, read_optional_record, read_record, read_records
from td_lsp.analysis.records.record import Record
from td_lsp.analysis.substitution.ordering import by_name
from td_lsp.base.diagnostics import Diagnostic, Label
from td_lsp.base.rules.language import LIMIT_EXCEEDED
from td_lsp.machine.rejection import found_in, rejection
from td_lsp.machine.scheduling.definitions import Index, is_write
from td_lsp.machine.scheduling.models import NO_MODEL, MachineModel
from td_lsp.machine.scheduling.rules import INVALID_SCHED_ALIAS

_MOST_STEPS: Final = 200_000
_DEEPEST: Final = 100


class Arm:
    """One way to replace a write or read: a SchedVar of a variant, or an aliased sequence, which has no predicate."""

    def __init__(self, variant: Record, predicate: Record | None, selected: list[Record]) -> None:
        self.variant = variant
        self.predicate = predicate
        self.selected = selected
        self.rivals: list[Record | None] = []
        """The predicates of all arms of its variant, which exclude each other."""
        self.is_variadic = predicate is not None and read_bit(variant, "Variadic")


class Case:
    """What each operand writes or reads, in sequence, if the predicates of `arms` hold."""

    def __init__(self, arms: list[Arm], writes: list[list[Record]], reads: list[list[Record]]) -> None:
        self.arms = arms
        self.writes = writes
        self.reads = reads

    def predicates(self) -> list[Record]:
        return list(dict.fromkeys([arm.predicate for arm in self.arms if arm.predicate is not None]))

    def allows(self, arm: Arm) -> bool:
        """A choice between two predicates that was made once is not made the other way."""
        for taken in self.arms:
            if taken.predicate is arm.predicate:
                return True
            if arm.predicate in taken.rivals and taken.predicate in arm.rivals:
                return False
        return True

    def extended(self, arm: Arm | None, parts: list[list[Record]], is_read: bool) -> "Case":
        """Adds to the last operand. Several parts make as many operands of it."""
        operands = self.reads if is_read else self.writes
        operands = operands[:-1] + [operands[-1] + part for part in parts]
        arms = self.arms if arm is None or arm.predicate is None else [*self.arms, arm]
        return Case(arms, self.writes, operands) if is_read else Case(arms, operands, self.reads)


class Variants:
    def __init__(self, model: MachineModel, aliases: Index) -> None:
        self._model = model
        self._aliases = [topics for key, topics in aliases.by_topic.items() if key is model.key or _is_generic(key)]
        self._arms: dict[Record, list[Arm]] = {}
        self._acyclic: set[Record] = set()
        self._fixed: set[Record] = set()
        """Those that are known not to vary."""

    def aliases(self, read_write: Record) -> list[Record]:
        """Returns the SchedAliases of it that apply to this model."""
        return [alias for topics in self._aliases for alias in topics.get(read_write, [])]

    def arms(self, read_write: Record) -> list[Arm]:
        if read_write not in self._arms:
            self._arms[read_write] = self._find_arms(read_write)
        return self._arms[read_write]

    def selector(self, selected: Record) -> Record:
        """Returns a variant that was seen to select it after something else."""
        arms = [arm for known in self._arms.values() for arm in known if selected in arm.selected[1:]]
        return arms[0].variant if arms else selected

    def cases(self, read_writes: tuple[Record, ...]) -> list[Case]:
        """Returns them in the order in which they are tried, or none if no predicate decides anything."""
        if self._fixed.issuperset(read_writes):
            return []
        self._fixed.update([each for each in read_writes if not any(self.arms(part) for part in flattened(each))])
        if self._fixed.issuperset(read_writes):
            return []
        writes = [flattened(each) for each in read_writes if is_write(each)]
        reads = [[each] for each in read_writes if not is_write(each)]
        pending = [Case([], writes, reads)]
        done: list[Case] = []
        steps = 0
        while pending:
            case = pending.pop()
            varying = [each for operand in case.writes + case.reads for each in operand if self.arms(each)]
            if not varying:
                done.append(case)
                continue
            for each in varying:
                self._refuse_cycle(each, [])
            following = self._substitute(case)
            steps += len(following)
            if steps > _MOST_STEPS:
                raise _too_many(varying[0])
            pending += reversed(following)
        return [case for case in done if case.arms]

    def _substitute(self, case: Case) -> list[Case]:
        """Replaces each variant once. What it selects may be a variant again."""
        cases = [Case(case.arms, [], [])]
        for is_read in (False, True):
            for operand in case.reads if is_read else case.writes:
                cases = [
                    Case(each.arms, each.writes, [*each.reads, []])
                    if is_read
                    else Case(each.arms, [*each.writes, []], each.reads)
                    for each in cases
                ]
                for read_write in operand:
                    cases = [after for each in cases for after in self._branches(each, read_write, is_read)]
                    if len(cases) > _MOST_STEPS:
                        raise _too_many(read_write)
        return cases

    def _branches(self, case: Case, read_write: Record, is_read: bool) -> list[Case]:
        branches: list[Case] = []
        for arm in self.arms(read_write):
            if case.allows(arm):
                parts = [flattened(each) for each in arm.selected]
                if arm.is_variadic and not parts:
                    message = "A Variadic variant selects nothing under one predicate, on which llvm-tblgen crashes"
                    raise rejection(INVALID_SCHED_ALIAS, arm.variant, arm.variant.span, message)
                joined = [each for part in parts for each in part]
                branches.append(case.extended(arm, parts if arm.is_variadic else [joined], is_read))
        return branches or [case.extended(None, [[read_write]], is_read)]

    def _find_arms(self, read_write: Record) -> list[Arm]:
        arms: list[Arm] = []
        generic: Record | None = None
        source = read_write
        if read_write.derives("SchedVariant"):
            key = read_optional_record(read_write, "SchedModel")
            generic = read_write if _is_generic(key) else None
            if generic is not None or key is self._model.key:
                arms = _arms_of(read_write)
        aliases = self.aliases(read_write)
        for alias in by_name(aliases) if len(aliases) > 1 else aliases:
            if arms:
                message = f"Multiple variants defined for processor {self._model.name}: '{read_write.label}' has one"
                labels = (Label(source.span, "this gives it the first"),)
                raise rejection(INVALID_SCHED_ALIAS, alias, alias.span, message, labels)
            meaning = read_record(alias, "AliasRW")
            source = alias
            if meaning.derives("SchedVariant"):
                arms = _arms_of(meaning)
            elif meaning.derives("WriteSequence"):
                arms = [Arm(meaning, None, [meaning])]
            if _is_generic(read_optional_record(alias, "SchedModel")):
                generic = alias
        if generic is not None and not arms:
            message = f"No variant of '{read_write.label}' has a matching predicate on any processor"
            note = f"A def with no SchedModel, or with {NO_MODEL}, must lead to a sequence or to at least one SchedVar."
            raise rejection(INVALID_SCHED_ALIAS, generic, generic.span, message, notes=(note,))
        return arms

    def _refuse_cycle(self, read_write: Record, path: list[Record]) -> None:
        if read_write in self._acyclic:
            return
        if read_write in path:
            raise circular(
                read_write, [alias for each in path[path.index(read_write) :] for alias in self.aliases(each)]
            )
        limit_depth(read_write, len(path))
        try:
            arms = self.arms(read_write)
        except Fault:
            return  # It counts only if some case gets there.
        for arm in arms:
            for selected in arm.selected:
                for each in flattened(selected):
                    self._refuse_cycle(each, [*path, read_write])
        self._acyclic.add(read_write)


def _is_generic(key: Record | None) -> bool:
    return key is None or key.name == NO_MODEL


def _arms_of(variant: Record) -> list[Arm]:
    choices = read_records(variant, "Variants")
    arms = [Arm(variant, read_record(each, "Predicate"), read_records(each, "Selected")) for each in choices]
    rivals = [arm.predicate for arm in arms]
    for arm in arms:
        arm.rivals = rivals
    return arms


def flattened(write: Record, outer: tuple[Record, ...] = ()) -> list[Record]:
    """Returns the writes of a WriteSequence, or else just that write."""
    if not write.derives("WriteSequence"):
        return [write]
    if write in outer:
        raise circular(write, [])
    limit_depth(write, len(outer))
    return repeated(
        write, [part for each in read_records(write, "Writes") for part in flattened(each, (*outer, write))]
    )


def repeated(sequence: Record, once: list[Record]) -> list[Record]:
    count = read_int(sequence, "Repeat")
    if count * len(once) > _MOST_STEPS:
        raise _too_many(sequence)
    return once * count


def circular(read_write: Record, aliases: list[Record]) -> Fault:
    blamed = max(aliases, key=Record.order) if aliases else read_write
    message = f"'{read_write.label}' comes to stand for itself, and llvm-tblgen would expand it without end"
    return rejection(INVALID_SCHED_ALIAS, blamed, blamed.span, message)


def limit_depth(read_write: Record, depth: int) -> None:
    if depth > _DEEPEST:
        raise _too_many(read_write, f"{_DEEPEST} levels")


def _too_many(read_write: Record, limit: str = f"{_MOST_STEPS:,} writes or cases") -> Fault:
    message = f"'{read_write.label}' expands too far to be checked: the limit is {limit}"
    return Fault(found_in(read_write, Diagnostic(LIMIT_EXCEEDED, read_write.span, message)))
