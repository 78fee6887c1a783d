"""Which side of a pattern a dag is on, and so which records may stand in it."""

import re
from dataclasses import dataclass
from typing import Final

from td_lsp.analysis.records.record import Record
from td_lsp.analysis.records.templates import Class
from td_lsp.analysis.symbols import occurrences as symbols
from td_lsp.ide.completion.cursor import Role
from td_lsp.ide.completion.defs_by_class import fits
from td_lsp.ide.completion.surroundings import Surroundings, assigned_name


@dataclass(frozen=True)
class Side:
    """Each tuple holds names of classes, or of single records."""

    operators: tuple[str, ...]
    operands: tuple[str, ...]


_LEAVES: Final = ("DAGOperand", "ValueType", "Register", "node", "srcvalue")
SOURCE: Final = Side(
    operators=("SDPatternOperator", "ComplexPattern", "ValueType", "set"),
    operands=(*_LEAVES, "SDPatternOperator", "ComplexPattern", "CondCode"),
)
RESULT: Final = Side(
    operators=("Instruction", "SDNodeXForm", "OutPatFrag", "ValueType"),
    operands=(*_LEAVES, "SubRegIndex", "ComplexPattern", "ImmLeaf", "imm", "timm", "zero_reg"),
)
OPERAND_LIST: Final = Side(operators=("ins", "outs", "ops"), operands=("DAGOperand", "variable_ops", "node"))

_SIDE_OF_FIELD: Final = {
    "PatternToMatch": SOURCE,
    "Pattern": SOURCE,
    "Fragments": SOURCE,
    "ResultInstrs": RESULT,
    "InOperandList": OPERAND_LIST,
    "OutOperandList": OPERAND_LIST,
    "MIOperandInfo": OPERAND_LIST,
}
_NAME_OF_RESULT: Final = re.compile("res|out|dst|inst", re.IGNORECASE)


def side_at(around: Surroundings) -> Side | None:
    """Returns the side of the dag around the cursor, or None where nothing tells, as outside instruction selection."""
    levels = around.cursor.levels
    outermost = holder = len(levels) - 1
    while levels[holder].role in (Role.DAG, Role.LIST, Role.OPERANDS):
        outermost = holder if levels[holder].role is Role.DAG else outermost
        holder -= 1
    if around.program.find_class("SDPatternOperator") is None:
        return None
    first = levels[outermost].items[0]
    by_operator = _side_of_operator(around.program.find_record(first[0].text)) if first else None
    if by_operator is OPERAND_LIST:
        return by_operator
    by_field = _SIDE_OF_FIELD.get(assigned_name(levels[holder]) or "") if levels[holder].holds_statements else None
    return by_field or _side_of_argument(around, holder) or by_operator


def _side_of_operator(record: Record | None) -> Side | None:
    if record is None or record.derives("ValueType"):
        return None
    return next((side for side in (OPERAND_LIST, RESULT, SOURCE) if fits(record, side.operators)), None)


def _side_of_argument(around: Surroundings, depth: int) -> Side | None:
    template, parameter = around.template(depth), around.parameter(depth)
    if not isinstance(template, Class) or parameter is None or "dag" not in str(parameter.type):
        return None
    dags = [each.name for each in symbols.parameters_of(template) if "dag" in str(each.type)]
    lineage = template.lineage()
    if "Pattern" in lineage:
        is_result = dags.index(parameter.name) > 0 if len(dags) > 1 else _NAME_OF_RESULT.search(parameter.name)
        return RESULT if is_result else SOURCE
    if "PatFrags" in lineage:
        if len(dags) > 1 and parameter.name == dags[0]:
            return OPERAND_LIST
        return RESULT if "OutPatFrag" in lineage else SOURCE
    return SOURCE if "Instruction" in lineage and str(parameter.type) == "list<dag>" else None
