"""Times td-lsp on targets of an LLVM checkout, beside llvm-tblgen, and prints a Markdown table."""

import argparse
import shutil
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from benchmarks.commands import Commands
from benchmarks.editing import Editing
from benchmarks.measuring import StepFailed
from benchmarks.places import choose_places
from benchmarks.tables import Figures, Row, table_of

LARGEST_TARGETS = ["X86", "AArch64", "RISCV", "AMDGPU"]


def measure(checkout: Path, root: Path, tblgen: str, with_whole_build: bool) -> Figures:
    figures = Figures(root.stem)
    with tempfile.TemporaryDirectory() as scratch:
        try:
            _take_steps(figures, checkout, Commands(checkout, root, tblgen, Path(scratch)), with_whole_build)
        except StepFailed as failure:
            figures.say(str(failure))
            figures.failed.update(set(Row) - set(figures.values))
    print(table_of([figures]), file=sys.stderr, flush=True)
    return figures


def _take_steps(figures: Figures, checkout: Path, commands: Commands, with_whole_build: bool) -> None:
    cache, regenerated = commands.scratch / "cache", commands.scratch / "regenerated.inc"
    places = choose_places(commands.outline.pieces, commands.root.parent)
    editing = Editing(checkout, cache, places, figures)
    editing.work(regenerated)
    commands.save_copy(places.pattern.before(), editing.added_pattern)
    figures.reference = commands.reference()
    with figures.measuring(Row.MATCHER, Row.MATCHER_MEMORY):
        whole = commands.matcher()
        figures.values |= {Row.MATCHER: whole.seconds, Row.MATCHER_MEMORY: whole.megabytes}
    with figures.measuring(Row.DIFF):
        figures.values[Row.DIFF] = commands.diff(cache).seconds
    if with_whole_build:
        with figures.measuring(Row.BUILD, Row.CHECK):
            figures.values[Row.BUILD], figures.values[Row.CHECK] = commands.whole_build(editing.backends)
    if Row.REGENERATE not in figures.failed:
        with figures.measuring(Row.REGENERATE):
            commands.check_is_expected(regenerated)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.checkout", description=__doc__)
    parser.add_argument("checkout", type=Path, help="the folder that holds llvm/")
    parser.add_argument("targets", nargs="*", default=LARGEST_TARGETS, help="default: %(default)s")
    parser.add_argument("--tblgen", default="llvm-tblgen", help="llvm-tblgen of the checkout's release")
    parser.add_argument("--whole-build", action="store_true", help="also time check, and every run that it checks")
    arguments = parser.parse_args()
    checkout = arguments.checkout.resolve()
    tblgen = shutil.which(arguments.tblgen) or sys.exit(f"{arguments.tblgen} was not found: name it with --tblgen")
    roots = [_root_of(checkout, target) for target in arguments.targets]
    # A child's peak memory starts at its parent's, so each target gets a fresh parent.
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        columns = [pool.submit(measure, checkout, root, tblgen, arguments.whole_build).result() for root in roots]
    print(table_of(columns))
    sys.exit(any(each.failed for each in columns))


def _root_of(checkout: Path, target: str) -> Path:
    pattern = f"llvm/lib/Target/*/{target}.td"
    return min(checkout.glob(pattern), default=None) or sys.exit(f"{checkout} has no {pattern}")


if __name__ == "__main__":
    main()
