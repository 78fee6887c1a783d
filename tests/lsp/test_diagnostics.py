import pytest

from tests.support.links import link_or_skip
from tests.support.lsp import SETTINGS, Editor
from tests.support.marked import KITE

PUBLISH = "textDocument/publishDiagnostics"
DEAD_NAME = "def : Pat<(udiv GPR:$left, GPR:$unused), (ADDrr GPR:$left, GPR:$left)>;\n"


def test_a_faulty_pattern_is_underlined_until_it_is_mended(editor):
    document = editor.show(KITE + DEAD_NAME)
    [found] = document.diagnostics()
    assert (found["code"], found["severity"], found["source"]) == ("dead-named-input", 1, "td-lsp")
    assert "$unused" in document.text_of(found["range"])
    document.replace("GPR:$left)>", "GPR:$unused)>")
    assert document.diagnostics() == []


def test_the_newest_version_is_published_even_if_nothing_changed(editor):
    document = editor.show("def A;\n")
    for text in ("def A; \n", "def A; \n"):
        document.change(text)
        published = editor.wait_for(PUBLISH, lambda params: params.get("version") == document.version)
        assert (published["uri"], published["diagnostics"]) == (document.uri, [])


def test_a_burst_of_edits_ends_with_the_diagnostics_of_the_last(editor):
    document = editor.show("def A;\n")
    for number in range(30):
        document.change(f"def A : Missing{number};\n")
    [found] = document.diagnostics()
    assert "Missing29" in found["message"]
    versions = [params["version"] for params in editor.received(PUBLISH) if params["uri"] == document.uri]
    assert versions == sorted(versions) and versions[-1] == document.version


def test_an_error_moves_with_its_text(editor):
    document = editor.show("def A : Missing;\n")
    document.replace("def", "// one\n// two\ndef")
    [found] = document.diagnostics()
    assert found["range"]["start"] == {"line": 2, "character": 8}


def test_an_edit_causes_errors_in_a_closed_file_and_undoing_it_clears_them(editor):
    document = editor.show('class Base;\ninclude "User.td"\n', User="def User : Base;\n")
    user = (editor.folder / "User.td").as_uri()
    document.replace("Base", "Renamed")
    assert document.diagnostics() == []
    assert ["Base" in found["message"] for found in editor.diagnostics[user]] == [True]
    document.replace("Renamed", "Base")
    document.wait()
    assert editor.diagnostics[user] == []


def test_an_included_file_is_analysed_through_its_root_with_unsaved_text(editor):
    main = editor.show('class Base;\ninclude "Part.td"\ndef Last { Base base = First; }\n', Part="def First : Base;\n")
    part = editor.show("def First : Base;\n", "Part.td")
    assert part.wait()["root"] == str(main.path.resolve())
    assert part.diagnostics() == []
    part.replace("First", "Second")
    assert ["First" in found["message"] for found in main.diagnostics()] == [True]
    editor.close("Part.td")
    assert main.diagnostics() == []


def test_a_change_on_disk_is_noticed_with_no_word_from_the_editor(editor):
    document = editor.show('include "Base.td"\ndef User : Base;\n', Base="class Base;\n")
    since = len(editor.notifications)
    editor.save("Base.td", "class Other;\n")
    found = editor.wait_for(PUBLISH, lambda params: params["uri"] == document.uri and params["diagnostics"], since)
    assert found["version"] == document.version and "Base" in found["diagnostics"][0]["message"]


def test_an_include_that_is_created_or_deleted_is_followed(editor):
    document = editor.show('include "New.td"\n')
    assert document.codes() == ["include-not-found"]
    path = editor.save("New.td", "def New;\n")
    assert document.codes() == []
    path.unlink()
    assert document.codes() == ["include-not-found"]


def test_missing_headers_are_said_once(editor):
    document = editor.show('include "mlir/IR/OpBase.td"\ndef One : Op;\ndef Two : Dialect;\n')
    assert document.codes() == ["missing-headers"]


def test_related_places_name_the_instantiation(editor):
    document = editor.show(
        KITE
        + """
        multiclass Divide<SDNode node> { def : Pat<(node GPR:$left, GPR:$unused), (ADDrr GPR:$left, GPR:$left)>; }
        defm |Signed : Divide<sdiv>;
        """
    )
    [found] = document.diagnostics()
    lines = [related["location"]["range"]["start"]["line"] for related in found["relatedInformation"]]
    assert document.position()["line"] in lines


def test_a_quick_fix_mends_its_error(editor):
    document = editor.show(KITE + "def : Pat<(smin GPR:$left, GPR:$right), (SUBrr GPR:$left, GPR:$rihgt)>;\n")
    [fix] = [fix for title, fix in document.quick_fixes().items() if "$right" in title]
    assert fix["kind"] == "quickfix" and fix["diagnostics"][0] in document.diagnostics()
    context = {"diagnostics": [], "only": ["refactor"]}
    assert document.request("codeAction", range=document.whole_range(), context=context) == []
    document.apply(fix["edit"])
    assert document.diagnostics() == []


def test_a_faulty_settings_file_gets_a_located_message(editor):
    document = editor.show("def A;\n")
    settings = editor.save("td-lsp.toml", SETTINGS + "colour = 1\n").as_uri()
    assert document.diagnostics() == []
    assert [found["range"]["start"]["line"] for found in editor.diagnostics[settings]] == [SETTINGS.count("\n")]
    editor.save("td-lsp.toml", SETTINGS)
    document.wait()
    assert editor.diagnostics[settings] == []


@pytest.mark.parametrize(("encoding", "column"), [("utf-8", 21), ("utf-16", 18), ("utf-32", 17)])
def test_columns_follow_the_encoding_in_both_directions(tmp_path, encoding, column):
    with Editor(tmp_path, encoding) as editor:
        assert editor.capabilities["positionEncoding"] == encoding
        document = editor.show("// \f and \u2028 end no line\r\n/* é😀 */ def A : Missing;\r\nclass Known;")
        [found] = document.diagnostics()
        assert found["range"]["start"] == {"line": 1, "character": column}
        document.edit(found["range"], "Other")
        assert ["'Other'" in found["message"] for found in document.diagnostics()] == [True]


def test_a_file_that_is_open_under_two_names_keeps_a_text_for_each(editor):
    main = editor.show("def A : Missing;\n")
    link_or_skip(editor.folder / "Link.td", main.path)
    link = editor.show("// A comment.\ndef A : Absent;\n", "Link.td")
    assert ["Absent" in found["message"] for found in link.diagnostics()] == [True]
    main.replace("Missing", "Unknown")
    link.replace("Absent", "Gone")
    assert ["'Gone'" in found["message"] for found in link.diagnostics()] == [True]
    editor.close("Link.td")
    assert ["'Unknown'" in found["message"] for found in main.diagnostics()] == [True]
    assert editor.diagnostics[link.uri] == []
