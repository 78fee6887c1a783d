"""`python -m fuzz.programs --count 20000 --seed 0 --llvm 22` prints each difference, shrunk, and then a count."""

import argparse
import sys
from collections import Counter

from fuzz.programs.comparison import Difference, compare
from fuzz.programs.statements import generate
from fuzz.programs.tree import shrink
from td_lsp.base.deep_stack import call_with_deep_stack
from td_lsp.releases.profile import DEFAULT, RELEASES


def _print_shrunk(seed: int, release: int, found: Difference) -> None:
    def still_differs(text: str) -> bool:
        nonlocal found
        difference = compare(text, release)[1]
        if difference is None or difference.kind != found.kind:
            return False
        found = difference
        return True

    text = shrink(generate(seed, release), still_differs)
    print(f"// seed {seed}: {found.kind}: {found.detail}\n{text}", flush=True)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m fuzz.programs", description=sys.modules["fuzz.programs"].__doc__)
    parser.add_argument("--count", type=int, default=500, help="how many programs")
    parser.add_argument("--seed", type=int, default=0, help="the seed of the first program; each next has one more")
    parser.add_argument("--llvm", type=int, default=DEFAULT.version, choices=sorted(RELEASES), help="the release")
    parser.add_argument("--shrink", type=int, default=3, help="how many differences of each kind to shrink and print")
    options = parser.parse_args()
    verdicts: Counter[str] = Counter()
    seeds: dict[str, list[int]] = {}
    for seed in range(options.seed, options.seed + options.count):
        verdict, difference = compare(str(generate(seed, options.llvm)), options.llvm)
        verdicts[verdict.value] += 1
        if difference is not None:
            seeds.setdefault(difference.kind, []).append(seed)
            if len(seeds[difference.kind]) <= options.shrink:
                _print_shrunk(seed, options.llvm, difference)
    for kind, found in seeds.items():
        print(f"{kind}: {len(found)}, first at seeds {' '.join(map(str, found[:30]))}")
    tally = ", ".join(f"{verdict} {count}" for verdict, count in sorted(verdicts.items()))
    print(f"{sum(map(len, seeds.values()))} of {options.count} programs differ. llvm-tblgen {tally}.")
    return 1 if seeds else 0


if __name__ == "__main__":
    sys.exit(call_with_deep_stack(main))
