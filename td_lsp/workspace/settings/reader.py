"""Checks settings as users wrote them, and turns them into `Settings`."""

import dataclasses
import os
import re
from collections.abc import Callable, Iterable
from typing import Any, Final

from td_lsp.base.limits import Limits
from td_lsp.releases.profile import RELEASES
from td_lsp.workspace.settings.model import RULE_LEVELS, Settings
from td_lsp.workspace.storage.paths import canonical

_MACRO: Final = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")
_LIMIT_NAMES: Final = [field.name for field in dataclasses.fields(Limits)]


class SettingError(Exception):
    """`keys` lead to the faulty text, outermost first."""

    def __init__(self, message: str, *keys: str) -> None:
        super().__init__(message)
        self.keys = keys


def from_editor(options: object, folder: str) -> tuple[Settings, list[str]]:
    """Returns the valid settings, and a complaint about each faulty one.

    Unknown keys are passed over, since clients keep their own in the same section.
    """
    if not isinstance(options, dict):
        return Settings(), []
    known = {key: value for key, value in options.items() if _field_name(str(key)) in _READERS}
    # Editors send null, or an empty value of any type, for a setting that the user left alone.
    settings, errors = read_settings({key: value for key, value in known.items() if value}, folder)
    return settings, [str(error) for error in errors]


def read_settings(table: dict[str, object], folder: str) -> tuple[Settings, list[SettingError]]:
    """Reads each key by itself. Relative paths start at `folder`."""
    fields: dict[str, Any] = {}
    errors: list[SettingError] = []
    for key, value in table.items():
        name = _field_name(key)
        if name not in _READERS:
            errors.append(SettingError(_unknown("setting", key, map(_key_name, _READERS)), key))
            continue
        try:
            fields[name] = _READERS[name](value, folder)
        except SettingError as error:
            errors.append(SettingError(f"Setting '{key}': {error}", key, *error.keys))
    return Settings(**fields), errors


def _field_name(key: str) -> str:
    """Editors write `includeDirs`, and TOML files `include-dirs`."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])|-", "_", key).lower()


def _key_name(field: str) -> str:
    return field.replace("_", "-")


def _unknown(kind: str, name: str, known: Iterable[str]) -> str:
    import difflib  # Only faulty settings pay for the import.

    names = list(known)
    close = difflib.get_close_matches(name, names, 1)
    hint = f"; did you mean '{close[0]}'?" if close else f"; known: {', '.join(names)}" if len(names) < 12 else ""
    return f"Unknown {kind} '{name}'{hint}"


def _strings(value: object) -> list[str]:
    if not isinstance(value, list) or not all(isinstance(item, str) for item in value):
        raise SettingError("expected a list of strings")
    return value


def _table(value: object) -> dict[str, object]:
    if not isinstance(value, dict):
        raise SettingError("expected a table of names and values")
    return value


def _path(value: object, folder: str) -> str:
    if not isinstance(value, str) or not value or re.search(r"[\x00-\x1f]", value):
        raise SettingError(f"expected a path, written with forward slashes, but found {value!r}")
    spelling = value.replace("${workspaceFolder}", folder).replace("\\", "/")
    return canonical(os.path.join(folder, os.path.expanduser(spelling)))


def _paths(value: object, folder: str) -> tuple[str, ...]:
    return tuple(_path(item, folder) for item in _strings(value))


def _defines(value: object, folder: str) -> tuple[str, ...]:
    for name in _strings(value):
        if not _MACRO.fullmatch(name):
            raise SettingError(f"'{name}' is no macro name; TableGen's macros have a name and no value", name)
    return tuple(_strings(value))


def _llvm_version(value: object, folder: str) -> int:
    for version in RELEASES:
        if str(value) == str(version):
            return version
    raise SettingError(f"expected one of {', '.join(map(str, RELEASES))}, but found {value!r}")


def _rules(value: object, folder: str) -> tuple[tuple[str, str], ...]:
    from td_lsp.base.rules.registry import RULES  # Only those who set rules pay for the import.

    levels: list[tuple[str, str]] = []
    for code, setting in _table(value).items():
        level = "off" if setting is False else str(setting)
        if code not in RULES:
            raise SettingError(_unknown("rule", code, RULES), code)
        if level not in RULE_LEVELS:
            raise SettingError(_unknown("level", level, RULE_LEVELS), code)
        levels.append((code, level))
    return tuple(levels)


def _limits(value: object, folder: str) -> tuple[tuple[str, int], ...]:
    limits: list[tuple[str, int]] = []
    for key, bound in _table(value).items():
        if _field_name(key) not in _LIMIT_NAMES:
            raise SettingError(_unknown("limit", key, map(_key_name, _LIMIT_NAMES)), key)
        if type(bound) is not int or not 0 < bound < 2**62:
            raise SettingError(f"'{key}' must be a positive whole number, but is {bound!r}", key)
        limits.append((_field_name(key), bound))
    return tuple(limits)


_READERS: Final[dict[str, Callable[[object, str], object]]] = {
    "roots": _paths,
    "include_dirs": _paths,
    "defines": _defines,
    "llvm_version": _llvm_version,
    "compile_commands": _path,
    "rules": _rules,
    "limits": _limits,
}
