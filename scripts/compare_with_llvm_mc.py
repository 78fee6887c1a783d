"""Holds `td-lsp find --encoding` against llvm-mc: the instruction that it decodes must be among ours.

    python scripts/compare_with_llvm_mc.py LLVM_CHECKOUT [TARGET...] [--llvm-mc llvm-mc-22] [--count 1000] [--seed 1]

The words are random, and not made from the target's encodings. Those that llvm-mc can't decode are not counted.
"""

import argparse
import gc
import random
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from td_lsp.base.deep_stack import call_with_deep_stack
from td_lsp.cli.find import load_target
from td_lsp.cli.options import open_project
from td_lsp.ide.search.results import Skipped
from td_lsp.ide.search.words import WordIndex, parse_words
from td_lsp.machine.target import Target

_INSTRUCTION = re.compile(r"<MCInst #\d+ (\w+)")
_REFUSAL = re.compile(r"<stdin>:(\d+):\d+: \w+: invalid instruction encoding")
_WORDS_A_RUN = 5000
_MOST_RUNS = 20


@dataclass(frozen=True)
class Machine:
    triple: str
    features: str
    is_big_endian: bool = False
    has_short_words: bool = False


MACHINES = {
    "Sparc": Machine("sparcv9", "+v9,+vis,+vis2,+vis3,+crypto,+osa2011", is_big_endian=True),
    "AArch64": Machine("aarch64", "+all"),
    "RISCV": Machine("riscv64", "+m,+a,+f,+d,+c,+v,+zba,+zbb,+zbs,+zfh,+zcb", has_short_words=True),
}


def random_bytes(machine: Machine, generator: random.Random) -> bytes:
    word = generator.getrandbits(32)
    if not machine.has_short_words:
        return word.to_bytes(4, "big" if machine.is_big_endian else "little")
    # RISC-V's lowest bits tell the length: 11 starts four bytes, and 11111 more than that.
    if generator.random() < 0.1 and word & 3 != 3:
        return (word & 0xFFFF).to_bytes(2, "little")
    return (word & ~4 | 3 if word & 0x1C == 0x1C else word | 3).to_bytes(4, "little")


def disassemble(tool: str, machine: Machine, words: list[bytes]) -> list[tuple[bytes, str]]:
    """Returns the words that llvm-mc decodes, each with its instruction. Brackets keep it from reading across words."""
    lines = "".join(f"[{' '.join(f'0x{byte:02x}' for byte in word)}]\n" for word in words)
    command = [tool, "--disassemble", "--show-inst", f"-triple={machine.triple}", f"-mattr={machine.features}"]
    done = subprocess.run(command, input=lines, capture_output=True, text=True, check=False)
    refused = {int(line) for line in _REFUSAL.findall(done.stderr)}
    decoded = [word for line, word in enumerate(words, 1) if line not in refused]
    names = _INSTRUCTION.findall(done.stdout)
    if len(names) != len(decoded):
        sys.exit(f"llvm-mc printed {len(names)} instructions for {len(decoded)} words:\n{done.stderr[-500:]}")
    return list(zip(decoded, names, strict=True))


def compare(target: Target, name: str, tool: str, count: int, seed: int) -> bool:
    machine, generator = MACHINES[name], random.Random(seed)
    cases: list[tuple[bytes, str]] = []
    for _ in range(_MOST_RUNS):
        if len(cases) < count:
            cases += disassemble(tool, machine, [random_bytes(machine, generator) for _ in range(_WORDS_A_RUN)])
    index = WordIndex(target, Skipped())
    among = first = 0
    for word, theirs in cases[:count]:
        written = (word if machine.is_big_endian else word[::-1]).hex()
        ours = [hit.instruction for hit in index.find(parse_words(f"0x{written}")[0])]
        among += theirs in ours
        first += ours[:1] == [theirs]
        if theirs not in ours:
            print(f"0x{written}: llvm-mc decodes {theirs}, but we find {', '.join(ours) or 'nothing'}")
    distinct = len({theirs for _, theirs in cases[:count]})
    print(f"{name}: {among} of {count} words have their instruction among ours, {first} first; {distinct} instructions")
    return among == count


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("targets", nargs="*", metavar="TARGET", help=f"of {', '.join(MACHINES)} (default: all)")
    parser.add_argument("--llvm-mc", default="llvm-mc")
    parser.add_argument("--count", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.targets if name not in MACHINES]:
        parser.error(f"unknown target {unknown[0]}")
    gc.disable()
    verdicts = []
    for name in arguments.targets or MACHINES:
        folder = arguments.checkout / "llvm" / "lib" / "Target" / name
        includes = [str(folder), str(arguments.checkout / "llvm" / "include")]
        options = argparse.Namespace(include_dirs=includes, defines=[], llvm_version=None)
        target, _ = load_target(open_project(options, str(folder / f"{name}.td")))
        verdicts.append(compare(target, name, arguments.llvm_mc, arguments.count, arguments.seed))
    return int(not all(verdicts))


if __name__ == "__main__":
    sys.exit(call_with_deep_stack(main))
