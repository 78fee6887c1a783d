"""The operands that an instruction, a node, a fragment or an intrinsic takes in a pattern."""

from collections.abc import Iterator
from typing import Final

from td_lsp.analysis.faults import Fault
from td_lsp.analysis.records.reading import read_dag, read_int, read_record, read_records
from td_lsp.analysis.records.record import Record
from td_lsp.analysis.values.printing import brief
from td_lsp.analysis.values.value import Value
from td_lsp.base.spans import Span
from td_lsp.ide.source.excerpts import excerpt

_MOST_OPERANDS: Final = 64
_KIND_CONSTRAINTS: Final = {
    "SDTCisInt": "integer",
    "SDTCisFP": "floating point",
    "SDTCisVec": "vector",
    "SDTCisPtrTy": "pointer",
}


def dag_operands(record: Record) -> list[str] | None:
    """Returns a label for each operand, and `...` for any number more. None means that nothing is known."""
    try:
        if record.derives("Instruction"):
            return _listed(record, "InOperandList")
        if record.derives("PatFrags"):
            return _listed(record, "Operands")
        if record.derives("SDNode"):
            return _of_profile(read_record(record, "TypeProfile"))
        if record.derives("Intrinsic"):
            return [_type_name(parameter) for parameter in read_records(record, "ParamTypes")]
        if record.derives("ComplexPattern"):
            return [f"operand{index}" for index in range(min(read_int(record, "NumOperands"), _MOST_OPERANDS))]
        if record.derives("SDNodeXForm"):
            return [read_record(record, "Opcode").label]
        # MLIR's operations are the operators of its rewrite patterns.
        return _listed(record, "arguments") if record.derives("Op") else None
    except Fault:
        return None


def _listed(record: Record, field: str) -> list[str]:
    dag = read_dag(record, field)
    parts = zip(dag.operands, dag.origin.operands, dag.names, strict=True)
    labels = [_operand_text(operand, span) + (f":${name}" if name else "") for operand, span, name in parts]
    return ["..." if label == "variable_ops" else label for label in labels]


def _operand_text(operand: Value, span: Span) -> str:
    """`Class<arguments>` has no name of its own, so it is shown as it was written."""
    if not (isinstance(operand, Record) and operand.is_anonymous):
        return brief(operand)
    place = span.locate()
    return excerpt(place.source.text, place.start, place.end)


def _type_name(parameter: Record) -> str:
    if parameter.derives("LLVMMatchType"):
        return f"like overloaded type {read_int(parameter, 'Number')}"
    return read_record(parameter, "VT").label if parameter.is_anonymous else parameter.name


def _of_profile(profile: Record) -> list[str]:
    results, count = read_int(profile, "NumResults"), read_int(profile, "NumOperands")
    facts: dict[int, list[str]] = {}
    for position, fact in _facts(read_records(profile, "Constraints"), results):
        facts.setdefault(position, []).append(fact)
    if count < 0:
        known = max(facts, default=0) + 1 - results
        return [*_labels(facts, results, known), "..."]
    return _labels(facts, results, count)


def _labels(facts: dict[int, list[str]], results: int, count: int) -> list[str]:
    positions = range(results, results + min(count, _MOST_OPERANDS))
    return [": ".join(filter(None, [_name(each, results), " and ".join(facts.get(each, []))])) for each in positions]


def _facts(constraints: list[Record], results: int) -> Iterator[tuple[int, str]]:
    for constraint in constraints:
        position = read_int(constraint, "OperandNum")
        if constraint.derives("SDTCisVT"):
            yield position, read_record(constraint, "VT").label
        elif constraint.derives("SDTCisSameAs"):
            earlier, later = sorted([position, read_int(constraint, "OtherOperandNum")])
            yield later, f"type of {_name(earlier, results)}"
        else:
            yield from ((position, words) for name, words in _KIND_CONSTRAINTS.items() if constraint.derives(name))


def _name(position: int, results: int) -> str:
    if position >= results:
        return f"operand{position - results}"
    return "result" if results == 1 else f"result{position}"
