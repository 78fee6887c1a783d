"""Inferred types that a pattern does not state, and the operands that a result's values go to."""

from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import Final

from td_lsp.analysis.faults import Fault
from td_lsp.analysis.records.record import Record
from td_lsp.base.spans import Location, Span
from td_lsp.ide.source.piece_memo import distinct_pieces
from td_lsp.isel.patterns.checker import PatternChecker
from td_lsp.isel.patterns.explaining.wording import describe_types
from td_lsp.isel.patterns.trees import kinds
from td_lsp.isel.patterns.trees.places import place_of, whole_of
from td_lsp.isel.patterns.trees.tree import PatternNode
from td_lsp.syntax import nodes
from td_lsp.syntax.piece import Piece
from td_lsp.syntax.walk import children
from td_lsp.workspace.snapshot import Snapshot

# A hint must hold for every instance of its text. Beyond this many, they hardly ever agree, and hover says more.
_MOST_INSTANCES: Final = 32


@dataclass(frozen=True)
class InlayHint:
    """A type follows its location, and an operand's name precedes it."""

    location: Location
    label: str
    is_type: bool
    tooltip: str


@dataclass(frozen=True)
class _Claim:
    """What one instance would show at one place."""

    span: Span
    is_type: bool
    label: str
    tooltip: str


def inlay_hints(snapshot: Snapshot, path: str, start: int, end: int) -> list[InlayHint]:
    checker = snapshot.patterns
    if checker is None:
        return []
    hints: list[InlayHint] = []
    for piece in distinct_pieces(snapshot, path):
        if piece.offset <= end and start <= piece.offset + len(piece.text) and "(" in piece.text:
            for dag in _outermost_dags(piece.parse()):
                written = Span(piece, dag.start, dag.end)
                location = written.locate()
                if location.path == path and location.start <= end and start <= location.end:
                    with suppress(Fault):  # A diagnostic says what is wrong.
                        hints += _agreed(checker, _instances(snapshot, piece, dag.start), written)
    return sorted(hints, key=lambda hint: hint.location.end if hint.is_type else hint.location.start)


def _outermost_dags(node: nodes.SyntaxNode) -> list[nodes.DagLiteral]:
    if isinstance(node, nodes.DagLiteral):
        operator = node.operator.value
        is_list = isinstance(operator, nodes.Name) and operator.text in ("outs", "ins", "ops")
        return [] if is_list else [node]
    return [dag for child in children(node) for dag in _outermost_dags(child)]


def _instances(snapshot: Snapshot, piece: Piece, offset: int) -> list[Record]:
    records = list(islice(snapshot.program.records_using(piece, offset), _MOST_INSTANCES + 1))
    return records if len(records) <= _MOST_INSTANCES else []


def _agreed(checker: PatternChecker, records: list[Record], written: Span) -> list[InlayHint]:
    """Returns the hints within a dag on which all its instances and their alternatives agree."""
    claims: dict[tuple[Span, bool], _Claim | None] = {}
    for record in records:
        for pattern in checker.check(record).patterns:
            found = [_type_claim(checker, node) for node in pattern.source.preorder()]
            if not record.derives("Instruction"):
                found += _result_claims(checker, pattern.result)
            for claim in found:
                if claim is not None and written.contains(claim.span):
                    first = claims.setdefault((claim.span, claim.is_type), claim)
                    if first is not None and first.label != claim.label:
                        claims[claim.span, claim.is_type] = None
    return [
        InlayHint(claim.span.locate(), claim.label, claim.is_type, claim.tooltip)
        for claim in claims.values()
        if claim is not None and claim.label
    ]


def _type_claim(checker: PatternChecker, node: PatternNode) -> _Claim | None:
    if node.extent is None:
        return None
    span = node.span if node.children and node.extent != node.span else place_of(node)
    if not node.types or _states_type(node) or not all(types.is_settled for types in node.types):
        return _Claim(span, True, "", "")
    space = checker.context.space
    labels = []
    for types in node.types:
        names = [member.name for mask in types.meaning.lanes.values() for member in space.members(mask)]
        labels.append("|".join(dict.fromkeys(names)))
    tooltip = "; ".join(describe_types(checker.context, types) for types in node.types)
    return _Claim(span, True, "" if labels == ["Other"] else ":" + ",".join(labels), tooltip)


def _states_type(node: PatternNode) -> bool:
    """Whether it is cast, is a type, or names a register or class that has just one type in each HwMode."""
    assert node.extent is not None
    before = Span(node.span.anchor, node.extent.start, node.span.start)
    if node.extent.anchor is node.span.anchor and before.start < before.end:
        location = before.locate()
        if location.source.text[location.start : location.end].strip() != "(":
            return True
    stated = node.operator.stated
    return (
        node.is_leaf
        and node.fragment is None
        and stated is not None
        and (node.kind == kinds.VALUE_TYPE or stated.types.is_settled)
    )


def _result_claims(checker: PatternChecker, result: PatternNode) -> list[_Claim | None]:
    claims: list[_Claim | None] = []
    for node in result.preorder():
        if node.operator.instruction is not None and node.fragment is None:
            if node is not result:
                claims.append(_type_claim(checker, node))
            claims += _operand_claims(node)
    return claims


def _operand_claims(node: PatternNode) -> list[_Claim]:
    instruction = node.operator.instruction
    assert instruction is not None
    if instruction.qualified_name().startswith("TargetOpcode::"):
        return []
    claims: list[_Claim] = []
    values = iter(node.children)
    for slot in node.operator.inputs:
        value = None if slot.is_skipped else next(values, None)
        if value is None:
            continue
        operand = slot.operand
        tooltip = f"{operand.record.label}:${operand.name} of {instruction.record.label}"
        if value.operator.width >= slot.width:
            named = [(value, operand.name)]
        else:
            names = operand.aliases or [
                f"{operand.name}.{sub or place}" for place, sub in enumerate(operand.sub_operand_names)
            ]
            named = list(zip([value, *islice(values, slot.width - 1)], names, strict=False))
        claims += [
            _Claim(whole_of(each), False, "" if each.name == name else f"{name}:", tooltip) for each, name in named
        ]
    return claims
