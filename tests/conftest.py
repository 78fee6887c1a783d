import pytest

from tests.support.lsp import Editor


@pytest.fixture(scope="session")
def shared_editor(tmp_path_factory):
    with Editor(tmp_path_factory.mktemp("workspace")) as editor:
        yield editor


@pytest.fixture
def editor(shared_editor):
    """The real server. All tests share it, since starting one costs more than most tests do."""
    yield shared_editor
    shared_editor.reset()
