"""Compiles bang operators. Those that `SIGNATURES` can't describe have a function each."""

from collections.abc import Callable
from typing import Final

from td_lsp.analysis.compiler import arguments, iterations, signatures, values
from td_lsp.analysis.compiler.application import Application
from td_lsp.analysis.compiler.environment import Environment
from td_lsp.analysis.compiler.signatures import SIGNATURES, Signature
from td_lsp.analysis.evaluation.expressions.control import Cond, If, ShortCircuit
from td_lsp.analysis.evaluation.expressions.data import (
    Applied,
    Combination,
    Concatenation,
    Conversion,
    ListLiteral,
    Operation,
    Selection,
    Subscript,
)
from td_lsp.analysis.evaluation.expressions.lookups import CastToRecord, Exists, Instances, IsA
from td_lsp.analysis.evaluation.expressions.variables import FieldRead, unaliased
from td_lsp.analysis.evaluation.inheritance import described
from td_lsp.analysis.evaluation.operators import dags, lists, numbers, strings
from td_lsp.analysis.faults import Fault, fault, follow_on
from td_lsp.analysis.records.hierarchy import is_a, is_convertible, type_of
from td_lsp.analysis.state.definitions import Definition
from td_lsp.analysis.state.frames import HAS_EFFECT, VARIES, Const, Expr
from td_lsp.analysis.values.conversion import converted
from td_lsp.analysis.values.types import (
    ANY_RECORD,
    BIT,
    DAG,
    INT,
    STRING,
    UNTYPED,
    ListType,
    RecordType,
    Type,
    bits_type,
)
from td_lsp.analysis.values.value import UNSET, Dag, ListValue, as_int
from td_lsp.base.diagnostics import Diagnostic, Edit, Fix
from td_lsp.base.rules.language import INVALID_OPERATION, NEW_OPERATOR, TYPE_MISMATCH, UNKNOWN_OPERATOR
from td_lsp.base.spelling import misspelt
from td_lsp.releases.language import FIRST_RELEASE_OF_OPERATOR
from td_lsp.syntax import nodes

_SHORT_NAMES: Final = {"getop": "getdagop", "setop": "setdagop"}
_SELECTIONS: Final = frozenset({"size", "empty", "range", "getdagname", "setdagarg", "setdagname", "setdagop"})
_COMBINATIONS: Final = frozenset({"con", "setdagopname"})
_TAKE_A_TYPE: Final = frozenset({"cast", "isa", "exists", "instances", "getdagop", "getdagarg"})


def compile_operation(env: Environment, node: nodes.Operation, expected: Type | None) -> Expr:
    name = node.name.text
    if env.evaluator.traits.has_short_operator_names:
        name = _SHORT_NAMES.get(name, name)
    if name in env.evaluator.traits.missing_operators:
        message = f"Unknown operator '!{name}' in this release: it needs LLVM {FIRST_RELEASE_OF_OPERATOR[name]}"
        raise fault(UNKNOWN_OPERATOR, env.span(node.name), message)
    is_stepless = name == "range" and not env.evaluator.traits.has_range_step
    signature = signatures.STEPLESS_RANGE if is_stepless else SIGNATURES.get(name)
    if signature is None and name not in _SPECIAL:
        raise _unknown(env, node)
    if node.type is not None and name not in _TAKE_A_TYPE:
        raise fault(INVALID_OPERATION, env.span(node.type), f"expected '(' after !{name}, which takes no type")
    use = Application(env, node, name, expected)
    expr = _SPECIAL[name](use) if signature is None else _by_signature(use, signature)
    if isinstance(expr, Applied) and _may_fail(expr):
        expr.flags |= HAS_EFFECT
    return expr if isinstance(expr, Const) else values.folded(env, expr)


def _unknown(env: Environment, node: nodes.Operation) -> Fault:
    written = f"!{node.name.text}"
    span = env.span(node.name)
    if node.name.text in _SHORT_NAMES:
        full = f"!{_SHORT_NAMES[node.name.text]}"
        fix = Fix(f"Change to '{full}'", (Edit(span, full),))
        message = f"Unknown operator '{written}': from LLVM 22 on, it is only called '{full}'"
        return Fault(Diagnostic(UNKNOWN_OPERATOR, span, message, fixes=(fix,)))
    known = [f"!{other}" for other in [*SIGNATURES, *_SPECIAL]]
    if not env.evaluator.traits.may_have_unknown_operators:
        return Fault(misspelt(UNKNOWN_OPERATOR, span, f"Unknown operator '{written}'", written, known))
    names = env.evaluator.names
    if env.notes is None and names.find(names.new_operators, written, env.unit) is None:
        names.define(names.new_operators, Definition(written, span, env.unit))
        message = f"td-lsp does not know the operator '{written}', and checks nothing that depends on its value"
        env.report(misspelt(NEW_OPERATOR, span, message, written, known))
    arguments.skim(env, [nodes.Argument(each.start, each.end, None, each) for each in node.operands])
    return follow_on(span)


def _may_fail(expr: Applied) -> bool:
    if expr.name == "cond":
        return not _known_number(expr.operands[-2])
    is_safe = _FALLIBLE.get(expr.name)
    return is_safe is not None and not is_safe(expr.operands)


def _counts_within(least: int, most: int) -> Callable[[list[Expr]], bool]:
    def is_safe(operands: list[Expr]) -> bool:
        count = _known_number(operands[-1])
        return count is not None and least <= count <= most

    return is_safe


def _never(operands: list[Expr]) -> bool:
    return False


_FALLIBLE: Final[dict[str, Callable[[list[Expr]], bool]]] = {
    **dict.fromkeys(["con", "find", "getdagarg", "getdagname", "getdagop", "head", "logtwo", "match"], _never),
    **dict.fromkeys(["getdagopname", "setdagarg", "setdagname", "substr", "tail"], _never),
    **dict.fromkeys(["shl", "sra", "srl"], _counts_within(0, 63)),
    "div": _counts_within(1, 1 << 60),
    "listsplat": _counts_within(0, 1 << 60),
    "range": lambda operands: len(operands) < 3 or bool(_known_number(operands[2])),
}
"""The operators that some operands make an error, each with a test for operands that surely don't."""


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
    elif use.name == "range" and use.count > 2 and not use.env.evaluator.traits.has_range_step:
        raise use.mismatch(2, "expected at most two values of integer in !range: a step needs LLVM 18")
    elif use.name == "dag" and operands[1].type is UNTYPED and operands[2].type is UNTYPED:
        raise use.mismatch(1, "cannot have both unset children and unset names in !dag")
    if use.name in ("and", "or") and use.env.evaluator.traits.short_circuits_and_or:
        return ShortCircuit(use.name, operands, INT, use.span, signature.fold)
    if use.name == "con":
        _join_known_dags(use, operands)
    if use.name == "setdagname":
        operands[2] = _name_as_parsed(use, operands)
    if use.name in _SELECTIONS:
        return Selection(use.name, operands, signature.result, use.span, signature.fold)
    if use.name in _COMBINATIONS:
        return Combination(use.name, operands, signature.result, use.span, signature.fold)
    return Operation(use.name, operands, signature.result, use.span, signature.fold)


def _join_known_dags(use: Application, operands: list[Expr]) -> None:
    """Operators that differ are an error as soon as they are parsed, whatever the dags hold."""
    is_constant = not any(operand.flags & VARIES or operand.bound for operand in operands)
    if not is_constant and all(isinstance(operand, Const) or operand.has_outline() for operand in operands[-2:]):
        env = use.env
        env.evaluator.iterations = 0
        outlines = [env.evaluator.outline_early(operand, env.frame) for operand in operands]
        dags.con(Applied("con", operands, DAG, use.span), outlines, env.evaluator)


def _name_as_parsed(use: Application, operands: list[Expr]) -> Expr:
    """`!setdagname` waits for its dag and key, but takes a name that is still unknown for none."""
    env = use.env
    if not isinstance(operands[1], Const) or isinstance(operands[2], Const):
        return operands[2]
    is_decided = isinstance(env.evaluator.evaluate_early(operands[0], env.frame), Dag)
    return Const(UNSET, UNTYPED) if is_decided else operands[2]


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
    operands = values.all_valid([use.compile(index, use.expected if index % 2 else None) for index in range(use.count)])
    return _first_true(use, operands, _type_of_values(use, operands, list(range(1, use.count, 2))))


def _switch(use: Application) -> Expr:
    """It is a `!cond` that compares the key with each case."""
    last = use.count - 1
    value_places = list(range(2, last, 2))
    written = [use.compile(index, use.expected if index in value_places else None) for index in range(use.count)]
    key, default = values.all_valid(written)[0], written[last]
    if isinstance(default, Const) and use.expected is not None:
        value = converted(default.value, use.expected)
        written[last] = default if value is None else Const(value, type_of(value))
    result = _type_of_values(use, written, [*value_places, last])
    shared = key.type
    operands: list[Expr] = []
    for index in range(1, last, 2):
        shared = use.unify(index, shared, written[index].type)
        test = Operation("eq", [key, written[index]], BIT, use.span, numbers.equal)
        operands += [values.folded(use.env, test), written[index + 1]]
    return _first_true(use, [*operands, Const(1, INT), written[last]], result)


def _type_of_values(use: Application, operands: list[Expr], places: list[int]) -> Type:
    result = UNTYPED
    for index in places:
        result = use.unify(index, result, operands[index].type)
    if result is UNTYPED:
        raise fault(TYPE_MISMATCH, use.span, f"could not determine type for !{use.name} from its arguments")
    return result


def _first_true(use: Application, operands: list[Expr], result: Type) -> Expr:
    for index in range(0, len(operands), 2):
        known = _known_number(operands[index])
        if known is None:
            return Cond("cond", operands, result, use.span)
        if known:
            return _chosen(use, operands[index + 1], result)
    raise fault(INVALID_OPERATION, use.span, "This !cond does not have any true condition")


def _chosen(use: Application, chosen: Expr, result: Type) -> Expr:
    """A `!cond` converts its value on the spot, which takes a known value or one that has the type already."""
    value = converted(chosen.value, result) if isinstance(chosen, Const) else None
    if value is not None:
        return Const(value, type_of(value))
    is_bit = chosen.type is BIT and result is bits_type(1)
    if is_bit or is_a(use.env.evaluator, chosen.type, result) or isinstance(unaliased(chosen), ListLiteral):
        return chosen
    return use.no_value(
        f"!{use.name} has no value: it can't convert {described(chosen)} to '{result}' here. Add a !cast"
    )


def _only_operand(use: Application) -> Expr:
    use.require_count(1, 1)
    return values.valid(use.compile(0))


def _cast(use: Application) -> Expr:
    wanted = use.type_argument()
    operand = _only_operand(use)
    # A value whose type is int may turn out a bit, so only a conversion to int has to happen anyway.
    if is_a(use.env.evaluator, operand.type, wanted) and (wanted is not INT or isinstance(operand, FieldRead)):
        return operand
    if isinstance(wanted, RecordType):
        return CastToRecord("cast", operand, wanted, wanted, use.span)
    return Conversion(operand, wanted, use.span)


def _isa(use: Application) -> Expr:
    wanted = use.type_argument()
    operand = _only_operand(use)
    if is_convertible(use.env.evaluator, operand.type, wanted):
        return Const(1, INT)
    may_turn_out = isinstance(wanted, RecordType) and (
        use.env.evaluator.traits.isa_sees_other_parents or is_convertible(use.env.evaluator, wanted, operand.type)
    )
    if operand.type is not UNTYPED and not may_turn_out:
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
    use.env.evaluator.stages.note_classes((), [wanted.text])
    is_in_record = use.env.shape is not None or use.env.evaluator.names.draft is not None
    return Instances(pattern, wanted, use.span, is_in_record)


def _getdagop(use: Application) -> Expr:
    wanted = ANY_RECORD if use.node.type is None else use.type_argument()
    if not isinstance(wanted, RecordType):
        raise fault(TYPE_MISMATCH, use.span, "type for !getdagop must be a record type")
    return Selection("getdagop", [_only_operand(use)], wanted, use.span, dags.get_operator)


def _getdagarg(use: Application) -> Expr:
    wanted = use.type_argument()
    use.require_count(2, 2)
    operands = use.operands(signatures.GETDAGARG_OPERANDS)
    use.require_result(wanted)
    return Selection("getdagarg", operands, wanted, use.span, dags.at_key)


def _on_one_list(use: Application) -> Expr:
    use.require_count(1, 1)
    operands = use.operands((signatures.LIST_OPERAND,))
    source = operands[0].type
    assert isinstance(source, ListType)
    written = unaliased(operands[0])
    if isinstance(written, Const) and isinstance(written.value, ListValue):
        if not written.value.items:
            raise fault(INVALID_OPERATION, use.span, f"empty list argument in !{use.name}")
        first = type_of(written.value.items[0])
    else:
        first = written.items[0].type if isinstance(written, ListLiteral) else source.element
    if first is UNTYPED:
        raise use.mismatch(0, f"untyped list element in !{use.name}: the first one can't be '?'")
    if use.name == "listflatten":
        flat = source.element if isinstance(source.element, ListType) else source
        return Operation(use.name, operands, flat, use.span, lists.flatten)
    return Selection(use.name, operands, source.element if use.name == "head" else source, use.span, lists.head_or_tail)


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
    if is_concat:
        return Combination(use.name, operands, shared, use.span, lists.concatenate)
    return _as_parsed(use, Operation(use.name, operands, shared, use.span, lists.remove))


def _as_parsed(use: Application, removal: Operation) -> Expr:
    """If the lengths of both lists are known by now, llvm-tblgen decides now which items stay."""
    env = use.env
    source, unwanted = [env.evaluator.evaluate_early(operand, env.frame) for operand in removal.operands]
    if not isinstance(source, ListValue) or not isinstance(unwanted, ListValue):
        return removal
    kept = lists.kept_indexes(removal, source, unwanted, env.evaluator)
    written = removal.operands[0]
    if isinstance(written, ListLiteral):
        return ListLiteral([written.items[index] for index in kept], written.element, use.span)
    operands = [written, Const(ListValue(list(kept), INT), INT.listed())]
    return Subscript("listslice", operands, source.element.listed(), use.span, lists.subscript)


def _getdagopname(use: Application) -> Expr:
    operand = _only_operand(use)
    # llvm-tblgen folds it on parsing if the dag's outline is known by then, whatever made the dag.
    use.env.evaluator.iterations = 0
    dag = use.env.evaluator.evaluate_early(operand, use.env.frame)
    if isinstance(dag, Dag) and dag.operator_name is None:
        return use.no_value("The operator of this dag has no name, so !getdagopname has no value")
    return Selection(use.name, [operand], STRING, use.span, dags.get_operator_name)


def _listsplat(use: Application) -> Expr:
    use.require_count(2, 2)
    operands = use.operands((signatures.TYPED_OPERAND, signatures.COUNT_OPERAND))
    use.require_result(operands[0].type.listed())
    count = _known_number(operands[1])
    if count is not None and count < 0:
        raise fault(INVALID_OPERATION, use.span, f"!listsplat count {count} is negative")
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
    "getdagopname": _getdagopname,
    "head": _on_one_list,
    "if": _if,
    "instances": _instances,
    "isa": _isa,
    "listconcat": _on_lists,
    "listflatten": _on_one_list,
    "listremove": _on_lists,
    "listsplat": _listsplat,
    "sort": _iteration,
    "strconcat": _strconcat,
    "subst": _subst,
    "switch": _switch,
    "tail": _on_one_list,
}
