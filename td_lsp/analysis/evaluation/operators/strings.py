"""Operators on strings. Sizes and positions count bytes."""

from td_lsp.analysis.evaluation.expressions.data import Applied
from td_lsp.analysis.evaluation.operators.regex import RegexError, compiled
from td_lsp.analysis.records.printing import show_record
from td_lsp.analysis.records.record import Record
from td_lsp.analysis.state.evaluator import Evaluator
from td_lsp.analysis.substitution.identity import is_same_record
from td_lsp.analysis.values.code_string import Code
from td_lsp.analysis.values.printing import show
from td_lsp.analysis.values.types import STRING
from td_lsp.analysis.values.value import UNSET, ListValue, Value, as_int, is_concrete
from td_lsp.base.text import encode


def _decoded(data: bytes) -> str:
    return data.decode("utf-8", "surrogateescape")


def change_case(operation: Applied, values: list[Value], evaluator: Evaluator) -> Value | None:
    text = values[0]
    if not isinstance(text, str):
        return None
    return _decoded(encode(text).lower() if operation.name == "tolower" else encode(text).upper())


def interleave(operation: Applied, values: list[Value], evaluator: Evaluator) -> Value | None:
    source = values[0]
    separator = values[1]
    if not isinstance(source, ListValue) or not isinstance(separator, str):
        return None
    parts: list[str] = []
    length = 0
    is_code = False
    for item in source.items:
        if source.element is not STRING:
            number = as_int(item)
            item = UNSET if number is None else str(number)
        if not isinstance(item, str):
            return None
        # llvm-tblgen overlooks that the first item is code.
        is_code = is_code or (bool(parts) and isinstance(item, Code))
        parts.append(item)
        length += len(item) + len(separator)
    evaluator.allow_string(length, operation.span)
    text = separator.join(parts)
    return Code(text) if is_code else str(text)


def substr(operation: Applied, values: list[Value], evaluator: Evaluator) -> Value | None:
    text = values[0]
    start = values[1]
    if not isinstance(text, str) or not isinstance(start, int):
        return None
    data = encode(text)
    length = values[2] if len(values) > 2 else len(data)
    if not isinstance(length, int):
        return None
    if not 0 <= start <= len(data):
        raise operation.illegal(f"!substr start position is out of range 0...{len(data)}: {start}")
    if length < 0:
        raise operation.illegal("!substr length must be nonnegative")
    part = _decoded(data[start : start + min(length, len(data))])
    return Code(part) if isinstance(text, Code) else part


def find(operation: Applied, values: list[Value], evaluator: Evaluator) -> Value | None:
    text = values[0]
    wanted = values[1]
    start = values[2] if len(values) > 2 else 0
    if not isinstance(text, str) or not isinstance(wanted, str) or not isinstance(start, int):
        return None
    data = encode(text)
    if not 0 <= start <= len(data):
        raise operation.illegal(f"!find start position is out of range 0...{len(data)}: {start}")
    return data.find(encode(wanted), start)


def subst(operation: Applied, values: list[Value], evaluator: Evaluator) -> Value | None:
    old = values[0]
    new = values[1]
    subject = values[2]
    if isinstance(old, Record) and isinstance(new, Record) and isinstance(subject, Record):
        return new if is_same_record(old, subject) else subject
    if not isinstance(old, str) or not isinstance(new, str) or not isinstance(subject, str):
        return None
    if not old:
        raise operation.illegal("!subst can't replace the empty string")
    evaluator.allow_string(len(subject) + subject.count(old) * (len(new) - len(old)), operation.span)
    # Joining makes a plain string of code, even where nothing was replaced.
    return "".join([subject.replace(old, new), ""])


def match(operation: Applied, values: list[Value], evaluator: Evaluator) -> Value | None:
    text = values[0]
    pattern = values[1]
    if not isinstance(text, str) or not isinstance(pattern, str):
        return None
    try:
        return compiled(pattern).search(text)
    except RegexError as error:
        raise operation.illegal(f"invalid regex '{pattern}': {error}") from None


def represent(operation: Applied, values: list[Value], evaluator: Evaluator) -> Value | None:
    value = values[0]
    if not is_concrete(value):
        return None
    text = evaluator.text_of_name(show_record(value) if isinstance(value, Record) else show(value))
    evaluator.allow_string(len(text), operation.span)
    return text
