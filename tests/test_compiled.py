"""A compiled module is used only while it matches its source. A broken file stands in for the extension."""

import os
import shutil
import subprocess
import sys
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path

import pytest

import td_lsp
from td_lsp.compiled import LIBRARY, MANIFEST_NAME, make_manifest

PROBE = """
import importlib.util, td_lsp
print(td_lsp.IS_COMPILED, importlib.util.find_spec("td_lsp.hot").origin.endswith(".py"))
"""
COMPILED, SOURCE = "True False", "False True"


@pytest.fixture
def package(tmp_path):
    folder = tmp_path / "td_lsp"
    folder.mkdir()
    for name in ("__init__.py", "compiled.py"):
        shutil.copy(Path(td_lsp.__file__).with_name(name), folder)
    (folder / "hot.py").write_text("ANSWER = 1\n")
    (folder / f"hot{EXTENSION_SUFFIXES[0]}").touch()
    (tmp_path / f"{LIBRARY}__mypyc.py").touch()
    (folder / MANIFEST_NAME).write_text(make_manifest(str(folder), ["hot.py"]))
    return folder


def engine_of(package, pure_python=""):
    environment = os.environ | {"TD_LSP_PURE_PYTHON": pure_python}
    command = [sys.executable, "-E", "-S", "-c", PROBE]
    return subprocess.check_output(command, cwd=package.parent, env=environment, text=True).strip()


def test_a_current_build_is_used(package):
    assert engine_of(package) == COMPILED


def test_an_edit_that_keeps_size_and_time_still_retires_the_build(package):
    source = package / "hot.py"
    before = source.stat()
    source.write_text("ANSWER = 2\n")
    os.utime(source, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert engine_of(package) == SOURCE


def test_pure_python_can_be_forced(package):
    assert engine_of(package, pure_python="1") == SOURCE


def test_extensions_without_a_manifest_are_hidden(package):
    (package / MANIFEST_NAME).unlink()
    assert engine_of(package) == SOURCE


def test_a_library_that_cannot_be_loaded_costs_only_speed(package):
    (package.parent / f"{LIBRARY}__mypyc{EXTENSION_SUFFIXES[0]}").write_bytes(b"for another system")
    assert engine_of(package) == SOURCE
