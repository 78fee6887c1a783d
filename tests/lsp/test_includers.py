"""References and rename reach roots that are not running."""

import pytest
from pygls.exceptions import JsonRpcException

SHARED = "class Load { int size = 1; }\nmulticlass M { def rr; }\ndefm ADD : M;\n"
INCLUDE = 'include "Shared.td"\n'


def lines_of(locations):
    return sorted((each["uri"].rpartition("/")[2], each["range"]["start"]["line"]) for each in locations)


def edited_lines(edit):
    changes = edit["documentChanges"]
    return lines_of({**each["textDocument"], **one} for each in changes for one in each["edits"])


def test_references_cover_a_root_that_is_not_running(editor):
    other = INCLUDE + "def b : Load;\ndefvar w = ADDrr;"
    document = editor.show(INCLUDE + "def a : |Load;\ndefvar v = |ADDrr;", Shared=SHARED, Other=other)
    context = {"includeDeclaration": False}
    assert lines_of(document.request("references", context=context)) == [("Main.td", 1), ("Other.td", 1)]
    assert lines_of(document.request("references", 1, context=context)) == [("Main.td", 2), ("Other.td", 2)]
    assert not any(uri.endswith("Other.td") and found for uri, found in editor.diagnostics.items())


def test_a_rename_takes_in_what_is_tied_to_the_name_in_another_root(editor):
    other = INCLUDE + "class Wide { int size = 2; }\ndef b : Load, Wide;"
    document = editor.show(INCLUDE + "def a : Load { let |size = 4; }", Shared=SHARED, Other=other)
    edit = document.request("rename", newName="bytes")
    assert edited_lines(edit) == [("Main.td", 1), ("Other.td", 1), ("Shared.td", 0)]
    assert [each["textDocument"]["version"] for each in edit["documentChanges"]] == [document.version, None, None]


def test_another_root_can_refuse(editor):
    document = editor.show(INCLUDE + "def a : |Load;", Shared=SHARED, Other=INCLUDE + "class Fetch;")
    with pytest.raises(JsonRpcException, match=r"taken by the class at Other\.td:2"):
        document.request("rename", newName="Fetch")


def test_a_closed_file_whose_columns_are_not_sure_is_not_edited(editor):
    editor.save("Shared.td", "/* 寄存器 */ class Load;".encode("gbk"))
    with pytest.raises(JsonRpcException, match=r"Shared\.td:1 is not UTF-8"):
        editor.show(INCLUDE + "def a : |Load;").request("rename", newName="Fetch")
