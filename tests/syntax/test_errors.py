import pytest

from td_lsp.syntax import nodes
from tests.support.outlines import MemoryFiles, outline_of, problems_of, reader_of, sketch, text_at
from tests.support.reference import Verdict, run_tblgen

ERRORS = [
    ('defvar v = "a" # {1};', "{1}", "A bits literal cannot follow"),
    ("def A = B;", "=", "Expected ':', '{' or ';' to start the body"),
    ("def : P<(a b>;", ">", "Expected ',' or ')' in dag init, but found '>'"),
    ("def : P<(a:b c)>;", "b", "Expected variable name in dag literal"),
    ("def : P<(a 1,)>;", ")", "unknown or reserved token when parsing a value"),
    ('def : P<("a" 1)>;', '"a"', "in dag init"),
    ("def : P<(!if(1, a, b) 1)>;", "!if(1, a, b)", "in dag init"),
    ("def : P<a = 1, 2>;", "2", "Positional argument should be put before named argument"),
    ("def : P<1 = 1>;", "1", "valid identifier"),
    ("def : P<a #, 1>;", "#", "Expected a value after '#'"),
    ("def : ;", ";", "Expected the name of a class"),
    ("def A { int a = 1 int b; }", "int", "Expected ';' after declaration"),
    ("def A { let a = 1 }", "}", "Expected ';' after let expression"),
    ("def A { let a{0 1} = 1; }", "1", "Invalid range, cannot be negative"),
    ("def A { let a<0> = 1; }", "<", "Expected '='"),
    ("def A { int a = b.; }", ";", "field identifier after '.'"),
    ("def A { bits<0b1> a; }", "0b1", "integer in bits<n> type"),
    ("def A { bits<-1> a; }", "-1", "cannot be negative"),
    ("def A { 1; }", "1", "Expected a field"),
    ("class C<int a,>;", ">", "unknown token when expecting a type"),
    ("let a = 1 def A;", "def", "Expected ',' or 'in'"),
    ("if a def A;", "def", "Expected 'then'"),
    ("defvar a = 18446744073709551616;", "18446744073709551616", "Number out of range"),
    ("defvar a = -9223372036854775809;", "-9223372036854775809", "Number out of range"),
    ('defvar a = "\\q";', "\\q", "Invalid escape in string literal"),
    ('defvar a = "open;', '"open;', "End of line in string literal"),
    ("defvar a = [{ x }}];", "[{", "'}}]' does not count"),
    ("defvar a = $1;", "$", "Invalid variable name"),
    ("defvar a = ! b;", "!", 'Invalid "!operator"'),
    ("def \u00e9;", "\u00e9", "Unexpected character '\u00e9' (U+00E9)"),
    ("/* a /* b */", "/*", "Unterminated comment"),
    (";", ";", "Unexpected token at top level"),
    ("}", "}", "Unexpected token at top level"),
    ("multiclass M;", ";", "Expected '{' in multiclass definition"),
    ("multiclass M {}", "M", "must contain at least one def"),
    ("multiclass M { let a = 1 in class C; }", "class", "class is not allowed inside multiclass"),
    ("multiclass M { deftype T = int; }", "deftype", "not allowed inside multiclass"),
    ("foreach i = a in let b = 1 in class C;", "class", "class is not allowed inside foreach loop"),
    ("if a then {} else multiclass M : N;", "multiclass", "multiclass is not allowed inside"),
    ("def A {};", ";", "A class or def body should not end with a semicolon"),
    ("multiclass M { def a; };", ";", "A multiclass body should not end with a semicolon"),
    ("let a = 1 in {\ndef A;", "{", "Expected '}' at end of top level let command"),
]


@pytest.mark.parametrize(("text", "culprit", "words"), ERRORS)
def test_error(text, culprit, words):
    [problem] = problems_of(outline_of(text))
    assert words in problem.message
    assert text_at(problem.span) == culprit


@pytest.mark.parametrize("text", [text for text, *_ in ERRORS])
def test_llvm_tblgen_refuses_it_too(text):
    assert run_tblgen(text).verdict is (Verdict.CRASHED if "bits<-1>" in text else Verdict.REJECTED)


def test_an_open_bracket_is_pointed_out():
    [problem] = problems_of(outline_of("def : P<(a (b c)>;"))
    assert [(label.span.start, label.message) for label in problem.labels] == [(8, "this '(' is still open")]


@pytest.mark.parametrize("text", ["def A : B\ndef C;", "def A { int a = 1\n  int b; }", "def A {};"])
def test_the_fix_for_a_semicolon_mends_the_text(text):
    [problem] = problems_of(outline_of(text))
    [edit] = problem.fixes[0].edits
    place = edit.span.locate()
    assert problems_of(outline_of(text[: place.start] + edit.text + text[place.end :])) == []


def test_a_stray_semicolon_keeps_the_statement():
    assert isinstance(outline_of("def A {};").pieces[0].parse(), nodes.Def)


@pytest.mark.parametrize(
    "broken",
    [
        "def A : B<1>",
        "def A : B<(a b;",
        "def A : B<[1, 2>;",
        "def A : B<{1, 0>;",
        'def A : B<"open>;',
        "def A {\n  int a;",
        "def A {\nint a;",
        "def A { int a = {1, 0; }",
        "def A : B\n  let a = 1;\n  let b = 2;\n}",
        "def A {\n  code c = [{ open;\n}",
        "multiclass M {\n  def a;",
        "multiclass M\n  def a;\n  def b;\n}",
        "multiclass M {\n  def a {\n    int b;\n  def c;\n}",
        "multiclass M {\n  def a\n    int b;\n  }\n  def c;\n}",
        "foreach i = [1] in {\n  def a#i;",
        "if a then {\n  def a;\n} else {\n  def b;",
        "dfe A;",
    ],
)
@pytest.mark.parametrize("frame", ["{}", "let a = 1 in {{\n{}}}"], ids=["top", "block"])
def test_a_slip_costs_one_statement(broken, frame):
    outline = outline_of(frame.format(f"def Before;\n{broken}\ndef After {{ int a; }}\ndef Last;\n"))
    statements = [piece.parse() for piece in outline.pieces]
    assert [node.name.text for node in statements if isinstance(node, nodes.Def)] == ["Before", "After", "Last"]
    assert len(problems_of(outline)) == 1


def test_a_block_that_closes_in_another_file_is_refused_in_so_many_words():
    files = MemoryFiles({"root.td": 'let a = 1 in {\ninclude "end.td"\n', "end.td": "}\n"})
    notes = [note for problem in reader_of(files).read().diagnostics for note in problem.notes]
    assert notes == ["td-lsp needs a block to close in the file where it opens."]


def test_an_unclosed_block_ends_where_its_indentation_does():
    outline = outline_of("let a = 1 in {\n  def A;\ndef B;\n")
    assert [type(piece.parse()) for piece in outline.pieces] == [nodes.LetOpening, nodes.Def, nodes.BlockEnd, nodes.Def]


@pytest.mark.parametrize(
    ("opening", "expected"), [("let a = 1 {", "BrokenOpening(None)"), ("defset list<C s = {", "BrokenOpening(s)")]
)
def test_a_broken_opening_keeps_its_statements(opening, expected):
    pieces = outline_of(f"{opening}\n  def A;\n}}").pieces
    assert [sketch(piece.parse()) for piece in pieces] == [expected, "Def(A, [], [])", "BlockEnd()"]


@pytest.mark.parametrize(
    ("text", "declared"),
    [
        ("class C<int> { defvar local = 1; }", [("class", "C")]),
        ("multiclass M<int> { def inner; }", [("multiclass", "M")]),
        ("foreach i = in { def A#i; defm B : M; }", [("def", "A"), ("defm", "B")]),
    ],
)
def test_a_broken_statement_tells_what_it_declares(text, declared):
    [piece] = outline_of(text).pieces
    assert [(keyword, name.text) for keyword, name in piece.parse().declared] == declared


@pytest.mark.parametrize(
    "value", ["[" * 20_000 + "]" * 20_000, "a # " * 20_000 + "a", "a" + ".b" * 20_000], ids=["list", "paste", "field"]
)
def test_runaway_nesting_is_an_error(value):
    outline = outline_of(f"defvar v = {value};\ndef After;")
    assert [problem.rule.code for problem in problems_of(outline)] == ["nested-too-deeply"]
    assert isinstance(outline.pieces[1].parse(), nodes.Def)


def test_the_nesting_limit_is_adjustable():
    assert problems_of(outline_of("defvar v = [[[1]]];", nesting=3)) == []
    assert len(problems_of(outline_of("defvar v = [[[[1]]]];", nesting=3))) == 1
