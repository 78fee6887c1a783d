"""Shows how time and memory grow with a generated target. Needs no LLVM."""

import argparse
import tempfile
from pathlib import Path

from benchmarks.growing import KITE, SHAPES, runs_of_the_build
from benchmarks.measuring import TD_LSP, Cost, StepFailed, run
from benchmarks.tables import cost_text, markdown

INCLUDE_FLAGS = (f"-I{KITE}", f"-I{KITE.parent / 'stand-in'}")


def measure(command: str, text: str) -> Cost:
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch, "Grown.td")
        root.write_text(text)
        backends = [f"--backend={flags}" for flags in runs_of_the_build() if command == "check"]
        return run([*TD_LSP, command, str(root), *INCLUDE_FLAGS, *backends])


def row(command: str, shape: str, count: int) -> list[str]:
    small, large = (measure(command, SHAPES[shape](each)) for each in (count, 10 * count))
    growth = f"{large.seconds / small.seconds:.1f}, {large.megabytes / small.megabytes:.1f}"
    return [f"`{command}`", f"`{shape}`", f"{count:,}", cost_text(small), cost_text(large), growth]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.scaling", description=__doc__)
    parser.add_argument("shapes", nargs="*", metavar="SHAPE", help=f"of {', '.join(SHAPES)} (default: all)")
    parser.add_argument("--size", type=int, default=2000, help="the smaller count (default: %(default)s)")
    arguments = parser.parse_args()
    if unknown := set(arguments.shapes) - set(SHAPES):
        parser.error(f"no shape is called {min(unknown)}")
    shapes = arguments.shapes or list(SHAPES)
    jobs = [("check", shape) for shape in shapes] + [("matcher", shape) for shape in shapes if shape == "patterns"]
    try:
        rows = [row(command, shape, arguments.size) for command, shape in jobs]
    except StepFailed as failure:
        parser.exit(1, f"{failure}\n")
    print(markdown(["Command", "Shape", "Count", "At that count", "At ten times", "Growth of time, memory"], rows))


if __name__ == "__main__":
    main()
