"""Puts the td-lsp that this Python has installed into `dist/server`, with what it needs to run.

The package stays a folder of files in either kind of bundle: it lists its own modules, and digests its own sources.
"""

import argparse
import ast
import compileall
import re
import shutil
import subprocess
import sys
import sysconfig
import tomllib
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path
from py_compile import PycInvalidationMode

import td_lsp
from td_lsp.compiled import LIBRARY, MANIFEST_NAME

EXTENSION = Path(__file__).resolve().parent
PROJECT = EXTENSION.parents[1]
PACKAGE = Path(td_lsp.__file__).parent
BUNDLE = EXTENSION / "dist" / "server"
WORK = PROJECT / "build" / "standalone"
NATIVE = ("*.so", "*.pyd")
# The libraries use these only if they are there, for what the server never asks of them.
NOT_FROZEN = ("bz2", "lzma", "pydoc", "pygments", "readline", "rich", "setuptools", "ssl", "tkinter")


def dependencies() -> list[str]:
    return tomllib.loads((PROJECT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["dependencies"]


def add_libraries() -> None:
    """They must suit any Python on any platform."""
    install = ["install", "--quiet", "--disable-pip-version-check", "--no-compile", "--target", str(BUNDLE)]
    subprocess.run([sys.executable, "-m", "pip", *install, *dependencies()], check=True)
    shutil.rmtree(BUNDLE / "bin", ignore_errors=True)
    for pattern in NATIVE:
        for speed_up in list(BUNDLE.rglob(pattern)):
            speed_up.unlink()


def add_python_and_libraries() -> None:
    WORK.mkdir(parents=True, exist_ok=True)
    # PyInstaller follows imports, and is not shown the package.
    (WORK / "needed_by_td_lsp.py").write_text("\n".join(outside_imports()), encoding="utf-8")
    options = [
        *(f"--{kind}path={WORK}" for kind in ("spec", "work")),
        f"--distpath={WORK / 'frozen'}",
        f"--paths={WORK}",
        "--hidden-import=needed_by_td_lsp",
        *(f"--exclude-module={name}" for name in (PACKAGE.name, *NOT_FROZEN)),
        # That holds their licences.
        *(f"--recursive-copy-metadata={re.split('[<>=]', library)[0]}" for library in dependencies()),
    ]
    freeze = [sys.executable, "-m", "PyInstaller", "--name=td-lsp", "--noconfirm", "--noupx", "--log-level=WARN"]
    subprocess.run([*freeze, *options, str(EXTENSION / "standalone_main.py")], check=True, cwd=WORK)
    # The copy has files in place of links, which a VSIX cannot hold.
    shutil.copytree(WORK / "frozen" / "td-lsp", BUNDLE)
    places = (Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix))  # The second is for Windows.
    licence = next(file for place in places for file in place.glob("LICENSE*.txt"))
    shutil.copy(licence, BUNDLE / "LICENSE-Python.txt")


def outside_imports() -> list[str]:
    statements = set()
    for source in PACKAGE.rglob("*.py"):
        for node in ast.walk(ast.parse(source.read_bytes())):
            if isinstance(node, ast.Import | ast.ImportFrom) and PACKAGE.name not in (text := ast.unparse(node)):
                statements.add(text)
    return sorted(statements)


def add_server() -> None:
    """A compiled engine comes along. A Python that cannot load it runs the sources."""
    left_out = shutil.ignore_patterns("__pycache__", *NATIVE, "*.manifest")
    shutil.copytree(PACKAGE, BUNDLE / PACKAGE.name, ignore=left_out)
    if td_lsp.IS_COMPILED:
        for_this_python = f"*{EXTENSION_SUFFIXES[0]}"
        library = PACKAGE.parent.glob(LIBRARY + for_this_python)
        for file in [*library, *PACKAGE.rglob(for_this_python), PACKAGE / MANIFEST_NAME]:
            shutil.copy(file, BUNDLE / file.relative_to(PACKAGE.parent))
    shutil.copy(PROJECT / "LICENSE", BUNDLE.parent)


def main() -> None:
    parser = argparse.ArgumentParser(description="Bundles the server for the extension.")
    parser.add_argument("--standalone", action="store_true", help="for this platform only, with Python inside")
    is_standalone = parser.parse_args().standalone
    if is_standalone and not td_lsp.IS_COMPILED:
        sys.exit("error: a standalone server needs the compiled engine: run `make compile`")
    shutil.rmtree(BUNDLE, ignore_errors=True)
    if is_standalone:
        add_python_and_libraries()
    else:
        add_libraries()
    add_server()
    # Installing a VSIX changes each file's time, by which Python would otherwise tell that bytecode is current.
    compileall.compile_dir(BUNDLE, quiet=1, stripdir=str(BUNDLE), invalidation_mode=PycInvalidationMode.CHECKED_HASH)


if __name__ == "__main__":
    main()
