"""The steps that make the operands and the chain of a pattern's result."""

from typing import Final

from td_lsp.analysis.records.record import Record
from td_lsp.isel.matcher.encoding import LARGEST_BYTE, Encoder
from td_lsp.isel.matcher.kind import CAN, Kind
from td_lsp.isel.matcher.kinds.checks import NEEDED_ELSEWHERE
from td_lsp.isel.matcher.opcodes import BY_MODE, Form, Opcodes, by_mode, has_short_forms, numbered, typed
from td_lsp.isel.matcher.steps import (
    ApplyTransform,
    CopyToRegister,
    EmitValue,
    Step,
)
from td_lsp.machine.target import qualified_name
from td_lsp.releases.matcher import MatcherTraits

EMIT_STRING_INTEGER: Final = Opcodes(
    "EmitStringInteger",
    help="Makes a target constant of {type} from the name of a register class or a subregister index, "
    "in the next free slot.",
    forms=typed("", [32]),
    when=lambda traits: traits.has_string_integers,
)


def _encode_integer(step: EmitValue, out: Encoder) -> None:
    value, name = (step.number, "") if step.symbol is None else _enumerator(step.symbol, out)
    is_named = name != "" and value <= out.traits.largest_named_symbol
    if is_named and EMIT_STRING_INTEGER.has_form("32", out.traits):
        out.byte(EMIT_STRING_INTEGER.spelt("32"))
    elif is_named and out.traits.has_string_integers:
        out.byte(EMIT_STRING_INTEGER.spelt()).any_type(step.type)
    elif step.type.only is None or not out.short_form(step.type.only.name.removeprefix("i")):
        out.opcode_with_type(step.type)
    if is_named:
        out.byte(name)
    else:
        out.signed(value)


def _has_bare_widths(traits: MatcherTraits) -> bool:
    return traits.has_short_forms and not traits.integer_opcodes_name_type


def _enumerator(symbol: Record, out: Encoder) -> tuple[int, str]:
    target = out.target
    if symbol.derives("SubRegIndex"):
        return target.index_number(symbol), qualified_name(symbol)
    return target.class_number(symbol) if out.options.numbers_classes else 0, target.class_id_name(symbol)


def _unless_in_code(step: EmitValue) -> str:
    symbol = step.symbol
    return "" if symbol is None or "::" + symbol.name in step.code else symbol.name


EMIT_INTEGER: Final[Kind[EmitValue]] = Kind(
    "EmitInteger",
    help="Makes a target constant of {type}, in the next free slot.",
    forms=[
        *typed("I", [8, 16, 32, 64], when=lambda traits: traits.integer_opcodes_name_type),
        *typed("", [8, 16, 32, 64], when=_has_bare_widths),
        by_mode(),
        by_mode("0"),
    ],
    encode=_encode_integer,
    note=_unless_in_code,
    emit=lambda step, builder: builder.make_integer(step.type, step.number, step.symbol),
    says=lambda step, _: f"make the operand {step.symbol.label if step.symbol else str(step.number)}",
)


def _encode_register(step: EmitValue, out: Encoder) -> None:
    register = step.symbol
    if register is not None and out.target.register_number(register) > LARGEST_BYTE:
        out.opcode((BY_MODE if step.type.only is None else "") + "2").any_type(step.type).word(qualified_name(register))
    else:
        out.opcode_with_type(step.type).byte(out.traits.no_register if register is None else qualified_name(register))


EMIT_REGISTER: Final[Kind[EmitValue]] = Kind(
    "EmitRegister",
    help="Makes an operand of {type} for the given physical register, in the next free slot. 0 is no register.",
    forms=[*typed("I", [32, 64]), Form("2"), by_mode(), by_mode("2")],
    encode=_encode_register,
    note=lambda step: _unless_in_code(step) if step.symbol else "zero_reg",
    emit=lambda step, builder: builder.make_register(step.type, step.symbol),
    says=lambda step, _: f"make the operand {step.symbol.label if step.symbol else 'zero_reg'}",
)

CONVERT_TO_TARGET: Final[Kind[Step]] = Kind(
    "EmitConvertToTarget",
    help="Turns the constant in slot {number} into a target constant, in the next free slot, "
    "so that it is not selected again.",
    forms=numbered(),
    encode=lambda step, out: out.opcode_with_number(step.number),
    emit=lambda step, builder: builder.convert_to_target(step.number),
    says=lambda step, _: f"turn slot #{step.number} into a target constant",
)


def _encode_merge(step: Step, out: Encoder) -> None:
    if not (len(step.slots) == 1 and out.short_form(f"1_{step.slots[0]}")):
        out.opcode().slot_bytes(step.slots)


MERGE_CHAINS: Final[Kind[Step]] = Kind(
    "EmitMergeInputChains",
    help="Joins the chains that come into the nodes in {slots}, to be the chain of the result. "
    "It fails if that would make a cycle.",
    forms=[Form(f"1_{slot}", {"slots": f"slot {slot}"}) for slot in range(3)],
    encode=_encode_merge,
    decide=lambda step, subject: subject.can_merge_chains(step.slots),
    emit=lambda step, builder: builder.merge_chains(step.slots),
    subject_slot=lambda step: step.slots[-1],
    says=lambda step, _: "merge the chains of the matched nodes",
    verb=CAN,
    wants=lambda step, _: "share one chain with the rest of the match",
    instead=lambda step, _: NEEDED_ELSEWHERE,
)


def _encode_copy(step: CopyToRegister, out: Encoder) -> None:
    if out.target.register_number(step.register) > LARGEST_BYTE:
        out.opcode("TwoByte" if out.has_form("TwoByte") else "2")
        out.byte(str(step.number)).word(qualified_name(step.register))
    elif not out.traits.has_short_forms:
        out.opcode().byte(str(step.number)).byte(qualified_name(step.register))
    else:
        out.opcode_with_number(step.number).byte(qualified_name(step.register))


COPY_TO_REGISTER: Final[Kind[CopyToRegister]] = Kind(
    "EmitCopyToReg",
    help="Copies the value in slot {number} to the given physical register, glued to the next instruction.",
    forms=[
        *numbered(),
        Form("TwoByte", when=has_short_forms),
        # Until it stood for slot 2, this meant a register of two bytes.
        Form("2", when=lambda traits: not traits.has_short_forms),
    ],
    encode=_encode_copy,
    emit=lambda step, builder: builder.copy_to_register(step.number, step.register),
    says=lambda step, _: f"copy slot #{step.number} to {step.register.label}",
)

TRANSFORM: Final[Kind[ApplyTransform]] = Kind(
    "EmitNodeXForm",
    help="Runs the given SDNodeXForm of `RunSDNodeXForm()` on the given slot, into the next free slot.",
    encode=lambda step, out: out.opcode().byte(str(step.callback)).byte(str(step.number)),
    note=lambda step: step.transform.record.name,
    emit=lambda step, builder: builder.apply_transform(step.transform, step.number),
    says=lambda step, _: f"apply {step.transform.record.label} to slot #{step.number}",
)
