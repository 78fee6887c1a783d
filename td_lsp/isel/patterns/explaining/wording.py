"""Type sets and the steps of inference, in words."""

from typing import Final

from td_lsp.analysis.faults import Fault
from td_lsp.analysis.records.record import Record
from td_lsp.isel.patterns.explaining.written_types import written_types
from td_lsp.isel.patterns.types import constraints
from td_lsp.isel.patterns.types.constraints import Constraint, Step
from td_lsp.isel.patterns.types.context import TypeContext
from td_lsp.isel.patterns.types.typesets import TypeSet, TypeSpace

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
_FAMILIES: Final = {
    constraints.IS_INTEGER: "an integer",
    constraints.IS_FLOAT: "a float",
    constraints.IS_VECTOR: "a vector",
}
_RELATIONS: Final = {
    constraints.SAME_AS: "to have the same type as",
    constraints.SMALLER: "to be narrower than",
    constraints.TYPE_SMALLER: "to name a type that is narrower than",
    constraints.ELEMENT_OF: "to be the element type of",
    constraints.SUBVECTOR_OF: "to be a shorter vector with the same elements as",
    constraints.SAME_COUNT: "to have as many elements as",
    constraints.SAME_SIZE: "to have as many bits as",
}


def either(names: list[str]) -> str:
    return names[0] if len(names) == 1 else f"{', '.join(names[:-1])} or {names[-1]}"


def describe_types(context: TypeContext, types: TypeSet, as_written: bool = False) -> str:
    """Names a HwMode only where it makes a difference, and `as_written` only where no def names the types."""
    if types.is_unknown:
        return "unknown"
    names = written_types(context, types) if as_written else []
    if names:
        return either(names if len(names) <= _MOST_LISTED else [*names[:2], f"{len(names) - 2} more types"])
    lanes = types.meaning.lanes or types.lanes
    if types.meaning.is_simple:
        return describe_lane(context.space, types.meaning.lane(0))
    parts = [
        f"{describe_lane(context.space, mask)} in {mode_name(context, mode)}" for mode, mask in lanes.items() if mask
    ]
    return " and ".join(parts) + (" alone" if len(parts) == 1 else "") if parts else "no type"


def mode_name(context: TypeContext, mode: int) -> str:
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


def is_statement(constraint: Constraint) -> bool:
    """Whether it says what a node is, rather than what it is needed to be."""
    return constraint.kind in (constraints.STATED, constraints.CAST, constraints.OUTPUT, constraints.ARBITRARY)


def describe_rule(context: TypeContext, step: Step, as_written: bool = False) -> str:
    rule = describe_constraint(context, step.constraint, step.subject, as_written)
    return rule if step.fragment is None else f"in the fragment {step.fragment.label}, {rule}"


def says_it_all(context: TypeContext, step: Step) -> bool:
    """Whether the rule alone tells which types were left."""
    return step.types.is_unknown or step.types.meaning is context.space.expand_overloads(step.constraint.types).meaning


def describe_step(context: TypeContext, step: Step) -> str:
    rule = describe_rule(context, step, as_written=True)
    if says_it_all(context, step):
        return rule
    return f"{rule}, which leaves {describe_types(context, step.types, as_written=True)} for {step.subject}"


def describe_constraint(context: TypeContext, constraint: Constraint, subject: str, as_written: bool = False) -> str:
    """Returns the rule as a clause. `subject` names the node that it was applied to."""
    kind = constraint.kind
    types = describe_types(context, context.space.expand_overloads(constraint.types), as_written)
    owner = "" if constraint.owner is None else constraint.owner.label
    if kind == constraints.STATED:
        return _stated(constraint, subject, types)
    if kind == constraints.CAST:
        return f"{subject} is cast to {types}"
    if kind == constraints.OUTPUT:
        return f"{owner} produces {types}{_origin(constraint.source)}"
    if kind == constraints.INPUT:
        part = f"part {constraint.other} of " if constraint.other else ""
        return f"{part}operand {constraint.position + 1} of {owner} needs {types}{_origin(constraint.source)}"
    if kind == constraints.FIXED:
        needed = "a pointer (iPTR)" if types == "iPTR" else types
        return f"`{owner}` needs {_position(constraint, constraint.position)} to be {needed}"
    if kind == constraints.HAS_ELEMENT:
        return f"`{owner}` needs {_position(constraint, constraint.position)} to be a vector of {types}"
    if kind in _FAMILIES:
        if constraint.owner is None:
            return f"the constant {subject} is an integer"
        return f"`{owner}` needs {_position(constraint, constraint.position)} to be {_FAMILIES[kind]}"
    if kind in _RELATIONS:
        return (
            f"`{owner}` needs {_position(constraint, constraint.position)} {_RELATIONS[kind]} "
            f"{_position(constraint, constraint.other)}"
        )
    return {
        constraints.SAME_NAME: f"every {subject} has the same type",
        constraints.SAME_ROOT: "the result must have the same type as the source",
        constraints.INLINED: f"{subject} has the type of what it stands for",
        constraints.ARBITRARY: f"nothing decides the type of {subject}, so the first that fits is taken",
    }[kind]


def _stated(constraint: Constraint, subject: str, types: str) -> str:
    if constraint.source is not None:
        return f"{subject} is {types}{_origin(constraint.source) or ' (as written)'}"
    if types == "Other":
        return f"{subject} is a type or a condition code, not a value"
    return f"{subject} stands for its own number, an {types}"


def _origin(source: Record | None) -> str:
    for base, noun in _SOURCES.items():
        if source is not None and source.derives(base):
            return f" ({noun} {source.label})"
    return ""


def _position(constraint: Constraint, position: int) -> str:
    if position < 0:
        return "its result" if position == -1 else f"its result {-position}"
    is_intrinsic = constraint.owner is not None and constraint.owner.derives("Intrinsic")
    return f"operand {position if is_intrinsic else position + 1}"
