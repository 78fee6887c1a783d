"""The steps that make instructions, and those that end a pattern."""

from typing import Final

from td_lsp.isel.matcher.encoding import Encoder
from td_lsp.isel.matcher.kind import Kind
from td_lsp.isel.matcher.opcodes import BY_MODE, Form, Opcodes, has_short_forms, has_types_by_mode
from td_lsp.isel.matcher.running import Builder
from td_lsp.isel.matcher.steps import (
    CHAIN,
    GLUE_INPUT,
    GLUE_OUTPUT,
    MEMORY_REFERENCES,
    NOT_VARIADIC,
    EmitNode,
    Finish,
    MorphNode,
)
from td_lsp.releases.matcher import MatcherTraits

FLAGS: Final = {
    0: ("None", "no chain or glue"),
    CHAIN: ("Chain", "a chain"),
    GLUE_INPUT: ("GlueInput", "glue coming in"),
    GLUE_OUTPUT: ("GlueOutput", "glue going out"),
    MEMORY_REFERENCES: ("MemRefs", "the memory operands of the matched nodes"),
}
"""The name of each `OPFL_*`, and what an instruction with it has."""

CAPTURE_DEACTIVATION_SYMBOL: Final = Opcodes(
    "CaptureDeactivationSymbol",
    help="Saves the current node's deactivation symbol, if any, for the next instruction.",
    when=lambda traits: traits.has_deactivation_symbols,
)
COVERAGE: Final = Opcodes("Coverage", help="Prints the pattern that matched, and where it is written.")


def encode_coverage(index: int, out: Encoder) -> None:
    # LLVM counts two bytes for the index, also in the releases that write four.
    macro = "COVERAGE_IDX_VAL" if out.traits.wide_coverage_index else "TARGET_VAL"
    out.byte(COVERAGE.spelt()).write(f"{macro}({index})", 2).wrap()


def _has_resultless_flags(traits: MatcherTraits) -> bool:
    return traits.has_short_forms and traits.resultless_flag_opcodes


def _node_forms(flags: list[int]) -> list[Form]:
    """An opcode may hold the count of results, and with it one of `flags`."""
    by_mode = {"shape": " whose types are entries of `getValueTypeForHwMode()`"}
    forms = [Form(BY_MODE, by_mode, when=has_types_by_mode)]
    for count in range(3):
        shape = f" with {count} result{'' if count == 1 else 's'}"
        forms.append(Form(str(count), {"shape": shape}))
        for flag in flags:
            name, meaning = FLAGS[flag]
            when = has_short_forms if count > 0 or flag == CHAIN else _has_resultless_flags
            forms.append(Form(f"{count}{name}", {"shape": f"{shape} and {meaning}"}, when=when))
    return forms


def _encode_node(node: EmitNode, out: Encoder) -> None:
    if node.instruction.flag("supportsDeactivationSymbol"):
        out.byte(CAPTURE_DEACTIVATION_SYMBOL.spelt()).wrap()
    count = str(len(node.types))
    is_by_mode = any(each.only is None for each in node.types)
    has_one_flag = not is_by_mode and node.fixed_operands == NOT_VARIADIC and node.flags in FLAGS
    holds_flags = has_one_flag and out.short_form(count + FLAGS[node.flags][0])
    holds_count = holds_flags or (not is_by_mode and out.short_form(count))
    if not holds_count:
        out.opcode(BY_MODE if is_by_mode else "")
    out.word(node.instruction.qualified_name())
    if not holds_flags:
        out.byte(_spell_flags(node))
    out.wrap("    ")
    if not holds_count:
        out.byte(count)
    for value_type in node.types:
        if is_by_mode:
            out.type_index(value_type)
        else:
            out.any_type(value_type)
    _encode_operands(node, out)


def _encode_operands(node: EmitNode, out: Encoder) -> None:
    out.byte(f"{len(node.slots)}/*#Ops*/" if out.options.comments else str(len(node.slots)))
    if not out.traits.has_operand_lists:
        for slot in node.slots:
            out.unsigned(slot)
    elif node.slots:
        out.unsigned(out.side.operands.offset(node.slots))
        if out.options.comments:
            out.code += f" /*{' '.join([f'#{slot}' for slot in node.slots])}*/"


def _spell_flags(node: EmitNode) -> str:
    names = [words[0] for flag, words in FLAGS.items() if node.flags & flag]
    if node.fixed_operands != NOT_VARIADIC:
        names.append(f"Variadic{node.fixed_operands}")
    return "|OPFL_".join(["0", *names])


def _make_node(node: EmitNode, builder: Builder, is_morphed: bool) -> None:
    builder.make_node(node.instruction, node.types, node.slots, node.flags, node.fixed_operands, is_morphed)


EMIT_NODE: Final[Kind[EmitNode]] = Kind(
    "EmitNode",
    help="Makes an instruction{shape}. Its results go to the next free slots. "
    "Its result types and the slots of its operands follow, or their place in `OperandLists`.",
    forms=_node_forms([0, CHAIN]),
    encode=_encode_node,
    emit=lambda step, builder: _make_node(step, builder, is_morphed=False),
    says=lambda step, _: f"make the instruction {step.instruction.record.label}",
)

MORPH_NODE: Final[Kind[MorphNode]] = Kind(
    "MorphNodeTo",
    help="Turns the root into an instruction{shape}, which ends the match. "
    "Its result types and the slots of its operands follow, or their place in `OperandLists`.",
    forms=_node_forms([0, CHAIN, GLUE_INPUT, GLUE_OUTPUT]),
    encode=lambda step, out: _encode_node(step.node, out),
    emit=lambda step, builder: _make_node(step.node, builder, is_morphed=True),
    says=lambda step, _: f"turn the node into {step.node.instruction.record.label}",
)


def _encode_completion(step: Finish, out: Encoder) -> None:
    out.opcode().byte(str(len(step.slots)))
    for slot in step.slots:
        out.unsigned(slot)


COMPLETE_MATCH: Final[Kind[Finish]] = Kind(
    "CompleteMatch",
    help="Replaces the root's results with the values in the given slots, which ends the match.",
    encode=_encode_completion,
    emit=lambda step, builder: builder.replace_root(step.slots),
    says=lambda step, _: "replace the node's results",
)
