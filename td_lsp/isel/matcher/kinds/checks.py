"""The steps that test a node, and fail the alternative if it does not pass."""

from typing import Final

from td_lsp.isel.matcher.encoding import Encoder
from td_lsp.isel.matcher.kind import CAN, HAS, Kind, Route
from td_lsp.isel.matcher.opcodes import BY_MODE, Children, Form, by_mode, has_types_by_mode, typed
from td_lsp.isel.matcher.running import Subject
from td_lsp.isel.matcher.steps import OpcodeCheck, Step, TypeCheck
from td_lsp.isel.patterns.trees import kinds as node_kinds
from td_lsp.isel.patterns.trees.printing import integer_of

NEEDED_ELSEWHERE: Final = "it, or a node above it, is also needed elsewhere"


def _other_operation(_step: Step, subject: Subject) -> str:
    name = subject.operation_name()
    return name and f"it is {name}"


CHECK_OPCODE: Final[Kind[OpcodeCheck]] = Kind(
    "CheckOpcode",
    help="Fails unless the current node has the given opcode.",
    encode=lambda step, out: out.opcode().word(step.text),
    is_pure_check=True,
    is_selective=True,
    decide=lambda step, subject: subject.is_a(step.text),
    covers=True,
    wants=lambda step, _: step.text,
    instead=_other_operation,
)


CHECK_UNDEF: Final[Kind[Step]] = Kind(
    "CheckUndef",
    help="Fails unless the current node is `undef` or `poison`.",
    when=lambda traits: traits.has_undef_check,
    is_pure_check=True,
    decide=lambda step, subject: subject.is_a("ISD::UNDEF") or subject.is_a("ISD::POISON"),
    covers=True,
    is_looked_ahead=False,
    wants=lambda step, _: "undef or poison",
    instead=_other_operation,
)


def _encode_type_check(step: TypeCheck, out: Encoder) -> None:
    if step.number == 0:
        out.opcode_with_type(step.type)
    else:
        out.opcode("Res" + (BY_MODE if step.type.only is None else "")).byte(str(step.number)).any_type(step.type)


def _wanted_type(step: TypeCheck, route: Route) -> str:
    is_pointer = step.type.is_one_of("iPTR", "cPTR", "pAny")
    wanted = "the pointer type" if is_pointer else f"type {step.type.words(route.printed_type)}"
    return f"{wanted} in result {step.number}" if step.number else wanted


CHECK_TYPE: Final[Kind[TypeCheck]] = Kind(
    "CheckType",
    help="Fails unless {node} has {type}. `iPTR` means the type of a pointer.",
    forms=[
        *typed("I", [32, 64]),
        Form("Res", help="Fails unless the given result of the current node has the given type.", on_children=False),
        by_mode(),
        by_mode("0"),
        Form(
            "Res" + BY_MODE,
            help="Fails unless the given result has the type at the given entry of `getValueTypeForHwMode()`.",
            when=has_types_by_mode,
            on_children=False,
        ),
    ],
    children=Children("CheckChild{}Type", 0, 7),
    encode=_encode_type_check,
    is_pure_check=True,
    is_selective=True,
    decide=lambda step, subject: subject.has_type(step.type, step.number),
    verb=HAS,
    wants=_wanted_type,
    instead=lambda step, subject: f"it has {subject.type_name(step.number)}",
)

CHECK_VALUE_TYPE: Final[Kind[TypeCheck]] = Kind(
    "CheckValueType",
    help="Fails unless the current node names the given type, as the last operand of `sext_inreg` does.",
    encode=lambda step, out: out.opcode_with_type(step.type),
    is_pure_check=True,
    is_selective=True,
    decide=lambda step, subject: subject.names_type(step.type),
    covers=True,
    wants=lambda step, _: f"the type operand {step.type.words(str)}",
)


def _wanted_integer(step: Step, route: Route) -> str:
    for node in route.pattern.source.preorder():
        if node.kind == node_kinds.INTRINSIC_ID and integer_of(node, route.target) == step.number:
            return f"the number of {node.operator.label}"
    return f"the constant {step.number}"


CHECK_INTEGER: Final[Kind[Step]] = Kind(
    "CheckInteger",
    help="Fails unless {node} is a constant with the given value. An intrinsic is known by such a number.",
    children=Children("CheckChild{}Integer", 0, 4),
    encode=lambda step, out: out.opcode().signed(step.number),
    is_pure_check=True,
    is_selective=True,
    decide=lambda step, subject: subject.is_integer(step.number),
    covers=True,
    wants=_wanted_integer,
    instead=_other_operation,
)

CHECK_CONDITION_CODE: Final[Kind[Step]] = Kind(
    "CheckCondCode",
    help="Fails unless {node} is the given condition code.",
    children=Children("CheckChild{}CondCode", 2, 2),
    encode=lambda step, out: out.opcode().byte("ISD::" + step.text),
    is_pure_check=True,
    is_selective=True,
    decide=lambda step, subject: subject.is_condition_code(step.text),
    covers=True,
    wants=lambda step, _: f"the condition code {step.text}",
)


def _mask_check(name: str, operation: str, known_bits: str) -> Kind[Step]:
    return Kind(
        name,
        help=f"Fails unless the current node is an `{operation}` with the given mask. "
        f"The mask may lack bits that are known to be {known_bits} in the other operand.",
        encode=lambda step, out: out.opcode().unsigned(step.number),
        is_pure_check=True,
        decide=lambda step, subject: subject.has_mask(operation, step.number),
        covers=True,
        wants=lambda step, _: f"as good as an `{operation}` with {hex(step.number)}",
    )


CHECK_AND_MASK: Final = _mask_check("CheckAndImm", "and", "zero")
CHECK_OR_MASK: Final = _mask_check("CheckOrImm", "or", "one")


def _splat_check(name: str, element: int, set_bits: str, elements: str) -> Kind[Step]:
    return Kind(
        name,
        help=f"Fails unless the current node is a constant vector with {set_bits} set.",
        is_pure_check=True,
        decide=lambda step, subject: subject.is_splat_of(element),
        covers=True,
        is_looked_ahead=False,
        wants=lambda step, _: f"a vector of all {elements}",
    )


CHECK_ALL_ONES: Final = _splat_check("CheckImmAllOnesV", -1, "every bit", "ones")
CHECK_ALL_ZEROS: Final = _splat_check("CheckImmAllZerosV", 0, "no bit", "zeros")

CHECK_SAME: Final[Kind[Step]] = Kind(
    "CheckSame",
    help="Fails unless {node} is the value in the given slot. It comes from using one `$name` twice.",
    children=Children("CheckChild{}Same", 0, 3),
    encode=lambda step, out: out.opcode().byte(str(step.number)),
    is_pure_check=True,
    decide=lambda step, subject: subject.is_same_as(step.number),
    wants=lambda step, _: f"the same value as slot #{step.number}",
)

CHECK_FOLDABLE: Final[Kind[Step]] = Kind(
    "CheckFoldableChainNode",
    help="Fails unless the current node, which has a chain, is legal and worthwhile to fold into "
    "the root: nothing else uses the values between them, and folding makes no cycle.",
    is_pure_check=True,
    decide=lambda step, subject: subject.is_foldable(),
    is_looked_ahead=False,
    verb=CAN,
    wants=lambda step, _: "be folded into the instruction",
    instead=lambda step, _: NEEDED_ELSEWHERE,
)
