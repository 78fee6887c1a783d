import pytest

from td_lsp.ide.navigation.workspace_symbols import workspace_symbols
from td_lsp.ide.search.queries import find
from td_lsp.ide.search.results import BadQuery
from tests.support.marked import KITE
from tests.support.snapshots import snapshot_of


def answer(kind, query, text=""):
    return find(snapshot_of(KITE + text).snapshot.target, kind, query, None, lambda done: None)


def names(kind, query, text=""):
    return [hit.instruction for hit in answer(kind, query, text).hits]


@pytest.mark.parametrize(
    "word", ["0xfff02111", "FFF02111", "fff0 2111", "11 21 f0 ff", "[0xff,0xf0,0x21,0x11]", f"0b{0xFFF02111:b}"]
)
def test_a_word_gives_its_operands(word):
    [hit] = answer("encoding", word).hits
    assert hit.instruction == "ADDri"
    assert hit.details["operands"] == {"rd": "X1", "rs1": "X2", "imm": -1}
    assert hit.details["fields"] == {"rd": 1, "rs1": 2, "imm": 0xFFF}


def test_an_operand_gets_back_its_place_value():
    assert answer("encoding", "0x00000392").hits[0].details["operands"] == {"target": 12}


def test_the_written_width_chooses_among_sizes():
    text = 'def LONG : KiteInst<(outs), (ins), "long">, Word<0xc0>;'
    assert names("encoding", "0x00c0", text) == ["MOVEshort"]
    assert names("encoding", "0x000000c0", text) == ["LONG"]
    assert names("encoding", "0xc0", text) == ["LONG", "MOVEshort"]
    assert names("encoding", "0x0000000000c0", text) == []


def test_special_cases_come_first_and_hidden_ones_last():
    text = """
        let isCodeGenOnly = true in def HIDDEN : KiteInst<(outs), (ins), "h">, Word<0x11>;
        def NOP : KiteInst<(outs), (ins), "nop">, Word<0x11> { bits<32> SoftFail = 0x100; }
    """
    assert names("encoding", "0x00000011", text) == ["NOP", "ADDri", "HIDDEN"]
    assert names("encoding", "0x00000111", text) == ["NOP", "ADDri"]


def test_modes_and_dags_are_searched():
    text = """
        def wide : InstructionEncoding { dag Inst = (descend (operand "$x", 4), 0b1111, 0b11110000); }
        def I : KiteInst<(outs), (ins GPR:$x), "i"> { let EncodingInfos = EncodingByHwMode<[Kite64], [wide]>; }
    """
    [hit] = answer("encoding", "0x3ff0", text).hits
    assert (hit.instruction, hit.details["mode"], hit.details["operands"]) == ("I", "Kite64", {"x": "X3"})


@pytest.mark.parametrize(
    ("mnemonic", "expected"),
    [("add", ["ADDrr"]), ("LOAD*", ["LOAD", "LOADB"]), ("copy", ["ADDri"]), ("goto", ["JUMP"]), ("ad", [])],
)
def test_mnemonics(mnemonic, expected):
    assert names("mnemonic", mnemonic) == expected


def test_each_variant_of_the_syntax_counts():
    text = 'def I : KiteInst<(outs), (ins), "halt{l" # !substr("||", 1) # "q}">;'
    assert [names("mnemonic", each, text) for each in ("haltl", "haltq", "halt*")] == [["I"]] * 3


def test_workspace_symbols_find_mnemonics():
    symbols = workspace_symbols(snapshot_of(KITE).snapshot, "move.s")
    assert [(each.name, each.kind, each.container) for each in symbols] == [("move.s", "mnemonic", "MOVEshort")]


SHIFTS = """
    def A : KiteInst<(outs GPR:$rd), (ins GPR:$a, GPR:$b), "a">;
    def B : KiteInst<(outs GPR:$rd), (ins GPR:$a, GPR:$b, uimm5:$n), "b">;
    def : Pat<(sub GPR:$a, (shl GPR:$b, (XLenVT 2))), (A $a, $b)>;
    def : Pat<(xor (shl GPR:$b, uimm5:$n), GPR:$a), (B $a, $b, imm:$n)>;
"""


@pytest.mark.parametrize(
    ("dag", "expected"),
    [
        ("(sub x, (shl y, c))", ["A"]),
        ("(sub GPR:$x, (shl $y, 2))", ["A"]),
        ("(sub x, (shl y, imm))", ["A"]),
        ("(sub x, (shl y, uimm5))", ["A"]),
        ("(sub x, (shl y, 3))", []),
        ("(sub (shl y, c), x)", []),
        ("(xor x, (shl y, 31))", ["B"]),
        ("(xor x, (shl y, 32))", []),
        ("(i64 (sub x, (shl y, c)))", ["A"]),
        ("(f32 (sub x, (shl y, c)))", []),
        ("(and (not x), y)", ["ANDN"]),
        ("(zextloadi8 p)", ["LOADB"]),
        ("(sextloadi16 p)", []),
        ("(int_kite_clamp x, n)", ["CLAMP"]),
        ("br", ["JUMP"]),
    ],
)
def test_dags(dag, expected):
    assert names("dag", dag, SHIFTS) == expected


def test_the_plainest_pattern_comes_first():
    found = names("dag", "(sub x, y)", SHIFTS)
    assert found[0] == "SUBrr" and "A" in found


def test_unselected():
    found = names("unselected", "", SHIFTS + 'def C : KiteInst<(outs), (ins), "c">;')
    assert {"C", "MOVEshort"} <= set(found) and not {"A", "ADDrr", "LUI", "COPY"} & set(found)


@pytest.mark.parametrize(
    ("kind", "query", "words"),
    [
        ("encoding", "", "hex or binary"),
        ("encoding", "0xfg", "hex or binary"),
        ("dag", "(add x, y", "written as in a pattern"),
        ("dag", '(add x, "y")', "written as in a pattern"),
        ("dag", "(add x, y); def X", "written as in a pattern"),
        ("dag", "(not " * 5000 + "x" + ")" * 5000, "written as in a pattern"),
        ("dag", "(shll x, y)", "did you mean 'shl'"),
        ("dag", "(not x, y)", "'not' takes 1"),
        ("colour", "", "choose encoding"),
    ],
    ids=lambda text: text[:20],
)
def test_bad_queries(kind, query, words):
    with pytest.raises(BadQuery, match=words):
        answer(kind, query)


def test_a_faulty_record_is_named_and_the_rest_is_searched():
    found = answer("dag", "(sub x, y)", "def Bad : Pat<(sub GPR:$a), (SUBrr $a, $a)>;")
    assert found.hits and found.warning == "'Bad' has an error, and was not searched"


def test_the_command_links_each_line(editor):
    document = editor.show(KITE + 'def HALT : KiteInst<(outs), (ins), "halt">, Word<0xf0>;')
    result = editor.command("td-lsp.find", uri=document.uri, kind="mnemonic", query="halt")
    assert result["text"].startswith('HALT  "halt"')
    assert [link["location"]["range"]["start"] for link in result["links"]] == [{"line": 1, "character": 4}]
    assert (
        editor.command("td-lsp.find", uri=document.uri, kind="dag", query="(sub (sub x, y), z)")["text"]
        == "// Nothing found.\n"
    )
