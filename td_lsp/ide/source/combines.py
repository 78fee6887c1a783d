"""The combine rule or fragment at a spot, and what its `$names` stand for."""

from dataclasses import dataclass
from itertools import islice
from typing import Final

from td_lsp.analysis.faults import Fault
from td_lsp.base.spans import Span
from td_lsp.ide.source.spot import Spot
from td_lsp.machine.combines.combines import Combines
from td_lsp.machine.combines.patterns import CombineRule, Name, Operand, Parameter, Pattern, Patterns
from td_lsp.machine.target import Target

_MOST_RECORDS: Final = 20


@dataclass(frozen=True)
class Meaning:
    """`name` is where it is defined. An `operand` belongs to the `pattern`; a name with neither is declared apart."""

    name: Name
    pattern: Pattern | None = None
    operand: Operand | None = None


@dataclass(frozen=True)
class CombineAt:
    """Of a fragment, `sides` has the alternative at the position, or else all."""

    target: Target
    position: Span
    sides: list[Patterns]
    rule: CombineRule | None = None
    parameters: tuple[Parameter, ...] = ()

    def patterns(self) -> list[Pattern]:
        return [pattern for side in self.sides for pattern in side.listed]

    def operand(self) -> tuple[Pattern, int] | None:
        """Returns the pattern whose operand's name is at the position, and the number of that operand."""
        places = ((pattern, index) for pattern in self.patterns() for index in range(len(pattern.operands)))
        return next((place for place in places if place[0].operands[place[1]].name_span.contains(self.position)), None)

    def meanings(self) -> dict[str, Meaning]:
        """A pattern may share its name with an operand, and is meant wherever no operand stands."""
        declared = [*(each.name for each in self.parameters), *(self.rule.data if self.rule else ())]
        apart = [Meaning(name) for name in declared]
        named = [Meaning(Name(each.name, each.name_span), each) for each in self.patterns()]
        operands = [meaning for side in self.sides for meaning in _operands(side)]
        ranked = operands + named + apart if self.rule and self.operand() else apart + named + operands
        first: dict[str, Meaning] = {}
        for meaning in ranked:
            first.setdefault(meaning.name.text, meaning)
        first.pop("", None)
        return first


def combine_at(spot: Spot) -> CombineAt | None:
    """A class or a loop makes many rules, and the first stands for them."""
    target, program = spot.snapshot.target, spot.snapshot.program
    if target is None or "$" not in spot.piece.text or program.find_class("GICombineRule") is None:
        return None
    combines, position = target.model(Combines), Span(spot.piece, spot.offset, spot.offset)
    try:
        for record in islice(program.records_using(spot.piece, spot.offset), _MOST_RECORDS):
            if record.derives("GICombineRule"):
                rule = combines.rule(record)
                return CombineAt(target, position, [rule.match, rule.apply], rule)
            if record.derives("GICombinePatFrag"):
                fragment = combines.fragment(record)
                here = [each for each in fragment.alternatives if _holds(each, position)]
                return CombineAt(target, position, here[:1] or fragment.alternatives, None, tuple(fragment.parameters))
    except Fault:
        pass  # The diagnostics tell of it.
    return None


def _operands(side: Patterns) -> list[Meaning]:
    found = [
        Meaning(Name(each.name, each.name_span), pattern, each) for pattern in side.listed for each in pattern.operands
    ]
    return sorted(found, key=lambda meaning: not (meaning.operand and meaning.operand.is_result))


def _holds(side: Patterns, position: Span) -> bool:
    spans = [span for each in side.listed for span in (each.span, each.name_span)]
    return any(span.contains(position) for span in spans + [each.name_span for each in side.all_operands()])
