"""SDNode properties, as bits of a mask."""

from typing import Final

from td_lsp.analysis.records.reading import read_records
from td_lsp.analysis.records.record import Record
from td_lsp.base.rules.target import INVALID_NODE
from td_lsp.machine.operators.extensions import Extension, extension_of
from td_lsp.machine.rejection import rejection

COMMUTATIVE: Final = 1 << 0
ASSOCIATIVE: Final = 1 << 1
HAS_CHAIN: Final = 1 << 2
OUT_GLUE: Final = 1 << 3
IN_GLUE: Final = 1 << 4
OPT_IN_GLUE: Final = 1 << 5
MAY_STORE: Final = 1 << 6
MAY_LOAD: Final = 1 << 7
SIDE_EFFECT: Final = 1 << 8
MEM_OPERAND: Final = 1 << 9
VARIADIC: Final = 1 << 10
WANTS_ROOT: Final = 1 << 11
WANTS_PARENT: Final = 1 << 12

_SHARED: Final = {
    "SDNPHasChain": HAS_CHAIN,
    "SDNPOptInGlue": OPT_IN_GLUE,
    "SDNPMayStore": MAY_STORE,
    "SDNPMayLoad": MAY_LOAD,
    "SDNPSideEffect": SIDE_EFFECT,
    "SDNPMemOperand": MEM_OPERAND,
    "SDNPVariadic": VARIADIC,
}
_OF_NODES: Final = {
    "SDNPCommutative": COMMUTATIVE,
    "SDNPAssociative": ASSOCIATIVE,
    "SDNPOutGlue": OUT_GLUE,
    "SDNPInGlue": IN_GLUE,
    **_SHARED,
}
_WITH_WANTS: Final = {**_SHARED, "SDNPWantRoot": WANTS_ROOT, "SDNPWantParent": WANTS_PARENT}


def operator_properties(record: Record, extensions: list[Extension]) -> int:
    """Reads the properties of an SDNode or an intrinsic, and adds a fork's own to `extensions`."""
    return _mask(record, _OF_NODES, "Unknown", "node", extensions)


def complex_pattern_properties(record: Record, wants_are_properties: bool, extensions: list[Extension]) -> int:
    return _mask(record, _WITH_WANTS if wants_are_properties else _SHARED, "Unsupported", "ComplexPattern", extensions)


def _mask(record: Record, allowed: dict[str, int], verdict: str, kind: str, extensions: list[Extension]) -> int:
    mask = 0
    for stated in read_records(record, "Properties"):
        bit = allowed.get(stated.name)
        if bit is not None:
            mask |= bit
            continue
        is_known = stated.name in _OF_NODES or stated.name in _WITH_WANTS
        extension = None if is_known else extension_of(stated, "SDNodeProperty", "node property")
        if extension is None:
            message = f"{verdict} SD Node property '{stated.label}' on {kind} '{record.label}'"
            note = f"A {kind} can have: {', '.join(allowed)}."
            raise rejection(INVALID_NODE, record, record.span_of("Properties"), message, notes=(note,))
        extensions.append(extension)
    return mask
