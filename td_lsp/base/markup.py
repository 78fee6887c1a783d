"""Keeps users' text plain wherever it is shown."""

import re
from typing import Final

_SURROGATE: Final = re.compile(r"[\ud800-\udfff]")
# Controls, line separators and the marks that reorder text.
_UNPRINTABLE: Final = re.compile("[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ufeff]")
# CI services obey a line that starts with `::name::`, and a `##[name]` or `##vso[name]` anywhere.
_LOG_COMMAND: Final = re.compile(r"^(\s*:)(:)(?=\w.*::)|(#)(#)(?=(?:vso)?\[)", re.MULTILINE)
_MARKDOWN_SYNTAX: Final = re.compile(r"[\\`*\[\]<>&~|#$!@]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.")
_MARKDOWN_LINE_START: Final = re.compile(r"^([ \t]*)([-+=]|\d+[.)])", re.MULTILINE)
_BACKTICKS: Final = re.compile("`+")


def valid_unicode(text: str) -> str:
    """Replaces the bytes that were not UTF-8, which JSON and terminals cannot carry."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def terminal_line(text: str) -> str:
    """Returns one line that cannot steer a terminal: line ends and other controls are spelt out."""
    return _UNPRINTABLE.sub(lambda control: ascii(control[0])[1:-1], valid_unicode(text))


def log_text(text: str) -> str:
    """Returns text that cannot steer the CI service that logs it: a space breaks each of its commands."""
    return _LOG_COMMAND.sub(lambda mark: " ".join(part for part in mark.groups() if part), text)


def markdown_text(text: str) -> str:
    """Returns Markdown that shows as the text itself, with no links, images, HTML or emphasis."""
    escaped = _MARKDOWN_SYNTAX.sub(r"\\\g<0>", valid_unicode(text))
    return _MARKDOWN_LINE_START.sub(lambda start: f"{start[1]}{start[2][:-1]}\\{start[2][-1]}", escaped)


def markdown_code(text: str) -> str:
    """Returns the text as inline code."""
    line = " ".join(valid_unicode(text).splitlines()) or " "
    fence = _fence(line, 1)
    padding = " " if "`" in line else ""
    return f"{fence}{padding}{line}{padding}{fence}"


def markdown_prose(text: str) -> str:
    """Escapes a message, in which backquotes mark code."""
    parts = text.split("`")
    return "".join(markdown_code(part) if index % 2 else markdown_text(part) for index, part in enumerate(parts))


def markdown_block(text: str, language: str = "tablegen") -> str:
    """Returns the text as a fenced block that it cannot break out of."""
    fence = _fence(text, 3)
    return f"{fence}{language}\n{valid_unicode(text)}\n{fence}"


def _fence(text: str, shortest: int) -> str:
    return "`" * max([shortest] + [len(run) + 1 for run in _BACKTICKS.findall(text)])
