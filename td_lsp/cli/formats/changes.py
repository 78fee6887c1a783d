"""A comparison as text, as JSON, and as Markdown for a pull request."""

import json
from typing import Final

from td_lsp.base.markup import log_text, markdown_block, markdown_code, markdown_text, terminal_line, valid_unicode
from td_lsp.base.spans import Location
from td_lsp.changes.comparison import Comparison, Error
from td_lsp.changes.orders import OrderChange, Rival
from td_lsp.changes.patterns import PatternLine, changed_patterns
from td_lsp.changes.records import RecordChange
from td_lsp.cli.formats.paths import shown_path
from td_lsp.ide.views.changes import changes_document, entries, headlines

JsonObject = dict[str, object]

_LONGEST_COMMENT: Final = 60_000
"""GitHub refuses a comment of more than 65,536 characters."""


def changes_as_text(comparison: Comparison) -> str:
    return log_text(changes_document(comparison, _place_name).text)


def changes_as_markdown(comparison: Comparison) -> str:
    summary, *errors = (terminal_line(text) for text, _ in headlines(comparison, _place_name))
    blocks = [f"**{markdown_text(summary)}**", *([markdown_block("\n".join(errors), "text")] if errors else [])]
    found = entries(comparison, _place_name)
    room = _LONGEST_COMMENT
    for done, entry in enumerate(found):
        title = markdown_code(terminal_line(entry.title.rpartition("@@ ")[2]))
        lines = markdown_block("\n".join(terminal_line(text) for text, _ in entry.lines), "diff")
        block = f"{title if entry.location else f'Patterns of {title}'}\n\n{lines}"
        room -= len(block) + 2
        if room < 0:
            blocks.append(f"{len(found) - done:,} more entries are left out. `td-lsp diff` prints them.")
            break
        blocks.append(block)
    return log_text("\n\n".join(blocks) + "\n")


def changes_as_json(comparison: Comparison) -> str:
    errors = [_error("old", each) for each in comparison.old_errors]
    errors += [_error("new", each) for each in comparison.new_errors]
    report = {
        "records": [_record(record) for record in comparison.records],
        "patterns": [_pattern(line) for line in changed_patterns(comparison.patterns)],
        "order": [_order(change) for change in comparison.order],
        "errors": errors,
    }
    return json.dumps(report, indent=1) + "\n"


def _place_name(location: Location) -> str:
    return f"{shown_path(location.path)}:{location.line}"


def _place(location: Location) -> JsonObject:
    return {"file": location.path, "line": location.line}


def _text(text: str | None) -> str | None:
    return text and valid_unicode(text)


def _record(record: RecordChange) -> JsonObject:
    fields = [
        {"name": each.name, "old": _text(each.old), "new": _text(each.new), "cause": _place(each.cause)}
        for each in record.fields
    ]
    return {
        "name": _text(record.name),
        "label": _text(record.label),
        "change": record.change,
        **_place(record.location),
        "cause": _place(record.cause),
        "fields": fields,
        "classes": {"added": record.gained_classes, "removed": record.lost_classes},
    }


def _pattern(line: PatternLine) -> JsonObject:
    entry = line.entry
    texts = {"source": _text(entry.source), "result": _text(entry.result), "condition": _text(entry.condition)}
    return {"change": line.change, **texts, **_place(entry.span.locate())}


def _order(change: OrderChange) -> JsonObject:
    return {"decides": _text(change.decision), "first": _rival(change.first), "second": _rival(change.second)}


def _rival(rival: Rival) -> JsonObject:
    return {"name": _text(rival.name), "label": _text(rival.label), **_place(rival.location)}


def _error(version: str, error: Error) -> JsonObject:
    return {"version": version, "code": error.code, "message": _text(error.message), **_place(error.location)}
