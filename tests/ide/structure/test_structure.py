BROKEN = "def Broken : <;\n"


def outline(symbols):
    return [(each["name"], outline(each["children"])) if each["children"] else each["name"] for each in symbols]


def test_the_outline_nests_fields_and_defs_and_looks_through_lets(editor):
    document = editor.show(
        """
        class Base<int n> { int size = n; }
        def Broken : <;
        multiclass Pair { def a : Base<1>; foreach i = [1] in def b#i : Base<i>; }
        let size = 2 in {
          defm P : Pair;
          defset list<Base> All = {
            def : Base<3>;
          }
        }
        defvar limit = 3;
        """
    )
    symbols = document.request("documentSymbol")
    expected = [("Base", ["size"]), "Broken", ("Pair", ["a", "b#i"]), "P", ("All", ["Base"]), "limit"]
    assert outline(symbols) == expected
    assert document.text_of(symbols[4]["range"]).endswith("Base<3>;\n  }")
    assert document.text_of(symbols[2]["selectionRange"]) == "Pair"


def test_the_outline_follows_an_edit_above(editor):
    document = editor.show("def A;\ndef B;\n")
    document.request("documentSymbol")
    document.replace("def A;", "// 😀\n/* 😀 */ def Longer;")
    assert [document.text_of(each["selectionRange"]) for each in document.request("documentSymbol")] == ["Longer", "B"]


def test_statements_blocks_comments_and_conditionals_fold(editor):
    lines = [
        "// one",
        "// two",
        "class A<int a,",
        "        int b> {",
        "  code text = [{",
        "    body",
        "  }];",
        "}",
        "let text = ? in {",
        "  def B : A<1,",
        "            >>;",
        "}",
        "#ifdef NEVER",
        "hidden",
        "#endif",
        "/* three",
        "   four */",
    ]
    found = editor.show("\n".join(lines)).request("foldingRange")
    assert [(each["startLine"], each["endLine"], each.get("kind")) for each in found] == [
        (0, 1, "comment"),
        (2, 6, None),
        (3, 6, None),
        (4, 5, None),
        (8, 10, None),
        (9, 10, None),
        (12, 13, "region"),
        (15, 16, "comment"),
    ]


def test_a_selection_grows_from_the_name_to_the_file(editor):
    document = editor.show(BROKEN + "let x = 1 in {\ndef A : B<(op fi|rst:$a, 2)>;\n}\n")
    [selection] = document.request("selectionRange", positions=[document.position()])
    texts = []
    while selection:
        texts.append(document.text_of(selection["range"]))
        selection = selection.get("parent")
    statement = "def A : B<(op first:$a, 2)>;"
    assert texts[:4] == ["first", "first:$a", "(op first:$a, 2)", "B<(op first:$a, 2)>"]
    assert texts[4:] == [statement, f"let x = 1 in {{\n{statement}\n}}", document.text]


def test_includes_that_are_found_are_links(editor):
    document = editor.show('include "Other.td"\ninclude "Missing.td"\n', Other="")
    [link] = document.request("documentLink")
    assert (document.text_of(link["range"]), link["target"]) == ("Other.td", (editor.folder / "Other.td").as_uri())


def decoded(editor, document, packed):
    legend = editor.capabilities["semanticTokensProvider"]["legend"]["tokenTypes"]
    data, line, column = packed["data"], 0, 0
    for lines, columns, length, kind, modifiers in zip(*[iter(data)] * 5, strict=True):
        line, column = line + lines, columns if lines else column + columns
        place = {"start": {"line": line, "character": column}, "end": {"line": line, "character": column + length}}
        yield document.text_of(place), legend[kind] + "!" * modifiers


def test_names_are_coloured_by_meaning_and_inactive_lines_dimmed(editor):
    text = "/*😀*/ class A<int n> { int f = n; }\n#ifdef NEVER\n  def 😀;\n#endif\ndef b : A<1>;\ndefvar v = b.f;\n"
    document = editor.show(text + "def : <;")
    tokens = list(decoded(editor, document, document.request("semanticTokens/full")))
    assert tokens[:5] == [
        ("A", "class!"),
        ("n", "parameter!"),
        ("f", "property!"),
        ("n", "parameter"),
        ("def 😀;", "comment"),
    ]
    last_line = [("v", "variable!"), ("b", "enumMember"), ("f", "property")]
    assert tokens[5:] == [("b", "enumMember!"), ("A", "class"), *last_line]
    part = {"start": {"line": 5, "character": 0}, "end": {"line": 6, "character": 0}}
    assert list(decoded(editor, document, document.request("semanticTokens/range", range=part))) == last_line
