import pytest

from tests.analysis.cases import NUMBERS, PROGRAMS, RUNAWAYS, VALUES, program_of
from tests.analysis.error_cases import CRASHES, ERRORS
from tests.support.programs import Evaluated

both_modes = pytest.mark.parametrize("exact", [True, False], ids=["exact", "editor"])


@pytest.mark.parametrize(("kind", "value", "printed"), VALUES)
def test_operators(kind, value, printed):
    result = Evaluated(program_of(kind, value))
    assert (result.findings(), result.value("Out.Value")) == ([], printed)


@both_modes
@pytest.mark.parametrize("name", PROGRAMS)
def test_programs(name, exact):
    text, expected = PROGRAMS[name]
    result = Evaluated(text, exact)
    assert result.findings() == []
    assert {path: result.value(path) for path in expected} == expected


@both_modes
@pytest.mark.parametrize(("text", "code", "underlined", "words"), ERRORS + CRASHES)
def test_one_fault_gives_one_located_error(text, code, underlined, words, exact):
    result = Evaluated(text, exact)
    assert result.findings() == [(code, underlined)]
    assert words in result.diagnostics[0].message


@both_modes
@pytest.mark.parametrize(("text", "code", "words"), RUNAWAYS)
def test_runaways_end_and_the_rest_is_analysed(text, code, words, exact):
    limits = {"recursion": 40, "loop_iterations": 5000, "records": 500, "list_length": 9000, "string_length": 9000}
    result = Evaluated(f"{text}\ndefvar after = missing;", exact, **limits)
    assert [found for found, _ in result.findings()] == [code, "undefined-name"]
    assert words in result.diagnostics[0].message


@pytest.mark.parametrize("name", NUMBERS)
def test_anonymous_numbers(name):
    text, expected = NUMBERS[name]
    result = Evaluated(text)
    numbered = {record.name: record.get("v") for record in result.program.derived("Box")}
    assert numbered == {f"anonymous_{number}": value for number, value in enumerate(expected) if value is not None}


def test_a_backtracking_regex_is_matched():
    assert Evaluated(program_of("bit", f'!match("{"a" * 200}", "^(a*)*(a|aa)+b")')).value("Out.Value") == "0"


def test_an_unused_parameter_is_a_warning_and_a_dump_a_note():
    result = Evaluated('class A<int n>; dump "hello " # 1;')
    assert [(problem.level.value, problem.message) for problem in result.diagnostics] == [
        ("warning", "unused template argument: A:n"),
        ("information", "hello 1"),
    ]


def test_a_missing_operator_names_the_release_that_has_it():
    text = 'defvar v = !match("a", "a");'
    assert "needs LLVM 21" in Evaluated(text, version=20).diagnostics[0].message
    assert Evaluated(text, version=21).findings() == []


def test_shift_counts_wrap_before_release_22():
    text = program_of("int", "!shl(1, 65)")
    assert Evaluated(text, version=21).value("Out.Value") == "2"
    assert Evaluated(text).findings() == [("invalid-operation", "!shl(1, 65)")]


@pytest.mark.parametrize(
    ("text", "wrong", "right"),
    [
        ("class Colour; def Red : Color;", "Color", "Colour"),
        ("def first; def D { dag d = (frist); }", "frist", "first"),
        ("def D { int Width; let width = 1; }", "width", "Width"),
        ('defvar v = !strconact("a", "b");', "!strconact", "!strconcat"),
    ],
)
def test_the_fix_for_a_misspelt_name_mends_the_file(text, wrong, right):
    [edit] = Evaluated(text).diagnostics[0].fixes[0].edits
    place = edit.span.locate()
    mended = text[: place.start] + edit.text + text[place.end :]
    assert mended == text.replace(wrong, right)
    assert Evaluated(mended).findings() == []


def test_an_error_in_a_multiclass_has_the_chain_of_defms():
    text = "multiclass M<int n> { def a { int v = !div(1, n); } }\nmulticlass N<int n> { defm b : M<n>; }\n"
    [problem] = Evaluated(text + "defm D : N<0>;").diagnostics
    assert [label.span.locate().line for label in problem.chain] == [1, 2, 3]
    assert problem.instance == "Dba"


def test_an_instance_that_lists_records_follows_its_first_user():
    head = "class Op; class C : Op { int seen = !size(!instances<Op>()); } def a : Op;\n"
    early, rest = "def Early { C c = C<>; }\n", "def b : Op; def Late { int v = C<>.seen; }"
    result = Evaluated(head + rest, False)
    for text, seen in [(head + early + rest, "1"), (head + rest, "2"), (head + early + rest, "1")]:
        result.edit(text)
        assert result.value("Late.v") == Evaluated(text).value("Late.v") == seen


def test_names_sort_with_digits_as_numbers():
    program = Evaluated("def R10; def R9; def R_; def Q;").program
    assert [record.name for record in program.by_name(program.records())] == ["Q", "R9", "R10", "R_"]


@both_modes
def test_an_error_in_an_unused_value_says_why_it_counts(exact):
    [problem] = Evaluated(
        "class A<int n> { int v = !cond(!eq(n, 0): 0, true: !div(8, n)); } def D : A<0>;", exact
    ).diagnostics
    assert "even where its value is not used" in problem.notes[0]


@both_modes
def test_an_anonymous_defm_in_a_loop_loses_defs(exact):
    result = Evaluated("multiclass M<int n> { def a { int v = n; } } foreach n = [1, 2] in defm : M<n>;", exact)
    assert result.findings() == [("dropped-definition", "a")]
    assert [record.get("v") for record in result.program.records()] == [1]


def test_parents_may_share_an_ancestor_from_release_21():
    text = "class O; class A : O; class B : O; def D : A, B;"
    assert Evaluated(text, version=20).findings() == [("invalid-inheritance", "B")]
    assert Evaluated(text, version=21).printed() == "def D {\t// O A O B\n}\n"


def test_a_dump_is_lost_where_its_def_is_copied():
    result = Evaluated('class C<int n> { dump "" # n; } def A : C<1>; foreach n = [2] in def B : C<n>;')
    assert [problem.message for problem in result.diagnostics] == ["1"]


@both_modes
def test_a_back_reference_is_refused_in_so_many_words(exact):
    [problem] = Evaluated(r'defvar v = !match("aa", "(a)\\1");', exact).diagnostics
    assert "does not support back-references" in problem.message
