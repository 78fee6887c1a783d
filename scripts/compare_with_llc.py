"""Holds `td-lsp select` against llc: each instruction that llc selects must be among our candidates.

    python scripts/compare_with_llc.py LLVM_CHECKOUT [TARGET...] [--llc llc-22]

A release build of llc has no `-debug-only=isel`, but it prints the operands of a node that it cannot select. So each
function is compiled twice: once returning its value, for the instructions, and once passing it to `llvm.pcmarker`,
which no target selects, for the legalised DAG.
"""

import argparse
import json
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

# Each body computes %r from %a, %b, %c and the pointer %p.
FUNCTIONS = {
    "add": "%r = add i32 %a, %b",
    "sub": "%r = sub i32 %a, %b",
    "and": "%r = and i32 %a, %b",
    "or": "%r = or i32 %a, %b",
    "xor": "%r = xor i32 %a, %b",
    "not": "%r = xor i32 %a, -1",
    "negate": "%r = sub i32 0, %a",
    "add_7": "%r = add i32 %a, 7",
    "add_minus_7": "%r = add i32 %a, -7",
    "and_mask": "%r = and i32 %a, 1020",
    "or_5": "%r = or i32 %a, 5",
    "xor_12": "%r = xor i32 %a, 12",
    "shl": "%r = shl i32 %a, %b",
    "shl_5": "%r = shl i32 %a, 5",
    "lshr_3": "%r = lshr i32 %a, 3",
    "ashr_9": "%r = ashr i32 %a, 9",
    "and_not": "%n = xor i32 %b, -1; %r = and i32 %a, %n",
    "or_not": "%n = xor i32 %b, -1; %r = or i32 %a, %n",
    "xnor": "%x = xor i32 %a, %b; %r = xor i32 %x, -1",
    "shift_add": "%s = shl i32 %a, 2; %r = add i32 %s, %b",
    "shared": "%s = add i32 %a, %b; %x = xor i32 %s, %c; %r = sub i32 %x, %s",
    "load": "%r = load i32, ptr %p",
    "load_offset": "%q = getelementptr i32, ptr %p, i32 3; %r = load i32, ptr %q",
    "load_byte": "%v = load i8, ptr %p; %r = zext i8 %v to i32",
    "load_half": "%v = load i16, ptr %p; %r = sext i16 %v to i32",
    "load_add": "%v = load i32, ptr %p; %r = add i32 %v, %a",
    "extend_byte": "%v = trunc i32 %a to i8; %r = sext i8 %v to i32",
    "mul": "%r = mul i32 %a, %b",
    "mul_add": "%m = mul i32 %a, %b; %r = add i32 %m, %c",
    "count_ones": "%r = call i32 @llvm.ctpop.i32(i32 %a)",
    "count_zeros": "%r = call i32 @llvm.ctlz.i32(i32 %a, i1 true)",
    "swap_bytes": "%r = call i32 @llvm.bswap.i32(i32 %a)",
    "rotate": "%r = call i32 @llvm.fshr.i32(i32 %a, i32 %a, i32 7)",
    "less": "%l = icmp slt i32 %a, %b; %r = zext i1 %l to i32",
    "float_add": "%x = bitcast i32 %a to float; %s = fadd float %x, %x; %r = bitcast float %s to i32",
}


@dataclass(frozen=True)
class Machine:
    triple: str
    features: str
    left_out: str = ""
    """Functions that need a call or a store, which the printed operands omit, or the hand-written `Select()`."""


MACHINES = {
    "Lanai": Machine("lanai", "", "mul mul_add float_add extend_byte"),
    "Sparc": Machine("sparc", "+v9,+popc", "float_add"),
    "RISCV": Machine("riscv32", "+m,+f,+zba,+zbb"),
    "AArch64": Machine("aarch64", "+neon,+fp-armv8"),
    "X86": Machine("x86_64", "+64bit-mode,+64bit,+sse2,+cmov,+bmi,+lzcnt,+popcnt"),
}

# These only name registers and their parts. Lowering and ComplexPatterns make them too.
_PLUMBING = {"COPY", "COPY_TO_REGCLASS", "IMPLICIT_DEF", "EXTRACT_SUBREG", "INSERT_SUBREG", "SUBREG_TO_REG"}
_INSTRUCTION = re.compile(r"^ {4}(?:[%$]|dead |early-clobber ).* = (?:[a-z]+ )*([A-Z]\w*)", re.MULTILINE)


def run_llc(llc: str, machine: Machine, body: str, ending: str) -> subprocess.CompletedProcess[str]:
    source = "define i32 @f(i32 %a, i32 %b, i32 %c, ptr %p) {\n" + f"{body}; {ending}".replace("; ", "\n") + "\n}\n"
    options = [f"-mtriple={machine.triple}", f"-mattr={machine.features}", "-stop-after=finalize-isel"]
    command = [llc, *options, "--disable-symbolication"]
    return subprocess.run(command, input=source, capture_output=True, text=True)


def selected_by_llc(llc: str, machine: Machine, body: str) -> list[str]:
    """Returns the target's instructions, in order."""
    done = run_llc(llc, machine, body, "ret i32 %r")
    if done.returncode:
        sys.exit(f"llc failed on `{body}`: {done.stderr}")
    return [name for name in _INSTRUCTION.findall(done.stdout) if name not in _PLUMBING]


def dag_from_llc(llc: str, machine: Machine, name: str, body: str) -> str:
    complaint = run_llc(llc, machine, body, "call void @llvm.pcmarker(i32 %r); ret i32 0").stderr
    operands = re.search(r"Cannot select: .* = PCMarker .*\n((?:.*\n)+?)In function", complaint)
    if not operands:
        sys.exit(f"llc printed no DAG for `{body}`: {complaint}")
    return f"Legalized selection DAG: {name}\n{operands[1]}\n"


def explained_by_us(checkout: Path, target: str, machine: Machine, log: str) -> list[dict[str, Any]]:
    folder = checkout / "llvm/lib/Target" / target
    includes = [f"-I{path}" for path in (folder, checkout / "llvm/include", folder.parent)]
    command = [sys.executable, "-m", "td_lsp", "select", str(folder / f"{target}.td"), *includes, "--dag", "-"]
    options = [f"--features={machine.features}", "--format", "json"]
    done = subprocess.run([*command, *options], input=log, stdout=subprocess.PIPE, text=True, check=True)
    nodes: list[dict[str, Any]] = json.loads(done.stdout)["nodes"]
    return nodes


def compare(llc: str, checkout: Path, target: str) -> list[bool]:
    machine = MACHINES[target]
    functions = {name: body for name, body in FUNCTIONS.items() if name not in machine.left_out.split()}
    log = "".join(dag_from_llc(llc, machine, name, body) for name, body in functions.items())
    explained = explained_by_us(checkout, target, machine, log)
    verdicts = []
    for name, body in functions.items():
        theirs = selected_by_llc(llc, machine, body)
        nodes = [node for node in explained if node["block"] == name]
        at_root = [each for candidate in nodes[0]["candidates"] for each in candidate["instructions"]]
        anywhere = {each for node in nodes for candidate in node["candidates"] for each in candidate["instructions"]}
        missing = [each for each in theirs if each not in anywhere]
        # Where the root is a mere copy, llc's last instruction belongs to an operand.
        agrees = (
            bool(theirs) and not missing and (theirs[-1] in at_root or (bool(at_root) and set(at_root) <= _PLUMBING))
        )
        detail = (
            f"missing: {' '.join(missing)}" if missing else f"candidates at the root: {len(nodes[0]['candidates'])}"
        )
        print(f"{'ok  ' if agrees else 'FAIL'} {target} {name}: llc selects {' '.join(theirs)}; {detail}")
        verdicts.append(agrees)
    return verdicts


def main() -> int:
    parser = argparse.ArgumentParser(description="Holds td-lsp select against llc.")
    parser.add_argument("checkout", type=Path, help="llvm-project, of the same release as llc")
    parser.add_argument("targets", nargs="*", metavar="TARGET", help=f"by default {', '.join(MACHINES)}")
    parser.add_argument("--llc", default="llc-22")
    arguments = parser.parse_args()
    if unknown := set(arguments.targets) - set(MACHINES):
        parser.error(f"no triple is known for {', '.join(sorted(unknown))}")
    verdicts = [
        each for name in arguments.targets or MACHINES for each in compare(arguments.llc, arguments.checkout, name)
    ]
    print(f"{sum(verdicts)} of {len(verdicts)} functions agree")
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
