import io
import json
import os
from dataclasses import replace

import pytest

from td_lsp.base.diagnostics import Edit, Fix, Severity
from td_lsp.base.rules.syntax import SYNTAX_ERROR
from td_lsp.base.spans import Location, span_in
from td_lsp.base.text import SourceText
from td_lsp.cli.formats.machine import format_github, format_json, format_sarif
from td_lsp.cli.formats.text import format_text
from td_lsp.cli.progress import Progress
from td_lsp.workspace.checking.findings import Finding, Related


@pytest.fixture
def finding(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    source = SourceText(os.path.realpath("a, b.td"), 'class C;\n\tdef "\u6307" : Bad;\n')
    related = (Related(Location(source, 6, 7), "like this"), Related(Location(source, 10, 13), "in this def"))
    fix = Fix("Write C", (Edit(span_in(source, 20, 23), "C"),))
    return Finding(SYNTAX_ERROR, Severity.ERROR, Location(source, 20, 23), "No Bad", related, ("A note",), (fix,))


def test_text(finding):
    assert format_text([finding]).splitlines() == [
        "error[syntax-error]: No Bad",
        " --> a, b.td:2:12",
        "  |",
        '2 |     def "\u6307" : Bad;',
        "  |                ^^^",
        "  |     --- in this def",
        " ::: a, b.td:1:7",
        "  |",
        "1 | class C;",
        "  |       - like this",
        "  = note: A note",
        "  = help: Write C",
        "",
        "1 error",
    ]


def test_a_long_line_is_cut_around_the_fault(finding):
    source = SourceText("/long.td", "a" * 5000 + "X" + "b" * 5000)
    lines = format_text([replace(finding, location=Location(source, 5000, 5001), related=())]).splitlines()
    assert len(lines[3]) < 100
    assert lines[3].index("X") == lines[4].index("^")


def test_json(finding):
    [entry] = json.loads(format_json([finding]))
    assert [entry[key] for key in ("line", "column", "end_line", "end_column")] == [2, 12, 2, 15]
    assert (entry["file"], entry["severity"], entry["code"]) == (finding.location.path, "error", "syntax-error")
    assert [(each["line"], each["message"]) for each in entry["related"]] == [(1, "like this"), (2, "in this def")]
    assert entry["fixes"][0]["edits"][0]["text"] == "C"


def test_sarif(finding):
    [run] = json.loads(format_sarif([replace(finding, message="[a](1) [b] \\ {0}")]))["runs"]
    [result] = run["results"]
    assert [rule["id"] for rule in run["tool"]["driver"]["rules"]] == [result["ruleId"]]
    assert result["message"]["text"] == "[a] (1) [b] \\ {{0}}\nA note"
    assert result["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "a%2C%20b.td"},
        "region": {"startLine": 2, "startColumn": 12, "endLine": 2, "endColumn": 15},
    }


def test_a_message_cannot_forge_a_github_command(finding):
    forged = replace(finding, message="5%\n::stop-commands::x", related=(), notes=())
    assert format_github([forged]) == (
        "::error file=a%2C b.td,line=2,endLine=2,col=12,endColumn=15,title=td-lsp (syntax-error)"
        "::5%25%0A::stop-commands::x\n"
    )


def test_the_text_format_cannot_forge_a_command_for_ci(finding):
    forged = replace(finding, message="ISD::ADD\n::notice::x", notes=("##[error]y\n ::add-mask::z",))
    lines = [line.strip() for line in format_text([forged]).splitlines()]
    assert lines[:2] == ["error[syntax-error]: ISD::ADD", ": :notice::x"]
    assert {"= note: # #[error]y", ": :add-mask::z"} <= set(lines)


@pytest.mark.parametrize("format_findings", [format_text, format_json, format_sarif, format_github])
def test_controls_and_stray_bytes_stay_text(finding, format_findings):
    source = SourceText("/a\x1b.td", "\x1b[2J \udce9")
    rough = replace(finding, location=Location(source, 0, 1), message="\x1b[2J\r\udce9", notes=("\x1b",))
    assert not {0x1B, 0x0D} & set(format_findings([rough]).encode())


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.mark.parametrize(("stream", "frames"), [(Terminal(), ["50% Late"]), (io.StringIO(), [])])
def test_progress_shows_only_late_and_on_a_terminal(stream, frames):
    now = [0.0]
    with Progress(stream, lambda: now[0]) as progress:
        progress.update("Early", 1, 4)
        now[0] = 5.0
        progress.update("Late", 2, 4)
    drawn = stream.getvalue().split("\r")
    assert [frame.partition("]")[2].strip() for frame in drawn if frame.strip()] == frames
    assert not "".join(drawn[-2:]).strip()
