"""The runs of llvm-tblgen that a `CMakeLists.txt` lists."""

import os
import shlex
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Final

from td_lsp.base.diagnostics import Diagnostic
from td_lsp.base.rules.workspace import INVALID_SETTINGS
from td_lsp.base.spans import span_in
from td_lsp.base.text import SourceText
from td_lsp.workspace.discovery.cmake import Command, Word, read_commands
from td_lsp.workspace.storage.paths import canonical

BUILD_LIST_NAME: Final = "CMakeLists.txt"
_ROOT: Final = "LLVM_TARGET_DEFINITIONS"
_COMMON_FLAGS: Final = "LLVM_TABLEGEN_FLAGS"
_KEYWORDS: Final = ("DEPENDS", "EXTRA_INCLUDES", "EXTRA_OUTPUTS")


@dataclass(frozen=True)
class ListedRun:
    flags: str
    """Without `-D` and `-I`."""
    defines: tuple[str, ...] = ()
    include_dirs: tuple[str, ...] = ()


@dataclass
class BuildList:
    path: str = ""
    runs: dict[str, list[ListedRun]] = field(default_factory=dict)
    """By root."""
    places: dict[str, Word] = field(default_factory=dict)
    """Where each word is first written in a run."""
    problems: list[Diagnostic] = field(default_factory=list)


def listed_run(words: Iterable[str], folder: str) -> ListedRun:
    """Sets apart the flags that decide what text is read. A folder that only CMake knows is left to discovery."""
    flags: list[str] = []
    values: dict[str, list[str]] = {"-D": [], "-I": []}
    rest = iter(words)
    for word in rest:
        if word[:2] in values:
            values[word[:2]].append(word[2:].removeprefix("=") or next(rest, ""))
        else:
            flags.append(word)
    folders = [canonical(os.path.join(folder, each)) for each in values["-I"] if "${" not in each]
    return ListedRun(shlex.join(flags), tuple(sorted(set(values["-D"]))), tuple(folders))


def read_build_list(source: SourceText) -> BuildList:
    """Takes the calls in every branch of an `if`, since some build makes each."""
    folder = os.path.dirname(source.path)
    variables = {"CMAKE_CURRENT_SOURCE_DIR": [folder], "CMAKE_CURRENT_LIST_DIR": [folder], _COMMON_FLAGS: []}
    found = BuildList(source.path)
    for command in read_commands(source.text, variables):
        name, words = command.name.text, [word.text for word in command.arguments]
        if name == "set" and words:
            variables[words[0]] = list(takewhile(lambda word: word not in ("CACHE", "PARENT_SCOPE"), words[1:]))
        elif name == "list" and words[:1] == ["APPEND"] and len(words) > 1:
            variables[words[1]] = [*variables.get(words[1], []), *words[2:]]
        elif name == "tablegen" and words[:1] == ["LLVM"]:
            _add_run(found, source, command, variables)
    return found


def _add_run(found: BuildList, source: SourceText, command: Command, variables: dict[str, list[str]]) -> None:
    folder = os.path.dirname(source.path)
    sections: dict[str, list[str]] = {"": []}
    keyword = ""
    for word in command.arguments[2:]:
        if word.text in _KEYWORDS:
            keyword = word.text
        else:
            sections.setdefault(keyword, []).append(word.text)
            found.places.setdefault(word.text.lstrip("-"), word)
    includes = [f"-I{each}" for each in sections.get("EXTRA_INCLUDES", [])]
    run = listed_run([*sections[""], *includes, *variables[_COMMON_FLAGS]], folder)
    root = "".join(variables.get(_ROOT, []))
    if not root:
        reason = f"no set({_ROOT} ...) comes before it"
    elif "${" in root or ("${" in run.flags and "-gen-" not in run.flags):
        reason = "only CMake knows the value of a variable in it"
    else:
        found.runs.setdefault(canonical(os.path.join(folder, root)), []).append(run)
        return
    span = span_in(source, command.name.start, command.name.end)
    note = "To check it, list the runs in backends of td-lsp.toml."
    found.problems.append(Diagnostic(INVALID_SETTINGS, span, f"This run is not checked: {reason}", notes=(note,)))
