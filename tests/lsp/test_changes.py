import pytest
from pygls.exceptions import JsonRpcException


def test_unsaved_text_is_compared_with_the_saved_or_with_a_named_version(editor):
    editor.save("Root.td", "def a { int x = 1; }")
    editor.save("copy/Root.td", "def a { int x = 0; }")
    document = editor.show("\ndef a { int x = 2; }", "Root.td")
    report = document.command("td-lsp.matcherChanges")
    assert report["text"].endswith("-   1\n+   2\n")
    assert report["links"][-1]["location"]["range"]["start"]["line"] == 1
    assert document.command("td-lsp.matcherChanges", against="copy")["text"].endswith("-   0\n+   2\n")
    with pytest.raises(JsonRpcException, match="nowhere"):
        document.command("td-lsp.matcherChanges", against="nowhere")
