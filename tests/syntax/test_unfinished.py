import pytest

from td_lsp.syntax.unfinished import HOLE, parse_unfinished
from td_lsp.syntax.walk import path_to
from tests.support.outlines import outline_of, sketch


@pytest.mark.parametrize(
    ("marked", "kinds", "leaf"),
    [
        ("def A : |", "Def Parent Name", HOLE),
        ("def A : B<1, |", "Def Parent Argument Name", HOLE),
        ("def : P<(add x:$a, (mu|", "Def Parent Argument DagLiteral DagItem DagLiteral DagItem Name", "mu"),
        ("def : P<(add x:$|", "Def Parent Argument DagLiteral DagItem Name", HOLE),
        ("def : P<(add $le|, b", "Def Parent Argument DagLiteral DagItem Name", "le"),
        ("def : P<(add |), (B)>;", "Def Parent Argument DagLiteral DagItem Name", HOLE),
        ("multiclass M<int n> {\n  def a { let |\n}", "Multiclass Def Assignment Name", HOLE),
        ("multiclass M<int n = |", "Multiclass Parameter Name", HOLE),
        ("defvar v = a.|", "Defvar FieldAccess Name", HOLE),
        ("defvar v = !cond(in|", "Defvar Operation Name", "in_"),
        ("defvar v = !ad|", "Defvar Operation Name", "ad"),
        ("foreach i = ) [|", "Foreach Range ListLiteral Name", HOLE),
        ("let a = |", "LetOpening Assignment Name", HOLE),
    ],
)
def test_the_cursor_lands_on_a_name(marked, kinds, leaf):
    offset = marked.index("|")
    piece = outline_of(marked.replace("|", "")).pieces[0]
    path = path_to(parse_unfinished(piece, offset), offset)
    assert (" ".join(type(node).__name__ for node in path), sketch(path[-1])) == (kinds, leaf)
