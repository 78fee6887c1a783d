"""The bang operators whose operands have fixed kinds."""

from dataclasses import dataclass
from typing import Final

from td_lsp.analysis.evaluation.expressions.data import Fold
from td_lsp.analysis.evaluation.operators import dags, lists, numbers, strings
from td_lsp.analysis.values.types import ANY_RECORD, BIT, DAG, INT, STRING, Type


@dataclass(frozen=True)
class Operand:
    """What one operand may be. With no `types`, anything."""

    types: tuple[Type, ...]
    converts: bool = True
    """Whether a type that converts to one of `types` will do."""
    may_be_list: bool = False
    may_be_unset: bool = False
    is_expected: bool = False
    """Whether its one type is passed down, so that a nested operator is checked against it."""
    expects_previous: bool = False
    """Whether the type of the operand before it is passed down instead."""

    def describe(self) -> str:
        names = ["record" if option is ANY_RECORD else option.text for option in self.types]
        return " or ".join([*names, "list"] if self.may_be_list else names)


@dataclass(frozen=True)
class Signature:
    result: Type
    operands: tuple[Operand, ...]
    fold: Fold
    optional: int = 0
    is_variadic: bool = False
    checks_result: bool = True
    """Whether the result is checked against the expected type at once."""


_NUMBER: Final = Operand((INT,), is_expected=True)
TEXT_OPERAND: Final = Operand((STRING,), is_expected=True)
_DAG: Final = Operand((DAG,), is_expected=True)
_ANY: Final = Operand((), may_be_unset=True)
_PLAIN_INT: Final = Operand((INT,), converts=False, may_be_unset=True)
_PLAIN_TEXT: Final = Operand((STRING,), may_be_unset=True)
_KEY: Final = Operand((INT, STRING), converts=False)
_SIZED: Final = Operand((STRING, DAG), may_be_list=True)
_RANGE_START: Final = Operand((INT,), converts=False, may_be_list=True)
COUNT_OPERAND: Final = Operand((INT,), converts=False)


def _arithmetic(fold: Fold, is_variadic: bool = False) -> Signature:
    return Signature(INT, (_NUMBER, _NUMBER), fold, is_variadic=is_variadic)


def _unary(result: Type, operand: Operand, fold: Fold) -> Signature:
    return Signature(result, (operand,), fold, checks_result=False)


def _comparison(fold: Fold, *types: Type) -> Signature:
    return Signature(BIT, (Operand(types), Operand(types, expects_previous=True)), fold)


SIGNATURES: Final = {
    "add": _arithmetic(numbers.arithmetic, True),
    "mul": _arithmetic(numbers.arithmetic, True),
    "and": _arithmetic(numbers.arithmetic, True),
    "or": _arithmetic(numbers.arithmetic, True),
    "xor": _arithmetic(numbers.arithmetic, True),
    "sub": _arithmetic(numbers.arithmetic),
    "div": _arithmetic(numbers.divide),
    "shl": _arithmetic(numbers.shift),
    "sra": _arithmetic(numbers.shift),
    "srl": _arithmetic(numbers.shift),
    "not": _unary(INT, _ANY, numbers.negate),
    "logtwo": _unary(INT, _ANY, numbers.logtwo),
    "eq": _comparison(numbers.equal, INT, STRING, ANY_RECORD),
    "ne": _comparison(numbers.unequal, INT, STRING, ANY_RECORD),
    "lt": _comparison(numbers.compare, INT, STRING),
    "le": _comparison(numbers.compare, INT, STRING),
    "gt": _comparison(numbers.compare, INT, STRING),
    "ge": _comparison(numbers.compare, INT, STRING),
    "tolower": _unary(STRING, _ANY, strings.change_case),
    "toupper": _unary(STRING, _ANY, strings.change_case),
    "repr": _unary(STRING, _ANY, strings.represent),
    "initialized": _unary(INT, _ANY, lists.initialized),
    "size": _unary(INT, _SIZED, lists.size),
    "empty": _unary(INT, _SIZED, lists.empty),
    "interleave": Signature(STRING, (Operand((STRING.listed(), INT.listed())), Operand((STRING,))), strings.interleave),
    "match": Signature(BIT, (TEXT_OPERAND, TEXT_OPERAND), strings.match),
    "substr": Signature(STRING, (_PLAIN_TEXT, _PLAIN_INT, _PLAIN_INT), strings.substr, optional=1),
    "find": Signature(INT, (_PLAIN_TEXT, _PLAIN_TEXT, _PLAIN_INT), strings.find, optional=1),
    "range": Signature(
        INT.listed(),
        (_RANGE_START, COUNT_OPERAND, COUNT_OPERAND),
        lists.half_open_range,
        optional=2,
        checks_result=False,
    ),
    "con": Signature(DAG, (_DAG, _DAG), dags.con, is_variadic=True),
    "dag": Signature(
        DAG,
        (_ANY, Operand((), may_be_list=True, may_be_unset=True), Operand((STRING.listed(),), may_be_unset=True)),
        dags.build,
        checks_result=False,
    ),
    "setdagop": Signature(DAG, (_DAG, Operand((ANY_RECORD,))), dags.set_operator),
    "setdagopname": Signature(DAG, (_DAG, TEXT_OPERAND), dags.set_operator_name),
    "getdagname": Signature(STRING, (_DAG, _NUMBER), dags.at_key),
    "setdagarg": Signature(DAG, (_ANY, _KEY, _ANY), dags.at_key, checks_result=False),
    "setdagname": Signature(DAG, (_ANY, _KEY, _PLAIN_TEXT), dags.at_key, checks_result=False),
}

STEPLESS_RANGE: Final = Signature(
    INT.listed(),
    (_RANGE_START, Operand((INT,), converts=False, expects_previous=True), COUNT_OPERAND),
    lists.half_open_range,
    optional=2,
)
"""While `!range` had no step, types were passed down to it and checked as for any operator with two operands."""
GETDAGARG_OPERANDS: Final = (_DAG, Operand((INT, STRING)))
LIST_OPERAND: Final = Operand((), may_be_list=True)
TYPED_OPERAND: Final = Operand(())
NAME_OPERAND: Final = Operand((STRING,))
