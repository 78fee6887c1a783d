"""Compiles bang operators. Those that `SIGNATURES` can't describe have a function each."""

from collections.abc import Callable
from typing import Final

from td_lsp.analysis.compiler import iterations, signatures, values
from td_lsp.analysis.compiler.application import Application
from td_lsp.analysis.compiler.environment import Environment
from td_lsp.analysis.compiler.signatures import SIGNATURES, Signature
from td_lsp.analysis.evaluation.expressions.control import Cond, If, ShortCircuit
from td_lsp.analysis.evaluation.expressions.data import Concatenation, Conversion, Operation
from td_lsp.analysis.evaluation.expressions.lookups import CastToRecord, Exists, Instances, IsA
from td_lsp.analysis.evaluation.operators import dags, lists, strings
from td_lsp.analysis.faults import Fault, fault
from td_lsp.analysis.records.hierarchy import is_a, is_convertible, type_of
from td_lsp.analysis.state.frames import Const, Expr
from td_lsp.analysis.values.conversion import converted
from td_lsp.analysis.values.types import ANY_RECORD, BIT, INT, STRING, UNTYPED, ListType, RecordType, Type
from td_lsp.analysis.values.value import as_int
from td_lsp.base.rules.language import INVALID_OPERATION, TYPE_MISMATCH, UNKNOWN_OPERATOR
from td_lsp.base.spelling import misspelt
from td_lsp.releases.language import FIRST_RELEASE_OF_OPERATOR
from td_lsp.syntax import nodes

_OLD_NAMES: Final = {"getop": "getdagop", "setop": "setdagop"}
_TAKE_A_TYPE: Final = frozenset({"cast", "isa", "exists", "instances", "getdagop", "getdagarg"})


def compile_operation(env: Environment, node: nodes.Operation, expected: Type | None) -> Expr:
    name = _OLD_NAMES.get(node.name.text, node.name.text)
    if name in env.evaluator.traits.missing_operators:
        message = f"Unknown operator '!{name}' in this release: it needs LLVM {FIRST_RELEASE_OF_OPERATOR[name]}"
        raise fault(UNKNOWN_OPERATOR, env.span(node.name), message)
    signature = SIGNATURES.get(name)
    if signature is None and name not in _SPECIAL:
        known = [f"!{other}" for other in [*SIGNATURES, *_SPECIAL]]
        span = env.span(nodes.SyntaxNode(node.start, node.name.end))
        raise Fault(misspelt(UNKNOWN_OPERATOR, span, f"Unknown operator '!{name}'", f"!{name}", known))
    if node.type is not None and name not in _TAKE_A_TYPE:
        raise fault(INVALID_OPERATION, env.span(node.type), f"expected '(' after !{name}, which takes no type")
    use = Application(env, node, name, expected)
    expr = _SPECIAL[name](use) if signature is None else _by_signature(use, signature)
    return expr if isinstance(expr, Const) else values.folded(env, expr)


def _by_signature(use: Application, signature: Signature) -> Expr:
    most = len(signature.operands)
    use.require_count(most - signature.optional, -1 if signature.is_variadic else most)
    operands = use.operands(signature.operands)
    if signature.checks_result:
        use.require_result(signature.result)
    if signature.result is BIT:
        use.unify(1, operands[0].type, operands[1].type)
    elif use.name == "range" and use.count > 1 and operands[0].type is not INT:
        raise use.mismatch(1, "expected one list in !range, got an extra value")
    elif use.name == "dag" and operands[1].type is UNTYPED and operands[2].type is UNTYPED:
        raise use.mismatch(1, "cannot have both unset children and unset names in !dag")
    if use.name in ("and", "or") and use.env.evaluator.traits.short_circuits_and_or:
        return ShortCircuit(use.name, operands, INT, use.span, signature.fold)
    return Operation(use.name, operands, signature.result, use.span, signature.fold)


def _strconcat(use: Application) -> Expr:
    use.require_count(2, -1)
    operands = use.operands((signatures.TEXT_OPERAND,))
    use.require_result(STRING)
    return Concatenation(operands, use.span)


def _if(use: Application) -> Expr:
    use.require_count(3, 3)
    operands = values.all_valid([use.compile(0), use.compile(1, use.expected), use.compile(2, use.expected)])
    result = use.unify(2, operands[1].type, operands[2].type)
    if result is UNTYPED:
        raise fault(TYPE_MISMATCH, use.span, "could not get type for !if")
    known = _known_number(operands[0])
    return If("if", operands, result, use.span) if known is None else operands[1 if known else 2]


def _known_number(expr: Expr) -> int | None:
    return as_int(expr.value) if isinstance(expr, Const) else None


def _cond(use: Application) -> Expr:
    if use.count == 0:
        raise fault(INVALID_OPERATION, use.span, "there should be at least 1 'condition : value' in the !cond operator")
    operands = values.all_valid([use.compile(index, use.expected if index % 2 else None) for index in range(use.count)])
    result = UNTYPED
    for index in range(1, use.count, 2):
        result = use.unify(index, result, operands[index].type)
    if result is UNTYPED:
        raise fault(TYPE_MISMATCH, use.span, "could not determine type for !cond from its arguments")
    for index in range(0, use.count, 2):
        known = _known_number(operands[index])
        if known is None:
            return Cond("cond", operands, result, use.span)
        if known:
            chosen = operands[index + 1]
            value = converted(chosen.value, result) if isinstance(chosen, Const) else None
            return chosen if value is None else Const(value, type_of(value))
    raise fault(INVALID_OPERATION, use.span, "This !cond does not have any true condition")


def _only_operand(use: Application) -> Expr:
    use.require_count(1, 1)
    return values.valid(use.compile(0))


def _cast(use: Application) -> Expr:
    wanted = use.type_argument()
    operand = _only_operand(use)
    # A value whose type is int may turn out a bit, so only a conversion to int has to happen anyway.
    if is_a(use.env.evaluator, operand.type, wanted) and wanted is not INT:
        return operand
    if isinstance(wanted, RecordType):
        return CastToRecord("cast", operand, wanted, wanted, use.span)
    return Conversion(operand, wanted, use.span)


def _isa(use: Application) -> Expr:
    wanted = use.type_argument()
    operand = _only_operand(use)
    if is_convertible(use.env.evaluator, operand.type, wanted):
        return Const(1, INT)
    if operand.type is not UNTYPED and not isinstance(wanted, RecordType):
        return Const(0, INT)
    return IsA(operand, wanted, use.span)


def _exists(use: Application) -> Expr:
    wanted = use.type_argument()
    operand = _only_operand(use)
    if operand.type is not STRING:
        advice = ", please use !isa instead" if isinstance(operand.type, RecordType) else ""
        raise use.mismatch(0, f"expected string type argument in !exists operator{advice}")
    return Exists(operand, wanted, use.span)


def _instances(use: Application) -> Expr:
    wanted = use.type_argument()
    use.require_count(0, 1)
    pattern = use.operands((signatures.NAME_OPERAND,))[0] if use.count else Const(".*", STRING)
    return Instances(pattern, wanted, use.span, use.env.shape is not None)


def _getdagop(use: Application) -> Expr:
    wanted = ANY_RECORD if use.node.type is None else use.type_argument()
    if not isinstance(wanted, RecordType):
        raise fault(TYPE_MISMATCH, use.span, "type for !getdagop must be a record type")
    return Operation("getdagop", [_only_operand(use)], wanted, use.span, dags.get_operator)


def _getdagarg(use: Application) -> Expr:
    wanted = use.type_argument()
    use.require_count(2, 2)
    operands = use.operands(signatures.GETDAGARG_OPERANDS)
    use.require_result(wanted)
    return Operation("getdagarg", operands, wanted, use.span, dags.at_key)


def _on_one_list(use: Application) -> Expr:
    use.require_count(1, 1)
    operands = use.operands((signatures.LIST_OPERAND,))
    source = operands[0].type
    assert isinstance(source, ListType)
    if use.name == "listflatten":
        flat = source.element if isinstance(source.element, ListType) else source
        return Operation(use.name, operands, flat, use.span, lists.flatten)
    return Operation(use.name, operands, source.element if use.name == "head" else source, use.span, lists.head_or_tail)


def _on_lists(use: Application) -> Expr:
    is_concat = use.name == "listconcat"
    use.require_count(2, -1 if is_concat else 2)
    shared = use.expected
    operands: list[Expr] = []
    for index in range(use.count):
        operand = values.valid(use.compile(index, shared))
        use.require_kind(index, operand.type, signatures.LIST_OPERAND)
        shared = operand.type if shared is None else use.unify(index, shared, operand.type)
        operands.append(operand)
    assert shared is not None
    return Operation(use.name, operands, shared, use.span, lists.concatenate if is_concat else lists.remove)


def _listsplat(use: Application) -> Expr:
    use.require_count(2, 2)
    operands = use.operands((signatures.TYPED_OPERAND, signatures.COUNT_OPERAND))
    use.require_result(operands[0].type.listed())
    return Operation(use.name, operands, operands[0].type.listed(), use.span, lists.splat)


def _subst(use: Application) -> Expr:
    use.require_count(3, 3)
    operands = values.all_valid([use.compile(0), use.compile(1, use.expected), use.compile(2, use.expected)])
    use.require_kind(2, operands[2].type, signatures.TYPED_OPERAND)
    return Operation(use.name, operands, operands[2].type, use.span, strings.subst)


def _iteration(use: Application) -> Expr:
    return iterations.compile_foldl(use) if use.name == "foldl" else iterations.compile_map(use)


_SPECIAL: Final[dict[str, Callable[[Application], Expr]]] = {
    "cast": _cast,
    "cond": _cond,
    "exists": _exists,
    "filter": _iteration,
    "foldl": _iteration,
    "foreach": _iteration,
    "getdagarg": _getdagarg,
    "getdagop": _getdagop,
    "head": _on_one_list,
    "if": _if,
    "instances": _instances,
    "isa": _isa,
    "listconcat": _on_lists,
    "listflatten": _on_one_list,
    "listremove": _on_lists,
    "listsplat": _listsplat,
    "strconcat": _strconcat,
    "subst": _subst,
    "tail": _on_one_list,
}
