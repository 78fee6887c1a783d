import sys
from types import SimpleNamespace

import pytest

from td_lsp.cli.main import run


@pytest.fixture(scope="session")
def cache_folder(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture
def td_lsp(tmp_path, cache_folder, monkeypatch, capsysbinary):
    """Runs a command in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TD_LSP_CACHE_DIR", str(cache_folder))
    recursion_limit = sys.getrecursionlimit()

    def invoke(*words):
        status = run([str(word) for word in words])
        printed = capsysbinary.readouterr()
        return SimpleNamespace(status=status, stdout=printed.out, stderr=printed.err.decode())

    yield invoke
    sys.setrecursionlimit(recursion_limit)
