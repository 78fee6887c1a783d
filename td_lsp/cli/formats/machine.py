"""Diagnostics for other programs: JSON, SARIF 2.1.0 and GitHub's workflow commands."""

import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Final, TypedDict
from urllib.parse import quote

from td_lsp.base.diagnostics import Fix, Rule, Severity
from td_lsp.base.markup import terminal_line, valid_unicode
from td_lsp.base.spans import Location
from td_lsp.base.text import encode
from td_lsp.cli.formats.paths import shown_path
from td_lsp.version import VERSION
from td_lsp.workspace.checking.findings import Finding

JsonObject = dict[str, object]

_SARIF_LEVELS: Final = {Severity.ERROR: "error", Severity.WARNING: "warning"}
_GITHUB_LEVELS: Final = {Severity.ERROR: "error", Severity.WARNING: "warning"}


class _Place(TypedDict):
    file: str
    line: int
    column: int
    end_line: int
    end_column: int


class _Related(_Place):
    message: str


class _Edit(_Place):
    text: str


class _Fix(TypedDict):
    title: str
    edits: list[_Edit]


class _Finding(_Place):
    severity: str
    code: str
    message: str
    related: list[_Related]
    notes: list[str]
    instances: int
    backends: list[str]
    fixes: list[_Fix]


def _corners(location: Location) -> tuple[int, int, int, int]:
    """Returns the line and column of the start and of the end, all from 1."""
    line, column = location.source.position(location.start)
    end_line, end_column = location.source.position(location.end)
    return line + 1, column + 1, end_line + 1, end_column + 1


def _full_message(finding: Finding) -> str:
    return valid_unicode("\n".join([finding.message, *finding.notes]))


def format_json(findings: Sequence[Finding]) -> str:
    return json.dumps([_json_finding(finding) for finding in findings], indent=1) + "\n"


def _json_finding(finding: Finding) -> _Finding:
    return {
        **_json_place(finding.location),
        "severity": finding.severity.value,
        "code": finding.rule.code,
        "message": valid_unicode(finding.message),
        "related": [{**_json_place(each.location), "message": valid_unicode(each.message)} for each in finding.related],
        "notes": [valid_unicode(note) for note in finding.notes],
        "instances": finding.count,
        "backends": list(finding.backends),
        "fixes": [
            {
                "title": valid_unicode(fix.title),
                "edits": [{**_json_place(edit.span.locate()), "text": edit.text} for edit in fix.edits],
            }
            for fix in finding.fixes
        ],
    }


def _json_place(location: Location) -> _Place:
    line, column, end_line, end_column = _corners(location)
    return {"file": location.path, "line": line, "column": column, "end_line": end_line, "end_column": end_column}


def format_sarif(findings: Sequence[Finding]) -> str:
    rules = sorted({finding.rule for finding in findings}, key=lambda rule: rule.code)
    run = {
        "tool": {"driver": {"name": "td-lsp", "version": VERSION, "rules": [_sarif_rule(rule) for rule in rules]}},
        "columnKind": "unicodeCodePoints",
        "results": [_sarif_result(finding) for finding in findings],
    }
    log = {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}
    return json.dumps(log, indent=1) + "\n"


def _sarif_rule(rule: Rule) -> JsonObject:
    return {
        "id": rule.code,
        "shortDescription": {"text": rule.summary},
        "fullDescription": {"text": rule.explanation or rule.summary},
        "defaultConfiguration": {"level": _SARIF_LEVELS.get(rule.severity, "note")},
    }


def _sarif_result(finding: Finding) -> JsonObject:
    return {
        "ruleId": finding.rule.code,
        "level": _SARIF_LEVELS.get(finding.severity, "note"),
        "message": _sarif_message(_full_message(finding)),
        "locations": [_sarif_location(finding.location)],
        "relatedLocations": [
            {"id": number, **_sarif_location(each.location), "message": _sarif_message(each.message)}
            for number, each in enumerate(finding.related)
        ],
        "fixes": [_sarif_fix(fix) for fix in finding.fixes],
    }


def _sarif_message(text: str) -> JsonObject:
    """In SARIF, braces make placeholders, and `[a](b)` a link. Brackets have no escape outside a link's text."""
    return {"text": valid_unicode(text).replace("](", "] (").replace("{", "{{").replace("}", "}}")}


def _sarif_location(location: Location) -> JsonObject:
    return {"physicalLocation": {"artifactLocation": _sarif_file(location.path), "region": _sarif_region(location)}}


def _sarif_file(path: str) -> JsonObject:
    shown = shown_path(path)
    return {"uri": Path(shown).as_uri() if os.path.isabs(shown) else quote(encode(Path(shown).as_posix()))}


def _sarif_region(location: Location) -> JsonObject:
    return dict(zip(("startLine", "startColumn", "endLine", "endColumn"), _corners(location), strict=True))


def _sarif_fix(fix: Fix) -> JsonObject:
    replacements: dict[str, list[JsonObject]] = {}
    for edit in fix.edits:
        location = edit.span.locate()
        replacement: JsonObject = {"deletedRegion": _sarif_region(location), "insertedContent": {"text": edit.text}}
        replacements.setdefault(location.path, []).append(replacement)
    changes = [{"artifactLocation": _sarif_file(path), "replacements": each} for path, each in replacements.items()]
    return {"description": _sarif_message(fix.title), "artifactChanges": changes}


def format_github(findings: Sequence[Finding]) -> str:
    return "".join(_github_command(finding) for finding in findings)


def _github_command(finding: Finding) -> str:
    line, column, end_line, end_column = _corners(finding.location)
    properties: JsonObject = {"file": shown_path(finding.location.path), "line": line, "endLine": end_line}
    if line == end_line:  # GitHub refuses columns on a range of lines.
        properties |= {"col": column, "endColumn": end_column}
    properties["title"] = f"td-lsp ({finding.rule.code})"
    listed = ",".join(
        f"{name}={_github_text(str(value)).replace(':', '%3A').replace(',', '%2C')}"
        for name, value in properties.items()
    )
    places = [f"{shown_path(each.location.path)}:{each.location.line}: {each.message}" for each in finding.related]
    message = _github_text("\n".join([_full_message(finding), *places]))
    return f"::{_GITHUB_LEVELS.get(finding.severity, 'notice')} {listed}::{message}\n"


def _github_text(text: str) -> str:
    return "%0A".join(terminal_line(line) for line in text.replace("%", "%25").split("\n"))
