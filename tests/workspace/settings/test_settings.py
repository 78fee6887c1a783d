from dataclasses import replace

import pytest

from td_lsp.base.text import decode
from td_lsp.workspace.discovery.compile_database import read_compile_database
from td_lsp.workspace.settings.file import read_settings_file
from td_lsp.workspace.settings.model import Settings
from td_lsp.workspace.settings.reader import from_editor

CLEAN = """version = 1
include-dirs = ["include"]  # headers
defines = ["FAST"]
llvm-version = 21
[rules]
missing-headers = "off"
[limits]
include-depth = 5
"""

SPELLINGS = {
    "clean": lambda text: text.encode(),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "byte-order-mark": lambda text: text.encode("utf-8-sig"),
    "latin-1": lambda text: ("# Zoë\n" + text).encode("latin-1"),
    "gbk": lambda text: ("# 指令\n" + text).encode("gbk"),
    "separators": lambda text: ("# \U0001f600 \u2028 \x0c \x85 end\n\x0c\n" + text).encode(),
    "tabs": lambda text: text.replace("  ", "\t").rstrip().encode(),
}


def read(folder, data):
    return read_settings_file(decode(str(folder / "td-lsp.toml"), data), find_absent=lambda _: ())


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_a_settings_file_reads_the_same_however_it_was_saved(tmp_path, spelling):
    expected = Settings(
        include_dirs=(str(tmp_path.resolve() / "include"),),
        defines=("FAST",),
        llvm_version=21,
        rules=(("missing-headers", "off"),),
        limits=(("include_depth", 5),),
    )
    assert read(tmp_path, SPELLINGS[spelling](CLEAN)) == (expected, [])


@pytest.mark.parametrize(
    ("text", "underlined", "words"),
    [
        ("defines = []\r\nroots = ?", "?", "Invalid TOML"),
        ('# include-dir\ninclude-dir = ["a"]', "include-dir", "did you mean 'include-dirs'"),
        ("version = 2\nnovel = 1", "version", "version 1"),
        ('defines = ["A=1"]', "A=1", "no macro name"),
        ("llvm-version = 12", "llvm-version", "19, 20, 21, 22"),
        ('include-dirs = "a"', "include-dirs", "list of strings"),
        ('include-dirs = ["C:\\temp"]', "include-dirs", "forward slashes"),
        ('[rules]\nmissing-header = "off"', "missing-header", "did you mean 'missing-headers'"),
        ('[rules]\nmissing-headers = "loud"', "missing-headers", "known: off, error"),
        ("[limits]\nnesting = true", "nesting", "positive whole number"),
    ],
)
def test_a_fault_is_located_and_has_no_effect(tmp_path, text, underlined, words):
    settings, [problem] = read(tmp_path, text.encode())
    place = problem.span.locate()
    assert (replace(settings, has_lost_folders=False), text[place.start : place.end]) == (Settings(), underlined)
    assert place.start == text.rindex(underlined) and words in problem.message


def test_utf_16_is_read_and_named(tmp_path):
    settings, [problem] = read(tmp_path, CLEAN.encode("utf-16"))
    assert settings.defines == ("FAST",) and "UTF-16" in problem.message
    [problem] = read_compile_database(decode("/build/x.yml", "--- !FileInfo:\n".encode("utf-16"))).problems
    assert "UTF-16" in problem.message


@pytest.mark.parametrize(
    ("old", "new", "line"),
    [
        ("[rules]\n", '[rules]\nunused-templat-argument = "off"\n', 6),
        ("[rules]\n", '[rules]\nnot-included = "loud"\n', 6),
        ("[rules]\n", "[rules]\nnot-included = off\n", 6),
        ("[limits]\n", "[limits]\nnesting = -1\n", 8),
        ('["FAST"]', '["A=1", "FAST"]', 3),
        ('["include"]', '[3, "include"]', 2),
        ("defines", "colour = 1\ndefines", 3),
        ("defines", 'roots = [\n  "a.td"\n  "b.td",\n]\ndefines', 5),
        ("defines", 'roots = ["a.td"\ndefines', 3),
        ("[rules]", "llvm-version = 20\n[rules]", 5),
        ("[rules]", "[other\nllvm-version = 20\n[rules]", 5),
    ],
)
def test_one_fault_costs_nothing_else(tmp_path, old, new, line):
    settings, [problem] = read(tmp_path, CLEAN.replace(old, new).encode())
    assert replace(settings, has_lost_folders=False) == read(tmp_path, CLEAN.encode())[0]
    assert problem.span.locate().line == line


def test_an_editor_setting_that_is_nearly_ours_is_named(tmp_path):
    settings, [complaint] = from_editor({"includeDir": ["a"], "trace": {"server": "off"}}, str(tmp_path))
    assert "includeDir" in complaint and settings.has_lost_folders


def test_editor_settings_keep_what_is_valid(tmp_path):
    options = {"includeDirs": ["${workspaceFolder}/a"], "llvmVersion": 3, "roots": None, "python": "x"}
    settings, [complaint] = from_editor(options, str(tmp_path))
    assert settings == Settings(include_dirs=(str(tmp_path.resolve() / "a"),)) and "llvmVersion" in complaint
    assert from_editor(None, str(tmp_path)) == (Settings(), [])


DATABASE = """--- !FileInfo:
  filepath: "a b/Foo.td"
  includes: "one;two;"
--- !FileInfo:
  filepath: "a b/Foo.td"
  includes: "two;sub\\three"
"""


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_a_compile_database_reads_the_same_however_it_was_saved(tmp_path, spelling):
    top = tmp_path.resolve()
    database = read_compile_database(decode(str(top / "commands.yml"), SPELLINGS[spelling](DATABASE)))
    assert [*database.include_dirs(str(top / "a b/Foo.td"))] == [
        str(top / name) for name in ("one", "two", "sub/three")
    ]
    assert database.problems == []


def test_a_cut_off_database_keeps_its_whole_entries(tmp_path):
    database = read_compile_database(decode(str(tmp_path / "x.yml"), DATABASE.encode() + b'---\n  filepath: "/cu'))
    assert len(database.includes) == 1 and [problem.span.locate().line for problem in database.problems] == [8]


@pytest.mark.parametrize(
    ("entry", "line", "words"),
    [
        ('filepath: "Bar.td"\nincludes: ""', 9, "entry for Bar.td has an empty 'includes'"),
        ('filepath: "Bar.td"\nincludes: ";"', 9, "entry for Bar.td has an empty 'includes'"),
        ('filepath: "Bar.td"\nincludes:', 9, "entry for Bar.td has an empty 'includes'"),
        ('filepath: "Bar.td"\ninclude: "a"', 8, "entry for Bar.td has no 'includes'"),
        ('filepath: ""\nincludes: "a"', 8, "has an empty 'filepath'"),
        ('includes: "a"', 8, "has no 'filepath'"),
    ],
)
def test_a_database_entry_that_lacks_a_value_is_named(tmp_path, entry, line, words):
    text = f"{DATABASE}--- !FileInfo:\n{entry}\n{DATABASE}"
    database = read_compile_database(decode(str(tmp_path / "x.yml"), text.encode()))
    [problem] = database.problems
    assert problem.span.locate().line == line and words in problem.message
    assert len(database.include_dirs(database.resolve("a b/Foo.td"))) == 3
