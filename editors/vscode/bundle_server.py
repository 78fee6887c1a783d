"""Copies the server and its dependencies into `dist/server`, which the extension runs with the user's Python."""

import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

from td_lsp.compiled import LIBRARY, is_build_current

EXTENSION = Path(__file__).resolve().parent
PROJECT = EXTENSION.parents[1]
BUNDLE = EXTENSION / "dist" / "server"
NATIVE = ("*.so", "*.pyd")


def add_dependencies() -> None:
    project = tomllib.loads((PROJECT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    install = ["install", "--quiet", "--disable-pip-version-check", "--no-compile", "--target", str(BUNDLE)]
    subprocess.run([sys.executable, "-m", "pip", *install, *project["dependencies"]], check=True)
    shutil.rmtree(BUNDLE / "bin", ignore_errors=True)
    for pattern in NATIVE:
        for speed_up in list(BUNDLE.rglob(pattern)):
            speed_up.unlink()


def add_server() -> None:
    """A compiled engine comes along. A Python that cannot load it runs the sources."""
    package = PROJECT / "td_lsp"
    compiled = is_build_current(str(package))
    left_out = shutil.ignore_patterns("__pycache__", *(() if compiled else NATIVE))
    shutil.copytree(package, BUNDLE / package.name, ignore=left_out)
    if compiled:
        for library in PROJECT.glob(f"{LIBRARY}*"):
            shutil.copy(library, BUNDLE)
    shutil.copy(PROJECT / "LICENSE", BUNDLE.parent)


def main() -> None:
    shutil.rmtree(BUNDLE, ignore_errors=True)
    add_dependencies()
    add_server()


if __name__ == "__main__":
    main()
