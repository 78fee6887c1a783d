"""A seeded, quick run of `fuzz.patterns`, over two of its targets."""

from fuzz.patterns.comparison import Comparison


def test_generated_patterns_agree_with_llvm_tblgen(tmp_path):
    comparison = Comparison(22, tmp_path)
    assert list(comparison.of_seeds(range(100))) == []
    assert comparison.verdicts["accepted"] > 50 and comparison.verdicts["rejected"] > 10
