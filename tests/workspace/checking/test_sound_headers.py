"""Headers that were found sound for one root are not read through again for another, where that is safe."""

import pytest

from td_lsp.workspace.checking.checker import Checker
from td_lsp.workspace.checking.sound_headers import SoundHeaders
from td_lsp.workspace.project import Project
from td_lsp.workspace.storage.files import DiskFiles

INCLUDE = 'include "Header.td"\n'
HEADER = 'class Sized { int size = 1; assert !lt(size, 5), "too large"; }\ndef Small : Sized;\n'
USER = 'class Linked { Sized other = !cast<Sized>("Small"); }\ndef Link : Linked;\n'


class MemoryCache(dict):
    load = dict.get
    store = dict.__setitem__


class Tree:
    def __init__(self, folder):
        self.folder = folder.resolve()
        self.cache = MemoryCache()

    def checker(self, text, header=HEADER, release=22):
        self.files = DiskFiles()
        self.set_header(header)
        self.project = Project(str(self.folder / "target" / "Root.td"), (str(self.folder / "include"),), (), release)
        self.files.set_overlay(self.project.root, text)
        return Checker(self.project, self.files, self.cache)

    def set_header(self, text):
        self.files.set_overlay(str(self.folder / "include" / "Header.td"), text)

    def check(self, *arguments, **more):
        """Returns how many statements were trusted, and the diagnostics."""
        checker = self.checker(*arguments, **more)
        checker.program.settle()
        trusted = SoundHeaders(self.project, self.cache, checker.program.units).trusted
        return len(trusted), codes(checker)


def codes(checker):
    checker.run()
    return [found.rule.code for found in checker.diagnostics()]


@pytest.fixture
def tree(tmp_path):
    return Tree(tmp_path)


def test_a_second_root_trusts_them_even_if_they_are_not_first(tree):
    assert tree.check(INCLUDE + "def One;") == (0, [])
    assert tree.check(INCLUDE + "def Two : Sized { let size = 9; }") == (2, ["assertion-failed"])
    assert tree.check("def Three;\n" + INCLUDE) == (2, [])


def test_other_text_or_another_release_is_not_trusted(tree):
    tree.check(INCLUDE)
    assert tree.check(INCLUDE, release=19) == (0, [])
    for _ in range(2):
        assert tree.check(INCLUDE, HEADER.replace("= 1", "= 7")) == (0, ["assertion-failed"])


def test_earlier_text_that_can_change_their_meaning_ends_the_trust(tree):
    tree.check(INCLUDE)
    assert tree.check("let size = 9 in {\n" + INCLUDE + "}")[0] == 0
    assert tree.check("def Small;\n" + INCLUDE)[0] == 0
    asking = 'class Any;\ndef Asker { bit seen = !exists<Any>("Early"); assert !not(seen), "seen"; }\n'
    tree.check(INCLUDE, asking)
    assert tree.check(INCLUDE, asking) == (2, [])
    assert tree.check("class Any;\ndef Early : Any;\n" + INCLUDE, asking) == (0, ["assertion-failed"])


def test_soundness_that_rests_on_earlier_text_is_not_remembered(tree):
    assert tree.check(HEADER + INCLUDE, USER) == (0, [])
    trusted, found = tree.check("class Sized;\n" + INCLUDE, USER)
    assert trusted == 0 and found


def test_an_edit_of_a_trusted_header_is_checked_like_any_other(tree):
    tree.check(INCLUDE, HEADER + USER)
    checker = tree.checker(INCLUDE, HEADER + USER)
    assert codes(checker) == []
    tree.set_header(HEADER.replace("Small", "Tiny") + USER)
    checker.update()
    assert codes(checker) == tree.check(INCLUDE, HEADER.replace("Small", "Tiny") + USER)[1] != []
