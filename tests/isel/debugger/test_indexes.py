import re

import pytest

from td_lsp.base.text import SourceText
from td_lsp.ide.views.debugger_report import annotated_text
from td_lsp.isel.debugger.checks import Checks
from td_lsp.isel.debugger.conditions.callbacks import Callbacks
from td_lsp.isel.debugger.conditions.features import FeatureCatalog, Subtarget
from td_lsp.isel.debugger.dag import Dag, unseen
from td_lsp.isel.debugger.errors import BadQuestion
from td_lsp.isel.debugger.indexes import mismatch_warning
from td_lsp.isel.debugger.trace import Trace
from td_lsp.isel.debugger.uses import Uses
from td_lsp.isel.debugger.walk import Leniency, Walk
from td_lsp.isel.matcher.kinds import control, predicates
from td_lsp.isel.matcher.steps import Block, Branch, Step
from tests.isel.debugger.kite import INPUTS, built, debugger, explain, select

BLOCK = """
t5: i32 = mul t1, t2
t6: i32 = add t5, Constant:i32<4096>
t7: i32 = and t6, t1
t8: i32 = KiteISD::NOTHING t7
t9: ch = store<(store (s32) into %ir.p)> t0, t8, t2, undef:i32
"""


def annotate(text):
    return debugger().locator.annotate(SourceText("test.log", text))


def trace():
    return "\n".join(select(INPUTS + BLOCK, trace=True).trace)


def test_the_trace_has_the_form_of_llvms():
    lines = select(INPUTS + "t9: i32 = bswap t1", trace=True, node="t9").trace
    assert [re.sub(r"(?<= )\d+", "N", line) for line in lines] == [
        "ISEL: Starting selection on root node: t9: i32 = bswap t1",
        "ISEL: Starting pattern match",
        "  Initial Opcode index to N",
        "  TypeSwitch[i32] from N to N",
        "  Assumed at index N: HasLuck is true",
        "  Morphed node: t9: i32 = LUCKY t1",
        "ISEL: Match complete!",
        "",
    ]


def test_arms_are_skipped_until_one_is_entered_and_fail_from_then_on():
    trace = Trace()
    never, always = Step(predicates.CHECK_CONDITION, text="false"), Step(predicates.CHECK_CONDITION, text="true")
    never.size = always.size = 1
    arms = [Block([never]), Block([always, never]), Block([never])]
    for arm, index in zip(arms, (2, 4, 7), strict=True):
        arm.index, arm.size = index, len(arm.steps)
    checks = Checks(Callbacks(Subtarget(FeatureCatalog(built().table.target), frozenset()), Uses(Dag([], ""))))
    assert not list(Walk(checks, Leniency(), trace).outcomes(Block([Branch(control.SCOPE, arms)]), unseen("t1")))
    assert trace.lines == [
        "  Skipped scope entry (due to false predicate) at index 2, continuing at 3",
        "  Match failed at index 5",
        "  Continuing at 6",
        "  Match failed at index 7",
        "  Continuing at 8",
    ]


def test_an_opcode_that_the_table_lacks_fails_at_its_start():
    assert (
        "NOTHING t7\nISEL: Starting pattern match\n  Initial Opcode index to 0\n  Match failed at index 0\n" in trace()
    )


def test_every_index_is_where_the_generated_file_has_it():
    text = "".join(built().text())
    listed = re.findall(r"^/\* *(\d+)\*/ +(OPC_\w+)", text, re.MULTILINE)
    assert len(listed) > 300
    for index, opcode in listed:
        spot = debugger().locator.locate(int(index))
        assert (spot.start, spot.opcode) == (int(index), opcode)
        assert spot.check and spot.patterns


def test_a_candidates_index_leads_back_to_it():
    [candidate] = explain("t9: i32 = or t1, t2").candidates
    spot = debugger().locator.locate(candidate.at.index)
    assert (spot.check, spot.patterns) == ("turn the node into ORrr", [candidate.at])
    assert debugger().locator.locate(candidate.at.index + 1).start == candidate.at.index


def test_an_index_past_the_end_is_refused():
    with pytest.raises(BadQuestion, match="no step is at index"):
        debugger().locator.locate(built().table.size)


def test_our_own_trace_fits_and_links_to_patterns():
    pasted = "\n".join(f"> \x1b[1m{line}" for line in trace().splitlines())
    annotations = annotate(pasted)
    document = annotated_text(annotations)
    assert mismatch_warning(annotations) is None
    assert len(document.lines) == len(pasted.splitlines())
    assert any("satisfies simm12" in line and "ADDri" in line for line in document.lines)
    assert all(" <- " in document.lines[link.line] for link in document.links)


def test_a_trace_from_another_table_gets_a_warning_and_no_links():
    annotations = annotate(re.sub(r"(?<= )\d+", lambda index: str(int(index[0]) + 1), trace()))
    assert "can't be from this table" in mismatch_warning(annotations)
    assert not annotated_text(annotations).links
