from tests.checks.test_pauses import HEADERS, PARTS, TARGET
from tests.support.lsp import Editor
from tests.support.marked import INCLUDE_DIRS


def test_the_status_says_what_is_paused_for_as_long_as_it_is(tmp_path):
    (tmp_path / "td-lsp.toml").write_text(f"include-dirs = {[folder.as_posix() for folder in INCLUDE_DIRS]}")
    with Editor(tmp_path) as editor:
        document = editor.open("My.td", HEADERS + PARTS)
        [warning] = document.wait()["warnings"]
        assert "paused until there is a def of class Target" in warning
        document.change(HEADERS + PARTS + TARGET)
        assert document.wait()["warnings"] == []
