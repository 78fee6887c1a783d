from pathlib import Path

from tests.checks.test_pauses import HEADERS, PARTS
from tests.support.marked import INCLUDE_DIRS


def test_check_says_what_is_paused(td_lsp):
    Path("My.td").write_text(HEADERS + PARTS)
    done = td_lsp("check", "My.td", *(f"-I{folder}" for folder in INCLUDE_DIRS))
    assert "paused until there is a def of class Target" in done.stderr
    assert b"missing-target" in done.stdout
