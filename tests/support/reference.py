"""Finds the real llvm-tblgen, where the yardstick has installed it."""

from pathlib import Path

import pytest


def reference_tblgen(version=22):
    """Skips the test if that release is not there."""
    tool = Path.home() / ".cache" / "td-yardstick" / f"llvm-{version}" / "bin" / "llvm-tblgen"
    if not tool.exists():
        pytest.skip(f"needs the llvm-tblgen of LLVM {version}")
    return tool
