"""What an edit reruns, and that the result is that of starting afresh."""

import pytest

from tests.support.programs import Evaluated

BASE = """\
class Sized<int n> { int size = n; }
class Other;
def Small : Sized<1>;
def Apart : Other;
def Double { int size = !mul(Small.size, 2); }
def : Sized<3>;
"""


def rerun(before, old, new):
    assert old in before
    after = before.replace(old, new)
    result = Evaluated(before, exact=False)
    ran = result.edit(after)
    fresh = Evaluated(after, exact=False)
    assert summary(result) == summary(fresh)
    return [" ".join(text.split()[:2]) for text in ran]


def summary(result):
    problems = [(problem.span.locate().start, problem.message, problem.notes) for problem in result.diagnostics]
    labels = [record.label for record in result.program.records()]
    named = [record for record in result.program.records() if not record.is_anonymous and not problems]
    values = [result.value(f"{record.name}.{field}") for record in named for field in record.field_names()]
    return problems, labels, values


@pytest.mark.parametrize(
    ("old", "new", "ran"),
    [
        ("class Other;", "// note\nclass Other;", []),
        ("Sized<1>", "Sized<2>", ["def Small", "def Double"]),
        ("size = n;", "size = !add(n, 1);", ["class Sized<int", "def Small", "def Double", "def :"]),
        ("def Apart", "def : Other;\ndef Apart", ["def :"]),
        ("def Small : Sized<1>;\n", "", ["def Double"]),
        ("def Small : Sized<1>;", "def Small : Sized<1;", ["def Small", "def Double"]),
        ("class Other;", "class Other;\ndef Double;", ["def Double;", "def Double"]),
    ],
)
def test_an_edit_reruns_its_statement_and_its_readers(old, new, ran):
    assert rerun(BASE, old, new) == ran


def test_a_failed_lookup_is_rerun_when_the_name_appears():
    text = 'class K;\ndef Ask { bit found = !exists<K>("Late"); }\ndef Idle;\n'
    assert rerun(text, "class K;", "class K;\ndef Late : K;") == ["def Late", "def Ask"]


def test_instances_are_rerun_when_the_class_gains_a_member():
    text = "class K;\ndef All { list<K> all = !instances<K>(); }\ndef Idle;\n"
    assert rerun(text, "class K;", "class K;\ndef New : K;") == ["def New", "def All"]


def test_instances_follow_the_records_that_arguments_make():
    text = "class K<int n> { int v = n; }\ndef A { int v = K<1>.v; }\n// here\n"
    count = "def Count { int n = !size(!instances<K>()); }\n"
    assert rerun(text + count, "// here", "def B { int v = K<2>.v; }") == ["def B", "def Count"]
    assert rerun(text + count, "K<1>.v", "1") == ["def A", "def Count"]
    assert "def A" in rerun(text, "// here", count)


def test_a_lookup_inside_an_instance_belongs_to_each_user():
    text = 'class K;\nclass Has<string s> { bit v = !exists<K>(s); }\ndef A { bit v = Has<"X">.v; }\n// here\n'
    assert rerun(text + 'def B { bit v = Has<"X">.v; }', "// here", "def X : K;") == ["def X", "def B"]


def test_a_defset_follows_its_members():
    text = "class K;\ndefset list<K> S = {\ndef A : K;\n}\ndef Count { int n = !size(S); }\n"
    assert rerun(text, "def A : K;", "def A : K;\ndef B : K;") == ["def B", "}", "def Count"]


def test_a_let_block_reruns_what_it_encloses():
    text = "class K { int x = 0; }\nlet x = 1 in {\ndef A : K;\n}\ndef B : K;\n"
    assert rerun(text, "x = 1", "x = 2") == ["let x", "def A", "}"]


def test_a_suggestion_follows_the_names():
    text = "class Shape;\ndef D : Colour;\n"
    assert rerun(text, "class Shape;", "class Color;") == ["class Color;", "def D"]


def test_edits_leave_no_instances_or_readers_behind():
    result = Evaluated("", exact=False)
    sizes = set()
    for number in range(20):
        result.edit(f"class Box<int n> {{ int v = n; }}\ndef D{number} {{ Box b = Box<{number}>; }}")
        names = result.program.evaluator.names
        sizes.add((len(names.anonymous), len(names.readers), len(result.program.find_class("Box").instances)))
    assert len(sizes) == 1


def test_constant_instances_are_listed_with_their_class():
    result = Evaluated("class Mode<int n> { int v = n; }\ndefvar a = Mode<1>;\ndefvar b = Mode<1>;\n", exact=False)
    assert [record.get("v") for record in result.program.derived("Mode")] == [1]
    result.edit("class Mode<int n> { int v = n; }\ndefvar b = Mode<2>;\n")
    assert [record.get("v") for record in result.program.derived("Mode")] == [2]


def test_what_a_broken_statement_would_have_made_is_known():
    program = Evaluated("class Bank;\nclass Wide : Bank;\nclass Other;\ndef Lost : Wide<;\n", exact=False).program
    assert (program.is_lost("Lost"), program.is_lost("Never")) == (True, False)
    assert (program.may_have_lost("Bank"), program.may_have_lost("Other")) == (True, False)


def test_a_broken_statement_may_have_lost_any_of_its_parents():
    program = Evaluated("class Bank;\ndef Lost : Missing<1>, Bank;\n", exact=False).program
    assert program.may_have_lost("Bank")


def test_a_runaway_leaves_room_for_later_statements():
    result = Evaluated("foreach i = 0...99 in def A#i;\ndef B;\n", exact=False, records=50)
    assert (result.names(), len(result.diagnostics)) == (["B"], 1)


def test_a_statement_that_found_no_room_is_rerun():
    result = Evaluated("foreach i = 0...49 in def A#i;\ndef B;\n", exact=False, records=50)
    assert result.findings() == [("limit-exceeded", "B")]
    result.edit("foreach i = 0...1 in def A#i;\ndef B;\n")
    assert (result.names(), result.findings()) == (["A0", "A1", "B"], [])
