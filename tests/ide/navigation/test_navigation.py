import pytest

from tests.support.marked import KITE

BROKEN = "def Broken : <;\n"


def marks(document, places):
    """Returns the number of the mark at which each place starts."""
    positions = [document.position(mark) for mark in range(len(document.offsets))]
    return [positions.index(place["range"]["start"]) for place in places]


def references(document, mark=0, declaration=True):
    return document.request("references", mark, context={"includeDeclaration": declaration})


# The first mark is the declaration, and the others are all of its uses.
SYMBOLS = {
    "class": "class |A; class B : |A { |A other = |A<>; } def A : |A; defvar v = !isa<|A>(A);",
    "def": "class C; def |a : C; def b { C f = |a; dag d = (|a |a:$a); } class D<C a> { C g = a; }",
    "multiclass": "class M; multiclass |M { def a : M; } multiclass N : |M { defm b : |M; } defm c : |M;",
    "field": "class A { int |f; int g = |f; } class B { int f; } let |f = 1 in def a : A { let |f = 2; }"
    "defvar v = a.|f; def b : B { let f = 3; }",
    "template argument": "class A<int |n> { int f = |n; } class B<int n> : A<|n = n>;",
    "defvar": "defvar |v = 1; def a { int f = |v; } def b { defvar v = 2; int f = v; }",
    "loop variable": "foreach |i = [1] in def a#|i { int f = |i; } foreach i = [2] in def b#i;",
    "operator variable": "defvar v = !foreach(|x, [1], !add(|x, 1)); defvar w = !filter(x, [1], x);",
    "defset": "class A; defset list<A> |All = { def a : A; } defvar v = |All;",
    "deftype": "deftype |Word = bits<8>; class A<|Word w> { |Word f = w; }",
    "unused class body": "class Never<int |n> { int f = !add(|n, 1); }",
    "unfinished statement": "class A<int n>; class B<int |size> : A<|size> { int f = !add(|size, ",
    "dag name": 'def op; def a { dag d = (op op:$|x, $|x); string s = "$|x ${|x} $xy"; } def b { dag d = (op op:$x); }',
}


@pytest.mark.parametrize("kind", SYMBOLS)
def test_a_name_leads_to_its_declaration_and_to_all_of_its_uses(editor, kind):
    document = editor.show(BROKEN + SYMBOLS[kind])
    everywhere = list(range(len(document.offsets)))
    for mark in everywhere[1:]:
        assert marks(document, document.request("definition", mark)) == [0]
    assert sorted(marks(document, references(document, 0))) == everywhere
    assert sorted(marks(document, references(document, 1, declaration=False))) == everywhere[1:]
    found = document.request("documentHighlight", 1)
    assert sorted(zip(marks(document, found), [each["kind"] for each in found], strict=True)) == [
        (mark, 2 if mark else 3) for mark in everywhere
    ]


GENERATED = """
    class Op;
    multiclass Pair { def |rr : Op; def ri : Op; }
    defm |ADD : Pair;
    defvar first = |ADDrr;
    defvar second = |ADDri;
    """


def test_a_generated_name_leads_to_its_defm_and_then_to_the_inner_def(editor):
    document = editor.show(GENERATED)
    assert marks(document, document.request("definition", 2)) == [1, 0]


def test_a_defm_or_an_inner_def_is_used_wherever_its_records_are(editor):
    document = editor.show(GENERATED)
    assert marks(document, references(document, 1, declaration=False)) == [2, 3]
    assert marks(document, references(document, 0, declaration=False)) == [2]


def test_a_cast_leads_to_what_it_finds_and_counts_as_a_use(editor):
    document = editor.show(
        """
        class Op;
        def |ADDrr : Op;
        def |SUBrr : Op;
        multiclass Use { def use { Op op = |!cast<Op>(|NAME # "r|r"); } }
        defm ADD : Use;
        defm SUB : Use;
        """
    )
    for mark in (2, 3, 4):
        assert marks(document, document.request("definition", mark)) == [0, 1]
    assert marks(document, references(document, 1, declaration=False)) == [2]


def test_includes_and_names_lead_into_other_files(editor):
    document = editor.show('include "Ot|her.td"\ndef a : |Far;', Other="\nclass Far;\ndef b : Far;")
    other = (editor.folder / "Other.td").as_uri()

    def lines(places):
        return [(place["uri"], place["range"]["start"]["line"]) for place in places]

    assert lines(document.request("definition", 0)) == [(other, 0)]
    assert lines(document.request("definition", 1)) == [(other, 1)]
    assert lines(references(document, 0)) == [(document.uri, 0)]
    assert lines(references(document, 1)) == [(other, 1), (other, 2), (document.uri, 1)]


def test_a_name_in_a_patterns_result_leads_to_its_source(editor):
    document = editor.show(KITE + "def : Pat<(sra GPR:$|left, GPR:$right), (SUBrr $right, |$left)>;")
    assert marks(document, document.request("definition", 1)) == [0]


def test_nothing_is_found_in_comments_or_for_unknown_names(editor):
    document = editor.show("class A; // |A\ndef a : |Unknown;")
    assert [document.request("definition", mark) or references(document, mark) for mark in (0, 1)] == [[], []]


def test_workspace_symbols_match_loosely_and_rank_close_matches_first(editor):
    editor.show("class ZebraLoad; multiclass M { def Zebra; } defm My : M; def zbr; def Other;" + BROKEN)
    assert [each["name"] for each in editor.request("workspace/symbol", {"query": "zebra"})] == ["ZebraLoad", "MyZebra"]
    assert editor.request("workspace/symbol", {"query": "zbr"})[0]["name"] == "zbr"


def test_the_type_hierarchy_goes_up_and_down(editor):
    document = editor.show("class A; class B; class |C : A, B; class D : C; def d : D; def c : C;" + BROKEN)
    [item] = document.request("prepareTypeHierarchy")
    parents, heirs = (editor.request(f"typeHierarchy/{way}", {"item": item}) for way in ("supertypes", "subtypes"))
    assert ([each["name"] for each in parents], [each["name"] for each in heirs]) == (["A", "B"], ["D", "c"])
    assert [each["name"] for each in editor.request("typeHierarchy/supertypes", {"item": heirs[1]})] == ["C"]


def test_multiclasses_have_a_hierarchy_of_their_own(editor):
    document = editor.show("class M; multiclass |M { def a; } multiclass N : M;")
    [item] = document.request("prepareTypeHierarchy")
    assert [each["name"] for each in editor.request("typeHierarchy/subtypes", {"item": item})] == ["N"]
