"""Evaluates parsed C++. Where a condition is unknown it takes both ways, and keeps what they agree on."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Final, Protocol

from lark import Token

from td_lsp.isel.debugger.cxx import integers
from td_lsp.isel.debugger.cxx.integers import Integer, IntegerType, boolean, integer_type
from td_lsp.isel.debugger.cxx.numbers import LIMITS, ApFloat, call_math
from td_lsp.isel.debugger.cxx.parser import Syntax, parse_body
from td_lsp.isel.debugger.cxx.values import NULL, Array, Object, Text, all_of, any_of, negate

_CONSTANTS: Final[dict[str, Object | None]] = {
    "true": boolean(True),
    "false": boolean(False),
    "nullptr": NULL,
    **LIMITS,
}
_DECLARATOR: Final = re.compile(r"(.*?)(\w+)", re.DOTALL)
_REAL: Final = re.compile(r"(\d+\.\d*)[fF]?")


class Library(Protocol):
    """The names and functions that the language itself doesn't have."""

    def name(self, name: str) -> Object | None: ...

    def call(self, function: str, template: str, arguments: Sequence[Object]) -> Object | None: ...


@dataclass(frozen=True)
class _Variable:
    value: Object | None
    type: IntegerType | None = None
    is_constant: bool = False
    is_alias: bool = False


def evaluate(code: str, library: Library, variables: Mapping[str, Object]) -> Object | None:
    """Returns what a function with that body returns."""
    run = _Run(library, {name: _Variable(value) for name, value in variables.items()})
    try:
        has_returned = run.block(parse_body(code).children)
    except (RecursionError, _LostTrack):
        return None
    return _agreed(run.results) if has_returned else None


def decide(code: str, library: Library, variables: Mapping[str, Object]) -> bool | None:
    return _truth(evaluate(code, library, variables))


class _LostTrack(Exception):
    """Something was changed, and we can't tell what."""


def _truth(value: Object | None) -> bool | None:
    return None if value is None else value.truth()


def _agreed(values: Sequence[Object | None]) -> Object | None:
    return values[0] if all(value == values[0] for value in values) else None


class _Run:
    """Has a method for each rule of the grammar. Those for statements tell whether every way through has returned."""

    def __init__(self, library: Library, variables: dict[str, _Variable]) -> None:
        self._library = library
        self._scopes = [variables]
        self.results: list[Object | None] = []

    def _visit(self, syntax: Syntax) -> Any:
        rule: Callable[..., Any] = getattr(self, f"_{syntax.data}")
        return rule(*syntax.children)

    def _value(self, syntax: Syntax) -> Object | None:
        value: Object | None = self._visit(syntax)
        return value

    def block(self, statements: Sequence[Any]) -> bool:
        self._scopes.append({})
        has_returned = any(self._visit(statement) for statement in statements)
        self._scopes.pop()
        return has_returned

    def _block(self, *statements: Syntax) -> bool:
        return self.block(statements)

    def _give(self, value: Syntax) -> bool:
        self.results.append(self._value(value))
        return True

    def _discard(self, value: Syntax) -> bool:
        self._value(value)
        return False

    def _branch(self, condition: Syntax, then: Syntax, otherwise: Syntax | None) -> bool:
        self._scopes.append({})
        value = self._value(condition)
        if condition.data == "declaration":
            [value] = (variable.value for variable in self._scopes[-1].values())
        arms = {True: [then], False: [otherwise] if otherwise else []}
        truth = _truth(value)
        has_returned = self._both_ways(*arms.values()) if truth is None else self.block(arms[truth])
        self._scopes.pop()
        return has_returned

    def _both_ways(self, then: list[Syntax], otherwise: list[Syntax]) -> bool:
        before = [dict(scope) for scope in self._scopes]
        then_returns = self.block(then)
        after_then, self._scopes = self._scopes, before
        otherwise_returns = self.block(otherwise)
        if otherwise_returns:
            self._scopes = after_then
        elif not then_returns:
            for scope, other in zip(self._scopes, after_then, strict=True):
                for name, variable in scope.items():
                    scope[name] = replace(variable, value=_agreed([variable.value, other[name].value]))
        return then_returns and otherwise_returns

    def _declaration(self, declarator: Token, initial: Syntax | None) -> bool:
        parts = _DECLARATOR.fullmatch(declarator)
        assert parts
        spelling, name = parts.groups()
        value = self._value(initial) if initial else None
        words = re.findall(r"[\w:]+", spelling)
        declared = None if "*" in spelling else integer_type(" ".join(words))
        if "auto" in words and isinstance(value, Integer):
            declared = value.type
        variable = _Variable(None, declared, "const" in words, "&" in spelling)
        self._scopes[-1][name] = _assigned(variable, value)
        return False

    def _assignment(self, name: Token, sign: Token, value: Syntax) -> bool:
        scope = self._scope_of(name)
        if scope is None or scope[name].is_alias:
            raise _LostTrack
        result = self._value(value)
        scope[name] = _assigned(scope[name], result if sign == "=" else _combine(sign[:-1], scope[name].value, result))
        return False

    def _scope_of(self, name: str) -> dict[str, _Variable] | None:
        return next((scope for scope in reversed(self._scopes) if name in scope), None)

    def _name(self, name: Token) -> Object | None:
        scope = self._scope_of(name)
        return scope[name].value if scope else _CONSTANTS.get(name) or self._library.name(str(name))

    def _number(self, text: Token) -> Object | None:
        real = _REAL.fullmatch(text)
        return ApFloat(float(real[1])) if real else integers.literal(text)

    def _string(self, text: Token) -> Object:
        return Text(text[1:-1])

    def _either(self, left: Syntax, right: Syntax) -> Object | None:
        first = _truth(self._value(left))
        return boolean(first or any_of(first, _truth(self._value(right))))

    def _both(self, left: Syntax, right: Syntax) -> Object | None:
        first = _truth(self._value(left))
        return boolean(first is not False and all_of(first, _truth(self._value(right))))

    def _choice(self, condition: Syntax, then: Syntax, otherwise: Syntax) -> Object | None:
        truth = _truth(self._value(condition))
        values = [self._value(then), self._value(otherwise)]
        first, second = values
        if isinstance(first, Integer) and isinstance(second, Integer):
            common = first.type if first.type == second.type else integers.common_type(first.type, second.type)
            values = [common.of(first.value), common.of(second.value)]
        elif any(isinstance(value, Integer) and value.value < 0 for value in values):
            return None  # The other arm may make it unsigned.
        return _agreed(values) if truth is None else values[not truth]

    def _binary(self, left: Syntax, sign: Token, right: Syntax) -> Object | None:
        return _combine(sign, self._value(left), self._value(right))

    def _unary(self, sign: Token, operand: Syntax) -> Object | None:
        value = self._value(operand)
        if sign == "&":
            self._forget([operand])
        elif sign == "!":
            return boolean(negate(_truth(value)))
        elif isinstance(value, Integer):
            return integers.unary(sign, value)
        elif isinstance(value, ApFloat) and sign in "+-":
            return ApFloat(-value.value) if sign == "-" else value
        return None

    def _cast(self, spelling: Token, operand: Syntax) -> Object | None:
        return _converted(integer_type(spelling.strip("()")), self._value(operand))

    def _subscript(self, array: Syntax, position: Syntax) -> Object | None:
        items, index = self._value(array), self._value(position)
        if isinstance(items, Array) and isinstance(index, Integer) and 0 <= index.value < len(items.items):
            return items.items[index.value]
        return None

    def _call(self, callee: Token, given: Syntax) -> Object | None:
        function, _, template = callee.removeprefix("llvm::").removesuffix(">").partition("<")
        arguments = self._known_arguments(given)
        result = None if arguments is None else self._apply(function, template.strip(), arguments)
        if result is None:
            self._forget(given.children)
        return result

    def _apply(self, function: str, template: str, arguments: list[Object]) -> Object | None:
        wanted = integer_type(template if function == "static_cast" else function)
        if wanted and len(arguments) == 1:
            return _converted(wanted, arguments[0])
        widths = [integers.literal(part.strip()) for part in template.split(",") if part]
        numbers = [value for value in [*widths, *arguments] if isinstance(value, Integer)]
        if numbers and len(numbers) == len(widths) + len(arguments):
            return call_math(function, numbers[: len(widths)], numbers[len(widths) :])
        return self._library.call(function, template, arguments)

    def _member(self, owner: Syntax, access: Token, name: Token, given: Syntax | None) -> Object | None:
        receiver = self._value(owner)
        arguments = self._known_arguments(given) if given else []
        result = None
        if receiver is not None and arguments is not None:
            result = (receiver.pointee() if access == "->" else receiver).call(str(name), arguments)
        if result is None and given:
            self._forget([owner, *given.children])
        return result

    def _known_arguments(self, given: Any) -> list[Object] | None:
        values = [self._value(argument) for argument in given.children]
        known = [value for value in values if value is not None]
        return known if len(known) == len(values) else None

    def _forget(self, passed: Sequence[Any]) -> None:
        """An unknown function may take variables by reference, and change them."""
        for name in (syntax.children[0] for syntax in passed if syntax.data == "name"):
            scope = self._scope_of(name)
            if scope and not scope[name].is_constant and not getattr(scope[name].value, "is_handle", False):
                scope[name] = replace(scope[name], value=None)


def _converted(wanted: IntegerType | None, value: Object | None) -> Object | None:
    if wanted == integers.BOOL:
        return boolean(_truth(value))
    return wanted.of(value.value) if wanted and isinstance(value, Integer) else None


def _assigned(variable: _Variable, value: Object | None) -> _Variable:
    # An opcode stays a symbol in an `unsigned`, and an integer in a variable of an unknown type is lost.
    if isinstance(value, Integer) or variable.type == integers.BOOL or (variable.type and isinstance(value, ApFloat)):
        value = _converted(variable.type, value)
    return replace(variable, value=value)


def _combine(sign: str, left: Object | None, right: Object | None) -> Object | None:
    if isinstance(left, Integer) and isinstance(right, Integer):
        return integers.binary(sign, left, right)
    if left is None or right is None or sign not in ("==", "!="):
        return None
    are_equal = left.equals(right)
    if are_equal is None:
        are_equal = right.equals(left)
    return boolean(are_equal if sign == "==" else negate(are_equal))
