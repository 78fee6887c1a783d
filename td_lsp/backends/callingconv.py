"""`-gen-callingconv`."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import ClassVar, Final

from td_lsp.analysis.faults import Fault, fault
from td_lsp.analysis.program.instantiations import instances_of
from td_lsp.analysis.program.memos import Once
from td_lsp.analysis.records.reading import (
    read_bit,
    read_int,
    read_record,
    read_records,
    read_string,
    read_strings,
)
from td_lsp.analysis.records.record import Record
from td_lsp.analysis.values.value import as_int
from td_lsp.backends.shared.headers import missing_header
from td_lsp.backends.shared.machine import RegistersCheck, TargetCheck
from td_lsp.base.diagnostics import Diagnostic, Rule, Severity
from td_lsp.base.spans import Span
from td_lsp.checks.protocol import KITE, Backend, Check, Options
from td_lsp.machine.quoted_names import QuotedName
from td_lsp.machine.target import Target, qualified_name
from td_lsp.releases.profile import Release


def _example(action: str) -> str:
    return f"{KITE}def CC_Fast : CallingConv<[{action}]>;"


INVALID_CC_ACTION: Final = Rule(
    "invalid-cc-action",
    Severity.ERROR,
    "An action of a calling convention can't be turned into code",
    "It must derive from one of the actions of TargetCallingConv.td. Shadow registers pair up with the registers, "
    "and only an integer can be promoted to the upper bits of a type.",
    faulty=_example("CCAssignToRegWithShadow<[X1, X2], [F1]>"),
    fixed=_example("CCAssignToRegWithShadow<[X1, X2], [F1, F2]>"),
)
UNKNOWN_CC_REGISTER: Final = Rule(
    "unknown-cc-register",
    Severity.ERROR,
    "`CCAssignToRegTuple` names no register",
    "It takes the names of defs, and those that a RegisterTuples makes: its parts, joined by `_`.",
    faulty=_example('CCAssignToRegTuple<["X1_X2"]>'),
    fixed=_example('CCAssignToRegTuple<["X2_X3"]>'),
)


def _read_registers(action: Record, field: str) -> list[str]:
    return [qualified_name(register) for register in read_records(action, field)]


_READERS: Final[dict[str, Callable[[Record, str], object]]] = {
    "VTs": read_records,
    "Predicate": read_string,
    "FuncName": read_string,
    "CC": read_record,
    "DestTy": read_record,
    "RegList": _read_registers,
    "ShadowRegList": _read_registers,
    "Size": read_int,
    "Align": read_int,
}
# Each kind of action with the fields that it needs. A record is of the first kind that it derives from.
_TESTS: Final = {"CCIfType": "VTs", "CCIf": "Predicate"}
_ACTIONS: Final = {
    "CCDelegateTo": "CC",
    "CCAssignToRegAndStack": "RegList Size Align",
    "CCAssignToReg": "RegList",
    "CCAssignToRegTuple": "",
    "CCAssignToRegWithShadow": "RegList ShadowRegList",
    "CCAssignToStack": "Size Align",
    "CCAssignToStackWithShadow": "Size Align ShadowRegList",
    "CCPromoteToType": "DestTy",
    "CCPromoteToUpperBitsInType": "DestTy",
    "CCBitConvertToType": "DestTy",
    "CCTruncToType": "DestTy",
    "CCPassIndirect": "DestTy",
    "CCPassByVal": "Size Align",
    "CCCustom": "FuncName",
}


class ConventionsCheck(Check):
    subjects: ClassVar[tuple[str, ...]] = ("CallingConv",)
    rules: ClassVar[tuple[Rule, ...]] = (INVALID_CC_ACTION, UNKNOWN_CC_REGISTER)
    needs_target: ClassVar[bool] = False

    def __init__(self, target: Target, options: Options) -> None:
        super().__init__(target, options)
        self._register_names: Once[dict[str, None]] = Once(self.program, self._name_registers)

    def check_record(self, record: Record) -> list[Diagnostic]:
        return self._check_convention(record, record.span)

    def check_whole(self) -> Iterator[list[Diagnostic]]:
        yield missing_header(self.target, self.subjects, "llvm/Target/Target.td")
        for record, place in instances_of(self.program, "CallingConv").items():
            yield [replace(each, chain=()) for each in self._check_convention(record, place)]

    def _check_convention(self, record: Record, place: Span) -> list[Diagnostic]:
        if read_bit(record, "Custom"):
            return []
        read_bit(record, "Entry")
        return [found for action in read_records(record, "Actions") for found in self._follow(record, action, place)]

    def _follow(self, convention: Record, action: Record, place: Span) -> list[Diagnostic]:
        """Checks an action and, if it is a test, the one that it guards."""
        found: list[Diagnostic] = []
        users = {convention: None}
        while action not in users:
            place = _place_of(action, list(users), place)
            users[action] = None
            try:
                found += self._check_action(action, place)
                if action.derives("CCAssignToRegTuple"):
                    found += self._unknown_registers(action, place, [*users])
                if not action.derives("CCPredicateAction"):
                    break
                action = read_record(action, "SubAction")
            except Fault as failure:
                found += [] if failure.reported else [replace(failure.diagnostic, span=place)]
                break
        else:
            message = f"The action '{action.label}' is its own SubAction, so llvm-tblgen would follow it for ever"
            found.append(Diagnostic(INVALID_CC_ACTION, place, message))
        chain = convention.chain()
        return [replace(each, chain=chain, instance=convention.label) for each in found]

    def _check_action(self, action: Record, place: Span) -> list[Diagnostic]:
        is_test = action.derives("CCPredicateAction")
        kinds = _TESTS if is_test else _ACTIONS
        kind = next((kind for kind in kinds if action.derives(kind)), "")
        if not kind:
            message = f"Unknown {'CCPredicateAction' if is_test else 'CCAction'} '{action.label}'"
            note = f"It must derive from one of: {', '.join(kinds)}."
            return [Diagnostic(INVALID_CC_ACTION, place, message, notes=(note,))]
        for field in kinds[kind].split():
            _READERS[field](action, field)
        if kind == "CCAssignToRegWithShadow":
            _check_shadows(len(read_records(action, "RegList")), len(read_records(action, "ShadowRegList")), place)
        elif kind == "CCPromoteToUpperBitsInType" and as_int(read_record(action, "DestTy").get("isFP")):
            raise fault(INVALID_CC_ACTION, place, f"{kind} does not handle floating point: use CCPromoteToType")
        return []

    def _unknown_registers(self, action: Record, place: Span, users: list[Record]) -> list[Diagnostic]:
        known = self._register_names.get()
        unknown = [name for name in read_strings(action, "RegList") if name not in known]
        if not unknown or self.program.may_have_lost("Register") or self.program.may_have_lost("RegisterTuples"):
            return []
        writer = next((user for user in reversed(users) if user.instance is None), None)
        names = [QuotedName(name, place, writer) for name in unknown]
        return [name.unknown(UNKNOWN_CC_REGISTER, f"register not defined: '{name.text}'", [*known]) for name in names]

    def _name_registers(self) -> dict[str, None]:
        names = [record.name for record in self.program.derived("Register")]
        for tuples in self.program.derived("RegisterTuples"):
            names += [register.name for register in self.target.subregisters().sets.members.get(tuples)]
        return dict.fromkeys(names)


def _place_of(action: Record, users: list[Record], outer: Span) -> Span:
    """`Class<arguments>` is placed where the statement of one of its users wrote it, or else where its user is."""
    if action.instance is None:
        return action.span
    for user in reversed(users):
        written = (user.unit.obtained or {}).get(action) if user.instance is None else None
        if written is not None:
            return written
    return outer


def _check_shadows(registers: int, shadows: int, place: Span) -> None:
    """With no shadows at all llvm-tblgen lets the lengths differ, but then reads the shadow of a single register."""
    if shadows != registers and (shadows or registers == 1):
        message = f"Invalid length of list of shadowed registers: RegList has {registers}, and ShadowRegList {shadows}"
        raise fault(INVALID_CC_ACTION, place, message)


def _skipped(release: Release) -> tuple[type[Check], ...]:
    return () if release.target.conventions_read_registers else (TargetCheck, RegistersCheck)


CALLING_CONVENTIONS: Final = Backend(
    "-gen-callingconv", (TargetCheck, RegistersCheck, ConventionsCheck), skipped=_skipped
)
