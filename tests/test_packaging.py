"""What the packages say of themselves."""

import json
import re

import pytest

from td_lsp.version import VERSION
from tests.support.marked import REPOSITORY


@pytest.mark.parametrize("name", ["package.json", "package-lock.json"])
def test_the_extension_has_the_version_of_the_server(name):
    assert json.loads((REPOSITORY / "editors" / "vscode" / name).read_bytes())["version"] == VERSION


@pytest.mark.parametrize(
    ("path", "is_checked"),
    [
        ("llvm/lib/Target/Foo/Foo.td", True),
        ("mlir/test/lib/Dialect/Foo/FooOps.td", True),
        ("latest/Foo.td", True),
        ("llvm/test/TableGen/Faulty.td", False),
        ("mlir/test/mlir-tblgen/faulty.td", False),
        ("test/TableGen/Faulty.td", False),
        ("llvm/lib/Target/Foo/Foo.td.orig", False),
    ],
)
def test_the_hook_leaves_out_tests_that_are_faulty_on_purpose(path, is_checked):
    hook = dict(re.findall(r"(\w+): '(.*)'", (REPOSITORY / ".pre-commit-hooks.yaml").read_text()))
    assert bool(re.search(hook["files"], path) and not re.search(hook["exclude"], path)) == is_checked
