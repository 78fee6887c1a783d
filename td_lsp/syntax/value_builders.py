"""Builds the nodes of tokens, lists, types and values."""

import re
from sys import intern
from typing import Final

from td_lsp.base.rules.syntax import NESTED_TOO_DEEPLY
from td_lsp.syntax import lexer, literals, nodes
from td_lsp.syntax.building import Builder, Building
from td_lsp.syntax.faults import failure

_DAG_OPERATOR_START: Final = re.compile(r"[?]|\[(?!\{)|!(?:cast|getdagop|getop)\b")


# Tokens


def _name(building: Building, start: int, end: int) -> object:
    return nodes.Name(start, end, intern(building.text[start:end]))


def _integer(building: Building, start: int, end: int) -> object:
    return literals.integer(building.text, start, end, building.traits.clamps_decimals)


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


def _switch(building: Building, start: int, end: int) -> object:
    default, clauses, key, name = building.pop(), building.pop(), building.pop(), building.pop()
    return nodes.Operation(start, end, name, None, [key, *clauses, default])


VALUE_BUILDERS: Final[dict[str, Builder]] = {
    "NAME": _name,
    "INTEGER": lambda building, start, end: literals.integer(
        building.text, start, end, building.traits.clamps_decimals
    ),
    "BINARY": lambda building, start, end: literals.binary(building.text, start, end),
    "STRING": lambda building, start, end: literals.string(building.text, start, end),
    "CODE": lambda building, start, end: nodes.CodeBlock(start, end, building.text[start + 2 : end - 2]),
    "VARIABLE": _name_after_sigil,
    "BOOLEAN": lambda building, start, end: nodes.Boolean(start, end, building.text.startswith("true", start)),
    "UNSET": lambda building, start, end: nodes.Unset(start, end),
    "SIMPLE_TYPE": _name,
    "OPERATOR": _name_after_sigil,
    "COND": _name_after_sigil,
    "SWITCH": _name_after_sigil,
    "LET_MODE": _name,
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
    "switch": _switch,
}
"""Those of tokens come first, in the order of their kinds."""
