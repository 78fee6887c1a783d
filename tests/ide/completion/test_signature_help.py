import pytest

from tests.support.marked import KITE

PRELUDE = """
class Op<int size, list<int> parts = [1, 2], string note = "é😀">;
multiclass Op<bit wide> { def a; }
def Broken : <;
"""
OP = 'Op<int size, list<int> parts = [1, 2], string note = "é😀">'


def shown(document):
    """Returns the label, and the active parameter's part of it."""
    found = document.request("signatureHelp")
    if found is None:
        return None
    [signature] = found["signatures"]
    if found["activeParameter"] >= len(signature["parameters"]):
        return signature["label"], None
    start, end = signature["parameters"][found["activeParameter"]]["label"]
    return signature["label"], signature["label"].encode("utf-16-le")[2 * start : 2 * end].decode("utf-16-le")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("def a : Op<|", (OP, "int size")),
        ("def a : Op<1, [3, |4]>;", (OP, "list<int> parts = [1, 2]")),
        ("def a : Op<1,\n  note = |", (OP, 'string note = "é😀"')),
        ('def a : Op<1, [], "", |', (OP, None)),
        ("defm a : Op<|>;", ("Op<bit wide>", "bit wide")),
        ("def a : Op<!if(1, |", ("!if(test, then, else)", "then")),
        ("def a : Op<!if(1, 2, 3)|", (OP, "int size")),
        ("defvar v = !add(1, 2, 3, |", ("!add(a, b, ...)", "...")),
        ("defvar v = !cast<list<int>>(|", ("!cast<type>(value)", "value")),
        ("def a : Op<1> { int f = |", None),
    ],
)
def test_classes_multiclasses_and_operators_show_their_parameters(editor, text, expected):
    assert shown(editor.show(PRELUDE + text)) == expected


@pytest.mark.parametrize(
    ("text", "label", "active"),
    [
        ("def : Pat<(sra GPR:$a, 1), (ADDri $a, |", "(ADDri GPR:$rs1, simm12:$imm)", "simm12:$imm"),
        ("def : Pat<(any_byte_load |", "(any_byte_load node:$", "node:$"),
        ("def : Pat<(add GPR:$a, |", "(add operand0: type of result", "operand1: type of result"),
        ("def : Pat<(int_kite_clamp |", "(int_kite_clamp like overloaded type 0, llvm_i32_ty)", "like"),
    ],
)
def test_instructions_and_nodes_show_their_operands(editor, text, label, active):
    found = shown(editor.show(KITE + text))
    assert found[0].startswith(label) and found[1].startswith(active)
