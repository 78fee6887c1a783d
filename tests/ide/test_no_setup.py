import subprocess
import sys

from tests.support.lsp import Editor, server_environment
from tests.support.marked import REPOSITORY
from tests.support.trees import checkout, target, write_tree


def test_included_files_of_a_checkout_show_only_their_real_errors_given_just_the_folder(tmp_path):
    files = {
        "llvm/lib/Target/Foo/Foo.td": target("Foo", "Formats.td", "GISel/Banks.td"),
        "llvm/lib/Target/Foo/Formats.td": "class Format : Schedule;\n",
        "llvm/lib/Target/Foo/GISel/Banks.td": "def fine : Format;\ndef faulty : Nowhere;\n",
    }
    write_tree(tmp_path / "a földer", checkout() | files)
    command = [sys.executable, "-X", "utf8", "-m", "scripts.open_every_file", tmp_path / "a földer"]
    done = subprocess.run(command, cwd=REPOSITORY, env=server_environment(), capture_output=True, encoding="utf-8")
    assert done.stdout.endswith("5 files under 2 roots: 1 errors\n"), done.stderr
    assert done.returncode == 1 and "Banks.td:2: " in done.stdout


def test_adding_a_workspace_folder_supplies_the_headers(tmp_path):
    top = tmp_path.resolve()
    write_tree(top, checkout("far/fork/") | {"far/fork/llvm/include/llvm/Own.td": "class Own;", "work/td-lsp.toml": ""})
    with Editor(top / "work") as editor:
        document = editor.show('include "llvm/Own.td"\ndef a : Own;\ndef b : Own;')
        assert document.codes() == ["missing-headers"]
        since = len(editor.notifications)
        event = {"added": [{"uri": (top / "far/fork").as_uri(), "name": "fork"}], "removed": []}
        editor.notify("workspace/didChangeWorkspaceFolders", {"event": event})
        editor.wait_for("textDocument/publishDiagnostics", lambda params: not params["diagnostics"], since)
        assert document.codes() == []
