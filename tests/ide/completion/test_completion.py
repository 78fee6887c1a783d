import pytest

from td_lsp.ide.completion.ranking import MOST_ITEMS
from tests.support.marked import KITE

PRELUDE = """
class Reg { int width = 0; }
class Wide : Reg { int lanes = 0; }
class Op<Reg reg, int cost = 1, bit fast = 0> { Reg target = reg; int size = cost; bit quick = fast; }
multiclass Pair<Reg reg> { def a : Op<reg>; }
def r0 : Reg;
def w0 : Wide;
def other;
def Broken : <;
"""


def items(document, mark=0):
    return sorted(document.request("completion", mark)["items"], key=lambda item: item["sortText"])


def labels(document, mark=0):
    return [item["label"] for item in items(document, mark)]


@pytest.mark.parametrize(
    ("text", "wanted", "unwanted"),
    [
        ("|", "def multiclass include", "Reg r0"),
        ("def a;\n#define X\n|", "def multiclass", "Reg"),
        ("def a : |", "Reg Op", "Pair r0 def"),
        ("def a : Reg, W|;", "Wide", "w0"),
        ("def a : |;\nclass Later;", "Reg", "Later"),
        ("defm a : |", "Pair", "Reg"),
        ("multiclass M { def b : Reg; defm a : |\n}", "Pair", "Reg"),
        ("def a : Op<r0> { let | }", "target size", "width reg r0"),
        ("def a : Op<r0> {\n  let si|\n}", "size", "width"),
        ("let | in def a : Wide;", "lanes", "r0"),
        ("let size = 1, qu|", "quick", "r0"),
        ("let target = |", "r0 w0", "other"),
        ("def op; def a { dag d = (op Wi|", "Wide", "r0"),
        ("defvar v = w0.|", "width lanes", "size"),
        ("class C<Op op> { int f = op.target.|; }", "width", "size lanes"),
        ("def a : Op<|", "r0 w0 Wide cost", "other Pair"),
        ("def a : Op<r0, fast = 1, |>;", "cost", "reg fast r0"),
        ("def a : Op<r0, fast = |>;", "true false", "r0 cost"),
        ("def a : Op<r0> { let target = |", "r0 w0", "other"),
        ("def a { list<Wide> all = [w0, |]; }", "w0", "r0"),
        ("class C<int count> { int f = !add(1, co|); }", "count", "cost"),
        ("foreach index = [1] in def a#in|", "index", ""),
        ("class C<|", "int list Reg", "r0"),
        ("class C { |", "let int Reg", "r0 def"),
        ("defvar v = !cast<|", "string Reg", "r0"),
    ],
)
def test_what_is_offered_depends_on_the_place(editor, text, wanted, unwanted):
    offered = {label.removesuffix(" =") for label in labels(editor.show(PRELUDE + text))}
    assert set(wanted.split()) <= offered and not offered & set(unwanted.split())


@pytest.mark.parametrize(
    "text",
    ["// R|", "/* R| */", 'defvar v = "R|";', "defvar v = [{ R| }];", "def R|", "defvar v = 0|", "class C<int |"],
)
def test_nothing_is_offered_in_text_or_for_a_new_name(editor, text):
    assert labels(editor.show(PRELUDE + text)) == []


@pytest.mark.parametrize(
    ("text", "wanted", "unwanted"),
    [
        ("def : Pat<(a|", "add any_byte_load", "ADDrr"),
        ("def : Pat<(sra GPR:$a, (|", "add", "ADDrr GPR"),
        ("def : Pat<(sra G|", "GPR", ""),
        ("def : Pat<(sra GPR:$a, GPR:$b), (A|", "ADDrr ANDN", "add Address"),
        ("def : Pat<(sra GPR:$a, GPR:$b), (SUBrr (|), $b)>;", "ADDrr", "add"),
        ("def : Pat<(sra GPR:$a, GPR:$b), (SUBrr $|", "$a $b", "GPR"),
        ("def : Pat<(sra GPR:$a, GPR:$b), (SUBrr GPR:|)>;\ndef : Pat<(ctlz GPR:$c), (LUI 1)>;", "$a $b", "$c"),
        ("def : Pat<(sra GPR:$a, GPR:$b), (SUBrr $a, |", "$b GPR", "ADDrr"),
        ("def I : KiteInst<(outs |", "GPR simm12", "add ADDrr"),
        ('def I : KiteInst<(outs GPR:$rd), (ins), "", [(set GPR:$rd, (c|', "ctpop", "CMP"),
        ("def f : PatFrag<(ops node:$v), (c|", "ctpop", "CMP"),
        ("class P<SDNode operation> : Pat<(op|", "operation", ""),
    ],
)
def test_a_pattern_offers_nodes_in_its_source_and_instructions_in_its_result(editor, text, wanted, unwanted):
    offered = set(labels(editor.show(KITE + text)))
    assert set(wanted.split()) <= offered and not offered & set(unwanted.split())


def test_a_bang_operator_comes_with_a_snippet_that_replaces_what_was_typed(editor):
    document = editor.show("defvar v = !ca|")
    first = items(document)[0]
    assert first["textEdit"]["newText"] == "!cast<${1:type}>(${2:value})"
    assert document.text_of(first["textEdit"]["range"]) == "!ca"


def test_include_paths_come_from_every_include_folder(editor):
    document = editor.show('include "|"\ninclude "llvm/Target/Ta|', Other="")
    assert {"Other.td", "Kite.td", "llvm/"} <= set(labels(document, 0)) and "Main.td" not in labels(document, 0)
    assert labels(document, 1)[0] == "Target.td"


def test_a_long_list_is_cut_short_with_nearby_and_short_names_first(editor):
    document = editor.show("foreach i = 0...2999 in def R#i;\ndefvar used = R2345;\ndefvar v = [R2|];")
    offered = labels(document)
    assert len(offered) == MOST_ITEMS and offered[:3] == ["R2", "R2345", "R20"]


def test_a_name_that_starts_as_typed_beats_a_local_that_only_holds_its_letters(editor):
    assert labels(editor.show("def sz; class C<int size> { dag d = (sz|")) == ["sz", "size"]


def test_the_list_follows_edits(editor):
    document = editor.show(PRELUDE + "def r1 : Reg;\ndef a : Op<r|")
    assert {"r0", "r1"} <= set(labels(document))
    document.replace("def r1 : Reg;", "def r2 : Reg;")
    document.replace("def r0 : Reg;", "def r0      ;")
    assert {"r0", "r1", "r2"} & set(labels(document)) == {"r2"}


def test_the_selected_item_gets_its_documentation(editor):
    [item] = items(editor.show("// A zebra.\nclass Zebra<int stripes>;\ndef a : Zeb|"))
    documentation = editor.request("completionItem/resolve", item)["documentation"]["value"]
    assert "class Zebra<int stripes>" in documentation and "A zebra." in documentation


@pytest.mark.parametrize(
    "text, expected",
    [
        ('def NEW : KiteInst<(outs GPR:$rd), (ins GPR:$rs), "new $rd, $|">;', ["$rd", "$rs"]),
        ('def NEW : RegReg<0xf0, "new", sra> { let AsmString = "new ${rs|}"; }', ["${rs1", "${rs2"]),
        ('def NEW : RegImm<0xf0, "new", sra, uimm5> { let Constraints = "$i|', ["$imm"]),
        ('def : InstAlias<"twice $|", (ADDrr GPR:$to, GPR:$to, GPR:$to)>;', ["$to"]),
        ('def NEW : KiteInst<(outs GPR:$rd), (ins), "new r|">;', []),
        ('def NEW : KiteInst<(outs GPR:$rd), (ins), "new">; // $|', []),
    ],
)
def test_operands_in_a_string(editor, text, expected):
    assert labels(editor.show(KITE + text)) == expected
