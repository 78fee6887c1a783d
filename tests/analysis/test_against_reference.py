"""Shows that the expectations of the other tests are llvm-tblgen's behaviour."""

import pytest

from tests.analysis.cases import NUMBERS, PROGRAMS, VALUES, program_of
from tests.analysis.error_cases import CRASHES, ERRORS
from tests.support.programs import Evaluated
from tests.support.reference import Verdict, run_tblgen

VALID = [program_of(kind, value) for kind, value, _ in VALUES]
VALID += [text for text, _ in [*PROGRAMS.values(), *NUMBERS.values()]]


@pytest.mark.parametrize("text", VALID)
def test_llvm_tblgen_prints_the_same_records(text):
    assert Evaluated(text).printed() == run_tblgen(text).defs()


@pytest.mark.parametrize("text", [text for text, *_ in ERRORS])
def test_llvm_tblgen_rejects_it_too(text):
    assert run_tblgen(text).verdict is Verdict.REJECTED


@pytest.mark.parametrize("text", [text for text, *_ in CRASHES])
def test_llvm_tblgen_crashes_where_we_give_an_error(text):
    assert run_tblgen(text).verdict is Verdict.CRASHED
