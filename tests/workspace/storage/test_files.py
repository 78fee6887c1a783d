import os

import pytest

from td_lsp.base.limits import Limits
from td_lsp.workspace.storage.files import DiskFiles
from tests.support.links import link_or_skip


@pytest.fixture
def path(tmp_path):
    path = tmp_path.resolve() / "a.td"
    path.write_text("def a;")
    return path


def test_a_file_is_one_object_until_its_text_changes(path):
    files = DiskFiles()
    first = files.read(str(path))
    path.write_text("def a;")
    assert files.refresh() == [] and files.read(str(path)) is first
    path.write_text("def b;")
    assert files.read(str(path)) is first
    assert files.refresh() == [str(path)] and files.read(str(path)).text == "def b;"


def test_files_that_vanish_or_appear_are_noticed(path):
    files = DiskFiles()
    other = path.with_name("b.td")
    assert files.read(str(path)) and files.read(str(other)) is None
    path.rename(other)
    assert files.refresh() == [str(path), str(other)]
    assert files.read(str(other)) and files.read(str(path)) is None


def test_unsaved_text_hides_the_disk_under_every_spelling(path):
    link = path.with_name("link.td")
    link_or_skip(link, path)
    files = DiskFiles()
    files.read(str(path))
    files.set_overlay(str(link), "def unsaved;")
    path.write_text("def saved;")
    assert files.refresh() == [] and files.read(str(path)).text == "def unsaved;"
    files.drop_overlay(str(path))
    assert (files.read(str(link)).path, files.read(str(link)).text) == (str(path), "def saved;")


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_only_regular_files_are_read(tmp_path):
    os.mkfifo(tmp_path / "pipe.td")
    files = DiskFiles()
    assert [files.read(str(each)) for each in (tmp_path, tmp_path / "pipe.td", tmp_path / "a\0b")] == [None] * 3


def test_a_huge_file_is_read_just_past_the_limit(path):
    assert DiskFiles(Limits(file_size=3)).read(str(path)).text == "def "


def test_unsaved_text_is_found_on_a_disk_that_ignores_case(tmp_path, monkeypatch):
    (tmp_path / "Foo.td").write_text("saved")
    # Such a disk opens a file under each spelling, and lists one.
    for spelling in ("foo.td", "FOO.TD", "fOO.TD"):
        if not (tmp_path / spelling).exists():
            os.link(tmp_path / "Foo.td", tmp_path / spelling)
    monkeypatch.setattr(os, "listdir", lambda folder: ["Foo.td"])
    files = DiskFiles()
    files.set_overlay(str(tmp_path / "Foo.td"), "unsaved")
    assert files.read(str(tmp_path / "foo.td")).text == "unsaved"
