"""The types of a rule's operands: stated once for a name, or tied to a matched operand by an instruction."""

from td_lsp.base.diagnostics import Label
from td_lsp.machine.combines.patterns import CombineRule, Kind, Operand, OperandType, Pattern, Patterns, type_of
from td_lsp.machine.combines.problems import Problems
from td_lsp.machine.combines.rules import INVALID_COMBINE_OPERAND
from td_lsp.machine.combines.signatures import is_generic_group, type_groups
from td_lsp.machine.target import Target


def stated_types(operands: list[Operand]) -> dict[str, Operand]:
    """Returns the first operand that states a type for each name."""
    return {each.name: each for each in reversed(operands) if each.name and each.type is not None}


def check_agreement(operands: list[Operand], problems: Problems) -> None:
    firsts = stated_types(operands)
    for operand in operands:
        first = firsts.get(operand.name)
        if first is not None and first.type is not None and operand.type is not None and operand.type != first.type:
            message = f"conflicting types for operand '${operand.name}': '{first.type.text}' vs '{operand.type.text}'"
            problems.add(INVALID_COMBINE_OPERAND, operand.span, message, Label(first.span, "the other type"))


def check_single_makers(side: Patterns, where: str, problems: Problems) -> None:
    for operand in side.all_operands():
        if operand.is_result and operand.name and side.result(operand.name) is not operand:
            message = f"Operand '${operand.name}' is defined multiple times in {where}"
            first = Label(side.result(operand.name).name_span, "first defined here")
            problems.add(INVALID_COMBINE_OPERAND, operand.name_span, message, first)


class RuleTypes:
    def __init__(self, target: Target, rule: CombineRule) -> None:
        self._target = target
        self._rule = rule
        self._stated = stated_types(rule.match.all_operands() + rule.apply.all_operands())
        self._families: dict[str, list[str]] | None = None

    def stated(self, operand: Operand) -> OperandType | None:
        return self._stated.get(operand.name, operand).type

    def of_new_register(self, result: Operand) -> OperandType | None:
        return self.stated(result) or self._tied(result.name)

    def of_immediate(self, pattern: Pattern, position: int) -> OperandType | None:
        """An applied number that has a type becomes a G_CONSTANT."""
        stated = self.stated(pattern.operands[position])
        if stated is not None:
            return stated
        groups = self._groups(pattern)
        alike = [pattern.operands[index].name for index, group in enumerate(groups) if group == groups[position]]
        return next((tied for tied in [self._tied(name) for name in alike if name] if tied is not None), None)

    def _tied(self, name: str) -> OperandType | None:
        """A result is sure to be a register, so it comes before a live-in."""
        if self._families is None:
            self._families = self._join_families()
        match, family = self._rule.match, self._families.get(name, [])
        matched = [each for each in family if each in match.makers] or [
            each for each in family if each in match.operands
        ]
        return type_of(matched[0]) if matched else None

    def _join_families(self) -> dict[str, list[str]]:
        families: dict[str, list[str]] = {}
        for pattern in self._rule.match.listed + self._rule.apply.listed:
            heads: dict[str, str] = {}
            for position, group in enumerate(self._groups(pattern)):
                name = pattern.operands[position].name
                if name and is_generic_group(group):
                    own = families.setdefault(name, [name])
                    family = families[heads.setdefault(group, name)]
                    if own is not family:
                        family.extend(own)
                        families.update(dict.fromkeys(own, family))
        return families

    def _groups(self, pattern: Pattern) -> list[str]:
        if pattern.kind is not Kind.INSTRUCTION or pattern.record is None:
            return []
        return type_groups(self._target, pattern.record, len(pattern.operands))
