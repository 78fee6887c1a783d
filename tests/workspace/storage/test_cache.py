import errno
import os

import pytest

from td_lsp.workspace.storage.cache import DiskCache


def test_entries_outlive_the_process_in_the_folder_of_the_environment(tmp_path, monkeypatch):
    monkeypatch.setenv("TD_LSP_CACHE_DIR", str(tmp_path / "new"))
    DiskCache().store("../any key\udcff", b"data")
    assert (DiskCache().load("../any key\udcff"), DiskCache().load("other")) == (b"data", None)
    assert len(list((tmp_path / "new").iterdir())) == 1


@pytest.mark.parametrize("damage", [lambda data: b"", lambda data: data[:-1], lambda data: data[:-1] + b"?"])
def test_a_damaged_entry_is_a_miss(tmp_path, damage):
    cache = DiskCache(str(tmp_path))
    cache.store("key", b"data")
    [entry] = tmp_path.iterdir()
    entry.write_bytes(damage(entry.read_bytes()))
    assert cache.load("key") is None


def test_the_size_is_bounded_and_other_files_are_left_alone(tmp_path):
    (tmp_path / "notes.txt").write_bytes(b"")
    cache = DiskCache(str(tmp_path), capacity=10_000)
    for number in range(60):
        cache.store(str(number), bytes(496))
        assert sum(entry.stat().st_size for entry in tmp_path.iterdir()) <= 10_000
    assert (tmp_path / "notes.txt").exists()


def test_the_least_recently_used_entry_goes_first(tmp_path):
    cache = DiskCache(str(tmp_path))
    for key in ("used", "unused"):
        cache.store(key, bytes(400))
    for entry in tmp_path.iterdir():
        os.utime(entry, (1, 1))
    cache.load("used")
    DiskCache(str(tmp_path), capacity=1_000).store("new", bytes(400))
    assert [cache.load(key) is not None for key in ("used", "unused", "new")] == [True, False, True]


def test_a_folder_that_cannot_be_made_only_costs_speed(tmp_path):
    (tmp_path / "file").write_bytes(b"")
    cache = DiskCache(str(tmp_path / "file/cache"))
    cache.store("key", b"data")
    assert cache.load("key") is None


@pytest.mark.parametrize("code", [errno.ENOSPC, errno.EROFS])
def test_a_full_or_read_only_disk_keeps_old_entries_and_no_litter(tmp_path, monkeypatch, code):
    def refuse(*arguments):
        raise OSError(code, os.strerror(code))

    cache = DiskCache(str(tmp_path))
    cache.store("key", b"old")
    monkeypatch.setattr(os, "replace", refuse)
    monkeypatch.setattr(os, "utime", refuse)
    cache.store("key", b"new")
    assert cache.load("key") == b"old" and len(list(tmp_path.iterdir())) == 1
