"""Type sets and the steps of inference, in words."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from td_lsp.analysis.faults import Fault
from td_lsp.analysis.records.record import Record
from td_lsp.isel.patterns.types import demands
from td_lsp.isel.patterns.types.demands import Demand, Step
from td_lsp.isel.patterns.types.typesets import TypeSet, TypeSpace

if TYPE_CHECKING:
    from td_lsp.isel.patterns.context import PatternContext

_MOST_LISTED: Final = 4
_SOURCES: Final = {
    "RegisterOperand": "register operand",
    "RegisterClass": "register class",
    "RegClassByHwMode": "register class",
    "Register": "register",
    "ComplexPattern": "ComplexPattern",
    "Operand": "operand type",
    "PointerLikeRegClass": "pointer class",
}
_FAMILIES: Final = {demands.IS_INTEGER: "an integer", demands.IS_FLOAT: "a float", demands.IS_VECTOR: "a vector"}
_RELATIONS: Final = {
    demands.SAME_AS: "to have the same type as",
    demands.SMALLER: "to be narrower than",
    demands.TYPE_SMALLER: "to name a type that is narrower than",
    demands.ELEMENT_OF: "to be the element type of",
    demands.SUBVECTOR_OF: "to be a shorter vector with the same elements as",
    demands.SAME_COUNT: "to have as many elements as",
    demands.SAME_SIZE: "to have as many bits as",
}


def either(names: list[str]) -> str:
    return names[0] if len(names) == 1 else f"{', '.join(names[:-1])} or {names[-1]}"


def describe_types(context: PatternContext, types: TypeSet) -> str:
    """Names a HwMode only where it makes a difference."""
    if types.is_unknown:
        return "unknown"
    lanes = types.meaning.lanes or types.lanes
    if types.meaning.is_simple:
        return describe_lane(context.space, types.meaning.lane(0))
    parts = [
        f"{describe_lane(context.space, mask)} in {mode_name(context, mode)}" for mode, mask in lanes.items() if mask
    ]
    return " and ".join(parts) + (" alone" if len(parts) == 1 else "") if parts else "no type"


def mode_name(context: PatternContext, mode: int) -> str:
    """While some HwMode has an error, none can be looked up, but types still need words."""
    try:
        return f"HwMode {context.target.modes()[mode].name}" if mode else "the default HwMode"
    except Fault:
        return f"HwMode {mode}"


def describe_lane(space: TypeSpace, mask: int) -> str:
    names = [member.name for member in space.members(mask)]
    if len(names) <= _MOST_LISTED:
        return either(names) if names else "no type"
    integers, floats, vectors = space.integers, space.floats, space.vectors
    families = (
        ("integer scalar", integers & ~vectors),
        ("float scalar", floats & ~vectors),
        ("integer vector", integers & vectors),
        ("float vector", floats & vectors),
        ("integer or integer vector", integers),
        ("float or float vector", floats),
        ("vector", vectors),
        ("scalar", ~vectors),
        ("type", -1),
    )
    for family, members in families:
        if mask == space.legal & members:
            return f"any legal {family}"
    noun = next(family for family, members in families if not mask & ~members and " or " not in family)
    return f"one of {len(names)} {noun}s ({', '.join(names[: _MOST_LISTED - 1])}, ...)"


def is_statement(demand: Demand) -> bool:
    """Whether it says what a node is, rather than what it is needed to be."""
    return demand.kind in (demands.STATED, demands.CAST, demands.OUTPUT, demands.ARBITRARY)


def describe_rule(context: PatternContext, step: Step) -> str:
    rule = describe_demand(context, step.demand, step.subject)
    return rule if step.fragment is None else f"in the fragment {step.fragment.label}, {rule}"


def says_it_all(context: PatternContext, step: Step) -> bool:
    """Whether the rule alone tells which types were left."""
    return step.types.is_unknown or step.types.meaning is context.space.expand_overloads(step.demand.types).meaning


def describe_step(context: PatternContext, step: Step) -> str:
    rule = describe_rule(context, step)
    if says_it_all(context, step):
        return rule
    return f"{rule}, which leaves {describe_types(context, step.types)} for {step.subject}"


def describe_demand(context: PatternContext, demand: Demand, subject: str) -> str:
    """Returns the rule as a clause. `subject` names the node that it was applied to."""
    kind = demand.kind
    types = describe_types(context, context.space.expand_overloads(demand.types))
    owner = "" if demand.owner is None else demand.owner.label
    if kind == demands.STATED:
        return _stated(demand, subject, types)
    if kind == demands.CAST:
        return f"{subject} is cast to {types}"
    if kind == demands.OUTPUT:
        return f"{owner} produces {types}{_origin(demand.source)}"
    if kind == demands.INPUT:
        part = f"part {demand.other} of " if demand.other else ""
        return f"{part}operand {demand.position + 1} of {owner} needs {types}{_origin(demand.source)}"
    if kind == demands.FIXED:
        needed = "a pointer (iPTR)" if types == "iPTR" else types
        return f"`{owner}` needs {_position(demand, demand.position)} to be {needed}"
    if kind == demands.HAS_ELEMENT:
        return f"`{owner}` needs {_position(demand, demand.position)} to be a vector of {types}"
    if kind in _FAMILIES:
        if demand.owner is None:
            return f"the constant {subject} is an integer"
        return f"`{owner}` needs {_position(demand, demand.position)} to be {_FAMILIES[kind]}"
    if kind in _RELATIONS:
        return (
            f"`{owner}` needs {_position(demand, demand.position)} {_RELATIONS[kind]} {_position(demand, demand.other)}"
        )
    return {
        demands.SAME_NAME: f"every {subject} has the same type",
        demands.SAME_ROOT: "the result must have the same type as the source",
        demands.INLINED: f"{subject} has the type of what it stands for",
        demands.ARBITRARY: f"nothing decides the type of {subject}, so the first that fits is taken",
    }[kind]


def _stated(demand: Demand, subject: str, types: str) -> str:
    if demand.source is not None:
        return f"{subject} is {types}{_origin(demand.source) or ' (as written)'}"
    if types == "Other":
        return f"{subject} is a type or a condition code, not a value"
    return f"{subject} stands for its own number, an {types}"


def _origin(source: Record | None) -> str:
    for base, noun in _SOURCES.items():
        if source is not None and source.derives(base):
            return f" ({noun} {source.label})"
    return ""


def _position(demand: Demand, position: int) -> str:
    if position < 0:
        return "its result" if position == -1 else f"its result {-position}"
    is_intrinsic = demand.owner is not None and demand.owner.derives("Intrinsic")
    return f"operand {position if is_intrinsic else position + 1}"
