"""Builds the applied instructions, each after those that define its inputs."""

from td_lsp.backends.global_isel_combiner.roots import refuse_unreachable
from td_lsp.backends.global_isel_combiner.substitutions import check_substitutions
from td_lsp.base.diagnostics import Label
from td_lsp.machine.combines.patterns import CombineRule, Kind, Name, Operand, OperandType, Pattern
from td_lsp.machine.combines.problems import Problems
from td_lsp.machine.combines.rules import INVALID_COMBINE_OPERAND, INVALID_COMBINE_ROOT
from td_lsp.machine.combines.types import RuleTypes
from td_lsp.releases.combiners import CombinerTraits


class Applying:
    """`bound` has the operands that the matcher found, and `known` all that C++ can name by then."""

    def __init__(
        self,
        rule: CombineRule,
        types: RuleTypes,
        traits: CombinerTraits,
        bound: dict[str, Operand],
        known: dict[str, None],
        problems: Problems,
    ) -> None:
        self._rule = rule
        self._types = types
        self._traits = traits
        self._bound = bound
        self._known = dict(known)
        self._problems = problems
        self._reached: set[Pattern] = set()
        self._new_registers: set[str] = set()

    def run(self, replacements: list[Pattern]) -> None:
        for pattern in replacements:
            self._build_from(pattern)
        for pattern in self._rule.apply.listed:
            if pattern.kind is Kind.CODE:
                check_substitutions(pattern, self._known, self._problems)
            elif pattern.kind is Kind.BUILTIN:
                self._build_from(pattern)
            elif pattern not in self._reached:
                refuse_unreachable(pattern, self._problems)

    def _build_from(self, last: Pattern) -> None:
        pending = [(last, False)]
        makers = self._rule.apply.makers
        while pending:
            pattern, has_inputs = pending.pop()
            if has_inputs:
                self._build(pattern)
            elif pattern not in self._reached:
                self._reached.add(pattern)
                inputs = [each.name for each in pattern.operands if not each.is_result and each.name in makers]
                pending += [(pattern, True)] + [(makers[name], False) for name in reversed(inputs)]

    def _build(self, pattern: Pattern) -> None:
        for position, operand in enumerate(pattern.operands):
            if operand.is_immediate:
                self._check_immediate(pattern, position)
            elif not operand.is_result:
                self._check_input(operand)
            elif pattern.is_instruction:
                self._check_result(operand)
        if pattern.name and pattern.is_instruction:
            self._known[pattern.name] = None

    def _check_immediate(self, pattern: Pattern, position: int) -> None:
        operand, found = pattern.operands[position], self._types.of_immediate(pattern, position)
        if operand.name:
            self._refuse(operand, f"invalid output operand '${operand.name}': output immediates cannot be named")
        elif found is not None:
            self._check_type(operand, found)
        elif pattern.label in self._traits.typed_constants:
            self._refuse(operand, f"The immediate of '{pattern.label}' must be typed, as in (i32 0)")

    def _check_input(self, operand: Operand) -> None:
        name, rule = operand.name, self._rule
        if name in self._new_registers or name in self._bound:
            return
        if name in rule.apply.makers:
            self._refuse(operand, f"'${name}' is used before it is defined: the applied instructions form a cycle")
            return
        message = f"invalid output operand '${name}': it is not matched, and no applied instruction defines it"
        candidates = [*self._bound, *rule.apply.makers]
        self._problems.add_unknown(INVALID_COMBINE_OPERAND, Name(name, operand.name_span), message, candidates)

    def _check_result(self, operand: Operand) -> None:
        name, match = operand.name, self._rule.match
        if name in match.operands:
            if match.makers.get(name) is not self._rule.root_pattern():
                what = "a result of an instruction other than the root" if name in match.makers else "a live-in operand"
                message = f"Cannot define '${name}' in the 'apply' pattern: it is {what}"
                label = Label(match.operands[name].name_span, "matched here")
                self._problems.add(INVALID_COMBINE_ROOT, operand.name_span, message, label)
            return
        self._new_registers.add(name)
        self._known[name] = None
        found = self._types.of_new_register(operand)
        if found is None:
            self._refuse(operand, f"The new register '${name}' must have a type, as in i32:${name}")
        else:
            self._check_type(operand, found)

    def _check_type(self, operand: Operand, found: OperandType) -> None:
        if found.is_pack:
            self._refuse(operand, "GIVariadic cannot be the type of an applied number")
        if found.follows is None:
            return
        followed = self._bound.get(found.follows)
        stated = None if followed is None else self._types.stated(followed)
        if followed is None or (stated is not None and stated.is_pack):
            reason = "is no matched operand" if followed is None else "is a variadic pack operand"
            self._refuse(operand, f"The type '{found.text}' is ill-formed: '${found.follows}' {reason}")

    def _refuse(self, operand: Operand, message: str) -> None:
        self._problems.add(INVALID_COMBINE_OPERAND, operand.span, message)
