"""Reads `td-lsp.toml`."""

import os
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Final

from td_lsp.base.diagnostics import Diagnostic
from td_lsp.base.rules.workspace import INVALID_SETTINGS
from td_lsp.base.spans import Span, span_in
from td_lsp.base.text import SourceText
from td_lsp.workspace.settings.model import FOLDER_SETTINGS, AbsentPath, Settings
from td_lsp.workspace.settings.reader import key_name, read_settings, resolve_path, setting_meant_by
from td_lsp.workspace.settings.setup_text import encoding_problems, meaningful_text

SETTINGS_FILE_NAME: Final = "td-lsp.toml"
_FORMAT_VERSION: Final = 1
_REST_APPLIES: Final = "This is ignored until it is mended. The rest of the file applies."
_NOTHING_APPLIES: Final = "The file is ignored, and the defaults apply."


def read_settings_file(
    source: SourceText, find_absent: Callable[[Settings], Iterable[AbsentPath]]
) -> tuple[Settings, list[Diagnostic]]:
    """Returns all of the file's settings that are valid, and the faults of the others."""
    from td_lsp.workspace.settings.toml_text import read_toml  # Most projects have no such file.

    text, folder = meaningful_text(source), os.path.dirname(source.path)
    table, syntax_faults = read_toml(text)
    version = table.pop("version", _FORMAT_VERSION)
    if str(version) != str(_FORMAT_VERSION):
        message = f"This td-lsp reads version {_FORMAT_VERSION} of the settings file, not {version!r}"
        return Settings(has_lost_folders=True), [_fault(_place(source, text, "version"), message, _NOTHING_APPLIES)]
    settings, errors = read_settings(table, folder)
    problems = encoding_problems(source)
    for fault in syntax_faults:
        start = source.offset(fault.line, fault.column)
        span = span_in(source, start, min(start + 1, len(text)))
        problems.append(_fault(span, f"Invalid TOML: {fault.message}", _REST_APPLIES))
        if setting_meant_by(fault.key) in FOLDER_SETTINGS:
            settings = replace(settings, has_lost_folders=True)
    problems += (_fault(_place(source, text, *error.keys), str(error), _REST_APPLIES) for error in errors)
    for absent in find_absent(settings):
        span = _place(source, text, *_spelling_of(absent, table, folder))
        problems.append(_fault(span, f"Setting '{key_name(absent.setting)}': {absent.complaint}"))
    return settings, problems


def _fault(span: Span, message: str, *notes: str) -> Diagnostic:
    return Diagnostic(INVALID_SETTINGS, span, message, notes=notes)


def _spelling_of(absent: AbsentPath, table: Mapping[str, object], folder: str) -> tuple[str, ...]:
    """Returns the key and the string by which the file names a path."""
    for key, value in table.items():
        if setting_meant_by(key) == absent.setting:
            for item in value if isinstance(value, list) else [value]:
                if isinstance(item, str) and resolve_path(item, folder) == absent.path:
                    return key, item
    return ()


def _place(source: SourceText, text: str, *keys: str) -> Span:
    """Finds each key or string after the one before, since tomllib keeps no positions."""
    start = end = 0
    for key in keys:
        if found := re.compile(rf"(?<![\w./-]){re.escape(key)}(?![\w/-])|(?<=\.){re.escape(key)}\b").search(text, end):
            start, end = found.span()
    return span_in(source, start, end)
