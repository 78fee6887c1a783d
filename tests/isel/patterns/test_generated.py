"""A seeded, quick run of `fuzz.patterns`."""

import pytest

from fuzz.patterns.comparison import Comparison


@pytest.mark.parametrize(("release", "seeds"), [(22, range(50)), (17, range(150, 175)), (24, range(50, 100))])
def test_generated_patterns_agree_with_llvm_tblgen(release, seeds, tmp_path):
    comparison = Comparison(release, tmp_path)
    assert list(comparison.of_seeds(seeds)) == []
    assert comparison.verdicts["accepted"] > len(seeds) / 3 and comparison.verdicts["rejected"] > 2
