"""Checks settings as users wrote them, and turns them into `Settings`."""

import dataclasses
import os
import re
import shlex
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Final

from td_lsp.base.limits import Limits
from td_lsp.releases.profile import RELEASES
from td_lsp.workspace.settings.model import FOLDER_SETTINGS, RULE_LEVELS, Settings
from td_lsp.workspace.storage.paths import canonical

_MACRO: Final = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")
_LIMIT_NAMES: Final = [field.name for field in dataclasses.fields(Limits)]
_LIKENESS_OF_A_SLIP: Final = 0.75


class SettingError(Exception):
    """`keys` lead to the faulty text, outermost first."""

    def __init__(self, message: str, *keys: str) -> None:
        super().__init__(message)
        self.keys = keys


def from_editor(options: object, folder: str) -> tuple[Settings, list[str]]:
    """Returns the valid settings, and a complaint about each faulty one.

    Keys that are like none of ours are passed over, since clients keep their own in the same section.
    """
    if not isinstance(options, dict):
        return Settings(), []
    # Editors send null, or an empty value of any type, for a setting that the user left alone.
    ours = {key: value for key, value in options.items() if value and setting_meant_by(key)}
    settings, errors = read_settings(ours, folder)
    return settings, [str(error) for error in errors]


def read_settings(table: Mapping[str, object], folder: str) -> tuple[Settings, list[SettingError]]:
    """Keeps every key, and every item of a list or table, that is valid. Relative paths start at `folder`."""
    settings = Settings()
    errors: list[SettingError] = []
    for key, value in table.items():
        name = _field_name(key)
        if name not in _READERS:
            errors.append(SettingError(_unknown("setting", key, map(key_name, _READERS)), key))
            continue
        with _noting_faults(errors, key):
            split, read = _READERS[name]
            for item in split(value):
                with _noting_faults(errors, key):
                    found = read(item, folder)
                    settings = dataclasses.replace(settings.over(found), backends=settings.backends + found.backends)
    has_lost_folders = any(setting_meant_by(error.keys[0]) in FOLDER_SETTINGS for error in errors)
    return dataclasses.replace(settings, has_lost_folders=has_lost_folders), errors


def setting_meant_by(key: str) -> str | None:
    """Returns the field of `Settings` that a key names, or would name but for a slip."""
    name = _field_name(key)
    return name if name in _READERS else _closest(name, _READERS, _LIKENESS_OF_A_SLIP)


def key_name(field: str) -> str:
    return field.replace("_", "-")


def editor_name(field: str) -> str:
    return re.sub(r"_(\w)", lambda found: found[1].upper(), field)


def resolve_path(spelling: str, folder: str) -> str:
    spelling = spelling.replace("${workspaceFolder}", folder).replace("\\", "/")
    return canonical(os.path.join(folder, os.path.expanduser(spelling)))


@contextmanager
def _noting_faults(errors: list[SettingError], key: str) -> Iterator[None]:
    try:
        yield
    except SettingError as error:
        errors.append(SettingError(f"Setting '{key}': {error}", key, *error.keys))


def _field_name(key: str) -> str:
    """Editors write `includeDirs`, and TOML files `include-dirs`."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])|-", "_", key).lower()


def _closest(name: str, known: Iterable[str], likeness: float = 0.6) -> str | None:
    import difflib  # Only unknown names pay for the import.

    return next(iter(difflib.get_close_matches(name, list(known), 1, likeness)), None)


def _unknown(kind: str, name: str, known: Iterable[str]) -> str:
    names = list(known)
    close = _closest(name, names)
    hint = f"; did you mean '{close}'?" if close else f"; known: {', '.join(names)}" if len(names) < 12 else ""
    return f"Unknown {kind} '{name}'{hint}"


def _whole(value: object) -> list[object]:
    return [value]


def _items(value: object) -> list[object]:
    if not isinstance(value, list):
        raise SettingError("expected a list of strings")
    return value


def _entries(value: object) -> list[object]:
    if not isinstance(value, dict):
        raise SettingError("expected a table of names and values")
    return list(value.items())


def _path(value: object, folder: str) -> str:
    if not isinstance(value, str) or not value or re.search(r"[\x00-\x1f]", value):
        raise SettingError(f"expected a path, written with forward slashes, but found {value!r}")
    return resolve_path(value, folder)


def _define(name: object, folder: str) -> Settings:
    if not isinstance(name, str) or not _MACRO.fullmatch(name):
        raise SettingError(f"{name!r} is no macro name; TableGen's macros have a name and no value", str(name))
    return Settings(defines=(name,))


def backend_flags(line: object) -> str:
    with suppress(ValueError):
        if isinstance(line, str) and shlex.split(line) and line.lstrip().startswith("-"):
            return line
    raise SettingError(
        f"expected the flags of one run, such as '-gen-asm-writer -asmwriternum=1', but found {line!r}", str(line)
    )


def _llvm_version(value: object, folder: str) -> Settings:
    for version in RELEASES:
        if str(value) == str(version):
            return Settings(llvm_version=version)
    raise SettingError(f"expected one of {', '.join(map(str, RELEASES))}, but found {value!r}")


def _rule(entry: object, folder: str) -> Settings:
    from td_lsp.workspace.settings.rules import RULES  # Only those who set rules pay for the import.

    assert isinstance(entry, tuple)
    code, setting = entry
    level = "off" if setting is False else str(setting)
    if code not in RULES:
        raise SettingError(_unknown("rule", code, RULES), code)
    if level not in RULE_LEVELS:
        raise SettingError(_unknown("level", level, RULE_LEVELS), code)
    return Settings(rules=((code, level),))


def _limit(entry: object, folder: str) -> Settings:
    assert isinstance(entry, tuple)
    key, bound = entry
    if _field_name(key) not in _LIMIT_NAMES:
        raise SettingError(_unknown("limit", key, map(key_name, _LIMIT_NAMES)), key)
    if type(bound) is not int or not 0 < bound < 2**62:
        raise SettingError(f"'{key}' must be a positive whole number, but is {bound!r}", key)
    return Settings(limits=((_field_name(key), bound),))


# For each setting: how its value splits into items, and how one item is read.
_READERS: Final[dict[str, tuple[Callable[[object], list[object]], Callable[[object, str], Settings]]]] = {
    "roots": (_items, lambda item, folder: Settings(roots=(_path(item, folder),))),
    "include_dirs": (_items, lambda item, folder: Settings(include_dirs=(_path(item, folder),))),
    "defines": (_items, _define),
    "llvm_version": (_whole, _llvm_version),
    "compile_commands": (_whole, lambda item, folder: Settings(compile_commands=_path(item, folder))),
    "backends": (_items, lambda item, folder: Settings(backends=(backend_flags(item),))),
    "rules": (_entries, _rule),
    "limits": (_entries, _limit),
}
