"""Finds the llvm-tblgen that the yardstick installs."""

import os
from pathlib import Path

import pytest

from td_lsp.base.releases.profile import NEWEST


def tblgen(version=NEWEST.version):
    """Returns its path, or skips the test."""
    cache = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"))
    path = cache / "td-yardstick" / f"llvm-{version}" / "bin" / "llvm-tblgen"
    if not path.exists():
        pytest.skip(f"needs llvm-tblgen {version}")
    return path
