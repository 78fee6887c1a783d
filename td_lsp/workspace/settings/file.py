"""Reads `td-lsp.toml`."""

import os
import re
from typing import Final

from td_lsp.base.diagnostics import Diagnostic
from td_lsp.base.rules.workspace import INVALID_SETTINGS
from td_lsp.base.spans import Span, span_in
from td_lsp.base.text import SourceText
from td_lsp.workspace.settings.model import Settings
from td_lsp.workspace.settings.reader import SettingError, read_settings
from td_lsp.workspace.settings.setup_text import encoding_problems, meaningful_text

SETTINGS_FILE_NAME: Final = "td-lsp.toml"
_FORMAT_VERSION: Final = 1
_TOML_PLACE: Final = re.compile(r" \(at (?:line (\d+), column (\d+)|end of document)\)")
_FALLBACK: Final = "The file is ignored until this is mended, and the defaults apply."


def read_settings_file(source: SourceText) -> tuple[Settings, list[Diagnostic]]:
    """Returns the file's settings or, if it has any fault, the defaults."""
    import tomllib  # Most projects have no such file.

    text = meaningful_text(source)
    try:
        table = tomllib.loads(re.sub(r"\r\n?", "\n", text))
    except (ValueError, RecursionError) as error:
        message = f"Invalid TOML: {_TOML_PLACE.sub('', str(error))}"
        return Settings(), [_fault(_place_of_syntax_error(source, str(error)), message)]
    version = table.pop("version", _FORMAT_VERSION)
    settings, errors = read_settings(table, os.path.dirname(source.path))
    if str(version) != str(_FORMAT_VERSION):
        message = f"This td-lsp reads version {_FORMAT_VERSION} of the settings file, not {version!r}"
        errors = [SettingError(message, "version")]
    if errors:
        return Settings(), [_fault(_place_of_keys(source, text, error.keys), str(error)) for error in errors]
    return settings, encoding_problems(source) + _missing_roots(source, text, settings)


def _fault(span: Span, message: str) -> Diagnostic:
    return Diagnostic(INVALID_SETTINGS, span, message, notes=(_FALLBACK,))


def _missing_roots(source: SourceText, text: str, settings: Settings) -> list[Diagnostic]:
    """A missing root is a slip. A missing include folder is not: it may be one that the build makes."""
    return [
        Diagnostic(
            INVALID_SETTINGS,
            _place_of_keys(source, text, ("roots", os.path.basename(root))),
            f"Setting 'roots': there is no file {root}",
        )
        for root in settings.roots
        if not os.path.isfile(root)
    ]


def _place_of_syntax_error(source: SourceText, message: str) -> Span:
    place = _TOML_PLACE.search(message)
    start = len(source.text.rstrip())
    if place and place[1]:
        start = source.offset(int(place[1]) - 1, int(place[2]) - 1)
    return span_in(source, start, min(start + 1, len(source.text)))


def _place_of_keys(source: SourceText, text: str, keys: tuple[str, ...]) -> Span:
    """Finds each key after the one before, since tomllib keeps no positions."""
    start = end = 0
    for key in keys:
        if found := re.compile(rf"(?<![\w-]){re.escape(key)}(?![\w-])").search(text, end):
            start, end = found.span()
    return span_in(source, start, end)
