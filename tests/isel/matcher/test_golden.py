"""Holds Kite's whole matcher, comments included, against a kept copy. This needs no LLVM."""

from pathlib import Path

from td_lsp.cli.main import run as run_command
from tests.support.marked import REPOSITORY

GOLDEN = Path(__file__).parent / "data" / "KiteGenDAGISel.inc"


def test_the_matcher_of_kite_is_unchanged(tmp_path, monkeypatch):
    monkeypatch.setenv("TD_LSP_CACHE_DIR", str(tmp_path / "cache"))
    output = tmp_path / GOLDEN.name
    assert run_command(["matcher", str(REPOSITORY / "targets" / "Kite" / "Kite.td"), "-o", str(output)]) == 0
    written, kept = (path.read_text(encoding="utf-8").splitlines() for path in (output, GOLDEN))
    assert written == kept, "If the change is meant, renew the copy with `make golden` and read its diff."
