"""Times td-lsp on targets of an LLVM checkout, as multiples of one run of llvm-tblgen -gen-dag-isel."""

import argparse
import shutil
import sys
import tempfile
from pathlib import Path

from benchmarks.editing import Editing
from benchmarks.measuring import TD_LSP, Cost, run
from benchmarks.places import choose_places
from td_lsp.base.limits import Limits
from td_lsp.releases.profile import DEFAULT
from td_lsp.syntax.outline import OutlineReader
from td_lsp.workspace.storage.files import DiskFiles

LARGEST_TARGETS = ["X86", "AArch64", "RISCV", "AMDGPU"]


def measure(checkout: Path, root: Path, tblgen: str, scratch: Path) -> tuple[Cost, dict[str, float]]:
    """Returns the reference's cost, and ours for each step: megabytes for memory, and otherwise seconds."""
    include_dirs = [str(root.parent), str(checkout / "llvm" / "include"), str(root.parents[1])]
    arguments = [str(root), *(f"-I{folder}" for folder in include_dirs), "-o", str(scratch / "matcher.inc")]
    included = OutlineReader(str(root), include_dirs, (), DiskFiles(), None, Limits(), DEFAULT).read().sources
    places = choose_places([path for path in map(Path, included) if root.parent in path.parents])
    reference = run([tblgen, "-gen-dag-isel", *arguments])
    with Editing(checkout, scratch / "cache", places) as editing:
        figures = {"start, empty cache": editing.seconds_to_open, **editing.work()}
    with Editing(checkout, scratch / "cache", places) as editing:
        figures["start, warm cache"] = editing.seconds_to_open
    whole = run([*TD_LSP, "matcher", *arguments])
    return reference, figures | {"whole matcher": whole.seconds, "whole matcher memory": whole.megabytes}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.checkout", description=__doc__)
    parser.add_argument("checkout", type=Path, help="the folder that holds llvm/")
    parser.add_argument("targets", nargs="*", default=LARGEST_TARGETS, help="default: %(default)s")
    parser.add_argument("--tblgen", default="llvm-tblgen", help="llvm-tblgen of the checkout's release")
    arguments = parser.parse_args()
    checkout = arguments.checkout.resolve()
    tblgen = shutil.which(arguments.tblgen) or sys.exit(f"{arguments.tblgen} was not found: name it with --tblgen")
    for target in arguments.targets:
        roots = sorted(checkout.glob(f"llvm/lib/Target/*/{target}.td"))
        if not roots:
            sys.exit(f"{checkout} has no llvm/lib/Target/*/{target}.td")
        with tempfile.TemporaryDirectory() as scratch:
            try:
                reference, figures = measure(checkout, roots[0], tblgen, Path(scratch))
            except (LookupError, RuntimeError) as error:
                sys.exit(f"{target}: {error}")
        print(f"{target}: llvm-tblgen takes {reference.seconds:.2f} s and {reference.megabytes:.0f} MB")
        for step, figure in figures.items():
            if step.endswith("memory"):
                print(f"  {step:22}{figure:9.0f} MB{figure / reference.megabytes:9.4f}x", flush=True)
            else:
                print(f"  {step:22}{figure * 1000:9.0f} ms{figure / reference.seconds:9.4f}x", flush=True)


if __name__ == "__main__":
    main()
