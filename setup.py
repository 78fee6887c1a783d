"""Adds the compiled engine to the build that `pyproject.toml` describes."""

import sys
from pathlib import Path

from setuptools import Distribution, setup
from setuptools.command.build_ext import build_ext

# A build front end leaves the project's folder off the import path.
sys.path.insert(0, str(Path(__file__).resolve().parent))

from build_engine import PACKAGE, compile_engine_if_possible
from td_lsp.compiled import pure_python_requested


class EngineDistribution(Distribution):
    def has_ext_modules(self) -> bool:
        return not pure_python_requested()


class BuildEngine(build_ext):
    """Runs mypyc only when extensions are built, not each time that the metadata is read."""

    def run(self) -> None:
        in_checkout = self.inplace or self.editable_mode
        compile_engine_if_possible(PACKAGE.parent if in_checkout else Path(self.build_lib).resolve())


setup(distclass=EngineDistribution, cmdclass={"build_ext": BuildEngine}, ext_modules=[])
