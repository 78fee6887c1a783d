import re

import pytest

from td_lsp.base.text import SourceText
from td_lsp.ide.selection_report import annotated_text
from td_lsp.isel.selection.errors import BadQuestion
from td_lsp.isel.selection.indexes import mismatch_warning
from tests.selection.kite import INPUTS, built, debugger, explain, select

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
    assert [re.sub(r"(?<= )\d+", "N", line) for line in lines] == []


def test_an_opcode_that_the_table_lacks_fails_at_its_start():
    assert "NOTHING t7\nISEL: Starting pattern match\n  Initial Opcode index to 0\n  Match failed at index 0\n" in trace()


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
    assert any("does not" not in line and "satisfies simm12" in line and "ADDri" in line for line in document.lines)
    assert all(" <- " in document.lines[link.line] for link in document.links)


def test_a_trace_from_another_table_gets_a_warning_and_no_links():
    annotations = annotate(re.sub(r"(?<= )\d+", lambda index: str(int(index[0]) + 1), trace()))
    assert "can't be from this table" in mismatch_warning(annotations)
    assert not annotated_text(annotations).links
