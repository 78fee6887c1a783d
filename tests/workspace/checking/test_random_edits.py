"""After any edits, however they interrupt the work, the result is that of analysis from scratch."""

import os
import re
from random import Random

import pytest

from td_lsp.analysis.faults import Fault
from td_lsp.analysis.values.printing import show
from td_lsp.workspace.build import MatcherBuilder, Refusal
from td_lsp.workspace.session import Session
from td_lsp.workspace.storage.files import DiskFiles
from tests.support.snapshots import FOLDER, PROJECT
from tests.workspace.edit_scripts import FILES, edited

# A longer hunt: TD_LSP_EDIT_SEEDS=500 pytest tests/workspace/checking/test_random_edits.py
SEEDS = range(int(os.environ.get("TD_LSP_EDIT_SEEDS", "4")))
COMPARISONS_A_SEED = 8
ORIGINAL = {str(FOLDER / f"{name}.td"): text for name, text in FILES.items()}


def outcome(session):
    session.checker.run()
    findings = [
        (
            finding.order(),
            finding.severity,
            finding.notes,
            [(each.location.path, each.location.start, each.message) for each in finding.related],
            [(fix.title, [(edit.span.locate().start, edit.text) for edit in fix.edits]) for fix in finding.fixes],
        )
        for finding in session.findings()
    ]
    units = [unit for unit in session.checker.program.units if unit.piece.source.path in ORIGINAL]
    return findings, [described(record) for unit in units for record in unit.records]


def described(record):
    def value(field):
        try:
            return re.sub(r"anonymous_\d+", "anonymous", show(record.get(field)))
        except Fault:
            return None

    return record.label, record.class_names(), {field: value(field) for field in record.field_names()}


def test_the_unedited_files_have_no_errors():
    assert outcome(Session(PROJECT, None, ORIGINAL))[0] == []


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("looks_first", [False, True])
def test_random_edits_equal_analysis_from_scratch(seed, looks_first):
    random = Random(seed)
    texts = dict(ORIGINAL)
    session = Session(PROJECT, None, texts)
    if looks_first:
        session.checker.lookout.fewest_for_a_look = 0
    for _ in range(COMPARISONS_A_SEED):
        for _ in range(random.randint(1, 4)):
            path = random.choice(list(texts))
            texts[path] = ORIGINAL[path] if random.random() < 0.25 else edited(texts[path], random)
            session.update({path: texts[path]})
            for _ in range(random.choice([0, 1, 5, 30, 3000])):
                session.checker.step()
        assert outcome(session) == outcome(Session(PROJECT, None, texts)), "\n".join(texts.values())


def matcher(builder):
    try:
        built = builder.build()
    except Refusal as refusal:
        return str(refusal)
    return None if built.has_errors else "".join(built.text())


@pytest.mark.parametrize("seed", SEEDS)
def test_a_matcher_built_again_equals_one_from_scratch(seed):
    random = Random(seed)
    files = DiskFiles()
    for path, text in ORIGINAL.items():
        files.set_overlay(path, text)
    builder = MatcherBuilder(PROJECT, files, None, is_edited=True)
    first = matcher(builder)
    assert "OPC_MorphNodeTo" in first
    for _ in range(COMPARISONS_A_SEED // 2):
        path = random.choice(list(ORIGINAL))
        files.set_overlay(path, edited(ORIGINAL[path], random))
        assert matcher(builder) == matcher(MatcherBuilder(PROJECT, files, None))
        files.set_overlay(path, ORIGINAL[path])
        assert matcher(builder) == first
