"""The preview and the help for opcodes."""

import re

import pytest

from td_lsp.ide.views import matcher_preview
from td_lsp.ide.views.matcher_preview import preview_matcher
from td_lsp.ide.views.opcode_help import explain_opcode
from tests.support.marked import KITE
from tests.support.snapshots import snapshot_of

SHIFT = "def : Pat<(sra GPR:$a, GPR:$b), (SHRrr $a, $b)>;\n"
DIVIDE = "def : Pat<(sdiv GPR:$a, GPR:$b), (SUBrr $a, $b)>;\n"


def linked_lines(document, text):
    """Returns the source lines that the document's lines with this text lead to."""
    return {
        link.location.line
        for link in document.links
        if any(text in line for line in document.lines[link.line : link.end_line + 1])
    }


def test_preview_shows_the_pattern_at_the_cursor_only():
    document = preview_matcher(*snapshot_of(KITE + SHIFT + DIVIDE.replace("sdiv", "|sdiv")).at())
    assert "TARGET_VAL(Kite::SUBrr)" in document.text and "SHRrr" not in document.text
    assert linked_lines(document, "OPC_") == {3}


def test_preview_of_a_file_links_each_line_to_its_pattern():
    marked = snapshot_of(KITE + SHIFT + DIVIDE)
    document = preview_matcher(marked.snapshot, marked.path, None)
    assert linked_lines(document, "Kite::SHRrr") == linked_lines(document, "Dst: (SHRrr") == {2}
    assert linked_lines(document, "ISD::SDIV") == {3}


def test_preview_lists_variants_and_competitors_in_order():
    document = preview_matcher(*snapshot_of(KITE + "def : Pat<(|add GPR:$a, (not GPR:$b)), (SUBrr $a, $b)>;").at())
    assert "[commuted or reassociated, HwMode Kite64]" in document.text
    ranking = document.text.partition("Patterns for ISD::ADD of type i64")[2].split("\n\n")[0]
    assert re.findall(r"// (.) +\d+\. .* -> \((\w+)", ranking) == [
        (">", "SUBrr"),
        (">", "SUBrr"),
        (" ", "ADDri"),
        (" ", "MAC"),
        (" ", "MAC"),
        (" ", "ADDrr"),
    ]


def test_preview_in_a_multiclass_shows_its_instances_up_to_a_limit(monkeypatch):
    marked = snapshot_of(
        KITE + "multiclass M<int n> { def : Pat<(|sra GPR:$a, (XLenVT n)), (SHRri $a, n)>; }\n"
        "foreach n = 1...3 in defm : M<n>;"
    )
    assert "The matcher of 6 patterns" in preview_matcher(*marked.at()).text
    monkeypatch.setattr(matcher_preview, "MOST_RECORDS_AT_A_PLACE", 2)
    text = preview_matcher(*marked.at()).text
    assert "The matcher of 4 patterns" in text and "There are more" in text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (KITE + "def |Plain;", "No pattern here"),
        (KITE + "def Bad : Pat<(|sra GPR:$a, GPR:$b), (LUI 1)>;", "Left out for its errors: Bad"),
        ("def |Plain;", "describes no target"),
    ],
)
def test_preview_says_why_it_is_empty(text, expected):
    assert expected in preview_matcher(*snapshot_of(text).at()).text


@pytest.mark.parametrize(
    ("word", "expected"),
    [
        ("OPC_CheckChild1TypeI32", "operand 1 of the current node has the type i32"),
        ("OPC_CheckChild2CondCode", "operand 2 of the current node is the given condition code"),
        ("OPC_RecordChild3", "Saves operand 3"),
        ("OPC_MoveChild2", "Makes operand 2"),
        ("OPC_CheckPatternPredicateTwoByte", "condition N"),
        ("OPC_CheckPredicateWithOperands", "their slots"),
        ("OPC_EmitMergeInputChains1_2", "slot 2"),
        ("OPC_EmitRegister2", "the given type"),
        ("OPC_EmitNodeXForm", "SDNodeXForm"),
        ("OPC_MorphNodeTo2GlueInput", "2 results and glue coming in"),
        ("OPFL_Variadic1", "after the first 1"),
    ],
)
def test_opcode_help_reads_the_name(word, expected):
    assert expected in explain_opcode(word)


def test_other_words_have_no_help():
    assert [explain_opcode(word) for word in ("OPC_Nothing", "Scope", "OPFL_", "")] == [None] * 4


def test_the_server_offers_all_three(editor):
    document = editor.show(KITE + SHIFT.replace("sra", "|sra"))
    preview = document.command("td-lsp.previewMatcher")
    assert "Kite::SHRrr" in preview["text"]
    assert preview["links"][0]["location"]["range"]["start"]["line"] == 1
    assert "slot" in document.command("td-lsp.explainOpcode", word="OPC_RecordNode")["markdown"]
    assert "-> (SHRrr:i64" in document.command("td-lsp.matcherChanges")["text"]
