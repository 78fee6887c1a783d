"""Shows how time and memory grow with the number of patterns, on a generated target. Needs no LLVM."""

import argparse
import tempfile
from pathlib import Path

from benchmarks.measuring import REPOSITORY, TD_LSP, run

INCLUDE_DIRS = (REPOSITORY / "targets" / "Kite", REPOSITORY / "targets" / "stand-in")
NODES = ("sra", "rotl", "rotr", "sdiv", "udiv", "smin", "smax", "sub", "shl", "srl")


def generate(patterns: int) -> str:
    """Returns the example target with that many more patterns, all different, and an instruction for every ten."""
    lines = ['include "Kite.td"', "multiclass Family<int Amount> {"]
    lines.append('  def _I : KiteInst<(outs GPR:$rd), (ins GPR:$left, GPR:$right), "generated">;')
    for node in NODES:
        source = f"(XLenVT ({node} (sdiv GPR:$left, (XLenVT Amount)), (XLenVT GPR:$right)))"
        lines.append(f'  def : Pat<{source}, (!cast<Instruction>(NAME # "_I") GPR:$left, GPR:$right)>;')
    lines.append("}")
    lines += [f"defm GENERATED{number} : Family<{number}>;" for number in range(patterns // len(NODES))]
    return "\n".join(lines) + "\n"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.scaling", description=__doc__)
    parser.add_argument("counts", nargs="*", type=int, default=[1_000, 10_000, 100_000], help="default: %(default)s")
    counts = parser.parse_args().counts
    print(f"{'command':9}{'patterns':>9}{'s':>8}{'MB':>7}{'ms a pattern':>14}{'KB a pattern':>14}")
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch, "Generated.td")
        for command, options in (("check", []), ("matcher", ["-o", str(root.with_suffix(".inc"))])):
            for count in counts:
                root.write_text(generate(count))
                cost = run([*TD_LSP, command, str(root), *(f"-I{folder}" for folder in INCLUDE_DIRS), *options])
                each = f"{cost.seconds * 1000 / count:14.3f}{cost.megabytes * 1024 / count:14.1f}"
                print(f"{command:9}{count:9}{cost.seconds:8.2f}{cost.megabytes:7.0f}{each}", flush=True)


if __name__ == "__main__":
    main()
