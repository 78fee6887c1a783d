"""What a log says of the run that made it: the target, and the options in its `Program arguments`."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Final

_ARGUMENTS: Final = re.compile(r"Program arguments: *(.*)")
_WORD: Final = re.compile(r'"((?:[^"\\]|\\.)*)"|(\S+)')
_LLC: Final = re.compile(r"(?:^|[/\\])llc[^/\\]*$")
_PASS: Final = re.compile(r"Running pass '(\S{1,40}) (?:DAG->DAG )?(?:Pattern )?Instruction Selection")
_NAMESPACE: Final = re.compile(r"= (\w{1,40})ISD::")
_INTRINSIC_PREFIX: Final = re.compile(r"(?:intrinsic %|= )llvm\.(\w{1,40})\.")
_NO_ALPHANUMERIC: Final = re.compile(r"[^a-z0-9]")


@dataclass(frozen=True)
class Origin:
    architecture: str = ""
    """The first part of the triple."""
    processor: str = ""
    features: tuple[str, ...] = ()
    """Each with its sign, in the order in which they apply."""
    is_complete: bool = False
    """llc and `clang -cc1` name all features that were asked for. clang's driver works most of them out later."""
    selector: str = ""
    """The target as its selection pass calls it."""
    prefixes: tuple[str, ...] = ()
    """Of the target's own nodes and intrinsics."""

    def likeness(self, name: str) -> int:
        """How sure it is that the log is of a target with this name. 0 if nothing points to it."""
        wanted, architecture = plain_name(name), plain_name(self.architecture)
        clues = [
            wanted == architecture,
            wanted == plain_name(self.selector),
            wanted in map(plain_name, self.prefixes),
            architecture.startswith(wanted),
        ]
        return len(clues) - clues.index(True) if wanted and any(clues) else 0


def plain_name(name: str) -> str:
    """`RISC-V` is `riscv`, and `x86_64` is `x86-64`."""
    return _NO_ALPHANUMERIC.sub("", name.lower())


def read_origin(text: str) -> Origin:
    runs = (_read_arguments(found[1]) for found in _ARGUMENTS.finditer(text))
    origin = max(runs, key=lambda run: run.is_complete, default=Origin())
    selector = _PASS.search(text)
    prefixes = dict.fromkeys(_NAMESPACE.findall(text) + _INTRINSIC_PREFIX.findall(text))
    return replace(origin, selector=selector[1] if selector else "", prefixes=tuple(prefixes))


def _read_arguments(line: str) -> Origin:
    words = [quoted or bare for quoted, bare in _WORD.findall(line) if bare != "-Xclang"]
    if "-cc1" in words:
        return _named_in_full(_last(words, "triple"), _last(words, "target-cpu"), _values(words, "target-feature"))
    if (words and _LLC.search(words[0])) or _last(words, "mtriple") or _last(words, "mattr"):
        triple = _last(words, "mtriple") or _last(words, "march").replace("-", "_")
        return _named_in_full(triple, _last(words, "mcpu"), _values(words, "mattr"))
    return _of_driver(words)


def _named_in_full(triple: str, processor: str, lists: Iterator[str]) -> Origin:
    names = [name for each in lists for name in each.split(",") if name]
    features = tuple(name if name[0] in "+-" else f"+{name}" for name in names)
    # Without any of these, the module and its functions say what is compiled for.
    return Origin(triple.partition("-")[0], processor, features, is_complete=bool(triple or processor or features))


def _of_driver(words: Sequence[str]) -> Origin:
    """Returns whatever may name a feature, as in `-march=armv8-a+crc`, `-march=rv64gc_zba` and `-mno-avx`."""
    features = []
    for value in (_last(words, "march"), _last(words, "mcpu")):
        for name in re.split(r"[+_]", value)[1:]:
            features.append(f"-{name[2:]}" if name.startswith("no") else f"+{name}")
    for word in words:
        if word.startswith("-m") and "=" not in word:
            features.append(f"-{word[5:]}" if word.startswith("-mno-") else f"+{word[2:]}")
    processor = (_last(words, "mcpu") or _last(words, "march")).partition("+")[0]
    return Origin(_last(words, "target").partition("-")[0], processor, (*features, *_values(words, "target-feature")))


def _values(words: Sequence[str], option: str) -> Iterator[str]:
    """An option has one dash or two, and its value follows `=` or a space."""
    for word, following in pairwise([*words, ""]):
        name, equals, value = word.partition("=")
        if name in (f"-{option}", f"--{option}"):
            yield value if equals else following


def _last(words: Sequence[str], option: str) -> str:
    return ["", *_values(words, option)][-1]
