"""Works the subtarget out from the user's options and those in the log.

What a triple turns on is decided by C++, so it is told from names here: `riscv64` goes with the feature `64bit`, and
`thumbv7m` with `thumb-mode` and `armv7-m`. What the names leave open is in doubt, not off.
"""

import re
from dataclasses import replace
from typing import Final

from td_lsp.analysis.records.reading import read_string
from td_lsp.analysis.records.record import Record
from td_lsp.isel.debugger.conditions.features import FeatureCatalog, Subtarget
from td_lsp.isel.debugger.logs.origin import Origin, plain_name

_WIDE_ARCHITECTURE: Final = re.compile(r"64|v9$|390x$")
_BYTE_ORDER: Final = re.compile(r"(?:el|eb|le|be)$")
_VERSION: Final = re.compile(r"v\d\w*$")
_GENERIC: Final = "generic"


def choose_subtarget(
    catalog: FeatureCatalog, origin: Origin, features: str | None, processor: str | None
) -> tuple[Subtarget, list[str]]:
    """Also returns notes on where the features come from. `features` replaces all that the log says."""
    named = catalog.of_processor(processor) if processor else frozenset()
    if features is not None:
        return Subtarget(catalog, named).changed(features.replace(",", " ").split()), []
    if processor:
        origin = replace(origin, processor=processor, is_complete=origin.is_complete or not origin.features)
    known = [word for word in origin.features if word[1:].lower() in catalog.by_name]
    subtarget, used = _before_features(catalog, origin)
    options = [f"-mtriple={origin.architecture}"] * bool(origin.architecture) + [f"-mcpu={used}"] * bool(used)
    options += [f"-mattr={','.join(known)}"] * bool(known)
    if not options:
        return subtarget, ["No subtarget features were given, so each is unknown."]
    rest = "The attributes of a function can change them." if origin.is_complete and used else "Others are unknown."
    notes = [f"The features are those of {' '.join(options)}. {rest}"]
    if origin.is_complete:
        unknown = [word for word in origin.features if word not in known]
        unknown += [origin.processor] * bool(origin.processor and origin.processor not in catalog.processors)
        notes += [f"These sources do not know the log's {', '.join(unknown)}."] * bool(unknown)
    return subtarget.changed(known), notes


def _before_features(catalog: FeatureCatalog, origin: Origin) -> tuple[Subtarget, str]:
    """Returns what the triple and the processor give, and the name of the processor that was taken."""
    architecture = plain_name(origin.architecture)
    enabled, doubtful = _of_architecture(catalog, architecture) if architecture else (set(), set(catalog.modes))
    processor = origin.processor
    if origin.is_complete and processor in ("", _GENERIC):
        processor = _default_processor(catalog, architecture) if architecture else processor
    if processor in catalog.processors:
        enabled |= catalog.of_processor(processor)
    else:
        processor = ""
    if not processor or not origin.is_complete:
        doubtful |= set(catalog.by_name.values()) - catalog.modes
    return Subtarget(catalog, frozenset(enabled), frozenset(doubtful - enabled)), processor


def _of_architecture(catalog: FeatureCatalog, architecture: str) -> tuple[set[Record], set[Record]]:
    """Returns the features that are on, and those that may be."""
    stems = {mode: read_string(mode, "Name").removesuffix("-mode") for mode in catalog.modes}
    sure = [
        mode for mode, stem in stems.items() if stem == f"{_width(architecture)}bit" or architecture.startswith(stem)
    ]
    possible: list[Record] = []
    if version := _VERSION.search(architecture):
        for name, feature in catalog.by_name.items():
            if found := re.fullmatch(rf"[a-z]*{version[0]}(.*)", plain_name(name)):
                (possible if found[1] else sure).append(feature)
    return catalog.features.implied(sure), catalog.features.implied(possible)


def _default_processor(catalog: FeatureCatalog, architecture: str) -> str:
    """Such as `x86-64` for `x86_64`, `v9` for `sparcv9` and `generic-rv64` for `riscv64`."""
    stem = _BYTE_ORDER.sub("", architecture)
    own = [name for name in catalog.processors if plain_name(name) and stem.endswith(plain_name(name))]
    generic = [name for name in catalog.processors if name.startswith(_GENERIC) and name.endswith(_width(architecture))]
    return [*sorted(own, key=len, reverse=True), *generic, _GENERIC][0]


def _width(architecture: str) -> str:
    return "64" if _WIDE_ARCHITECTURE.search(architecture) else "32"
