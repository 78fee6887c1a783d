"""Builds the nodes of statements and their parts."""

from typing import Final

from td_lsp.syntax import nodes, placement
from td_lsp.syntax.building import Builder, Building
from td_lsp.syntax.faults import SyntaxFault, failure
from td_lsp.syntax.lexer import skip_trivia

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


def _joining_assignment(building: Building, start: int, end: int) -> object:
    value, name, mode = building.pop(), building.pop(), building.pop()
    if not building.traits.has_joining_lets:
        message = f"Expected '=' in let expression: 'let {mode.text}' needs LLVM 23"
        building.faults.append(SyntaxFault(mode.start, name.end, message))
    return nodes.Assignment(start, end, name, [], value, mode.text)


def _bits_assignment(building: Building, start: int, end: int) -> nodes.Assignment:
    value, ranges, name = building.pop(), building.pop(), building.pop()
    return nodes.Assignment(start, end, name, ranges, value)


def _bits_binding(building: Building, start: int, end: int, written: str) -> object:
    binding = _bits_assignment(building, start, end)
    if not (building.traits.has_braced_outer_bits if written == "{}" else building.traits.has_angled_outer_bits):
        wanted = "<>" if written == "{}" else "{}"
        opening = skip_trivia(building.text, binding.name.end)
        closing = skip_trivia(building.text, binding.ranges[-1].end)
        message = f"Expected '=' in let expression: bits go in '{wanted}' here. LLVM 23 changed '<>' to '{{}}'"
        fault = SyntaxFault(opening, closing + 1, message)
        respelt = wanted[0] + building.text[opening + 1 : closing] + wanted[1]
        fault.fix = (f"Put the bits in '{wanted}'", opening, closing + 1, respelt)
        building.faults.append(fault)
    return binding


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


STATEMENT_BUILDERS: Final[dict[str, Builder]] = {
    "parameter": _parameter,
    "bare_parent": lambda building, start, end: nodes.Parent(start, end, building.pop(), []),
    "parent": _parent,
    "declaration": lambda building, start, end: _declaration(building, start, end, False),
    "field_declaration": lambda building, start, end: _declaration(building, start, end, True),
    "assignment": _assignment,
    "joining_assignment": _joining_assignment,
    "bits_assignment": _bits_assignment,
    "braced_binding": lambda building, start, end: _bits_binding(building, start, end, "{}"),
    "angled_binding": lambda building, start, end: _bits_binding(building, start, end, "<>"),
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
