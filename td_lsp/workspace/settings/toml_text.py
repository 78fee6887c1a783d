"""Reads as much of a TOML text as can be read."""

import re
import tomllib
from itertools import pairwise
from typing import Final, NamedTuple

_STATEMENT_START: Final = re.compile(r"""^[ \t]*(?:(\[)|["']?([\w.-]+)["']?[ \t]*[=:])""", re.MULTILINE)
_PLACE: Final = re.compile(r" \(at (?:line (\d+), column (\d+)|end of document)\)")
# Each statement is parsed along with all before it.
_MOST_STATEMENTS: Final = 300


class TomlFault(NamedTuple):
    message: str
    line: int
    column: int
    """From 0, as is the line."""
    key: str
    """That of the statement which was left out, if it has one."""


def read_toml(text: str) -> tuple[dict[str, object], list[TomlFault]]:
    """Leaves out each statement that has a fault, and with a table's heading the whole table."""
    text = re.sub(r"\r\n?", "\n", text)
    try:
        return tomllib.loads(text), []
    except (ValueError, RecursionError):
        return _read_by_statement(text)


def _read_by_statement(text: str) -> tuple[dict[str, object], list[TomlFault]]:
    starts = [found.start() for found in _STATEMENT_START.finditer(text)][:_MOST_STATEMENTS]
    table: dict[str, object] = {}
    faults: list[TomlFault] = []
    kept, is_in_lost_table = "", False
    for start, end in pairwise([0, *starts, len(text)]):
        statement = text[start:end]
        opening = _STATEMENT_START.match(statement)
        is_heading = bool(opening and opening[1])
        if is_heading or not is_in_lost_table:
            attempt = kept + statement.rstrip()
            try:
                table = tomllib.loads(attempt)
            except (ValueError, RecursionError) as error:
                faults.append(_fault(str(error), attempt, (opening and opening[2]) or ""))
                is_in_lost_table = is_heading
            else:
                kept, is_in_lost_table = kept + statement, False
                continue
        kept += "\n" * statement.count("\n")
    return table, faults


def _fault(complaint: str, text: str, key: str) -> TomlFault:
    place = _PLACE.search(complaint)
    if place and place[1]:
        line, column = int(place[1]) - 1, int(place[2]) - 1
    else:
        line, column = text.count("\n"), len(text.rpartition("\n")[2])
    return TomlFault(_PLACE.sub("", complaint), line, column, key)
