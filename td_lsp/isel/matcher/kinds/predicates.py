"""The checks that call the target's C++."""

import re
from typing import Final

from td_lsp.isel.matcher.encoding import LARGEST_BYTE, Encoder
from td_lsp.isel.matcher.kind import SATISFIES, Kind, Route
from td_lsp.isel.matcher.matchable import MatchablePatterns
from td_lsp.isel.matcher.opcodes import Form, has_short_forms, numbered
from td_lsp.isel.matcher.steps import ComplexCheck, PredicateCheck, Step

_ONLY_RETURN: Final = re.compile(r"\s*return\s+([^;]{1,70}?)\s*;\s*")


def _encode_condition(step: Step, out: Encoder) -> None:
    if step.callback > LARGEST_BYTE and out.short_form("TwoByte"):
        out.word(str(step.callback))
    else:
        out.opcode_with_number(step.callback)


CHECK_CONDITION: Final[Kind[Step]] = Kind(
    "CheckPatternPredicate",
    help="Fails unless condition {number} of `CheckPatternPredicate()` holds. "
    "It comes from the pattern's `Predicates` and its HwMode.",
    forms=[*numbered(), Form("TwoByte", when=has_short_forms)],
    encode=_encode_condition,
    note=lambda step: step.text,
    is_pure_check=True,
    decide=lambda step, subject: subject.condition_holds(step.text),
    says=lambda step, _: f"check that {step.text}",
)


def _encode_predicate(step: PredicateCheck, out: Encoder) -> None:
    if step.predicate.uses_operands:
        out.opcode("WithOperands").slot_bytes(step.slots).byte(str(step.callback))
    else:
        out.opcode_with_number(step.callback)


def _wanted_predicate(step: PredicateCheck, route: Route) -> str:
    """Fragments with the same C++ share a step, so the name is taken from the pattern."""
    codes = route.target.model(MatchablePatterns).predicate_codes
    used = [call.predicate for node in route.pattern.source.preorder() for call in node.calls]
    predicate = next((each for each in used if codes.of(each) == step.body), step.predicate)
    short = _ONLY_RETURN.fullmatch(predicate.immediate_code or predicate.node_code)
    code = f" ({' '.join(short[1].split())})" if short and not predicate.tests else ""
    return predicate.record.label + code


CHECK_PREDICATE: Final[Kind[PredicateCheck]] = Kind(
    "CheckPredicate",
    help="Fails unless predicate {number} of `CheckNodePredicate()` accepts the current node. "
    "It comes from a `PatFrag`, `PatLeaf` or `ImmLeaf`.",
    forms=[
        *numbered(),
        Form(
            "WithOperands",
            help="Fails unless a predicate of `CheckNodePredicateWithOperands()` accepts the current node. "
            "The count of its operands, their slots and the predicate's number follow.",
        ),
    ],
    encode=_encode_predicate,
    note=lambda step: "Predicate_" + step.predicate.record.name,
    is_pure_check=True,
    decide=lambda step, subject: subject.satisfies(step.body, step.slots),
    verb=SATISFIES,
    wants=_wanted_predicate,
)

CHECK_COMPLEX: Final[Kind[ComplexCheck]] = Kind(
    "CheckComplexPat",
    help="Calls ComplexPattern {number} of `CheckComplexPattern()` on the value in the given slot. "
    "It fails, or fills the next free slots with the operands that it found.",
    forms=numbered(),
    encode=lambda step, out: out.opcode_with_number(step.callback).byte(str(step.number)),
    note=lambda step: " #".join([f"{step.pattern.function}:${step.text}", *map(str, step.slots)]),
    act=lambda step, cursor: cursor.record_results(step.pattern, step.number),
    # It is a function of the target, whose code we do not have.
    decide=lambda step, subject: None,
    subject_slot=lambda step: step.number,
    wants=lambda step, _: f"accepted by the ComplexPattern {step.pattern.record.label} ({step.pattern.function})",
)
