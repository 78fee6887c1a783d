import subprocess
import sys
from pathlib import Path

from td_lsp.syntax import lexer, table
from tests.support.outlines import ROOT, MemoryCache, MemoryFiles, outline_of, reader_of, summary

TOP = Path(__file__).parents[2]
MANY = "".join(f"def D{number} : C<{number}>;\n" for number in range(200))


def reread(before, after):
    files = MemoryFiles({"root.td": before})
    reader = reader_of(files)
    old = reader.read().pieces
    files.write("root.td", after)
    return old, reader.read()


def test_an_edit_replaces_only_its_piece_and_moves_the_rest():
    old, outline = reread(MANY, MANY.replace("C<100>", "C<100, 1>"))
    assert [index for index, piece in enumerate(outline.pieces) if piece is not old[index]] == [100]
    assert all(piece.source.text.startswith(piece.text, piece.offset) for piece in old[101:])


def test_a_comment_between_statements_changes_no_piece():
    old, outline = reread("def A;\ndef B;", "// one\ndef A; /* two */\ndef B;")
    assert outline.pieces == old


def test_a_statement_that_moves_stays_the_same_piece():
    old, outline = reread("def A;\ndef B;\ndef C;", "def C;\ndef B;\ndef A;")
    assert outline.pieces == old[::-1]


def test_a_macro_changes_the_files_after_it():
    files = MemoryFiles({"root.td": 'include "a.td"', "a.td": "def A;\n#ifdef X\ndef B;\n#endif"})
    reader = reader_of(files)
    [first] = reader.read().pieces
    files.write("root.td", '#define X\ninclude "a.td"')
    pieces = reader.read().pieces
    assert pieces[0] is first
    assert [piece.text for piece in pieces] == ["def A;", "def B;"]


def test_piece_at():
    outline = outline_of("def A;def B;  def C;")
    found = [outline.piece_at(ROOT, offset) for offset in (0, 6, 12, 13, 20)]
    assert [piece and piece.text for piece in found] == ["def A;", "def B;", "def B;", None, "def C;"]
    assert outline.piece_at("/elsewhere.td", 0) is None


def test_the_cache_gives_the_same_outline_without_parsing():
    text, cache = MANY + "def Broken = 1;", MemoryCache()
    cold = summary(outline_of(text, cache=cache))
    warm = outline_of(text, cache=cache)
    assert all(piece.tape is not None for piece in warm.pieces[:-1])
    assert summary(warm) == cold == summary(outline_of(text))


def test_a_warm_start_does_not_import_lark(tmp_path):
    assert len(table.load_table(MemoryCache()).actions) > len(lexer.KIND_NAMES)
    (tmp_path / "table").write_bytes(table.compiled_grammar())
    script = """if True:
        import pathlib, sys, types
        from tests.support.outlines import outline_of
        cache = types.SimpleNamespace(load=lambda key: pathlib.Path(sys.argv[1]).read_bytes())
        print(outline_of("def A;", cache=cache).pieces[0].parse().name.text, "lark" in sys.modules)
    """
    done = subprocess.run([sys.executable, "-c", script, tmp_path / "table"], capture_output=True, text=True, cwd=TOP)
    assert done.stdout == "A False\n", done.stderr
