"""An include in the middle of a statement may bring further statements."""

from tests.support.outlines import MemoryFiles, outline_of, problems_of, reader_of, text_at

ROOT = 'let v = 1 in include "two.inc"\ndef c;\n'


def test_only_the_first_included_statement_is_under_the_let():
    outline = outline_of(ROOT, {"two.inc": "def a;\nlet w = 2 in {\ndef b;\n}\n"})
    assert problems_of(outline) == []
    texts = [" ".join(piece.text.split()) for piece in outline.pieces]
    assert texts == ["let v = 1 in def a;", "let w = 2 in {", "def b;", "}", "def c;"]


def test_a_later_statement_belongs_to_the_included_file():
    outline = outline_of(ROOT, {"two.inc": "def a;\ndef b : 1;\n"})
    [problem] = problems_of(outline)
    place = problem.span.locate()
    assert (place.path.endswith("two.inc"), text_at(place)) == (True, "1")
    assert outline.piece_at(place.path, place.start).text == "def b : 1;"


def test_the_first_statement_is_found_from_the_included_file():
    outline = outline_of(ROOT, {"two.inc": "def a;\ndef b;\n"})
    assert outline.piece_at(outline.pieces[1].source.path, 4) is outline.pieces[0]


def test_they_stay_the_same_pieces_while_their_text_does():
    files = MemoryFiles({"root.td": ROOT, "two.inc": "def a;\ndef b;\n"})
    reader = reader_of(files)
    before = reader.read().pieces
    files.write("root.td", f"// moved\n{ROOT}")
    assert reader.read().pieces == before
