"""Compiles the engine with mypyc. `setup.py` calls this for a wheel; run as a script, it compiles the checkout."""

import argparse
import contextlib
import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from concurrent.futures import ThreadPoolExecutor
from importlib.machinery import EXTENSION_SUFFIXES
from importlib.metadata import version
from itertools import accumulate
from pathlib import Path

from setuptools import Distribution, Extension
from setuptools.command.build_ext import build_ext
from setuptools.errors import BaseError, CCompilerError

from td_lsp.compiled import LIBRARY, MANIFEST_NAME, make_manifest, pure_python_requested

PACKAGE = Path(__file__).resolve().parent / "td_lsp"
LAYERS = ("base", "releases", "syntax", "analysis", "machine", "isel", "checks", "backends", "lints", "changes")
# These do something for each statement or diagnostic.
ALSO_ENGINE = ("workspace/checking/agenda.py", "workspace/checking/checker.py", "workspace/checking/report.py")
NOT_ENGINE = ("isel/debugger/",)
# A package's `__init__` stays source so that `importlib.resources` finds its data, and mypyc can't subclass `str`.
INTERPRETED = ("__init__.py", "analysis/values/code_string.py")
EXTENSIONS = f"*{EXTENSION_SUFFIXES[0]}"
OPTIMISATION = "1"
# Nobody reads warnings about generated code, and its pointer analysis takes time but hardly changes it.
QUICKER_GCC = ["-w", "-fno-tree-pta", "-ftrack-macro-expansion=0"]
# Calls within the library, and into Python, then need no detour through a table.
DIRECT_CALLS = ["-fvisibility=hidden", "-fno-plt"]
BATCH_BYTES = 1_500_000
# mypyc rewrites only the C files that change, and setuptools then leaves the other extension modules as they are.
WORK = PACKAGE.parent / "build" / f"engine-{sys.implementation.cache_tag}-mypy-{version('mypy')}"


class BuildFailed(Exception):
    pass


def engine_sources() -> list[str]:
    """Returns the engine's files, relative to the package."""
    found = (path.relative_to(PACKAGE).as_posix() for layer in LAYERS for path in (PACKAGE / layer).rglob("*.py"))
    return sorted(source for source in [*found, *ALSO_ENGINE] if not source.startswith(NOT_ENGINE))


def compile_engine(sources: list[str], destination: Path) -> None:
    """Puts the compiled modules of `sources` into `destination`, the folder that holds the package."""
    manifest = make_manifest(str(PACKAGE), sources)
    if _holds(destination, manifest):
        return
    if _holds(PACKAGE.parent, manifest):
        _install(PACKAGE.parent, _extensions_in(PACKAGE.parent), manifest, destination)
        return
    built = _build(sources)
    if make_manifest(str(PACKAGE), sources) != manifest:
        raise BuildFailed("a source changed during the build")
    _install(WORK / "lib", built, manifest, destination)


def compile_engine_if_possible(destination: Path) -> None:
    if pure_python_requested():
        return
    try:
        compile_engine(engine_sources(), destination)
    except (BuildFailed, OSError) as failure:
        print(f"warning: td-lsp will run as pure Python, which is slower: {failure}", file=sys.stderr)


def _holds(folder: Path, manifest: str) -> bool:
    installed = folder / PACKAGE.name / MANIFEST_NAME
    is_built = installed.exists() and any(folder.glob(LIBRARY + EXTENSIONS))
    return is_built and installed.read_text(encoding="utf-8") == manifest


def _extensions_in(folder: Path) -> list[Path]:
    return [*folder.glob(LIBRARY + EXTENSIONS), *(folder / PACKAGE.name).rglob(EXTENSIONS)]


def _install(origin: Path, built: list[Path], manifest: str, destination: Path) -> None:
    """Replaces an earlier build. Files are unlinked, not overwritten, since a running server may have them mapped."""
    package = destination / PACKAGE.name
    for old in [package / MANIFEST_NAME, *_extensions_in(destination)]:
        old.unlink(missing_ok=True)
    for module in built:
        copy = destination / module.relative_to(origin)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(module, copy)
    _write_parser_table(package / "syntax")
    (package / MANIFEST_NAME).write_text(manifest, encoding="utf-8")


def _write_parser_table(folder: Path) -> None:
    """Making it would be a tenth of a small target's first run."""
    from td_lsp.syntax.table import compiled_grammar, packaged_name

    folder.mkdir(parents=True, exist_ok=True)
    (folder / packaged_name()).write_bytes(compiled_grammar())


def _build(sources: list[str]) -> list[Path]:
    from mypyc.build import mypycify

    with tempfile.TemporaryDirectory(prefix="td-lsp-probe-") as scratch:
        probe = Path(scratch, "probe.c")
        probe.write_text("#include <Python.h>\nPyMODINIT_FUNC PyInit_probe(void) { return NULL; }\n")
        try:
            _run_compiler([Extension("probe", [str(probe)])], Path(scratch))
        except BuildFailed as failure:
            raise BuildFailed(f"no C compiler with Python's headers was found ({failure})") from None

    modules = [f"{PACKAGE.name}/{source}" for source in sources if not source.endswith(INTERPRETED)]
    print(f"Compiling {len(modules)} modules to C, which takes a few minutes.", file=sys.stderr, flush=True)
    with contextlib.chdir(PACKAGE.parent):
        try:
            extensions = mypycify(
                ["--config-file=", f"--cache-dir={os.devnull}", "--check-untyped-defs", *modules],
                opt_level=OPTIMISATION,
                debug_level="0",
                multi_file=True,
                group_name=LIBRARY,
                target_dir=str(WORK / "c"),
            )
        except SystemExit:
            raise BuildFailed("mypyc reported errors") from None
    for extension in extensions:
        # A newer C compiler's new warning is no reason to run without the compiled engine.
        extension.extra_compile_args = [flag for flag in extension.extra_compile_args if flag != "-Werror"]
    library, *shims = extensions
    library.sources = _in_batches([Path(source) for source in library.sources])
    _tune_for_gcc(library, shims)
    return _run_compiler(extensions, WORK)


def _in_batches(sources: list[Path]) -> list[str]:
    """Each module's C file includes the declarations of all modules, which take longer to read than a small module."""
    modules = [source for source in sources if source.name.startswith(f"__native_{PACKAGE.name}___")]
    batches: dict[int, str] = {}
    for module, end in zip(modules, accumulate(module.stat().st_size for module in modules), strict=True):
        number = end // BATCH_BYTES
        batches[number] = batches.get(number, "") + module.read_text(encoding="utf-8")
    files = [WORK / "c" / f"batch{number}.c" for number in batches]
    for file, text in zip(files, batches.values(), strict=True):
        if not file.exists() or file.read_text(encoding="utf-8") != text:
            file.write_text(text, encoding="utf-8")
    return [str(source) for source in [*files, *sources] if source not in modules]


def _tune_for_gcc(library: Extension, shims: list[Extension]) -> None:
    """A shim is a module's few lines that call the library, so reading `Python.h` is nearly all that it costs."""
    from distutils import ccompiler  # That of setuptools, which must be imported first.
    from distutils.sysconfig import customize_compiler

    compiler = ccompiler.new_compiler()
    customize_compiler(compiler)
    if compiler.compiler_type != "unix":
        return
    header = Path(sysconfig.get_path("include"), "Python.h")
    command = [*compiler.compiler_so, *shims[0].extra_compile_args, *QUICKER_GCC, f"-I{header.parent}", str(header)]
    precompiled = WORK / "precompiled" / "Python.h.gch"
    precompiled.parent.mkdir(exist_ok=True)
    if subprocess.run([*command, "-o", str(precompiled)], capture_output=True).returncode != 0:
        return  # Another compiler, which lacks these flags.
    for extension in [library, *shims]:
        extension.extra_compile_args += QUICKER_GCC
    library.extra_compile_args += DIRECT_CALLS
    for shim in shims:
        shim.include_dirs.insert(0, str(precompiled.parent))


def _run_compiler(extensions: list[Extension], folder: Path) -> list[Path]:
    command = _ParallelBuild(Distribution({"ext_modules": extensions}))
    command.build_temp, command.build_lib = str(folder / "objects"), str(folder / "lib")
    command.ensure_finalized()
    try:
        command.run()
    except (BaseError, CCompilerError, OSError) as error:
        raise BuildFailed(str(error)) from None
    return [Path(output) for output in command.get_outputs()]


class _ParallelBuild(build_ext):
    """Compiles an extension's C files on all cores, where setuptools would take them one by one."""

    def build_extensions(self) -> None:
        compile_serially = self.compiler.compile
        self.parallel = os.cpu_count()
        with ThreadPoolExecutor(self.parallel) as pool:
            self.compiler.compile = lambda sources, **options: list(
                pool.map(lambda source: compile_serially([source], **options)[0], sources)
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
