"""One session goes to each earlier text and back, so that Kite is analysed once."""

import pytest

from td_lsp.base.spans import Location
from td_lsp.changes.comparison import Comparer
from td_lsp.changes.contests import contests_of
from td_lsp.changes.patterns import changed_patterns
from td_lsp.changes.respelling import Respelling
from td_lsp.ide.views.changes import changes_document
from td_lsp.workspace.comparing import versions_of
from td_lsp.workspace.session import Session
from td_lsp.workspace.storage.other_versions import edited_version
from tests.support.marked import KITE
from tests.support.snapshots import MAIN, PROJECT

FIXED = "def : Pat<(sra ({0} GPR:$a), ({0} GPR:$b)), ({1} $a, $b)>;\n"
FIRST, SECOND = FIXED.format("i64", "SHRrr"), FIXED.format("i64", "SHLrr")


@pytest.fixture(scope="module")
def kite():
    return Session(PROJECT, None, {MAIN: KITE})


def compared(old, new, session=None, inspect=None, flags=()):
    """Nothing is checked beforehand, so no field has been read."""
    session = session or Session(PROJECT, None, {})
    session.update({MAIN: new})
    checker = session.checker
    checker.settle()
    versions = versions_of(checker, edited_version(session.snapshot().files, {MAIN: old}))
    contests = contests_of(checker.target, flags)
    comparer = Comparer(versions, checker.target, PROJECT.is_header, lambda *_: None, Respelling(), contests)
    return comparer.compare(False, True, inspect)


def lines_of(comparison):
    return changes_document(comparison, Location.short_name).lines


def fields_of(comparison):
    return {(each.label, field.name): (field.old, field.new) for each in comparison.records for field in each.fields}


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("def a { int x = 1; }", "// note\ndef a {\n  int x = !add(0, 1);\n}"),
        ("def a { int x = 1; int y = 2; }", "class C<int n> { int y = 2; int x = n; } def a : C<1>;"),
        ("def a; def b;", "def b; def a;"),
        (
            "class C<int n> { int x = n; } def a { C c = C<1>; }",
            "class D<int n> { int x = !add(n, 1); } def a { D c = D<0>; }",
        ),
        ("class C { string s = NAME; } def : C;", "class C { string s = NAME; } defvar v = 1; def  : C;"),
        ("multiclass M { def x { int v = 1; } } defm : M;", "multiclass M { def x { int v = 1; } } defm  : M;"),
        ("class C { C me = !cast<C>(NAME); } def : C;", "class C { C me = !cast<C>(NAME); } def  : C;"),
    ],
)
def test_a_refactor_changes_nothing(old, new):
    assert lines_of(compared(old, new)) == ["No change in meaning."]


@pytest.mark.parametrize(
    ("template", "old", "new", "expected"),
    [
        ("def a { int x = %s; }", "1", "2", {("a", "x"): ("1", "2")}),
        ("def a { %s x = 1; }", "int", "bit", {("a", "x"): ("int 1", "bit 1")}),
        ("def a { %s }", "int x = 1;", "", {("a", "x"): ("1", None)}),
        ("class C<int n> { int x = n; }\ndef : C<%s>;", "1", "2", {("anonymous C", "x"): ("1", "2")}),
        (
            "class C<int n> { int x = %s; }\ndef a { list<C> all = [C<1>]; }",
            "n",
            "7",
            {("a", "all"): ("[C<1>] where C.x = 1", "[C<1>] where C.x = 7")},
        ),
        (
            'class C { int x; }\ndef ab : C { let x = %s; }\nclass D { int y = !cast<C>(NAME # "b").x; }\ndef a : D;\n'
            "class E { int z = !cast<D>(!substr(NAME, 1)).y; }\ndef ea : E;",
            "1",
            "2",
            {("ab", "x"): ("1", "2"), ("a", "y"): ("1", "2"), ("ea", "z"): ("1", "2")},
        ),
        (
            'class C;\n%s\nclass D { int y = !exists<C>(NAME # "b"); }\ndef a : D;',
            "def ab : C;",
            "",
            {("a", "y"): ("1", "0")},
        ),
        (
            "class C;\ndefset list<C> all = {\ndef a : C;\n%s\n}\ndef b { int n = !size(all); }",
            "",
            "def : C;",
            {("b", "n"): ("1", "2")},
        ),
    ],
)
def test_each_field_that_an_edit_reaches_is_found(template, old, new, expected):
    assert fields_of(compared(template % old, template % new)) == expected


def test_a_long_chain_of_anonymous_records_is_compared_to_its_end():
    text = (
        "class L; def nil : L; class N<L rest, int n> : L { L next = rest; int v = n; }\n"
        "def a { L all = !foldl(!cast<L>(N<nil, %d>), !range(300), tail, n, N<tail, n>); }"
    )
    assert list(fields_of(compared(text % 1, text % 2))) == [("a", "all")]


def test_a_marker_class_counts():
    comparison = compared("class M; def a : M;", "class M; def a;")
    assert lines_of(comparison)[-1] == "- lost the class M: a"


def test_a_change_that_reaches_many_records_is_one_entry_at_its_line():
    text = "class A<int n> { int x = n; }\n// %s\nclass B : A<%d>;\n"
    text += "foreach i = 1...500 in def r#i : B;\ndef c { int y = %d; }"
    assert lines_of(compared(text % ("a", 1, 3), text % ("b", 2, 4))) == [
        "Records: 501 changed.",
        "",
        "@@ Main.td:3",
        "  x of r1, r2, r3, r4, r5, r6 and 494 more",
        "-   1",
        "+   2",
        "",
        "@@ Main.td:5",
        "  y of c",
        "-   3",
        "+   4",
    ]


def test_an_edit_is_found_in_a_file_that_was_renamed():
    text = "class A {\n  int x = %d;\n  int y = 0;\n}\n"
    old, new = (MAIN.replace("Main.td", name) for name in ("Old.td", "New.td"))
    session = Session(PROJECT, None, {old: text % 1, new: text % 2})
    uses = 'include "%s"\ndef a : A;\ndef b : A;'
    assert lines_of(compared(uses % "Old.td", uses % "New.td", session))[2:4] == ["@@ New.td:2", "  x of a, b"]


def test_encodings_are_drawn():
    text = "def i { bits<4> rd; bits<8> Inst = {%s}; }"
    assert lines_of(compared(text % "0b0001, rd", text % "0b0011, rd"))[-3:] == [
        "  | 7-4  | 3-0 |",
        "- | 0001 | rd  |",
        "+ | 0011 | rd  |",
    ]


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (FIRST, "// note\n" + FIRST.replace(", ", ",  "), []),
        (FIRST, SECOND, ["removed", "added"]),
        (FIRST, FIXED.format("i32", "SHRrr"), ["retyped"]),
        (FIRST + SECOND, FIRST + "let AddedComplexity = 1 in " + SECOND, ["reordered"]),
        (FIRST + SECOND, SECOND + FIRST, ["reordered"]),
        (FIRST + SECOND, SECOND + FIRST.replace(", ", ",  "), ["reordered"]),
        (FIRST + SECOND, "let AddedComplexity = 1 in " + FIRST + SECOND, []),
    ],
)
def test_changes_of_patterns_are_told_apart(kite, old, new, expected):
    assert [line.change for line in changed_patterns(compared(KITE + old, KITE + new, kite).patterns)] == expected


def test_a_new_legal_type_reaches_patterns_that_never_name_it(kite):
    pattern = "def : Pat<(i64 (sext (i32 (ctpop (trunc (i64 GPR:$a)))))), (SHRrr $a, $a)>;\n"
    narrow = 'def H : KiteReg<"h", 0>; def HR : RegisterClass<"Kite", [i16], 16, (add H)>;\n'
    comparison = compared(KITE + pattern, KITE + pattern + narrow, kite)
    assert [(line.change, line.entry.span.locate().line) for line in changed_patterns(comparison.patterns)] == [
        ("removed", 2)
    ]


def test_only_what_the_edit_reaches_is_looked_at(kite):
    counts = []
    compared(KITE + FIRST + SECOND, KITE + SECOND, kite, lambda side: counts.append(len(side.reached)))
    assert counts == [1, 0]


def test_errors_are_named_and_never_pass_for_no_change(kite):
    broken = FIRST.replace("SHRrr", "Missing")
    lines = lines_of(compared(KITE + FIRST, KITE + broken + SECOND, kite))
    assert "new version has errors" in lines[1] and "Main.td:2" in lines[2]
    assert not compared(KITE + broken, KITE + broken.replace(", ", ",  "), kite).is_same
    assert compared(KITE + FIRST, 'include "Missing.td"').new_errors


def test_the_order_of_fields_counts_where_it_is_that_of_a_table_s_columns():
    text = "class SearchableTable; class Row : SearchableTable { %s %s } def a : Row;"
    first, second = "int x = 1;", "int y = 2;"
    changed = fields_of(compared(text % (first, second), text % (second, first)))
    assert changed == {("a", "(order of fields)"): ("x, y", "y, x")}
