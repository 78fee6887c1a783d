"""Holds the table of kinds against the opcodes that each release's selector declares."""

import re

import pytest

from td_lsp.ide.views.opcode_help import opcodes_of
from td_lsp.releases.profile import EXACT, RELEASES
from tests.support.reference import reference_include_dirs


@pytest.mark.parametrize("version", EXACT)
def test_a_release_has_exactly_the_opcodes_of_its_selector(version):
    header = (reference_include_dirs(version)[-1] / "llvm" / "CodeGen" / "SelectionDAGISel.h").read_text()
    declared = re.sub(r"//.*", "", header.partition("enum BuiltinOpcodes")[2].partition("}")[0])
    assert set(opcodes_of(RELEASES[version].matcher)) == set(re.findall(r"OPC_\w+", declared))
