import pytest

from fuzz.programs.comparison import compare
from fuzz.programs.statements import generate
from fuzz.programs.tree import shrink
from td_lsp.releases.profile import EXACT
from tests.support.generated import EFFORT, OPERATIONS
from tests.support.programs import Evaluated
from tests.support.reference import Verdict


def test_each_form_is_valid():
    assert all(Evaluated(text).findings() == [] for text in OPERATIONS)


@pytest.mark.parametrize("release", EXACT)
def test_generated_programs_agree_with_llvm_tblgen(release):
    seeds = range(release * 100, release * 100 + 60 * EFFORT)
    results = {seed: compare(str(generate(seed, release)), release) for seed in seeds}
    assert {seed: difference for seed, (_, difference) in results.items() if difference} == {}
    assert [verdict for verdict, _ in results.values()].count(Verdict.ACCEPTED) > len(seeds) // 3


def test_a_program_shrinks_to_what_matters():
    seed = next(seed for seed in range(100) if "!size(" in str(generate(seed, 22)))
    shrunk = shrink(generate(seed, 22), lambda text: "!size(" in text)
    assert "!size(" in shrunk
    assert len(shrunk) < len(str(generate(seed, 22))) // 3
