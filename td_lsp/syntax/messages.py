"""Words the error for a token that the grammar refuses. llvm-tblgen's key words stay, as people search for them."""

from typing import Final

from td_lsp.syntax import lexer
from td_lsp.syntax.faults import SyntaxFault
from td_lsp.syntax.prediction import Prefix
from td_lsp.syntax.table import Table

_OPENER_OF: Final = {")": "(", "]": "[", "}": "{", ">": "<"}
_LONGEST_QUOTE: Final = 40
# Tokens that end or divide a construct. Those that merely may extend a value, such as `.` and `#`, are not offered.
_SEPARATORS: Final = (",", ")", "]", ">", "}", ";", "in", "then")
_PLACE_OF_BUILDER: Final = {
    "dag": " in dag init",
    "operation": " in operator",
    "switch": " in operator",
    "bits": " at end of bit list value",
    "bit_slice": " at end of bit range list",
    "list_slice": " at end of list slice",
    "parent": " in template argument list",
    "instantiation": " in template argument list",
    "declaration": " after declaration",
    "field_declaration": " after declaration",
    "assignment": " after let expression",
    "joining_assignment": " after let expression",
    "bits_assignment": " after let expression",
    "defm": " at end of defm",
    "bits_type": " at end of bits<n> type",
    "list_type": " at end of list<ty> type",
}
_NAME_AFTER: Final = {
    ".": "a field identifier after '.'",
    "let": "a field identifier after 'let'",
    "class": "a class name after 'class'",
    "multiclass": "an identifier after 'multiclass'",
    ":": "the name of a class or multiclass",
}


def unexpected_token(table: Table, text: str, tokens: lexer.Tokens, index: int) -> SyntaxFault:
    """Describes the refusal of the token at `index`, which is one past the last if the text ended too early."""
    names = [lexer.KIND_NAMES[kind] for kind in tokens.kinds[:index]]
    at_end = index == len(tokens.kinds)
    if not at_end and tokens.kinds[index] == lexer.INVALID:
        return _invalid_token(text, tokens.starts[index], tokens.ends[index])
    if not tokens.kinds:
        return SyntaxFault(0, len(text), "Expected a statement")
    prefix = Prefix(table)
    for kind in tokens.kinds[:index]:
        prefix.advance(kind)
    start, end = tokens.starts[index - at_end], tokens.ends[index - at_end]
    quoted = _quote(text[start:end])
    found = f" after {quoted}" if at_end else f", but found {quoted}"
    if index == 0 or prefix.accepts("$END"):
        return SyntaxFault(start, end, f"Unexpected token at top level: expected a statement{found}")
    opener = _open_bracket(names)
    expected, remark = _expectation(prefix, names, at_end)
    fault = SyntaxFault(start, end, f"Expected {expected}{found}{remark}")
    if opener >= 0 and any(f"'{closer}'" in expected for closer in _OPENER_OF):
        fault.label = (tokens.starts[opener], tokens.ends[opener], f"this '{names[opener]}' is still open")
    if _lacks_only_semicolon(prefix, "$END" if at_end else lexer.KIND_NAMES[tokens.kinds[index]]):
        fault.fix = ("Insert ';'", tokens.ends[index - 1], tokens.ends[index - 1], ";")
    return fault


def _expectation(prefix: Prefix, names: list[str], at_end: bool) -> tuple[str, str]:
    """Returns what should have come, and a remark to end the message."""
    previous = names[-1]
    if prefix.accepts("def") or prefix.accepts("assert"):
        if prefix.accepts("}"):
            inside = "a statement" if prefix.accepts("def") else "a field, 'let', 'defvar', 'assert', 'dump'"
            return ("'}'" if at_end else f"{inside} or '}}'"), ""
        return "a statement or '{'", ""
    if prefix.accepts("SIMPLE_TYPE"):
        return "a type", "" if at_end else ": unknown token when expecting a type"
    if previous in ("def", "defm"):
        return f"a name or ':' after '{previous}'", ""
    if prefix.accepts("BOOLEAN") and not _may_end_dag(prefix, previous):
        return "a value", "" if at_end else ": unknown or reserved token when parsing a value"
    if prefix.accepts("NAME") and not prefix.accepts("BOOLEAN"):
        return _NAME_AFTER.get(previous, "an identifier"), ""
    if prefix.accepts("VARIABLE") and previous == ":":
        return "variable name in dag literal, such as '$x'", ""
    return _punctuation(prefix, previous), ""


def _may_end_dag(prefix: Prefix, previous: str) -> bool:
    return previous != "#" and prefix.accepts(")") and prefix.accepts("VARIABLE")


def _punctuation(prefix: Prefix, previous: str) -> str:
    after_semicolon = prefix.after(";")
    if after_semicolon is not None and after_semicolon.finished_builder() in ("empty", "bodiless_multiclass"):
        choices = [name for name in (":", ",") if prefix.accepts(name)]
        return f"{_alternatives([*choices, '{', ';'])} to start the body or end the declaration"
    choices = [name for name in _SEPARATORS if prefix.accepts(name)]
    if not choices:
        choices = [name for name in ("=", ":", "(") if prefix.accepts(name)]
    if not choices:
        choices = [name for name in ("<", "{") if prefix.accepts(name)]
    if not choices:
        return "an integer in bits<n> type" if previous == "<" else "the rest of the statement"
    ending = prefix.after(choices[-1])
    return _alternatives(choices) + ("" if ending is None else _PLACE_OF_BUILDER.get(ending.finished_builder(), ""))


def _alternatives(names: list[str]) -> str:
    quoted = [f"'{name}'" for name in names]
    return quoted[0] if len(quoted) == 1 else f"{', '.join(quoted[:-1])} or {quoted[-1]}"


def _lacks_only_semicolon(prefix: Prefix, following: str) -> bool:
    ended = prefix.after(";")
    return ended is not None and ended.accepts(following)


def _open_bracket(names: list[str]) -> int:
    opened: list[int] = []
    for index, name in enumerate(names):
        if name in _OPENER_OF:
            opened.pop()
        elif name in _OPENER_OF.values():
            opened.append(index)
    return opened[-1] if opened else -1


def _quote(word: str) -> str:
    line = word.splitlines()[0][:_LONGEST_QUOTE]
    return f"'{line}'" if line == word else f"'{line}...'"


def _invalid_token(text: str, start: int, end: int) -> SyntaxFault:
    if text.startswith("/*", start):
        return SyntaxFault(start, start + 2, "Unterminated comment: this '/*' has no '*/' (comments nest)")
    if text.startswith("[{", start):
        hint = " ('}}]' does not count: write '} }]')" if "}}]" in text[start:end] else ""
        return SyntaxFault(start, start + 2, f"Unterminated code block: this '[{{' has no '}}]'{hint}")
    character = text[start]
    if character == '"':
        return SyntaxFault(start, end, "End of line in string literal: the closing '\"' is missing")
    if character == "$":
        return SyntaxFault(start, end, "Invalid variable name: a letter or '_' must follow '$'")
    if character == "!":
        return SyntaxFault(start, end, "Invalid \"!operator\": its name must follow '!' directly")
    point = ord(character)
    if 0xDC80 <= point <= 0xDCFF:
        return SyntaxFault(start, end, f"Unexpected character: the byte 0x{point - 0xDC00:02X}")
    shown = f"'{character}' " if character.isprintable() else ""
    return SyntaxFault(start, end, f"Unexpected character {shown}(U+{point:04X})")
