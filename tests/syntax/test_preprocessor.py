import os

import pytest

from tests.support.outlines import FOLDER, ROOT, MemoryFiles, outline_of, problems_of, reader_of, sketch, text_at
from tests.support.reference import Verdict, run_tblgen


def texts(outline):
    assert problems_of(outline) == []
    return [piece.text for piece in outline.pieces]


@pytest.mark.parametrize(
    ("text", "active"),
    [
        ("#ifdef ON\ndef A;\n#else\ndef B;\n#endif ", ["def A;"]),
        ("#ifndef ON\ndef A;\n#else // why\ndef B;\n#endif\n", ["def B;"]),
        ("#ifdef OFF\n#define X\n#ifdef ON\ndef A;\n#else\ndef B;\n#endif\n#endif\n#ifdef X\ndef C;\n#endif // X", []),
        ('#ifdef OFF\n\\ " [{ x /*\ninclude "none"\n#endif\ndef A;', ["def A;"]),
        ("#ifdef OFF\n/*\n#endif\n*/ #else\ndef A;\n#endif\n", ["def A;"]),
        ("/* a */ /* b */ #ifdef OFF /* c\n*/\ndef A;\n#endif\n", []),
        ("/*\n#ifdef OFF\n*/ def A;\n// #endif", ["def A;"]),
        ('defvar c = [{\n#ifdef X\ninclude "x"\n}];', ['defvar c = [{\n#ifdef X\ninclude "x"\n}];']),
        ("def A #define ;", ["def A #define ;"]),
        ("def A\n#defined;", ["def A\n#defined;"]),
        ("def reinclude;", ["def reinclude;"]),
        ("#ifdef OFF\r\ndef A;\r#else\rdef B;\r\n#endif\r\n", ["def B;"]),
    ],
)
def test_active_text(text, active):
    assert texts(outline_of(text, defines=["ON"])) == active


def test_a_condition_inside_a_statement_keeps_offsets():
    text = "def A {\n#ifdef OFF\n  int a; }\n#else\n  int b;\n#endif\n}"
    outline = outline_of(text)
    [piece] = outline.pieces
    [field] = piece.parse().body
    assert text_at(piece.locate(field.start, field.end)) == "int b;"
    assert [text[start:end] for start, end in outline.inactive[ROOT]] == ["\n  int a; }\n"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("#ifdef X\ndef A;\n", "Reached EOF without matching #endif"),
        ("#ifndef X\ndef A;", "Reached EOF without matching #endif"),
        ("#else\n", "#else without #ifdef or #ifndef"),
        ("#endif\n", "#endif without #ifdef"),
        ("#ifdef X\n#else\n#else\n#endif\n", "Double #else"),
        ("#ifdef 1\n#endif\n", "Expected macro name after #ifdef"),
        ("#define X def A;", "Only comments are supported after #define NAME"),
        ("#ifdef X\n#ifdef Y\n#endif Y\n#endif\n", "Only comments are supported after #endif"),
        ("#ifndef X\n#endif", "a line break must follow"),
        ("#define X /* open", "Unterminated comment"),
        ('include "a\\q"', "Invalid escape"),
        ("\fdef A;", "form feed"),
        ("\ufeffdef A;", "byte-order mark"),
        ("include\ndef A;", "Expected filename after include"),
        ('include "none.td"', "Could not find include file 'none.td'"),
        ('include "root.td"', "Include cycle: root.td -> root.td"),
    ],
)
def test_error(text, words):
    [problem] = problems_of(outline_of(text))
    assert words in problem.message
    assert run_tblgen(text).verdict is Verdict.REJECTED


def test_a_macro_that_is_defined_twice_is_only_a_warning():
    text = "#define X\n#define X"
    [problem] = problems_of(outline_of(text))
    assert (problem.level.value, problem.message) == ("warning", "Duplicate definition of macro: X")
    theirs = run_tblgen(text)
    assert theirs.verdict is Verdict.ACCEPTED and "warning: duplicate definition" in theirs.messages


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_an_included_file_cannot_end_in_endif(line_end, tmp_path):
    guarded = line_end.join(["#ifndef G", "def G;", "#endif"])
    outline = outline_of('include "g.td"\ndef A;', {"g.td": guarded})
    [problem] = problems_of(outline)
    [edit] = problem.fixes[0].edits
    assert (text_at(problem.span), edit.span.locate().start, edit.text) == ("#endif", len(guarded), line_end)
    assert [piece.text for piece in outline.pieces] == ["def G;", "def A;"]
    for ending, verdict in [("", Verdict.REJECTED), (edit.text, Verdict.ACCEPTED)]:
        (tmp_path / "g.td").write_text(guarded + ending)
        assert run_tblgen('include "g.td"\ndef A;', f"-I{tmp_path}").verdict is verdict


def test_includes_share_macros_and_may_repeat():
    guarded = "#ifndef G\n#define G\ndef G;\n#endif\n"
    text = 'include "g.td" include "g.td"\n#ifdef G\ninclude /* twice */ "p.td"\ninclude "p.td"\n#endif\n'
    outline = outline_of(text, {"g.td": guarded, "p.td": "def;"})
    assert texts(outline) == ["def G;", "def;", "def;"]
    assert len(set(outline.pieces)) == 3
    assert [text_at(link.span) for link in outline.includes] == ['"g.td"', '"g.td"', '"p.td"', '"p.td"']


def test_only_include_folders_are_searched_and_in_order():
    others = {"one/a.td": "def One;", "two/a.td": "def Two;", "beside.td": "def Beside;"}
    folders = [os.path.join(FOLDER, "two"), os.path.join(FOLDER, "one")]
    outline = outline_of('include "a.td"\ninclude "beside.td"', others, include_dirs=folders)
    assert [piece.text for piece in outline.pieces] == ["def Two;"]
    assert [link.target for link in outline.includes] == [os.path.join(folders[0], "a.td"), None]


def test_a_cycle_is_named_unless_a_guard_ends_it():
    [problem] = problems_of(outline_of('include "a.td"', {"a.td": 'include "b.td"', "b.td": 'include "a.td"'}))
    assert problem.message == "Include cycle: a.td -> b.td -> a.td"
    assert texts(outline_of('#ifndef G\n#define G\ninclude "root.td"\ndef A;\n#endif\n')) == ["def A;"]


def test_include_depth_is_limited():
    chain = {f"{level}.td": f'include "{level + 1}.td"' for level in range(5)}
    [problem] = problems_of(outline_of('include "0.td"', chain, include_depth=3))
    assert "nested too deeply" in problem.message


def test_includes_that_double_at_each_level_are_cut_short():
    chain = {f"{level}.td": f'include "{level + 1}.td"\n' * 2 for level in range(29)}
    problems = problems_of(outline_of('include "0.td"', {**chain, "29.td": ""}, include_depth=30))
    assert problems
    assert all("too many times" in problem.message for problem in problems)


def test_a_file_that_is_too_large_is_skipped():
    outline = outline_of('include "big.td"\ndef A;', {"big.td": "def B;" * 9}, file_size=40)
    assert [problem.rule.code for problem in problems_of(outline)] == ["unreadable-file"]
    assert [piece.text for piece in outline.pieces] == ["def A;"]


def test_a_missing_root_is_an_error():
    assert [problem.rule.code for problem in reader_of(MemoryFiles({})).read().diagnostics] == ["unreadable-file"]


def test_an_include_inside_a_statement_is_spliced():
    outline = outline_of('defvar v = [a,\ninclude "b.td"\n  , d];', {"b.td": 'b, include "c.td"', "c.td": "c // end"})
    [piece] = outline.pieces
    items = piece.parse().value.items
    assert sketch(items) == "[a, b, c, d]"
    for item in items:
        place = piece.locate(item.start, item.end)
        assert text_at(place) == item.text
        assert piece.relative(place.path, place.start) == item.start
        assert outline.piece_at(place.path, place.start) is piece


def test_an_include_after_a_missing_semicolon_stands_alone():
    outline = outline_of('def A\ninclude "b.td"', {"b.td": "def B;"})
    assert [piece.text for piece in outline.pieces] == ["def A", "def B;"]


@pytest.mark.parametrize("character", ["\ufeff", "\f"])
def test_an_invisible_character_is_read_past_with_a_fix(character):
    outline = outline_of(f"{character}#ifndef X\ndef A;\n#endif\n")
    [problem] = problems_of(outline)
    assert (problem.rule.code, text_at(problem.fixes[0].edits[0].span)) == ("stray-character", character)
    assert [piece.text for piece in outline.pieces] == ["def A;"]


@pytest.mark.parametrize("codec", ["utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_a_wide_encoding_is_named(codec):
    [problem] = problems_of(outline_of("def A;\n".encode(codec)))
    assert codec[:6].upper() in problem.message
