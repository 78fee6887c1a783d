"""Makes a syntax tree from a tape: the parser's steps in postfix order, each a builder's number and a range.

A builder pops the values of its alternative in grammar.lark, last first, and returns the value that replaces them.
"""

import re
from collections.abc import Callable
from sys import intern
from typing import Any, Final

from td_lsp.base.rules.syntax import NESTED_TOO_DEEPLY
from td_lsp.syntax import lexer, literals, nodes, placement
from td_lsp.syntax.faults import SyntaxFault, failure

_DAG_OPERATOR_START: Final = re.compile(r"[?]|\[(?!\{)|!(?:cast|getdagop|getop)\b")


class Building:
    """The state of one run over a tape."""

    __slots__ = ("faults", "longest_chain", "stack", "text")

    def __init__(self, text: str, longest_chain: int) -> None:
        self.text = text
        self.longest_chain = longest_chain
        self.stack: list[Any] = []
        self.faults: list[SyntaxFault] = []
        """Errors that leave the statement's meaning clear."""

    def pop(self) -> Any:
        return self.stack.pop()

    def run(self, tape: list[int]) -> nodes.Statement:
        stack = self.stack
        text = self.text
        for index in range(0, len(tape), 3):
            step = tape[index]
            start = tape[index + 1]
            end = tape[index + 2]
            if step == lexer.NAME:
                stack.append(nodes.Name(start, end, intern(text[start:end])))
            else:
                stack.append(_BUILDERS[step](self, start, end))
        statement: nodes.Statement = stack.pop()
        return statement


# Tokens


def _name(building: Building, start: int, end: int) -> object:
    return nodes.Name(start, end, intern(building.text[start:end]))


def _name_after_sigil(building: Building, start: int, end: int) -> object:
    return nodes.Name(start, end, intern(building.text[start + 1 : end]))


# Lists


def _append(building: Building, start: int, end: int) -> object:
    item = building.pop()
    items: list[object] = building.pop()
    items.append(item)
    return items


def _join(building: Building, start: int, end: int) -> object:
    later = building.pop()
    return building.pop() + later


def _first_clause(building: Building, start: int, end: int) -> object:
    value = building.pop()
    return [building.pop(), value]


def _next_clause(building: Building, start: int, end: int) -> object:
    building.stack.append(_first_clause(building, start, end))
    clause = building.pop()
    operands: list[object] = building.pop()
    operands.extend(clause)
    return operands


def _positional_argument(building: Building) -> nodes.Argument:
    value: nodes.ValueNode = building.pop()
    return nodes.Argument(value.start, value.end, None, value)


def _named_argument(building: Building) -> nodes.Argument:
    value: nodes.ValueNode = building.pop()
    name: nodes.ValueNode = building.pop()
    if isinstance(name, nodes.String):
        name = nodes.Name(name.start, name.end, name.text)
    if not isinstance(name, nodes.Name):
        raise failure(name.start, name.end, "The name of a named argument should be a valid identifier")
    return nodes.Argument(name.start, value.end, name, value)


def _next_argument(building: Building, start: int, end: int) -> object:
    argument = _positional_argument(building)
    arguments: list[nodes.Argument] = building.pop()
    if arguments[-1].name is not None:
        raise failure(argument.start, argument.end, "Positional argument should be put before named argument")
    arguments.append(argument)
    return arguments


def _next_named_argument(building: Building, start: int, end: int) -> object:
    building.stack.append(_named_argument(building))
    return _append(building, start, end)


# Types and values


def _bits_type(building: Building, start: int, end: int) -> object:
    width: nodes.Integer = building.pop()
    if width.value < 0:
        raise failure(width.start, width.end, "The width of a bits<n> type cannot be negative")
    return nodes.BitsOf(start, end, width.value)


def _adjacent_strings(building: Building, start: int, end: int) -> object:
    later: nodes.String = building.pop()
    earlier: nodes.String = building.pop()
    return nodes.String(start, end, earlier.text + later.text)


def _paste(building: Building, start: int, end: int) -> object:
    right: nodes.ValueNode = building.pop()
    if building.text.startswith("{", right.start):
        raise failure(right.start, right.end, "A bits literal cannot follow '#'")
    return nodes.Paste(start, end, building.pop(), right)


def _trailing_paste(building: Building, start: int, end: int) -> object:
    if not building.text.startswith((":", ";", "{"), lexer.skip_trivia(building.text, end)):
        raise failure(end - 1, end, "Expected a value after '#': unknown or reserved token when parsing a value")
    return nodes.Paste(start, end, building.pop(), None)


def _suffixed(building: Building) -> nodes.ValueNode:
    """Pops what a suffix applies to. Suffixes deepen the tree with no bracket left open, so they are counted here."""
    base: nodes.ValueNode = building.pop()
    inner = base
    for _ in range(building.longest_chain):
        if not isinstance(inner, (nodes.FieldAccess, nodes.BitSlice, nodes.ListSlice)):
            return base
        inner = inner.base
    message = f"Nested too deeply: the limit is {building.longest_chain} fields and slices in a row"
    raise failure(inner.start, inner.end, message, NESTED_TOO_DEEPLY)


def _field_access(building: Building, start: int, end: int) -> object:
    field = building.pop()
    return nodes.FieldAccess(start, end, _suffixed(building), field)


def _bit_slice(building: Building, start: int, end: int) -> object:
    ranges = building.pop()
    return nodes.BitSlice(start, end, _suffixed(building), ranges)


def _list_slice(building: Building, start: int, end: int, trailing_comma: bool) -> object:
    ranges = building.pop()
    return nodes.ListSlice(start, end, _suffixed(building), ranges, trailing_comma)


def _range(building: Building, start: int, end: int) -> object:
    last = building.pop()
    return nodes.Range(start, end, building.pop(), last)


def _hyphen_range(building: Building, start: int, end: int) -> object:
    last: nodes.Integer = building.pop()
    if last.value > 0:
        raise failure(last.start, last.end, "Invalid range, cannot be negative: expected ',' or '...' before this")
    return nodes.Range(start, end, building.pop(), nodes.Integer(last.start, last.end, -last.value))


def _instantiation(building: Building, start: int, end: int) -> object:
    arguments = building.pop()
    return nodes.Instantiation(start, end, building.pop(), arguments)


def _list(building: Building, start: int, end: int) -> object:
    element = building.pop()
    return nodes.ListLiteral(start, end, building.pop(), element)


def _dag(building: Building, start: int, end: int) -> object:
    operands = building.pop()
    operator: nodes.DagItem = building.pop()
    if not isinstance(operator.value, nodes.Name) and not _may_be_dag_operator(building.text, operator):
        message = "Expected identifier or list of value types in dag init: a dag starts with its operator"
        raise failure(operator.start, operator.end, message)
    return nodes.DagLiteral(start, end, operator, operands)


def _may_be_dag_operator(text: str, operator: nodes.DagItem) -> bool:
    if _DAG_OPERATOR_START.match(text, operator.start):
        return True
    return lexer.scan(text[operator.start : operator.end]).kinds[0] == lexer.NAME


def _named_item(building: Building, start: int, end: int) -> object:
    name = building.pop()
    return nodes.DagItem(start, end, building.pop(), name)


def _operation(building: Building, start: int, end: int) -> object:
    operands, result_type, name = building.pop(), building.pop(), building.pop()
    return nodes.Operation(start, end, name, result_type, operands)


# Records


def _parameter(building: Building, start: int, end: int) -> object:
    default, name, declared_type = building.pop(), building.pop(), building.pop()
    return nodes.Parameter(start, end, declared_type, name, default)


def _parent(building: Building, start: int, end: int) -> object:
    arguments = building.pop()
    return nodes.Parent(start, end, building.pop(), arguments)


def _declaration(building: Building, start: int, end: int, has_field_keyword: bool) -> object:
    value, name, declared_type = building.pop(), building.pop(), building.pop()
    return nodes.FieldDeclaration(start, end, declared_type, name, value, has_field_keyword)


def _assignment(building: Building, start: int, end: int) -> object:
    value = building.pop()
    return nodes.Assignment(start, end, building.pop(), [], value)


def _bits_assignment(building: Building, start: int, end: int) -> object:
    value, ranges, name = building.pop(), building.pop(), building.pop()
    return nodes.Assignment(start, end, name, ranges, value)


def _stray_semicolon(building: Building, end: int, owner: str) -> object:
    fault = SyntaxFault(end - 1, end, f"A {owner} body should not end with a semicolon")
    fault.fix = ("Remove the semicolon", end - 1, end, "")
    building.faults.append(fault)
    return building.pop()


# Statements


def _class(building: Building, start: int, end: int) -> object:
    body, parents, parameters, name = building.pop(), building.pop(), building.pop(), building.pop()
    return nodes.Class(start, end, name, parameters, parents, body)


def _def(building: Building, start: int, end: int) -> object:
    body, parents, name = building.pop(), building.pop(), building.pop()
    return nodes.Def(start, end, name, parents, body)


def _multiclass(building: Building, start: int, end: int) -> object:
    body, parents, parameters, name = building.pop(), building.pop(), building.pop(), building.pop()
    if not body:
        building.faults.append(SyntaxFault(name.start, name.end, "A multiclass must contain at least one def"))
    placement.check_multiclass_body(body)
    return nodes.Multiclass(start, end, name, parameters, parents, body)


def _bodiless_multiclass(building: Building, start: int, end: int) -> object:
    parents, parameters, name = building.pop(), building.pop(), building.pop()
    if not parents:
        raise failure(end - 1, end, "Expected '{' in multiclass definition, but found ';'")
    return nodes.Multiclass(start, end, name, parameters, parents, [])


def _defm(building: Building, start: int, end: int) -> object:
    parents = building.pop()
    return nodes.Defm(start, end, building.pop(), parents)


def _defset(building: Building, start: int, end: int) -> object:
    body, name, declared_type = building.pop(), building.pop(), building.pop()
    return nodes.Defset(start, end, declared_type, name, body)


def _defset_opening(building: Building, start: int, end: int) -> object:
    name = building.pop()
    return nodes.DefsetOpening(start, end, building.pop(), name)


def _deftype(building: Building, start: int, end: int) -> object:
    aliased = building.pop()
    return nodes.Deftype(start, end, building.pop(), aliased)


def _defvar(building: Building, start: int, end: int) -> object:
    value = building.pop()
    return nodes.Defvar(start, end, building.pop(), value)


def _assert(building: Building, start: int, end: int) -> object:
    message = building.pop()
    return nodes.Assert(start, end, building.pop(), message)


def _let(building: Building, start: int, end: int) -> object:
    body = building.pop()
    return nodes.Let(start, end, building.pop(), body)


def _foreach(building: Building, start: int, end: int, braced: bool) -> object:
    body, ranges, variable = building.pop(), building.pop(), building.pop()
    placement.check_repeated_body(body, "foreach loop")
    return nodes.Foreach(start, end, variable, ranges if braced else [ranges], braced, body)


def _if(building: Building, start: int, end: int, otherwise: list[nodes.Statement]) -> object:
    then = building.pop()
    placement.check_repeated_body(then + otherwise, "an 'if' or a foreach loop")
    return nodes.If(start, end, building.pop(), then, otherwise)


_BUILDER_OF: Final[dict[str, Callable[[Building, int, int], object]]] = {
    "NAME": _name,
    "INTEGER": lambda building, start, end: literals.integer(building.text, start, end),
    "BINARY": lambda building, start, end: literals.binary(building.text, start, end),
    "STRING": lambda building, start, end: literals.string(building.text, start, end),
    "CODE": lambda building, start, end: nodes.CodeBlock(start, end, building.text[start + 2 : end - 2]),
    "VARIABLE": _name_after_sigil,
    "BOOLEAN": lambda building, start, end: nodes.Boolean(start, end, building.text.startswith("true", start)),
    "UNSET": lambda building, start, end: nodes.Unset(start, end),
    "SIMPLE_TYPE": _name,
    "OPERATOR": _name_after_sigil,
    "COND": _name_after_sigil,
    "nothing": lambda building, start, end: None,
    "empty": lambda building, start, end: [],
    "first": lambda building, start, end: [building.pop()],
    "append": _append,
    "join": _join,
    "first_clause": _first_clause,
    "next_clause": _next_clause,
    "first_argument": lambda building, start, end: [_positional_argument(building)],
    "first_named_argument": lambda building, start, end: [_named_argument(building)],
    "next_argument": _next_argument,
    "next_named_argument": _next_named_argument,
    "named_type": lambda building, start, end: nodes.NamedType(start, end, building.pop().text),
    "bits_type": _bits_type,
    "list_type": lambda building, start, end: nodes.ListOf(start, end, building.pop()),
    "adjacent_strings": _adjacent_strings,
    "paste": _paste,
    "trailing_paste": _trailing_paste,
    "bits": lambda building, start, end: nodes.BitsLiteral(start, end, building.pop()),
    "no_bits": lambda building, start, end: nodes.BitsLiteral(start, end, []),
    "field_access": _field_access,
    "bit_slice": _bit_slice,
    "list_slice": lambda building, start, end: _list_slice(building, start, end, False),
    "open_list_slice": lambda building, start, end: _list_slice(building, start, end, True),
    "single_range": lambda building, start, end: nodes.Range(start, end, building.pop(), None),
    "range": _range,
    "hyphen_range": _hyphen_range,
    "instantiation": _instantiation,
    "list": _list,
    "dag": _dag,
    "unnamed_item": lambda building, start, end: nodes.DagItem(start, end, building.pop(), None),
    "named_item": _named_item,
    "bare_item": lambda building, start, end: nodes.DagItem(start, end, None, building.pop()),
    "operation": _operation,
    "parameter": _parameter,
    "bare_parent": lambda building, start, end: nodes.Parent(start, end, building.pop(), []),
    "parent": _parent,
    "declaration": lambda building, start, end: _declaration(building, start, end, False),
    "field_declaration": lambda building, start, end: _declaration(building, start, end, True),
    "assignment": _assignment,
    "bits_assignment": _bits_assignment,
    "semicolon_after_body": lambda building, start, end: _stray_semicolon(building, end, "class or def"),
    "semicolon_after_multiclass": lambda building, start, end: _stray_semicolon(building, end, "multiclass"),
    "class": _class,
    "def": _def,
    "multiclass": _multiclass,
    "bodiless_multiclass": _bodiless_multiclass,
    "defm": _defm,
    "defset": _defset,
    "defset_opening": _defset_opening,
    "deftype": _deftype,
    "defvar": _defvar,
    "assert": _assert,
    "dump": lambda building, start, end: nodes.Dump(start, end, building.pop()),
    "let": _let,
    "let_opening": lambda building, start, end: nodes.LetOpening(start, end, building.pop()),
    "foreach": lambda building, start, end: _foreach(building, start, end, False),
    "braced_foreach": lambda building, start, end: _foreach(building, start, end, True),
    "if": lambda building, start, end: _if(building, start, end, []),
    "if_else": lambda building, start, end: _if(building, start, end, building.pop()),
}
BUILDER_NAMES: Final = list(_BUILDER_OF)
_BUILDERS: Final = list(_BUILDER_OF.values())
