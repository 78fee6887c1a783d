from contextlib import nullcontext

import pytest
from pygls.exceptions import JsonRpcException

from td_lsp.ide.editing.rename import plan_rename
from td_lsp.ide.editing.rename_cxx import Cxx
from td_lsp.ide.editing.rename_trial import try_rename
from td_lsp.workspace.session import Session
from tests.support.marked import KITE
from tests.support.snapshots import MAIN, PROJECT

BROKEN = "def Broken : <;\n"
TIED = 'def ins; class I<dag d> { dag operands = d; string tie = ""; }\n'
OPERANDS = "def A : I<(ins $|old, $b)>;"
TABLE = "class GenericTable { string FilterClass; string CppTypeName = FilterClass; list<string> Fields = []; }\n"
MLIR = """def ins; class Trait;
class Same<list<string> names> : Trait { list<string> tests = !foreach(each, names, "$" # each); }
class Op<string word, list<Trait> all> { string name = word; list<Trait> traits = all; dag arguments; code more = ""; }
"""
MOVE = 'def %s : KiteInst<(outs GPR:$d), (ins GPR:$s), "x">;\n'


@pytest.mark.parametrize(
    "text",
    [
        "class |old; class B : old { old f = ?; } def a : old;",
        "def |old; def b { dag d = (old old); }",
        'class C; def |old : C; class Unused { C c = !cast<C>("old"); }',
        "multiclass old { def a; } defm b : |old;",
        "class A { int old = 0; } let old = 1 in def a : A { let |old = 2; } defvar v = a.old;",
        "class A<int |old> { int f = old; } def a : A<old = 1>;",
        "foreach |old = [1, 2] in def a#old { int f = old; }",
        TIED + f'let tie = "$old = $b" in {{\n{OPERANDS}\n}}',
        TIED + f'defvar both = "$old = $b";\nlet tie = both in {OPERANDS}',
        TIED + f'multiclass M {{ {OPERANDS} }}\nlet tie = "$old" in defm X : M;',
        TIED + f'multiclass M<string s> {{ let tie = s in {OPERANDS} }}\ndefm X : M<"$old">;',
        TIED + 'class J<dag d> : I<d> { let tie = "$old"; }\ndef B : J<(ins $old)>;\ndef C : J<(ins $|old)>;',
        "class A { int |old = 1; int twice = !add(old, old); } class B { int old = 2; } def a : A, B;",
        "class A { int |old = 0; } class B { int old = 0; } let old = 1 in { def a : A; def b : B; }",
        TABLE + 'class |old { int n = 1; } def t : GenericTable { let FilterClass = "old"; }',
        MLIR + 'def o : Op<"o", [Same<["old", "b"]>]> { let arguments = (ins $|old, $b); }',
        MLIR
        + 'class Set<string n> : Trait { string test = "get" # !toupper(!substr(n, 0, 1)) # !substr(n, 1) # "()"; }'
        'def o : Op<"o", [Set<"old">]> { let arguments = (ins $|old); }',
        MLIR + 'def t : Same<["old"]>; def o : Op<"o", [t]> { let arguments = (ins $|old); }',
        KITE + "class F : Word<1> { bits<4> |old; let Inst{11...8} = old; }\n"
        'def I : KiteInst<(outs GPR:$old), (ins), "i $old">, F;\n'
        'def J : KiteInst<(outs), (ins GPR:$old), "j $old">, F;',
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
    "text",
    [
        TIED + 'def A : I<(ins $|fresh)> { let tie = "$fresh $$old"; }\ndef B : I<(ins $old)>;',
        TIED + "multiclass M { def A : I<(ins $|fresh)>; def B : I<(ins $old)>; }\ndefm X : M;",
        MLIR + 'def o : Op<"old", []> { let arguments = (ins $|fresh); }',
        "class A { int |fresh = 0; } class B { int old = 0; } def a : A; def b : B;",
        "class A<int |fresh> { int f = fresh; }\n#ifdef X\ndef old;\n#endif\n",
    ],
)
def test_what_is_not_tied_to_the_name_is_left(editor, text):
    document = editor.show(text.replace("fresh", "old"))
    document.apply(document.request("rename", newName="fresh"))
    assert document.text == text.replace("|", "")


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("multiclass M { def rr; } defm ADD : M; defvar v = |ADDrr;", "built by pasting, at Main.td:1"),
        ("foreach i = [1] in def R#i; defvar v = |R1;", "built by pasting"),
        ("multiclass M { def |rr; } defm ADD : M;", "by pasting"),
        ("multiclass M { def rr; } defm |ADD : M;", "by pasting"),
        ("class A { string s = |NAME; }", "no declared name"),
        ("// a |comment\n", "no declared name"),
        (KITE + "def a : |KiteInst;", "outside the workspace"),
        (KITE + "let |mayLoad = 1 in def a : Instruction;", "belongs to LLVM's headers, at StandIn"),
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
        ("class A { int |f; } defvar g = 5; class B : A { int h = g; }", "g", "taken by the variable"),
        ("def |a; class C<int n> { dag d = (a); }", "n", "taken by the template argument"),
        ('class C; def ab : C; class D { C f = !cast<C>(NAME # "b"); } def |a : D;', "x", "break Main.td:1: .*'xb'"),
        ("def op; def a { dag d = (op $|x, $y); }", "y", "is taken in a, at Main.td:1"),
        ('def op; def a { dag d = (op $|x); string s = "$" # "x"; }', "y", "also has '.x'"),
        ("class |A;\ndef b : A <;", "B", "Main.td:2 mentions 'A' but does not parse"),
        ('class Op; def |ab : Op;\ndef c { Op f = !cast<Op>("a" # "b"); }', "x", "would break Main.td:2"),
        ('class C; def |a : C;\ndef b { bit f = !exists<C>("x"); }', "x", "change b, at Main.td:2: f from 0 to 1"),
        ('class C { int n = !eq(NAME, "a"); } def |a : C;', "x", "n from 1 to 0"),
        ("class R; def |a : R; foreach r = [a] in def r#_low;", "x", "would make the record x_low"),
        ("class |A;\n#ifdef X\ndef a : A;\n#endif\n", "B", "Main.td:3 has 'A' in text that the preprocessor skips"),
        (
            TABLE + 'class T { int |n; }\ndef t : GenericTable { let FilterClass = "T"; let Fields = ["n"]; }',
            "m",
            "Fields",
        ),
        (
            MLIR + 'def o : Op<"o", []> { let arguments = (ins $|a_b); let more = [{ getAB(); }]; }',
            "c",
            "C.. at Main.td:4",
        ),
        (KITE + "class F { bits<8> |SoftFail = 0; }", "Soft", "A back end reads 'SoftFail'"),
        (KITE + 'def I : KiteInst<(outs GPR:$d), (ins), "i"> { bits<4> |spare; }', "d", "is taken in I"),
        (KITE + "class F { bits<8> |Soft = 0; }", "SoftFail", "A back end reads 'SoftFail'"),
        (KITE + 'def I : KiteInst<(outs GPR:$|d), (ins), "i"> { bits<4> d; }', "SoftFail", "reads 'SoftFail'"),
        (KITE + "class F { string |Decoder; }", "DecoderMethod", "may read 'DecoderMethod' by name"),
        (KITE + 'def |Q : KiteReg<"", 1>;', "QQ", "printed as 'Q'"),
        (KITE + MOVE % "|MOVA", "delete", "as a C.. name"),
        (
            KITE + "def |a : PatLeaf<(imm), [{ return 1; }]>;\ndef b : PatLeaf<(imm), [{ return Predicate_a(N); }]>;",
            "c",
            "Main.td:3 uses Predicate_a",
        ),
        (KITE + "def |int_kite_new : Intrinsic<[], []>;", "int_kite_newer", "name in LLVM IR"),
        (
            KITE + 'def |Q1 : KiteReg<"q", 1>;\ndef QR : RegisterClass<"Kite", [i32], 32, (sequence "Q%u", 1, 1)>;',
            "Q2",
            "would break Main.td:3",
        ),
        (
            KITE
            + MOVE % "|MOVA"
            + MOVE % "MOVB"
            + 'let SchedModel = KiteModel in def : InstRW<[], (instregex "MOV[AB]")>;',
            "MOVC",
            "at Main.td:4 would no longer match",
        ),
    ],
)
def test_renaming_refuses_what_would_change_the_meaning(editor, text, new_name, reason):
    with pytest.raises(JsonRpcException, match=reason):
        editor.show(text).request("rename", newName=new_name)


@pytest.mark.parametrize(("new_name", "is_refused"), [("b", False), ("x", True)])
def test_a_trial_leaves_the_program_and_its_diagnostics_as_they_were(editor, new_name, is_refused):
    document = editor.show('class C<int unused>; def |a : C<1>; def c { C f = |a; bit e = !exists<C>("x"); }')
    before, since = document.diagnostics(), len(editor.notifications)
    with pytest.raises(JsonRpcException) if is_refused else nullcontext():
        document.request("rename", newName=new_name)
    assert document.diagnostics() == before
    published = [params for method, params in editor.notifications[since:] if method.endswith("publishDiagnostics")]
    assert all(each["diagnostics"] == before for each in published if each["uri"] == document.uri)
    assert "def a" in document.hover(1)


def test_a_trial_that_is_cancelled_leaves_the_program_as_it_was():
    session = Session(PROJECT, None, {MAIN: "class A; def a : A;"})
    session.checker.run()
    snapshot = session.snapshot()
    cxx = Cxx(snapshot)

    def cancel(_stage, _fraction):
        assert session.checker.program.find_class("B") is not None
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        try_rename(snapshot, "A", "B", plan_rename(snapshot, "A", "B", [(MAIN, 6)], cxx), cxx, cancel)
    assert session.snapshot().program.find_record("a").class_names() == ["A"]
    assert [piece.text for piece in session.snapshot().outline.pieces] == ["class A;", "def a : A;"]
