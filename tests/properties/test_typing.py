"""The example's files as if they were being typed. With TD_LSP_TEST_EFFORT=100, that is every prefix."""

import pytest

from td_lsp.ide.completion.proposals import complete
from td_lsp.ide.completion.signature_help import signature_at
from td_lsp.ide.hover.fields import encoding_hover
from td_lsp.ide.hover.instructions import instruction_hover
from td_lsp.ide.hover.patterns import pattern_hover
from td_lsp.ide.hover.symbols import symbol_hover
from td_lsp.workspace.project import Project
from td_lsp.workspace.session import Session
from td_lsp.workspace.storage.paths import canonical
from tests.support.generated import EFFORT
from tests.support.marked import INCLUDE_DIRS, KITE, KITE_RUNS

EXAMPLE = INCLUDE_DIRS[0]
STRIDE = max(1, 97 // EFFORT)


def places(findings):
    return [finding.order() for finding in findings]


@pytest.mark.parametrize("file", sorted(EXAMPLE.glob("*.td")), ids=lambda file: file.name)
def test_each_prefix_is_checked_and_answers_at_its_end(file):
    path, text = canonical(str(file)), file.read_text(encoding="utf-8")
    root = path if KITE in text else canonical(str(EXAMPLE / "Mistakes.td"))
    project = Project(root, tuple(canonical(str(each)) for each in INCLUDE_DIRS), backends=tuple(KITE_RUNS))
    session = Session(project, None, {path: text})
    session.checker.run()
    at_first = places(session.findings())
    for end in [*range(0, len(text), STRIDE), len(text)]:
        session.update({path: text[:end]})
        session.checker.run()
        crashes = [finding.message for finding in session.findings() if finding.rule.code == "internal-error"]
        assert crashes == [], text[:end]
        snapshot = session.snapshot()
        for hover in (symbol_hover, pattern_hover, instruction_hover, encoding_hover):
            section = hover(snapshot, path, end)
            assert section is None or section.markdown
        complete(snapshot, snapshot.outline.sources[path], end)
        signature_at(snapshot, snapshot.outline.sources[path], end)
    assert places(session.findings()) == at_first
