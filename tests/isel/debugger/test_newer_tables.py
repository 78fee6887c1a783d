"""From LLVM 23 on, the table looks types up by the HwMode. From 24 on, `undef` has an opcode of its own."""

from dataclasses import replace
from functools import cache

import pytest

from td_lsp.base.text import SourceText
from td_lsp.isel.debugger.cover import Questions
from td_lsp.isel.debugger.debugger import Debugger
from td_lsp.isel.debugger.logs.reader import read_log
from td_lsp.workspace.build import MatcherBuilder
from td_lsp.workspace.storage.files import DiskFiles
from tests.isel.debugger.kite import INPUTS, failures, instructions
from tests.support.marked import KITE
from tests.support.snapshots import MAIN, PROJECT

EXTRAS = """
def nothing : SDNode<"ISD::UNDEF", SDTypeProfile<1, 0, []>>;
def : Pat<(rotl GPR:$a, (XLenVT nothing)), (SUBrr $a, $a)>;
"""


@cache
def debugger():
    files = DiskFiles()
    files.set_overlay(MAIN, KITE + EXTRAS)
    return Debugger(MatcherBuilder(replace(PROJECT, llvm_version=24), files, None).build().table)


def replay(lines, features):
    log = read_log(SourceText("test.log", INPUTS + lines))
    return debugger().select(log.pick(), log.origin, Questions(features=features)).replays[0]


def explain(lines, features):
    return next(each for each in replay(lines, features).explanations if each.node.id == "t9")


def test_features_decide_a_type_that_depends_on_the_mode():
    [certain] = explain("t9: i32 = sub t1, t2", "").candidates
    assert (certain.at.instruction, certain.assumes) == ("SUBrr", [])
    wide = explain("t9: i32 = sub t1, t2", "+64bit")
    assert instructions(wide) == [] and failures(wide)["SUBrr"].startswith(
        "t9 does not have type i32, or i64 in Kite64"
    )


def test_without_features_the_mode_is_assumed():
    assert explain("t9: i32 = sub t1, t2", None).candidates[0].assumes == ["the HwMode is DefaultMode"]


def test_an_instruction_gets_the_type_of_the_mode():
    selected = replay("t9: i32 = sub t1, t2", "").selected
    assert [node.types for node in selected.nodes if node.name == "SUBrr"] == [("i32",)]


@pytest.mark.parametrize(("operand", "expected"), [("undef:i32", ["SUBrr"]), ("poison:i32", ["SUBrr"]), ("t2", [])])
def test_undef_also_matches_poison(operand, expected):
    assert instructions(explain(f"t9: i32 = rotl t1, {operand}", "")) == expected
