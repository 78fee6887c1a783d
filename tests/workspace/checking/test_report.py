from dataclasses import replace

import pytest

from td_lsp.base.diagnostics import Diagnostic, Label, Severity
from td_lsp.base.rules.language import DUMP, TYPE_MISMATCH, UNDEFINED_NAME
from td_lsp.base.spans import span_in
from td_lsp.workspace.checking.report import Reporter
from tests.support.outlines import MemoryFiles, outline_of, reader_of, text_at

HEADER = {"llvm/Header.td": "class H { int inHeader; }"}
USES = 'include "llvm/Header.td"\nmulticlass M { def inner : H; }\ndefm First : M;\ndefm Second : M;\n'


def span(outline, word):
    [source] = [source for source in outline.sources.values() if word in source.text]
    return span_in(source, source.text.index(word), source.text.index(word) + len(word))


def fault(outline, word, *chain, rule=TYPE_MISMATCH, message="Wrong", instance=""):
    links = tuple(Label(span(outline, link), "used here") for link in chain)
    return Diagnostic(rule, span(outline, word), message, chain=links, instance=instance)


def test_a_fault_in_a_header_blames_the_nearest_use():
    outline = outline_of(USES, HEADER)
    [finding] = Reporter().report(outline, [fault(outline, "inHeader", "class H", "inner", "First")])
    assert text_at(finding.location) == "inner"
    assert [text_at(related.location) for related in finding.related] == ["inHeader", "class H", "First"]


def test_a_fault_with_no_use_outside_the_headers_stays():
    outline = outline_of(USES, HEADER)
    [finding] = Reporter().report(outline, [fault(outline, "inHeader", "class H")])
    assert text_at(finding.location) == "inHeader"


def test_instances_are_counted_whatever_their_order():
    outline = outline_of(USES, HEADER)
    faults = [fault(outline, "inner", name, message=f"Wrong {name}", instance=name) for name in ("First", "Second")]
    for ordering in (faults, faults[::-1]):
        [finding] = Reporter().report(outline, ordering)
        assert (finding.count, finding.message) == (2, "Wrong First (in 2 instances, such as First)")
        assert [related.message for related in finding.related] == ["used here", "also in Second"]


@pytest.mark.parametrize(("rule", "instance"), [(TYPE_MISMATCH, ""), (DUMP, "A")])
def test_different_messages_at_one_place_stay_apart(rule, instance):
    outline = outline_of("def A;")
    faults = [fault(outline, "A", rule=rule, message=message, instance=instance) for message in ("one", "two")]
    assert [finding.message for finding in Reporter().report(outline, faults)] == ["one", "two"]


def test_names_are_not_undefined_after_a_lost_include():
    outline = outline_of('def A : Before;\ninclude "lost.td"\ndef B : After;')
    faults = [fault(outline, name, rule=UNDEFINED_NAME) for name in ("Before", "After")]
    assert [text_at(finding.location) for finding in Reporter().report(outline, faults)] == ["Before", '"lost.td"']


def test_missing_headers_stand_for_everything():
    outline = outline_of('include "llvm/Target/Target.td"\ndef A;')
    assert [each.rule.code for each in Reporter().report(outline, [fault(outline, "def A")])] == ["missing-headers"]


@pytest.mark.parametrize(
    ("level", "keep_errors", "severities"),
    [("off", False, []), ("hint", False, [Severity.HINT]), ("off", True, [Severity.ERROR])],
)
def test_settings_change_a_rule(level, keep_errors, severities):
    outline = outline_of("def A;")
    reporter = Reporter([(TYPE_MISMATCH.code, level)], keep_errors=keep_errors)
    assert [finding.severity for finding in reporter.report(outline, [fault(outline, "A")])] == severities


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("def One; // @\ndef Two;", ["Two"]),
        ("// @\n// More words.\ndef A :\n  One;\ndef Two;", ["Two"]),
        ("def A : B<One,\n  Two>; // @", []),
        ("multiclass M {\n  // @\n  def a :\n    One;\n  def Two;\n}", ["Two"]),
        ("multiclass M { // @\n  def One;\n}\ndef Two;", ["Two"]),
        ("/* @ */\nlet a = 1 in {\n  let b = 1 in {}\n  def One;\n}\ndef Two;", ["Two"]),
        ('def One : B<"@">;\ndef Two;', ["One", "Two"]),
        ("#ifdef OFF\n// @\n#endif\ndef One : Two;", ["One", "Two"]),
        ("def One : Two; // td-lsp: ignore[dump]", ["One", "Two"]),
        ("def One;\ndef Two;\n// td-lsp: ignore-file[dump, type-mismatch]", []),
        ("def One : Two;\n// @", ["One", "Two"]),
    ],
)
def test_a_comment_turns_a_rule_off(text, shown):
    outline = outline_of(text.replace("@", "td-lsp: ignore[type-mismatch]"))
    findings = Reporter().report(outline, [fault(outline, "One"), fault(outline, "Two")])
    assert [text_at(finding.location) for finding in findings] == shown


def test_a_comment_on_a_defm_hides_only_its_instances():
    outline = outline_of(USES.replace("First : M;", "First : M; // td-lsp: ignore[type-mismatch]"), HEADER)
    [finding] = Reporter().report(
        outline, [fault(outline, "inner", name, instance=name) for name in ("First", "Second")]
    )
    assert [text_at(related.location) for related in finding.related] == ["Second"]


def test_comments_are_read_again_after_an_edit():
    files = MemoryFiles({})
    reader, reporter = reader_of(files), Reporter()
    for text, count in [("def A; // td-lsp: ignore[type-mismatch]", 0), ("def A;", 1)]:
        files.write("root.td", text)
        outline = reader.read()
        assert len(reporter.report(outline, [fault(outline, "A")])) == count


def test_a_misspelt_code_is_reported():
    [finding] = Reporter().report(outline_of("// td-lsp: ignore[type-mismach]"), [])
    assert (text_at(finding.location), finding.message.endswith("'type-mismatch'?")) == ("type-mismach", True)


def test_a_warning_gives_way_to_an_error_with_its_place_and_words():
    outline = outline_of(USES, HEADER)
    error = fault(outline, "inner")
    twins = [error, replace(error, severity=Severity.WARNING)]
    for ordering in (twins, twins[::-1]):
        assert [finding.severity for finding in Reporter().report(outline, ordering)] == [Severity.ERROR]
