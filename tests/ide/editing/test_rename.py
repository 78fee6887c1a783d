import pytest
from pygls.exceptions import JsonRpcException

from tests.support.marked import KITE

BROKEN = "def Broken : <;\n"
TIED = 'def ins; class I<dag d> { dag operands = d; string tie = ""; }\n'
OPERANDS = "def A : I<(ins $|a, $b)>;"


@pytest.mark.parametrize(
    "text",
    [
        "class |old; class B : old { old f = ?; } def a : old;",
        "def |old; def b { dag d = (old old); }",
        "multiclass old { def a; } defm b : |old;",
        "class A { int old = 0; } let old = 1 in def a : A { let |old = 2; } defvar v = a.old;",
        "class A<int |old> { int f = old; } def a : A<old = 1>;",
        "foreach |old = [1, 2] in def a#old { int f = old; }",
        KITE + "def : Pat<(sra GPR:$old, GPR:$b), (SUBrr $|old, $b)>;",
        KITE + "class P<SDNode op> : Pat<(op GPR:$|old, GPR:$b), (SUBrr $old, $b)>;",
        KITE + 'def I : KiteInst<(outs GPR:$|old), (ins), "i ${old}", [(set GPR:$old, (ctpop 1))]>;',
    ],
)
def test_a_name_is_changed_wherever_it_is_written(editor, text):
    document = editor.show(text + "\n" + BROKEN)
    expected = document.text.replace("old", "fresh")
    assert document.text_of(document.request("prepareRename")["range"]) == "old"
    document.apply(document.request("rename", newName="fresh"))
    assert document.text == expected


def test_a_rename_reaches_other_files_and_spares_namesakes(editor):
    document = editor.show('include "Other.td"\ndef Far : |Far; // Far', Other="class Far;")
    edit = document.request("rename", newName="Near")
    document.apply(edit)
    assert document.text.endswith("def Far : Near; // Far")
    assert [len(each["edits"]) for each in edit["documentChanges"]] == [1, 1]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("multiclass M { def rr; } defm ADD : M; defvar v = |ADDrr;", "built by pasting, at Main.td:1"),
        ("foreach i = [1] in def R#i; defvar v = |R1;", "built by pasting"),
        ("multiclass M { def |rr; } defm ADD : M;", "by pasting"),
        ("multiclass M { def rr; } defm |ADD : M;", "by pasting"),
        ("class A { string s = |NAME; }", "no declared name"),
        (TIED + f'let tie = "$a = $b" in {OPERANDS}', "must agree with its use at Main.td:2"),
        (TIED + f'let tie = "$a = $b" in {{\n{OPERANDS}\n}}', "must agree with its use at Main.td:2"),
        (TIED + f'defvar both = "$a = $b";\nlet tie = both in {OPERANDS}', "must agree with its use at Main.td:2"),
        (TIED + f'multiclass M {{ {OPERANDS} }}\nlet tie = "$a" in defm X : M;', "its use at Main.td:3"),
        (TIED + f'multiclass M<string s> {{ let tie = s in {OPERANDS} }}\ndefm X : M<"$a">;', "its use at Main.td:3"),
        ("// a |comment\n", "no declared name"),
        (KITE + "def a : |KiteInst;", "outside the workspace"),
        (KITE + 'def I : KiteInst<(outs GPR:$|rd), (ins), "i $rd">, Encoding<1>;', "its use at KiteFormats.td"),
        (KITE + 'class C<dag d> : KiteInst<(outs GPR:$|rd), d, "">;', "Other statements may rely"),
    ],
)
def test_preparing_refuses_and_says_why(editor, text, reason):
    with pytest.raises(JsonRpcException, match=reason):
        editor.show(text).request("prepareRename")


@pytest.mark.parametrize(
    ("text", "new_name", "reason"),
    [
        ("class |A;", "def", "not a name"),
        ("foreach |i = [1, 2] in def R#i;", "R", "pasted as text"),
        ("multiclass M<int |n> { def rr { int v = n; } }", "rr", "pasted as text"),
        ("class |A;", "two words", "not a name"),
        ("class |A;", "B//c", "not a name"),
        ("class |A; class B;", "B", "taken by the class at Main.td:1"),
        ("class A { int |f; } class B : A { int g; }", "g", "taken by the field"),
        ("def |a; class C<int n> { dag d = (a); }", "n", "taken by the template argument"),
        ("class A { int |f; } class B { int f; } let f = 1 in { def a : A; def b : B; }", "g", "also sets another"),
        ('class C; def ab : C; class D { C f = !cast<C>(NAME # "b"); } def |a : D;', "x", "'ab' seems built from"),
        ("def op; def a { dag d = (op $|x, $y); }", "y", "is taken"),
        ("class |A;\ndef b : A <;", "B", "Main.td:2 mentions 'A' but does not parse"),
        ('class Op; def |ab : Op; def c { Op f = !cast<Op>("a" # "b"); }', "x", "built from strings, by pasting"),
    ],
)
def test_renaming_refuses_what_would_change_the_meaning(editor, text, new_name, reason):
    with pytest.raises(JsonRpcException, match=reason):
        editor.show(text).request("rename", newName=new_name)
