"""The Kite example, opened as a user would, with only its td-lsp.toml."""

import json

import pytest

from td_lsp.cli.main import run as run_command
from tests.support.marked import REPOSITORY

EXAMPLE = REPOSITORY / "targets" / "Kite"


@pytest.fixture
def check(capsys, monkeypatch, tmp_path):
    monkeypatch.setenv("TD_LSP_CACHE_DIR", str(tmp_path))

    def run(name):
        status = run_command(["check", "--format", "json", str(EXAMPLE / name)])
        return status, json.loads(capsys.readouterr().out)

    return run


def test_kite_has_no_finding(check):
    assert check("KitePatterns.td") == (0, [])


def test_each_mistake_gets_its_one_diagnostic(check):
    status, found = check("Mistakes.td")
    assert status == 1
    assert [each["code"] for each in found] == [
        "type-contradiction",
        "cannot-infer-type",
        "dead-named-input",
        "unbound-name",
        "operand-count",
        "invalid-reg-sequence",
        "instruction-flags",
        "invalid-operand-constraint",
        "decoding-conflict",
        "unknown-assembly-operand",
        "no-schedule",
        "immediate-on-left",
        "wrong-result",
        "shadowed-pattern",
        "imm-for-immarg",
        "missing-subregister",
        "untested-predicate",
    ]
    lines = (EXAMPLE / "Mistakes.td").read_text(encoding="utf-8").splitlines()
    for each in found:
        comment = next(line for line in reversed(lines[: each["line"]]) if line.startswith("//"))
        assert (each["file"], bool(each["fixes"])) == (str(EXAMPLE / "Mistakes.td"), "quick fix" in comment)
