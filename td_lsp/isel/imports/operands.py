"""Whether GlobalISel can emit an operand of a result that is no instruction."""

from typing import Final

from td_lsp.analysis.faults import Fault
from td_lsp.analysis.records.reading import read_string
from td_lsp.isel.imports import obstacles, refusals
from td_lsp.isel.imports.attempt import Attempt
from td_lsp.isel.patterns.trees import kinds
from td_lsp.isel.patterns.trees.tree import PatternNode

_COPIED_LEAVES: Final = frozenset([kinds.REGISTER_CLASS, kinds.REGISTER_OPERAND, kinds.CLASS_BY_MODE, kinds.VALUE_TYPE])
_FIXED_LEAVES: Final = frozenset([kinds.INTEGER, kinds.REGISTER, kinds.SUBREGISTER_INDEX])


def emit_operand(attempt: Attempt, node: PatternNode) -> None:
    if not attempt.traits.renders_by_name:
        _emit_by_kind(attempt, node)
    elif node.name:
        _emit_matched(attempt, node)
    elif node.operator.kind == kinds.TRANSFORM:
        _emit_transformed(attempt, node)
    elif node.operator.kind == kinds.UNDEFINED_INPUT:
        attempt.need_machine_type(node)
    elif node.operator.kind not in _FIXED_LEAVES and node.operator.kind != kinds.ZERO_REGISTER:
        raise obstacles.unrenderable(node)


def _emit_by_kind(attempt: Attempt, node: PatternNode) -> None:
    kind = node.operator.kind
    if kind == kinds.TRANSFORM:
        _emit_transformed(attempt, node)
    elif kind == kinds.BARE_NAME:
        if all(child.name != node.name for child in attempt.source.children):
            raise obstacles.unknown_name(node)
        attempt.need_operand(node)
    elif kind != kinds.INTEGER:
        if node.is_leaf:
            attempt.need_machine_type(node)
        if kind not in _FIXED_LEAVES:
            _emit_matched(attempt, node)


def _emit_matched(attempt: Attempt, node: PatternNode) -> None:
    """Takes what the source matched under the node's name."""
    kind, word = node.operator.kind, node.operator.word
    if kind in _COPIED_LEAVES:
        attempt.need_operand(node)
    elif kind == kinds.BARE_NAME:
        if node.name not in attempt.operands:
            raise obstacles.unknown_name(node)
    elif kind == kinds.COMPLEX_LEAF:
        if node.operator.record not in attempt.equivalents.complex_patterns:
            raise obstacles.no_complex_matcher(node)
        if node.name not in attempt.operands:
            raise Fault(refusals.unmatched_operand(node))
    elif kind == kinds.SDNODE and (word == "imm" or word == "fpimm"):
        attempt.need_instruction(node)
    elif kind == kinds.SDNODE and _is_copied_node(attempt, node):
        attempt.need_operand(node)
    else:
        raise obstacles.unrenderable(node)


def _is_copied_node(attempt: Attempt, node: PatternNode) -> bool:
    word = node.operator.word
    return word == "timm" or attempt.is_block(node) or (word == "tframeindex" and attempt.traits.renders_frame_indexes)


def _emit_transformed(attempt: Attempt, node: PatternNode) -> None:
    """The renderer is given what the operand's name stands for. Whatever else the operand says is passed over."""
    transform = node.operator.transform
    renderer = None if transform is None else attempt.equivalents.transforms.get(transform.record)
    if transform is None or renderer is None:
        raise obstacles.no_renderer(node)
    if transform.node.name == "timm":
        attempt.need_operand(node.children[0])
    else:
        attempt.need_instruction(node.children[0])
    if not renderer.derives("GICustomOperandRenderer"):
        try:
            read_string(renderer, "RendererFn")
        except Fault as missing:
            attempt.errors.append(missing.diagnostic)
