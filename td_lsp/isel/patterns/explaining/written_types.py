"""Names a set of types that differs between HwModes as the target's own defs do, such as `XLenVT`."""

from contextlib import suppress

from td_lsp.analysis.faults import Fault
from td_lsp.isel.patterns.types.context import TypeContext
from td_lsp.isel.patterns.types.typesets import TypeSet
from td_lsp.machine.hw_modes import DEFAULT_MODE


def written_types(context: TypeContext, types: TypeSet) -> list[str]:
    """Returns ValueTypeByHwMode defs and plain types that make up just that set, or none if there are no such."""
    lanes = types.meaning.lanes
    if types.meaning.is_simple or DEFAULT_MODE not in lanes or not all(lanes.values()):
        return []
    left = dict(lanes)
    names: list[str] = []
    for record in context.target.program.derived("ValueTypeByHwMode"):
        with suppress(Fault):
            own = {mode: 1 << each.number for mode, each in context.target.type_by_mode(record).items()}
            masks = {mode: own.get(mode, own.get(DEFAULT_MODE, 0)) for mode in {*lanes, *own}}
            fits = all(types.meaning.lane(mode) & mask == mask for mode, mask in masks.items())
            if fits and not record.is_anonymous and any(left[mode] & masks[mode] for mode in left):
                names.append(record.label)
                left = {mode: mask & ~masks[mode] for mode, mask in left.items()}
    everywhere = -1
    rest = 0
    for mode, mask in lanes.items():
        everywhere &= mask
        rest |= left[mode]
    return [] if rest & ~everywhere else names + [each.name for each in context.space.members(rest)]
