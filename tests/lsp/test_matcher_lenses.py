from tests.support.marked import KITE


def commands(document):
    return [lens["command"] for lens in document.request("codeLens")]


def test_a_file_of_patterns_leads_to_its_matcher(editor):
    preview, changes = commands(editor.show(KITE + "def : Pat<(sra GPR:$a, GPR:$b), (SHRrr $a, $b)>;"))
    assert "ISD::SRA" in editor.command(preview["command"], **preview["arguments"][0])["text"]
    assert changes["command"] == "td-lsp.matcherChanges"


def test_other_files_have_no_such_lens(editor):
    assert commands(editor.show(KITE + "def Spare;")) == []
    assert commands(editor.show("class Instruction; def NOP : Instruction;")) == []
