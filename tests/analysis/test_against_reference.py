"""Shows that the expectations of the other tests are the reference's behaviour."""

import subprocess

import pytest

from tests.analysis.cases import ERRORS, NUMBERS, PROGRAMS, VALUES, program_of
from tests.support.programs import Evaluated
from tests.support.reference import reference_tblgen

VALID = [program_of(kind, value) for kind, value, _ in VALUES]
VALID += [text for text, _ in [*PROGRAMS.values(), *NUMBERS.values()]]


def run_reference(text):
    return subprocess.run([reference_tblgen()], input=text, capture_output=True, encoding="utf-8", check=False)


@pytest.mark.parametrize("text", VALID)
def test_the_reference_prints_the_same_records(text):
    done = run_reference(text)
    assert done.returncode == 0, done.stderr
    assert Evaluated(text).printed() == done.stdout.partition("Defs -----------------\n")[2]


@pytest.mark.parametrize("text", [text for text, *_ in ERRORS])
def test_the_reference_rejects_it_too(text):
    assert run_reference(text).returncode != 0
