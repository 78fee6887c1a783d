"""The editor's features know what LLVM 23 added, and offer it only from then on."""

from dataclasses import replace

import pytest

from td_lsp.ide.completion.proposals import complete
from td_lsp.ide.structure.semantic_tokens import semantic_tokens
from td_lsp.workspace.session import Session
from tests.support.marked import unmark
from tests.support.snapshots import MAIN, PROJECT

PRELUDE = "class Trait { int rank = 0; } def pure : Trait; class Op { list<Trait> traits = []; bits<2> mode; }\n"


def analysed(marked, version):
    text, offsets = unmark(PRELUDE + marked)
    session = Session(replace(PROJECT, llvm_version=version), None, {MAIN: text})
    session.checker.run()
    snapshot = session.snapshot()
    return snapshot, snapshot.outline.sources[MAIN], *offsets


@pytest.mark.parametrize(
    ("version", "text", "wanted", "unwanted"),
    [
        (23, "def a : Op { let | }", "append prepend traits", ""),
        (22, "def a : Op { let | }", "traits", "append"),
        (23, "def a : Op { let append | }", "traits", "append pure"),
        (23, "let mode = 1, prepend | in def a : Op;", "traits", "append pure"),
        (23, "def a : Op { let append traits = [|]; }", "pure", ""),
        (23, "defvar v = !s|", "!sort !switch", ""),
        (22, "defvar v = !s|", "!size", "!sort !switch"),
        (23, "defvar v = !sort(each, [pure], each.|", "rank", "traits"),
        (23, "class A<int key> { int v = !switch(key, 1: k|", "key", ""),
        (17, "d|", "def", "dump deftype"),
    ],
)
def test_completion(version, text, wanted, unwanted):
    offered = set(complete(*analysed(text, version)).items)
    assert set(wanted.split()) <= offered and not offered & set(unwanted.split())


def test_names_in_the_new_syntax_are_resolved():
    text = "|let mode{0} = 1, append traits = !sort(each, [pure], !switch(each.rank, 0: 1, 2)) in def : Op;|"
    snapshot, source, start, end = analysed(text, 23)
    found = [(source.text[each.start : each.end], each.kind) for each in semantic_tokens(snapshot, source, start, end)]
    assert found == [
        *(("mode", "field"), ("traits", "field"), ("each", "variable"), ("pure", "def")),
        *(("each", "variable"), ("rank", "field"), ("Op", "class")),
    ]
