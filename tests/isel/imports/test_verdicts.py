"""Which patterns are skipped, beside llvm-tblgen, and what is said of them."""

import re
from pathlib import Path

import pytest

from td_lsp.isel.imports.importer import Importer
from td_lsp.isel.imports.verdict import Status
from td_lsp.isel.patterns.trees.places import place_of
from tests.support.backends import checked_session
from tests.support.imports import FLAG, TOY
from tests.support.marked import unmark
from tests.support.reference import Verdict, run_tblgen


def verdicts_of(text, version=22, options=None):
    session = checked_session(text, FLAG, version)
    assert [finding.message for finding in session.findings() if finding.severity.value == "error"] == []
    target = session.checker.target
    return target.model(Importer).verdicts(target.program.records(), options or {})


def is_for(line, version):
    limit = re.search(r"// (from|before) (\d+)$", line)
    return limit is None or (version >= int(limit[2])) == (limit[1] == "from")


@pytest.mark.parametrize("version", [18, 19, 20, 21, 22, 24])
def test_the_same_patterns_are_skipped_as_by_llvm_tblgen(version):
    listed = (Path(__file__).parent / "patterns.txt").read_text().splitlines()
    lines = TOY.splitlines() + [line.replace("@", str(n)) for n, line in enumerate(listed, 1) if is_for(line, version)]
    text = "\n".join(lines)
    theirs = run_tblgen(text, FLAG, "-warn-on-skipped-patterns", version=version)
    assert theirs.verdict is Verdict.ACCEPTED, theirs.messages
    expected = sorted(lines[int(n) - 1] for n in re.findall(r":(\d+):\d+: warning: Skipped", theirs.messages))
    skipped = [each for each in verdicts_of(text, version) if each.status is Status.SKIPPED]
    assert expected and sorted(lines[each.pattern.record.span.locate().line - 1] for each in skipped) == expected


@pytest.mark.parametrize(
    ("marked", "remedy", "added"),
    [
        (
            "def : Pat<(bswap (i32 (|own GPR:$a))), (ONE $a)>;",
            "GINodeEquiv<G_..., own>",
            "def : GINodeEquiv<G_ABS, own>;",
        ),
        (
            "def : Pat<(i32 (load |Plain:$a)), (MEM Plain:$a)>;",
            "GIComplexPatternEquiv<Plain>",
            'def : GIComplexOperandMatcher<s32, "f">, GIComplexPatternEquiv<Plain>;',
        ),
        (
            "def : Pat<(i32 imm:$a), (IMM (|PlainX imm:$a))>;",
            "GISDNodeXFormEquiv<PlainX>",
            'def : GICustomOperandRenderer<"f">, GISDNodeXFormEquiv<PlainX>;',
        ),
        (
            'def some : Unary<bswap, "x">; def : Pat<(bswap (|some GPR:$a)), (ONE $a)>;',
            "`GISelPredicateCode` in `some`",
            'let GISelPredicateCode = "y" in ',
        ),
        (
            'def some : PatLeaf<(i32 GPR:$a), "x">; def : Pat<(bswap |some:$a), (ONE $a)>;',
            "`GISelLeafPredicateCode` in `some`",
            'let GISelLeafPredicateCode = "y" in ',
        ),
    ],
)
def test_the_obstacle_is_pointed_at_and_its_remedy_lets_the_pattern_through(marked, remedy, added):
    text, [offset] = unmark(TOY + marked)
    [verdict] = verdicts_of(text)
    assert verdict.status is Status.SKIPPED and remedy in verdict.obstacle.remedy
    assert place_of(verdict.obstacle.node).locate().start == offset
    assert [each.status for each in verdicts_of(TOY + added + text.removeprefix(TOY))] == [Status.IMPORTED]


def test_bfloat_is_ignored_unless_the_run_asks_for_extended_types():
    text = TOY + "def : Pat<(bf16 (fneg FPR:$a)), (FONE $a)>;"
    assert [each.status for each in verdicts_of(text)] == [Status.IGNORED]
    assert [each.status for each in verdicts_of(text, options={"gisel-extended-llt": ""})] == [Status.IMPORTED]
