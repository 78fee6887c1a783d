"""Compiles the engine with mypyc. `setup.py` calls this for a wheel; run as a script, it compiles the checkout."""

import argparse
import contextlib
import hashlib
import os
import shutil
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from importlib.machinery import EXTENSION_SUFFIXES
from importlib.metadata import version
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path
from setuptools import Distribution, Extension
from setuptools.command.build_ext import build_ext
from setuptools.errors import BaseError, CCompilerError

from td_lsp.compiled import LIBRARY, MANIFEST_NAME, make_manifest, pure_python_requested

PACKAGE = Path(__file__).resolve().parent / "td_lsp"
LAYERS = ("base", "releases", "syntax", "analysis", "machine", "isel", "checks", "backends", "lints")
NOT_ENGINE = ("isel/debugger/",)
# A package's `__init__` stays source so that `importlib.resources` finds its data, and mypyc can't subclass `str`.
INTERPRETED = ("__init__.py", "analysis/values/code_string.py")
OPTIMISATION = "1"
KEPT_BUILDS = 12


class BuildFailed(Exception):
    pass


def engine_sources() -> list[str]:
    """Returns the engine's files, relative to the package."""
    found = (path.relative_to(PACKAGE).as_posix() for layer in LAYERS for path in (PACKAGE / layer).rglob("*.py"))
    return sorted(source for source in found if not source.startswith(NOT_ENGINE))


def compile_engine(sources: list[str], destination: Path) -> None:
    """Puts the compiled modules of `sources` into `destination`, the folder that holds the package."""
    manifest = make_manifest(str(PACKAGE), sources)
    with tempfile.TemporaryDirectory(prefix="td-lsp-build-") as scratch:
        cache = _cache_folder(fallback=Path(scratch))
        build = cache / "builds" / _digest(manifest.encode(), *((PACKAGE / name).read_bytes() for name in sources))
        if not build.is_dir():
            built = _build(sources, Path(scratch), cache / "objects")
            if make_manifest(str(PACKAGE), sources) != manifest:
                raise BuildFailed("a source changed during the build")
            _store(built, build, shutil.copytree)
        os.utime(build)
        _install(build, manifest, destination)
        for old in sorted(build.parent.iterdir(), key=os.path.getmtime)[:-KEPT_BUILDS]:
            shutil.rmtree(old, ignore_errors=True)


def compile_engine_if_possible(destination: Path) -> None:
    if pure_python_requested():
        return
    try:
        compile_engine(engine_sources(), destination)
    except (BuildFailed, OSError) as failure:
        print(f"warning: td-lsp will run as pure Python, which is slower: {failure}", file=sys.stderr)


def _digest(*parts: bytes) -> str:
    return hashlib.sha256(b"\0".join(parts)).hexdigest()[:32]


def _cache_folder(fallback: Path) -> Path:
    """Returns a folder for results of this toolchain alone."""
    toolchain = (sys.version, EXTENSION_SUFFIXES[0], version("mypy"), os.environ.get("CC"), os.environ.get("CFLAGS"))
    folder = user_cache_path("td-lsp-build") / _digest(repr(toolchain).encode(), Path(__file__).read_bytes())
    with contextlib.suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    return folder if os.access(folder, os.W_OK) else fallback


def _store(result: Path, entry: Path, copy: Callable[[Path, Path], object]) -> None:
    """Adds to the cache in one step, since other builds may be reading it."""
    entry.parent.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=entry.parent.parent) as staging:
        copy(result, Path(staging, "entry"))
        try:
            Path(staging, "entry").replace(entry)
        except OSError:
            if not entry.exists():
                raise


def _install(build: Path, manifest: str, destination: Path) -> None:
    """Replaces an earlier build. Files are unlinked, not overwritten, since a running server may have them mapped."""
    package, extensions = destination / PACKAGE.name, f"*{EXTENSION_SUFFIXES[0]}"
    for old in [package / MANIFEST_NAME, *destination.glob(LIBRARY + extensions), *package.rglob(extensions)]:
        old.unlink(missing_ok=True)
    shutil.copytree(build, destination, dirs_exist_ok=True)
    (package / MANIFEST_NAME).write_text(manifest, encoding="utf-8")


def _build(sources: list[str], scratch: Path, object_cache: Path) -> Path:
    from mypyc.build import mypycify

    probe = scratch / "probe.c"
    probe.write_text("#include <Python.h>\nPyMODINIT_FUNC PyInit_probe(void) { return NULL; }\n")
    try:
        _run_compiler([Extension("probe", [str(probe)])], scratch / "probe", None)
    except BuildFailed as failure:
        raise BuildFailed(f"no C compiler with Python's headers was found ({failure})") from None

    modules = [f"{PACKAGE.name}/{source}" for source in sources if not source.endswith(INTERPRETED)]
    print(f"Compiling {len(modules)} modules to C, which takes a minute or two.", file=sys.stderr, flush=True)
    with contextlib.chdir(PACKAGE.parent):
        try:
            extensions = mypycify(
                ["--config-file=", f"--cache-dir={os.devnull}", "--check-untyped-defs", *modules],
                opt_level=OPTIMISATION,
                debug_level="0",
                multi_file=True,
                group_name=LIBRARY,
                target_dir=str(scratch / "c"),
            )
        except SystemExit:
            raise BuildFailed("mypyc reported errors") from None
    for extension in extensions:
        # A newer C compiler's new warning is no reason to run without the compiled engine.
        extension.extra_compile_args = [flag for flag in extension.extra_compile_args if flag != "-Werror"]
    return _run_compiler(extensions, scratch / "engine", object_cache)


def _run_compiler(extensions: list[Extension], folder: Path, object_cache: Path | None) -> Path:
    command = _ParallelBuild(Distribution({"ext_modules": extensions}))
    command.build_temp, command.build_lib = str(folder / "objects"), str(folder / "lib")
    command.object_cache = object_cache
    command.ensure_finalized()
    try:
        command.run()
    except (BaseError, CCompilerError, OSError) as error:
        raise BuildFailed(str(error)) from None
    return folder / "lib"


class _ParallelBuild(build_ext):
    """Compiles an extension's C files on all cores, where setuptools would take them one by one."""

    object_cache: Path | None

    def build_extensions(self) -> None:
        compile_serially = self.compiler.compile

        def compile_one(source: str, options: dict[str, Any]) -> str:
            text = Path(source).read_bytes()
            # mypyc's runtime and the modules' entry stubs don't depend on the engine's code, so they can be kept.
            entry = self.object_cache / _digest(text) if self.object_cache and b"__native" not in text else None
            if entry:
                entry = entry.with_suffix(self.compiler.obj_extension)
                if entry.exists():
                    return str(entry)
            [result] = compile_serially([source], **options)
            if entry:
                _store(Path(result), entry, shutil.copyfile)
            return str(result)

        self.parallel = os.cpu_count()
        with ThreadPoolExecutor(self.parallel) as pool:
            self.compiler.compile = lambda sources, **options: list(
                pool.map(lambda source: compile_one(source, options), sources)
            )
            super().build_extensions()


def main() -> None:
    parser = argparse.ArgumentParser(description="Compiles the engine in this checkout.")
    parser.add_argument("--if-possible", action="store_true", help="only warn if it can't be compiled")
    if parser.parse_args().if_possible:
        compile_engine_if_possible(PACKAGE.parent)
        return
    try:
        compile_engine(engine_sources(), PACKAGE.parent)
    except BuildFailed as failure:
        sys.exit(f"error: {failure}")


if __name__ == "__main__":
    main()
