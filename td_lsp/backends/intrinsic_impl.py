"""`-gen-intrinsic-impl`."""

from collections.abc import Iterator
from contextlib import suppress
from typing import ClassVar, Final, TypeVar

from td_lsp.analysis.faults import Fault
from td_lsp.analysis.program.memos import ByGroup, ByRecord, Groups, Once
from td_lsp.analysis.records.reading import read_int, read_ints, read_record, read_records
from td_lsp.analysis.records.record import Record
from td_lsp.backends.shared.intrinsics import IntrinsicsAloneCheck
from td_lsp.base.diagnostics import Diagnostic, Label, Rule, Severity
from td_lsp.base.rules.target import INVALID_INTRINSIC
from td_lsp.checks.protocol import KITE, Backend, Check, Options
from td_lsp.machine.operators.intrinsic_properties import ATTRIBUTE_VALUES, FunctionAttributes, function_attributes
from td_lsp.machine.rejection import rejection
from td_lsp.machine.strings import span_of_item
from td_lsp.machine.target import Target

_FIRST_BUILTIN: Final = KITE + 'def int_nap : Intrinsic<[]>, ClangBuiltin<"__builtin_nap">;\n'
DUPLICATE_BUILTIN: Final = Rule(
    "duplicate-builtin",
    Severity.ERROR,
    "Two intrinsics of one target stand for the same builtin",
    "A front end finds the intrinsic by the builtin's name and the TargetPrefix.",
    faulty=_FIRST_BUILTIN + 'def int_sleep : Intrinsic<[]>, ClangBuiltin<"__builtin_nap">;',
    fixed=_FIRST_BUILTIN + 'def int_sleep : Intrinsic<[]>, ClangBuiltin<"__builtin_sleep">;',
)

_COMPILERS: Final = {"ClangBuiltinName": "Clang", "MSBuiltinName": "MS"}
_INTRINSICS_A_STEP: Final = 256
_LARGEST_CODE: Final = 255
# A signature that fits in 15 bits, at 4 bits a code, needs no place in the table of long ones.
_SHORT_CODES: Final = 4
_LARGEST_SHORT_CODE: Final = 15
_LAST_OFFSET: Final = 0x7FFF
_MOST_ATTRIBUTES: Final = 0xFFFE
_MOST_SETS: Final = 256

Item = TypeVar("Item")
Builtin = tuple[str, str, str]
"""The field that names it, the TargetPrefix and the name."""


class BuiltinsCheck(Check):
    subjects: ClassVar[tuple[str, ...]] = ("Intrinsic",)
    rules: ClassVar[tuple[Rule, ...]] = (DUPLICATE_BUILTIN,)
    needs_target: ClassVar[bool] = False

    def __init__(self, target: Target, options: Options) -> None:
        super().__init__(target, options)
        self._builtins: Groups[Builtin] = Groups(self.program)
        self._duplicates: ByGroup[Builtin, list[Diagnostic]] = ByGroup(self.program, self._builtins, _duplicates)

    def check_record(self, record: Record) -> list[Diagnostic]:
        prefix = record.get("TargetPrefix")
        names = {field: record.get(field) for field in _COMPILERS if record.has(field)}
        if isinstance(prefix, str):
            builtins = [(field, prefix, name) for field, name in names.items() if isinstance(name, str) and name]
            self._builtins.file(record, builtins)
        return []

    def check_whole(self) -> Iterator[list[Diagnostic]]:
        shared = sorted(self._builtins.crowded_keys())
        yield [found for key in shared for found in self._duplicates.get(key)]


def _duplicates(builtin: Builtin, members: list[Record]) -> list[Diagnostic]:
    field, _, name = builtin
    labels = (Label(members[0].span, "the other intrinsic"),)
    found: list[Diagnostic] = []
    for record in members[1:]:
        message = (
            f"Intrinsic '{record.label}' has a duplicate {_COMPILERS[field]} builtin name: "
            f"'{name}' already stands for '{members[0].label}'"
        )
        span = span_of_item(record, field, name) or record.span
        found.append(rejection(DUPLICATE_BUILTIN, record, span, message, labels).diagnostic)
    return found


class _Encoding:
    """What an intrinsic adds to the tables of types and of attributes, each written backwards."""

    def __init__(self, record: Record) -> None:
        codes = read_ints(read_record(record, "TypeInfo"), "TypeSig") if record.has("TypeInfo") else []
        self.has_wild_code = any(not 0 <= code <= _LARGEST_CODE for code in codes)
        is_short = len(codes) <= _SHORT_CODES and all(0 <= code <= _LARGEST_SHORT_CODE for code in codes)
        is_short = is_short and sum([code << 4 * position for position, code in enumerate(codes)]) <= _LAST_OFFSET
        self.types: tuple[int, ...] = () if is_short else tuple([code & _LARGEST_CODE for code in reversed(codes)])
        self.attributes = _argument_attributes(record)


class TableSizesCheck(Check):
    """The generated tables are indexed by 16 bits. A sequence that ends another shares its place."""

    subjects: ClassVar[tuple[str, ...]] = ("Intrinsic",)
    needs_target: ClassVar[bool] = False

    def __init__(self, target: Target, options: Options) -> None:
        super().__init__(target, options)
        self._traits = target.release.target
        self._encodings: ByRecord[_Encoding | None] = ByRecord(self.program, _encoding_of)

    def check_record(self, record: Record) -> list[Diagnostic]:
        encoding = self._encodings.get(record) if self._traits.limits_intrinsic_types else None
        if encoding is not None and encoding.has_wild_code and self._traits.checks_intrinsic_signatures:
            message = f"Unresolved type signature: a type of '{record.label}' has a code outside 0 to {_LARGEST_CODE}"
            raise rejection(INVALID_INTRINSIC, record, record.span, message)
        return []

    def check_whole(self) -> Iterator[list[Diagnostic]]:
        records = self.program.derived("Intrinsic") if self._traits.limits_intrinsic_types else []
        types: set[tuple[int, ...]] = set()
        attributes: set[tuple[str, ...]] = set()
        for start in range(0, len(records), _INTRINSICS_A_STEP):
            for record in records[start : start + _INTRINSICS_A_STEP]:
                encoding = self._encodings.get(record)
                if encoding is not None:
                    types.add(encoding.types)
                    attributes.add(encoding.attributes)
            yield []
        if _last_offset(sorted(types - {()})) > _LAST_OFFSET:
            yield [_too_many(records, "Offset of long encoding table exceeds encoding bits", "signatures")]
        size = sum([len(each) for each in _unshared(sorted(attributes))])
        if self._traits.limits_intrinsic_attributes and size > _MOST_ATTRIBUTES:
            yield [_too_many(records, "Size of ArgAttrIdTable exceeds supported limit", "argument attributes")]


class AttributeSetsCheck(Check):
    subjects: ClassVar[tuple[str, ...]] = ("Intrinsic", "IntrinsicProperty")
    needs_target: ClassVar[bool] = False

    def __init__(self, target: Target, options: Options) -> None:
        super().__init__(target, options)
        self._of_functions: Groups[FunctionAttributes] = Groups(self.program)
        self._of_arguments: Groups[tuple[bool, tuple[str, ...]]] = Groups(self.program)
        """Whether the function has attributes is a part of the key."""
        self._defaults: Once[list[Record]] = Once(self.program, self._read_defaults)

    def check_record(self, record: Record) -> list[Diagnostic]:
        if record.derives("Intrinsic") and self.target.release.target.limits_attribute_sets:
            with suppress(Fault):  # Its own check reports it.
                own = function_attributes(record, self._defaults.get())
                self._of_arguments.file(record, [(own is not None, _argument_attributes(record))])
                self._of_functions.file(record, [] if own is None else [own])
        return []

    def check_whole(self) -> Iterator[list[Diagnostic]]:
        counts = {"argument": len(self._of_arguments.all_keys()), "function": len(self._of_functions.all_keys())}
        for kind in [kind for kind, count in counts.items() if count > _MOST_SETS]:
            complaint = f"Too many unique {kind} attributes for table"
            yield [_too_many(self.program.derived("Intrinsic"), complaint, "sets of them")]

    def _read_defaults(self) -> list[Record]:
        return [each for each in self.program.derived("IntrinsicProperty") if each.get("IsDefault") is True]


def _argument_attributes(record: Record) -> tuple[str, ...]:
    by_argument: dict[int, list[str]] = {}
    for stated in read_records(record, "IntrProperties"):
        for kind in stated.shape.ancestors:
            if kind in ATTRIBUTE_VALUES:
                values = [read_int(stated, field) for field in ATTRIBUTE_VALUES[kind]]
                by_argument.setdefault(read_int(stated, "ArgNo"), []).append(f"{kind}{values}")
    return tuple([f"{number}{sorted(by_argument[number])}" for number in sorted(by_argument, reverse=True)])


def _encoding_of(record: Record) -> _Encoding | None:
    try:
        return _Encoding(record)
    except Fault:
        return None  # The intrinsic has an error that another check reports, or one that llvm-tblgen overlooks.


def _unshared(backwards: list[tuple[Item, ...]]) -> list[tuple[Item, ...]]:
    """Takes them sorted, so that one which ends others comes just before those."""
    following = [*backwards[1:], ()]
    return [each for index, each in enumerate(backwards) if following[index][: len(each)] != each]


def _last_offset(backwards: list[tuple[int, ...]]) -> int:
    """Returns where the last sequence starts. A terminator follows each that has a place of its own."""
    places = _unshared(backwards)
    after_others = [each for each in backwards if len(places) < 2 or each > places[-2]]
    return sum([len(each) + 1 for each in places]) - 1 - len(after_others[0]) if places else 0


def _too_many(records: list[Record], complaint: str, what: str) -> Diagnostic:
    message = f"{complaint}: the intrinsics have too many distinct {what} in all"
    return rejection(INVALID_INTRINSIC, records[-1], records[-1].span, message).diagnostic


INTRINSIC_IMPL: Final = Backend(
    "-gen-intrinsic-impl", (IntrinsicsAloneCheck, BuiltinsCheck, TableSizesCheck, AttributeSetsCheck)
)
