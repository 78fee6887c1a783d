import logging
import re

import lark
import pytest

from td_lsp.syntax import lexer, nodes
from td_lsp.syntax.builder import BUILDER_NAMES
from td_lsp.syntax.table import grammar_text
from td_lsp.syntax.walk import children, path_to, walk
from tests.support.outlines import outline_of, parts_of, problems_of, sketch

VALUES = {
    "3dnow": "3dnow",
    "0b2": "0b2",
    "0xg": "0xg",
    "+7": "7",
    "0xFFFFFFFFFFFFFFFF": "-1",
    "18446744073709551615": "-1",
    "-9223372036854775808": "-9223372036854775808",
    "0" * 5000 + "12": "12",
    "0b0010": "Binary(2, 4)",
    "true": "Boolean(True)",
    "?": "Unset()",
    r'"a\n" /* gap */ "\"\\"': r"""String('a\n"\\')""",
    '"// /* [{"': "String('// /* [{')",
    "[{1,0}]": "CodeBlock('1,0')",
    "[{ a }}] b }]": "CodeBlock(' a }}] b ')",
    "[ {1,0} ]": "ListLiteral([BitsLiteral([1, 0])], None)",
    "{}": "BitsLiteral([])",
    "[1,]<bits<2>>": "ListLiteral([1], BitsOf(2))",
    "a{3-0, 5...7, 9 - 8}": "BitSlice(a, [Range(3, 0), Range(5, 7), Range(9, 8)])",
    "a[0]": "ListSlice(a, [Range(0, None)], False)",
    "a[0,]": "ListSlice(a, [Range(0, None)], True)",
    "a.b # c # d": "Paste(FieldAccess(a, b), Paste(c, d))",
    "a #": "Paste(a, None)",
    'C<1, x = 2, "y" = 3>': "Instantiation(C, [Argument(None, 1), Argument(x, 2), Argument(y, 3)])",
    "(op)": "DagLiteral(DagItem(op, None), [])",
    "(op:$o $a, b:$c)": "DagLiteral(DagItem(op, o), [DagItem(None, a), DagItem(b, c)])",
    "(op -1)": "DagLiteral(DagItem(op, None), [DagItem(-1, None)])",
    "(ops [0] 1)": "DagLiteral(DagItem(ListSlice(ops, [Range(0, None)], False), None), [DagItem(1, None)])",
    "!cast<R>(a)": "Operation(NamedType('R'), cast, [a])",
    "!instances<R>()": "Operation(NamedType('R'), instances, [])",
    "!cond(a: 1, b: 2,)": "Operation(None, cond, [a, 1, b, 2])",
}
STATEMENTS = {
    "def;": "Def(None, [], [])",
    "def A#i { }": "Def(Paste(A, i), [], [])",
    "def A# { }": "Def(Paste(A, None), [], [])",
    "defm : M<>, C;": "Defm(None, [Parent(M, []), Parent(C, [])])",
    "class C<list<int> a = []>;": "Class(C, [Parameter(ListOf(NamedType('int')), a, ListLiteral([], None))], [], [])",
    "def { field bit a; let b{0} = 1; }": (
        "Def(None, [], [FieldDeclaration(NamedType('bit'), a, None, True), Assignment(b, 1, [Range(0, None)])])"
    ),
    "multiclass M : N;": "Multiclass(M, [], [Parent(N, [])], [])",
    "deftype T = dag;": "Deftype(NamedType('dag'), T)",
    "assert a, b;": "Assert(a, b)",
    "let a<1-0> = 1, b = 2 in dump a;": "Let([Assignment(a, 1, [Range(1, 0)]), Assignment(b, 2, [])], [Dump(a)])",
    "foreach i = {0-3} in {}": "Foreach(i, [Range(0, 3)], [], True)",
    "foreach i = 0-3 in {}": "Foreach(i, [Range(0, 3)], [], False)",
    "foreach i = a # b in {}": "Foreach(i, [Range(Paste(a, b), None)], [], False)",
    "if a then if b then dump 1;\nelse dump 2;": "If(a, [If(b, [Dump(1)], [Dump(2)])], [])",
    "if a then { defset list<C> s = {} }\nelse {}": "If(a, [Defset(ListOf(NamedType('C')), s, [])], [])",
    "let a = 1 in\nforeach i = b in {}": "Let([Assignment(a, 1, [])], [Foreach(i, [Range(b, None)], [], False)])",
}
ALL_SAMPLES = [*STATEMENTS, *(f"defvar v = {value};" for value in VALUES)]


def parsed(text):
    outline = outline_of(text)
    assert problems_of(outline) == []
    [piece] = outline.pieces
    return piece.parse()


@pytest.mark.parametrize("text", VALUES, ids=lambda text: text[:30])
def test_value(text):
    assert sketch(parsed(f"defvar v = {text};").value) == VALUES[text]


@pytest.mark.parametrize("text", STATEMENTS)
def test_statement(text):
    assert sketch(parsed(text)) == STATEMENTS[text]


def test_blocks_come_in_pieces():
    outline = outline_of("let a = {1} in let b = 2 in {\ndefset list<C> s = { def A; } // end\n}")
    assert [sketch(piece.parse()) for piece in outline.pieces] == [
        "LetOpening([Assignment(a, BitsLiteral([1]), []), Assignment(b, 2, [])])",
        "DefsetOpening(ListOf(NamedType('C')), s)",
        "Def(A, [], [])",
        "BlockEnd()",
        "BlockEnd()",
    ]


def test_the_only_conflicts_are_those_that_the_grammar_lists(caplog):
    with caplog.at_level(logging.DEBUG, "lark"):
        grammar = lark.Lark(grammar_text(), parser="lalr", lexer="basic", debug=True)
    spelling = {terminal.name: terminal.pattern.value for terminal in grammar.terminals}
    found = re.findall(r"Shift/Reduce conflict for terminal (\w+).*\n.* \* <(.*)>", caplog.text)
    conflicts = {(rule, spelling.get(terminal, terminal)) for terminal, rule in found}
    assert {conflict for conflict in conflicts if conflict[0] != "value : term HASH"} == {
        ("statement : IF value THEN scope", "else"),
        ("value : term", "["),
        ("value : term", "{"),
        ("compound : strings", "STRING"),
    }


def test_tokens_are_numbered_as_their_builders():
    assert BUILDER_NAMES[: lexer.END] == list(lexer.KIND_NAMES[: lexer.END])


def test_every_builder_is_used():
    assert set(BUILDER_NAMES[lexer.END :]) == set(re.findall(r"-> (\w+)$", grammar_text(), re.MULTILINE))


def test_tokens_include_nested_comments():
    tokens = lexer.tokenize("a /* b /* c */ d */ 3-0 1x2 // e")
    assert [(token.kind, token.text) for token in tokens] == [
        ("NAME", "a"),
        ("COMMENT", "/* b /* c */ d */"),
        ("INTEGER", "3"),
        ("INTEGER", "-0"),
        ("INTEGER", "1"),
        ("NAME", "x2"),
        ("COMMENT", "// e"),
    ]


def test_the_walk_reaches_every_part_in_written_order():
    for text in ALL_SAMPLES:
        for node in walk(parsed(text)):
            parts = [item for part in parts_of(node) for item in (part if isinstance(part, list) else [part])]
            expected = sorted(
                (part for part in parts if isinstance(part, nodes.SyntaxNode)), key=lambda part: part.start
            )
            assert children(node) == expected
            assert all(node.start <= child.start < child.end <= node.end for child in expected)


def test_the_path_to_a_place_ends_at_its_name():
    text = "def : P<(add x:$left)>;"
    path = path_to(parsed(text), text.index("left"))
    assert [type(node).__name__ for node in path] == ["Def", "Parent", "Argument", "DagLiteral", "DagItem", "Name"]
    assert text[path[-1].start : path[-1].end] == "$left"
