"""No helper outlives its command."""

import os
import signal

import pytest

from td_lsp.base.helper import Helper
from td_lsp.cli import check
from td_lsp.cli.errors import CommandError
from td_lsp.cli.main import run


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.parametrize(("ending", "status"), [(CommandError("refused"), 1), (KeyboardInterrupt(), 130)])
def test_a_command_that_fails_ends_its_helper(monkeypatch, ending, status):
    reading, writing = os.pipe()

    def fail(_arguments):
        Helper().start([lambda: signal.pause()])
        os.close(writing)
        raise ending

    monkeypatch.setattr(check, "run", fail)
    assert run(["check", "Root.td"]) == status
    os.set_blocking(reading, False)
    assert os.read(reading, 1) == b""  # Nobody holds the other end any more.
    os.close(reading)
