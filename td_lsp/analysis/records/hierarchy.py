"""How types relate. Classes are looked up by name, as the asking statement sees them."""

from td_lsp.analysis.records.record import Record
from td_lsp.analysis.records.shapes import Field
from td_lsp.analysis.state.evaluator import Evaluator
from td_lsp.analysis.values.types import (
    BIT,
    DAG,
    INT,
    STRING,
    UNTYPED,
    BitsType,
    ListType,
    RecordType,
    Type,
    bits_type,
    record_type,
)
from td_lsp.analysis.values.value import Bits, Dag, ListValue, Unresolved, Value


def type_of(value: Value) -> Type:
    if isinstance(value, Record):
        return value.shape.type()
    if isinstance(value, str):
        return STRING
    if isinstance(value, bool):  # First, since compiled code makes a plain int of what it knows to be one.
        return BIT
    if isinstance(value, int):
        return INT
    if isinstance(value, ListValue):
        return value.element.listed()
    if isinstance(value, Dag):
        return DAG
    if isinstance(value, Bits):
        return bits_type(value.width)
    return value.type if isinstance(value, Unresolved) else UNTYPED


def is_a(evaluator: Evaluator, found: Type, wanted: Type) -> bool:
    """Whether a value of one type is of the other as it stands."""
    if found is wanted:
        return True
    if isinstance(found, RecordType) and isinstance(wanted, RecordType):
        return all(_derives(evaluator, found, name) for name in wanted.classes)
    if isinstance(found, ListType) and isinstance(wanted, ListType):
        return is_a(evaluator, found.element, wanted.element)
    return False


def is_convertible(evaluator: Evaluator, found: Type, wanted: Type) -> bool:
    """Whether some values of one type convert to the other."""
    if isinstance(found, ListType):
        return isinstance(wanted, ListType) and is_convertible(evaluator, found.element, wanted.element)
    if found is INT:
        return wanted is INT or wanted is BIT or isinstance(wanted, BitsType)
    if found is BIT:
        return wanted is BIT or wanted is INT or wanted is bits_type(1)
    if isinstance(found, BitsType):
        return wanted is found or wanted is INT or (wanted is BIT and found.width == 1)
    return is_a(evaluator, found, wanted)


def common_type(evaluator: Evaluator, first: Type, second: Type) -> Type | None:
    if first is second:
        return first
    if isinstance(first, RecordType) and isinstance(second, RecordType):
        return _common_classes(evaluator, first, second)
    if is_convertible(evaluator, first, second):
        return second
    if is_convertible(evaluator, second, first):
        return first
    if isinstance(first, ListType) and isinstance(second, ListType):
        element = common_type(evaluator, first.element, second.element)
        return None if element is None else element.listed()
    return None


def fields_of(evaluator: Evaluator, owner: Type) -> list[Field]:
    classes = [evaluator.names.class_named(name, evaluator.unit()) for name in _class_names(owner)]
    return [field for found in classes if found is not None for field in found.shape.fields().values()]


def field_of(evaluator: Evaluator, owner: Type, name: str) -> Field | None:
    for class_name in _class_names(owner):
        found = evaluator.names.class_named(class_name, evaluator.unit())
        field = None if found is None else found.shape.field(name)
        if field is not None:
            return field
    return None


def has_broken_class(evaluator: Evaluator, owner: Type) -> bool:
    return any(evaluator.names.is_broken(name, evaluator.unit()) for name in _class_names(owner))


def _class_names(owner: Type) -> tuple[str, ...]:
    return owner.classes if isinstance(owner, RecordType) else ()


def _derives(evaluator: Evaluator, found: RecordType, ancestor: str) -> bool:
    if ancestor in found.classes:
        return True
    for name in found.classes:
        known = evaluator.names.class_named(name, evaluator.unit())
        # A class with an error gets the benefit of the doubt.
        if known is None or ancestor in known.shape.ancestors:
            return True
    return False


def _common_classes(evaluator: Evaluator, first: RecordType, second: RecordType) -> RecordType | None:
    common = []
    candidates = list(first.classes)
    while candidates:
        name = candidates.pop()
        if _derives(evaluator, second, name):
            common.append(name)
            continue
        known = evaluator.names.class_named(name, evaluator.unit())
        if known is None:
            common.append(name)
        elif name in known.shape.ancestors:
            return None  # llvm-tblgen's search never ends at a class that inherits itself.
        else:
            candidates.extend(known.shape.parents)
    return record_type(common)
