"""Follows the matcher from the root to each instruction that defines an input, and notes what it binds on the way."""

from td_lsp.backends.global_isel_combiner.roots import refuse_unreachable
from td_lsp.backends.global_isel_combiner.substitutions import check_substitutions
from td_lsp.base.diagnostics import Label
from td_lsp.base.spans import Span
from td_lsp.machine.combines.patterns import CombineRule, Fragment, Kind, Operand, Pattern, Patterns
from td_lsp.machine.combines.problems import Problems
from td_lsp.machine.combines.rules import (
    INVALID_COMBINE_FRAGMENT,
    INVALID_COMBINE_OPERAND,
    INVALID_COMBINE_PATTERN,
    INVALID_COMBINE_ROOT,
)
from td_lsp.machine.combines.types import RuleTypes


class _Scope:
    """The rule's `match`, or one use of an alternative, whose parameters stand for the `arguments`."""

    def __init__(self, patterns: Patterns, arguments: dict[str, Operand]) -> None:
        self.patterns = patterns
        self.arguments = arguments
        self.reached: set[Pattern] = set()
        self.known: dict[str, None] = {}
        """What its C++ can name."""
        self.own: dict[str, Operand] = {}
        """The first operand that was matched under each of its own names."""


class Matching:
    """One pass, with the alternative of that number in each fragment, or else its last.

    No alternative changes what another fragment may do, so these passes stand for all permutations.
    """

    def __init__(self, rule: CombineRule, types: RuleTypes, alternative: int, problems: Problems) -> None:
        self._rule = rule
        self._types = types
        self._alternative = alternative
        self._problems = problems
        self._top = _Scope(rule.match, {})
        self.known = self._top.known
        self.bound = self._top.own

    def run(self, root: Pattern) -> None:
        if root.kind is Kind.CODE or root.kind is Kind.BUILTIN or (root.fragment and not root.fragment.roots()):
            message = f"{root.label} cannot be the root of a rule: it matches no instruction"
            self._problems.add(INVALID_COMBINE_ROOT, root.span, message)
            return
        self._know(self._top, root)
        self._follow(self._top, root)
        for pattern in self._rule.match.listed:
            if pattern not in self._top.reached:
                self._check_aside(pattern)

    def _check_aside(self, pattern: Pattern) -> None:
        if pattern.kind is Kind.OPCODES:
            message = "wip_match_opcode can not be used with instruction patterns, and must be the root"
            self._problems.add(INVALID_COMBINE_PATTERN, pattern.span, message)
        elif pattern.kind is Kind.BUILTIN:
            self._check_tested(pattern.operands[0])
        elif pattern.fragment is not None and not pattern.results():
            self._enter(pattern, pattern.fragment)
        elif pattern.kind is not Kind.CODE:
            refuse_unreachable(pattern, self._problems)

    def _check_tested(self, operand: Operand) -> None:
        if operand.name not in self._rule.match.makers:
            message = f"GIHasOneUse needs a result of a matched instruction, and none defines '${operand.name}'"
            self._problems.add(INVALID_COMBINE_OPERAND, operand.name_span, message)

    def _follow(self, scope: _Scope, start: Pattern) -> None:
        """Goes depth first, with a list of its own, since a rule may chain any number of instructions."""
        pending = self._reach(scope, start)
        while pending:
            operand = pending.pop()
            maker = None if operand.is_result else scope.patterns.makers.get(operand.name)
            if self._bind(scope, operand, maker) and maker is not None:
                pending += self._reach(scope, maker)

    def _reach(self, scope: _Scope, pattern: Pattern) -> list[Operand]:
        """Returns the operands to go on with, the first one last."""
        if pattern in scope.reached:
            return []
        scope.reached.add(pattern)
        if pattern.fragment is not None:
            self._enter(pattern, pattern.fragment)
            return []
        self._know(scope, pattern)
        return [operand for operand in reversed(pattern.operands) if operand.name]

    def _bind(self, scope: _Scope, operand: Operand, maker: Pattern | None) -> bool:
        """Tells whether the matcher goes on to the maker."""
        argument = scope.arguments.get(operand.name)
        meant = argument or operand
        scope.known[operand.name] = None
        if not meant.name:
            return False
        if argument is not None:
            self.known[argument.name] = None
        names = scope.own if argument is None else self.bound
        earlier = names.get(meant.name)
        names.setdefault(meant.name, meant)
        stated = self._types.stated(meant) if names is self.bound else None
        if stated is not None and stated.is_pack and earlier is not None:
            self._repeated(meant, earlier, "Each GIVariadic operand must have a unique name within the match patterns")
        elif maker is not None and operand.is_immediate:
            message = f"'${operand.name}' is a named immediate, so it cannot be defined by another instruction"
            self._problems.add(INVALID_COMBINE_OPERAND, operand.name_span, message, Label(maker.span, "defined here"))
        elif maker is not None and earlier is not None:
            message = (
                f"Nested instruction '{maker.label}' cannot be the same as another operand '${operand.name}': "
                "give this one another name, and compare the two in C++"
            )
            self._repeated(operand, earlier, message)
        return True

    def _repeated(self, operand: Operand, earlier: Operand, message: str) -> None:
        label = Label(earlier.name_span, "it is matched here first")
        self._problems.add(INVALID_COMBINE_OPERAND, operand.name_span, message, label)

    def _enter(self, use: Pattern, fragment: Fragment) -> None:
        if not fragment.alternatives:
            self._misused(use.span, f"'{use.label}' has no alternatives, which crashes llvm-tblgen")
            return
        arguments = {each.name.text: use.operands[index] for index, each in enumerate(fragment.parameters)}
        scope = _Scope(fragment.alternatives[min(self._alternative, len(fragment.alternatives) - 1)], arguments)
        for parameter, argument in arguments.items():
            scope.known[parameter] = None
            is_unbound = argument.name and argument.name not in self.known
            if is_unbound and not all(parameter in each.operands for each in fragment.alternatives):
                message = (
                    f"operand '${argument.name}' cannot be unbound: it is not matched before '{use.label}', "
                    f"and not every alternative of that matches the parameter '${parameter}'"
                )
                self._misused(argument.name_span, message)
        for root in fragment.roots():
            self._follow(scope, scope.patterns.makers[root.name.text])
        aside = [pattern for pattern in scope.patterns.listed if pattern not in scope.reached]
        unreachable = [pattern for pattern in aside if pattern.kind is not Kind.CODE]
        for pattern in unreachable:
            refuse_unreachable(pattern, self._problems)
        for code in [] if unreachable else aside:
            check_substitutions(code, scope.known, self._problems)

    def _misused(self, span: Span, message: str) -> None:
        self._problems.add(INVALID_COMBINE_FRAGMENT, span, message)

    def _know(self, scope: _Scope, pattern: Pattern) -> None:
        if pattern.name:
            scope.known[pattern.name] = None
