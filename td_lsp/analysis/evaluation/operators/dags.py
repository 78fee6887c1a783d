"""Operators on dags. Each operand keeps the span that it was written at."""

from td_lsp.analysis.evaluation.expressions.data import Applied
from td_lsp.analysis.records.hierarchy import is_convertible, type_of
from td_lsp.analysis.records.record import Record
from td_lsp.analysis.state.evaluator import Evaluator
from td_lsp.analysis.substitution.identity import is_same_record
from td_lsp.analysis.values.conversion import converted
from td_lsp.analysis.values.printing import brief
from td_lsp.analysis.values.value import UNSET, Dag, DagOrigin, ListValue, Value, Void
from td_lsp.base.rules.language import TYPE_MISMATCH
from td_lsp.base.spans import Span


def con(operation: Applied, values: list[Value], evaluator: Evaluator) -> Value | None:
    """It joins from the right, so operators that differ are an error only once all dags after them are known."""
    known: list[Dag] = []
    for value in values:
        if isinstance(value, Dag) and (value.operator is UNSET or isinstance(value.operator, Record)):
            known.append(value)
        else:
            known.clear()
    joined = _joined(operation, known, evaluator)
    return joined if len(known) == len(values) else None


def _joined(operation: Applied, known: list[Dag], evaluator: Evaluator) -> Value:
    operator: Value = UNSET
    operator_name: str | None = None
    operands: list[Value] = []
    names: list[str | None] = []
    origin = DagOrigin(operation.span, operation.span, [], [])
    for dag in known:
        if isinstance(dag.operator, Record):
            if not isinstance(operator, Record):
                operator = dag.operator
                origin.operator = dag.origin.operator
            elif not is_same_record(operator, dag.operator):
                reason = f"Concatenated Dag operators do not match: '{operator.label}' vs. '{dag.operator.label}'"
                raise operation.illegal(reason)
        if operator_name is None and evaluator.traits.con_keeps_operator_name:
            operator_name = dag.operator_name
        operands.extend(dag.operands)
        names.extend(dag.names)
        origin.operands.extend(dag.origin.operands)
        origin.names.extend(dag.origin.names)
    return evaluator.bounded(Dag(operator, operator_name, operands, names, origin), operation.span)


def build(operation: Applied, values: list[Value], evaluator: Evaluator) -> Value | None:
    lists = [value for value in values[1:] if isinstance(value, ListValue)]
    if not lists or (len(lists) == 1 and values[1] is not UNSET and values[2] is not UNSET):
        return None
    count = len(lists[0].items)
    if len(lists[-1].items) != count:
        return operation.stuck(values, f"!dag has {count} operands but {len(lists[-1].items)} names")
    unset: list[Value] = [UNSET] * count
    names: list[str | None] = []
    for name in unset if values[2] is UNSET else lists[-1].items:
        if name is not UNSET and not isinstance(name, str):
            return None
        names.append(name if isinstance(name, str) else None)
    span = operation.span
    no_spans: list[Span | None] = [None] * count
    origin = DagOrigin(span, span, [span] * count, no_spans)
    return evaluator.bounded(Dag(values[0], None, unset if values[1] is UNSET else lists[0].items, names, origin), span)


def get_operator(operation: Applied, values: list[Value], evaluator: Evaluator) -> Value | None:
    dag = values[0]
    if not isinstance(dag, Dag):
        return None
    if dag.operator is UNSET or converted(dag.operator, operation.type) is None:
        reason = f"Expected type '{operation.type}', got '{type_of(dag.operator)}' in !getdagop of {brief(dag)}"
        return operation.failed(values, TYPE_MISMATCH, reason)
    return dag.operator


def set_operator(operation: Applied, values: list[Value], evaluator: Evaluator) -> Value | None:
    dag = values[0]
    if not isinstance(dag, Dag) or not isinstance(values[1], Record):
        return None
    origin = DagOrigin(operation.span, operation.span, dag.origin.operands, dag.origin.names)
    return Dag(values[1], None, dag.operands, dag.names, origin)


def get_operator_name(operation: Applied, values: list[Value], evaluator: Evaluator) -> Value | None:
    dag = values[0]
    if not isinstance(dag, Dag):
        return None
    if dag.operator_name is None:
        failure = operation.illegal(f"The operator of {brief(dag)} has no name, which llvm-tblgen can't handle here")
        return Void(operation.type, failure.diagnostic, evaluator.traits.allows_fields_without_value)
    return dag.operator_name


def set_operator_name(operation: Applied, values: list[Value], evaluator: Evaluator) -> Value | None:
    dag = values[0]
    name = values[1]
    if not isinstance(dag, Dag) or not isinstance(name, str):
        return None
    return Dag(dag.operator, name, dag.operands, dag.names, dag.origin)


def at_key(operation: Applied, values: list[Value], evaluator: Evaluator) -> Value | None:
    """`!getdagarg`, `!getdagname`, `!setdagarg` and `!setdagname`, which pick an operand by index or name."""
    dag = values[0]
    key = values[1]
    if not isinstance(dag, Dag):
        return None
    if isinstance(key, str):
        if key not in dag.names:
            raise operation.illegal(f"!{operation.name} key '{key}' is not found")
        index = dag.names.index(key)
    elif isinstance(key, int):
        index = key
        if not 0 <= index < len(dag.operands):
            reason = f"!{operation.name} index {index} is out of range (dag has {len(dag.operands)} arguments)"
            raise operation.illegal(reason)
    else:
        return None
    if operation.name == "getdagname":
        name = dag.names[index]
        return UNSET if name is None else name
    if operation.name == "getdagarg":
        operand = dag.operands[index]
        return operand if is_convertible(evaluator, type_of(operand), operation.type) else UNSET
    return _with_operand(operation, dag, index, values[2])


def _with_operand(operation: Applied, dag: Dag, index: int, new: Value) -> Value | None:
    operands = dag.operands.copy()
    names = dag.names.copy()
    origin = DagOrigin(operation.span, dag.origin.operator, dag.origin.operands.copy(), dag.origin.names.copy())
    if operation.name == "setdagarg":
        operands[index] = new
        origin.operands[index] = operation.span
    else:
        names[index] = new if isinstance(new, str) else None
        origin.names[index] = None
    return Dag(dag.operator, dag.operator_name, operands, names, origin)
