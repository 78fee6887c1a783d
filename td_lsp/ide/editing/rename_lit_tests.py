"""The lit tests that spell a def's name, as MIR does. A rename can't edit those, so it refuses."""

import os
import re
from collections.abc import Iterator
from glob import escape
from pathlib import Path
from typing import Final

from td_lsp.analysis.records.record import Record
from td_lsp.base.spans import Location
from td_lsp.base.text import decode
from td_lsp.ide.editing.rename_refusal import RenameRefused
from td_lsp.workspace.storage.files import read_bytes
from td_lsp.workspace.storage.paths import ancestors, is_within

_AS_WRITTEN: Final = ("Instruction", "SubRegIndex")
_IN_LOWER_CASE: Final = {"Register": r"\$", "RegisterClass": r"(?:\w:|class: )", "RegisterBank": r"(?:\w:|class: )"}
"""Each with what MIR writes before the name."""


def check_lit_tests(record: Record, target_folder: str, workspace_folders: list[str]) -> None:
    spellings = [(record.name, r"\b") for name in _AS_WRITTEN if record.derives(name)]
    spellings += [(record.name.lower(), before) for name, before in _IN_LOWER_CASE.items() if record.derives(name)]
    for word, before in spellings:
        for path in _tests_of(target_folder, workspace_folders):
            data = read_bytes(path) or b""
            if word.encode() in data:
                source = decode(path, data)
                if found := re.search(rf"{before}{word}\b", source.text):
                    place = Location(source, *found.span()).short_name()
                    raise RenameRefused(f"The test at {place} spells '{record.name}', and would fail")


def _tests_of(target_folder: str, workspace_folders: list[str]) -> Iterator[str]:
    """LLVM keeps them in folders that are named as the target's is, such as `test/CodeGen/RISCV`."""
    name = escape(os.path.basename(target_folder))
    for top in ancestors(target_folder):
        if any(is_within(top, folder) for folder in workspace_folders):
            yield from sorted(map(str, Path(top).glob(f"test/*/{name}/**/*.*")))
