import sys

import pytest

import td_lsp
from tests.support.lsp import Editor


def pytest_addoption(parser):
    parser.addoption("--forbid-skips", action="store_true", help="fail the run if any test is skipped")


def pytest_runtest_setup(item):
    if td_lsp.IS_COMPILED and item.get_closest_marker("pure_python"):
        pytest.skip("needs TD_LSP_PURE_PYTHON=1")
    if (platforms := item.get_closest_marker("platforms")) and sys.platform not in platforms.args:
        pytest.skip(f"needs {' or '.join(platforms.args)}")


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if session.config.getoption("--forbid-skips") and reporter and reporter.stats.get("skipped"):
        reporter.write_line("\nFailed: tests were skipped, which --forbid-skips does not allow.", red=True)
        session.exitstatus = session.exitstatus or pytest.ExitCode.TESTS_FAILED


@pytest.fixture(scope="session")
def shared_editor(tmp_path_factory):
    with Editor(tmp_path_factory.mktemp("workspace")) as editor:
        yield editor


@pytest.fixture
def editor(shared_editor):
    """The real server. All tests share it, since starting one costs more than most tests do."""
    yield shared_editor
    shared_editor.reset()
