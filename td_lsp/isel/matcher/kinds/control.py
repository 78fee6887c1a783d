"""The steps that branch, move through the DAG and record values."""

from typing import Final

from td_lsp.isel.matcher.kind import Kind
from td_lsp.isel.matcher.opcodes import Children, always, has_short_forms, numbered
from td_lsp.isel.matcher.running import Cursor
from td_lsp.isel.matcher.steps import Branch, Step

SCOPE: Final[Kind[Branch]] = Kind(
    "Scope",
    help="Tries its children in order. Each starts with its length, and a failure inside one goes on "
    "with the next, forgetting what was recorded in between. A zero ends the list.",
    says=lambda step, _: f"try {len(step.arms)} alternatives in turn",
)

SWITCH_OPCODE: Final[Kind[Branch]] = Kind(
    "SwitchOpcode",
    help="Runs the case for the current node's opcode, and fails if there is none. "
    "Each case starts with its length and its opcode. A zero ends the list.",
    says=lambda step, _: f"choose among {len(step.arms)} cases by the node's opcode",
)

SWITCH_TYPE: Final[Kind[Branch]] = Kind(
    "SwitchType",
    help="Runs the case for the current value's type, and fails if there is none. "
    "Each case starts with its length and its type. A zero ends the list.",
    says=lambda step, _: f"choose among {len(step.arms)} cases by the node's type",
)

MOVE_CHILD: Final[Kind[Step]] = Kind(
    "MoveChild",
    help="Makes operand {number} of the current node the current node. A chain counts as operand 0.",
    forms=numbered(always),
    encode=lambda step, out: out.opcode_with_number(step.number),
    act=lambda step, cursor: cursor.descend(step.number),
    says=lambda step, _: f"go to operand {step.number}",
)


def _move_to_sibling(step: Step, cursor: Cursor) -> None:
    cursor.ascend()
    cursor.descend(step.number)


MOVE_SIBLING: Final[Kind[Step]] = Kind(
    "MoveSibling",
    help="Makes operand {number} of the parent the current node.",
    forms=numbered(),
    when=has_short_forms,
    encode=lambda step, out: out.opcode_with_number(step.number),
    act=_move_to_sibling,
    says=lambda step, _: f"go to operand {step.number} of the parent",
)

MOVE_PARENT: Final[Kind[Step]] = Kind(
    "MoveParent",
    help="Goes back to the node that the last move came from.",
    act=lambda step, cursor: cursor.ascend(),
    says=lambda step, _: "go back to the parent",
)

RECORD: Final[Kind[Step]] = Kind(
    "RecordNode",
    help="Saves {node} in the next free slot, for later checks and for the result's operands.",
    children=Children("RecordChild{}", 0, 7),
    note=lambda step: f"#{step.number} = {step.text}",
    is_passable=True,
    act=lambda step, cursor: cursor.record(),
    says=lambda step, _: f"record {step.place} in slot #{step.number}",
)

RECORD_MEMORY: Final[Kind[Step]] = Kind(
    "RecordMemRef",
    help="Saves the current node's memory operands, for an instruction with `OPFL_MemRefs`.",
    act=lambda step, cursor: cursor.record_memory(),
    says=lambda step, _: "record the node's memory operand",
)

CAPTURE_GLUE: Final[Kind[Step]] = Kind(
    "CaptureGlueInput",
    help="Saves the glue that comes into the current node, if there is any, for an instruction with `OPFL_GlueInput`.",
    act=lambda step, cursor: cursor.capture_glue(),
    says=lambda step, _: "record the node's glue operand",
)
