"""What must hold for any text. The property tests and the fuzzer share these."""

from dataclasses import asdict

from td_lsp.analysis.records.printing import show_record
from td_lsp.base.limits import Limits
from td_lsp.base.text import encode
from td_lsp.cli.formats.text import format_text
from td_lsp.syntax import lexer, nodes
from td_lsp.syntax.unfinished import parse_unfinished
from td_lsp.syntax.walk import walk
from td_lsp.workspace.checking.checker import Checker
from td_lsp.workspace.checking.findings import has_errors
from td_lsp.workspace.checking.report import Reporter
from td_lsp.workspace.project import Project
from tests.support.outlines import FOLDER, ROOT, MemoryFiles, problems_of, reader_of, summary

SMALL_LIMITS = Limits(
    include_depth=2,
    nesting=20,
    recursion=20,
    loop_iterations=200,
    records=200,
    list_length=200,
    string_length=2_000,
    bits_width=200,
    variants=20,
)


def assert_parses_soundly(content):
    outline = reader_of(MemoryFiles({"root.td": content}), **asdict(SMALL_LIMITS)).read()
    text = outline.sources[ROOT].text
    tokens = lexer.tokenize(text)
    assert "".join("".join(token.text for token in tokens).split()) == "".join(text.split()), "tokens lose nothing"
    for problem in problems_of(outline):
        place = problem.span.locate()
        assert 0 <= place.start <= place.end <= len(text), "errors point into the file"
    depth = 0
    for piece in outline.pieces:
        statement = piece.parse()
        depth += isinstance(statement, (nodes.LetOpening, nodes.DefsetOpening, nodes.BrokenOpening))
        depth -= isinstance(statement, nodes.BlockEnd)
        assert depth >= 0, "no block ends before it opens"
        assert all(0 <= node.start <= node.end <= len(piece.text) for node in walk(statement))
        if isinstance(statement, (nodes.Broken, nodes.BrokenOpening)):
            assert piece.problems(), "what is skipped is reported"
    assert depth == 0, "every block ends"
    for piece in outline.pieces[-1:]:
        assert isinstance(parse_unfinished(piece, len(piece.text)), nodes.Statement)


def assert_rereads_as_from_scratch(before, after):
    files = MemoryFiles({"root.td": before})
    reader = reader_of(files, **asdict(SMALL_LIMITS))
    problems_of(reader.read())
    files.write("root.td", after)
    assert summary(reader.read()) == summary(reader_of(files, **asdict(SMALL_LIMITS)).read())


def assert_is_checked_without_a_crash(content):
    checker = Checker(Project(ROOT, (FOLDER,), limits=SMALL_LIMITS), MemoryFiles({"root.td": content}), None, True)
    checker.run()
    findings = Reporter().report(checker.outline, checker.diagnostics())
    crashes = [finding.message for finding in findings if finding.rule.code == "internal-error"]
    assert not crashes, crashes[0]
    assert b"\x1b" not in encode(format_text(findings)), "text from the file cannot steer a terminal"
    if not has_errors(Reporter(keep_errors=True).report(checker.outline, checker.diagnostics())):
        assert all(show_record(record) for record in checker.program.records()), (
            "without errors, each field has a value"
        )
