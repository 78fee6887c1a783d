"""Compares decoding conflicts with llvm-tblgen's, on random tables: python -m fuzz.decoder_tables VERSION FIRST LAST.

Each table has a namespace of its own, so one run of llvm-tblgen judges hundreds.
"""

import re
import sys
from random import Random

from tests.support.backends import errors_of
from tests.support.encodings import tiny
from tests.support.reference import Verdict, run_tblgen

_STYLES = ("plain", "modes", "variable", "reversed", "wide")
_MODES = ("DefaultMode", "M1", "M2")
_TABLE = re.compile(r"\b[a-z]\d+_t(\d+)\b")


def _bits(random: Random, width: int, openness: float) -> list[str]:
    """Fixed and open bits come in stretches, as fields do."""
    bits: list[str] = []
    while len(bits) < width:
        is_open = random.random() < openness
        bits += ["?" if is_open else random.choice("001") for _ in range(random.randint(1, 3))]
    return bits[:width]


def _fields(random: Random, style: str, openness: float) -> str:
    """Returns the body of an InstructionEncoding."""
    if style == "variable":
        bits = _bits(random, random.choice((4, 6, 8)), openness)
        items = ", ".join(['(operand "$x", 1)' if bit == "?" else f"0b{bit}" for bit in bits])
        return f"dag Inst = (ascend {items}); let Size = {random.choice((0, 1, 1, 1))};"
    bits = _bits(random, 8, openness)
    if style == "wide":
        return f"let Size = 10; bits<80> Inst = 0; let Inst{{66-63, 3-0}} = {{{', '.join(bits)}}};"
    soft = ["1" if bit != "?" and style == "plain" and random.random() < 0.1 else "0" for bit in bits]
    return f"let Size = 1; bits<8> Inst = {{{', '.join(bits)}}}; bits<8> SoftFail = 0b{''.join(soft)};"


def _table(random: Random, number: int, style: str, has_additional: bool) -> str:
    openness = random.uniform(0.2, 0.6)
    common = f'let DecoderNamespace = "N{number}"; let DecoderMethod = "decode";'
    lines = []
    for index in random.sample(range(12), random.choice((2, 3, 3, 3, 4, 5, 7))):
        name = f"i{index}_t{number}"
        if style == "modes" and random.random() < 0.3:
            modes = random.sample(_MODES, random.randint(1, 2))
            words = [f"e{index}{position}_t{number}" for position in range(len(modes))]
            lines += [f"def {w} : InstructionEncoding {{ {common} {_fields(random, style, openness)} }}" for w in words]
            lines.append(f"def {name} : ByMode<[{', '.join(modes)}], [{', '.join(words)}]>;")
        else:
            lines.append(f"def {name} : I<(ins G:$x)> {{ {common} {_fields(random, style, openness)} }}")
        if has_additional and random.random() < 0.15:
            fields = _fields(random, style, openness)
            lines.append(f"def a{index}_t{number} : AdditionalEncoding<{name}> {{ {common} {fields} }}")
    return "\n".join(lines) + "\n"


def differences(seed: int, version: int, tables: int) -> tuple[int, list[str]]:
    """Returns how many tables llvm-tblgen refuses, and the text of each on which td-lsp disagrees."""
    random = Random(seed)
    style = _STYLES[seed % len(_STYLES)]
    flags = "-gen-disassembler"
    if style == "modes":
        flags += f" --suppress-per-hwmode-duplicates=O{seed % 3}"
    # Before LLVM 22, additional encodings of variable length overrun a buffer.
    has_additional = style != "reversed" and (style != "variable" or version >= 22)
    texts = [_table(random, number, style, has_additional) for number in range(tables)]
    text = tiny("".join(texts), version, little_endian=style == "reversed")
    # LLVM 21 stops at the first conflict. So 20, which only prints them, lists them, and 21 must accept the rest.
    run = run_tblgen(text, *flags.split(), version=20 if version == 21 else version)
    assert run.verdict is not Verdict.CRASHED, run.messages
    theirs = set(_TABLE.findall(run.messages))
    if version == 21:
        rest = "".join([table for number, table in enumerate(texts) if str(number) not in theirs])
        run = run_tblgen(tiny(rest, version, little_endian=style == "reversed"), *flags.split(), version=version)
        assert run.verdict is Verdict.ACCEPTED, run.messages
    errors = errors_of(text, flags, version)
    assert all(error.rule.code == "decoding-conflict" for error in errors), errors[0].message
    ours = {number for error in errors for number in _TABLE.findall(error.message)}
    return len(theirs), [texts[int(number)] for number in sorted(theirs ^ ours)]


def main(version: int, first: int, last: int, tables: int = 300) -> int:
    failures = 0
    for seed in range(first, last + 1):
        conflicts, wrong = differences(seed, version, tables)
        print(f"seed {seed}: {conflicts} of {tables} tables conflict, {len(wrong)} differ", *wrong[:1], sep="\n")
        failures += len(wrong)
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
