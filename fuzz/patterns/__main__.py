"""`python -m fuzz.patterns --count 5000 --seed 0 --llvm 22` prints each difference, shrunk, and then a count."""

import argparse
import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from fuzz.patterns.cases import generate, target_of
from fuzz.patterns.comparison import Comparison
from fuzz.patterns.targets import TARGETS
from fuzz.programs.comparison import Difference
from fuzz.programs.tree import shrink
from td_lsp.base.deep_stack import call_with_deep_stack
from td_lsp.releases.profile import DEFAULT, RELEASES


def _shrunk(comparison: Comparison, seed: int, found: Difference) -> str:
    def still_differs(case: str) -> bool:
        difference = comparison.difference(target_of(seed), case)
        return difference is not None and difference.kind == found.kind

    return shrink(generate(seed), still_differs)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m fuzz.patterns", description=sys.modules["fuzz.patterns"].__doc__)
    parser.add_argument("--count", type=int, default=500, help="how many patterns")
    parser.add_argument("--seed", type=int, default=0, help="the seed of the first pattern; each next has one more")
    parser.add_argument("--llvm", type=int, default=DEFAULT.version, choices=sorted(RELEASES), help="the release")
    parser.add_argument("--shrink", type=int, default=1, help="how many differences of each kind to shrink")
    options = parser.parse_args()
    kinds: Counter[str] = Counter()
    with TemporaryDirectory() as folder:
        comparison = Comparison(options.llvm, Path(folder))
        for seed, found in comparison.of_seeds(range(options.seed, options.seed + options.count)):
            kinds[found.kind] += 1
            case = _shrunk(comparison, seed, found) if kinds[found.kind] <= options.shrink else generate(seed)
            target = TARGETS.index(target_of(seed))
            print(f"// seed {seed}, target {target}: {found.kind}: {found.detail}\n{case}", flush=True)
    tally = ", ".join(f"{verdict} {count}" for verdict, count in sorted(comparison.verdicts.items()))
    print(f"{kinds.total()} of {options.count} patterns differ. Of the others, llvm-tblgen {tally}.")
    return 1 if kinds else 0


if __name__ == "__main__":
    sys.exit(call_with_deep_stack(main))
