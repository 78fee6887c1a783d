"""What each bang operator takes and does, for hover, completion and signature help."""

from dataclasses import dataclass
from typing import Final


@dataclass(frozen=True)
class OperatorHelp:
    name: str
    parameters: tuple[str, ...]
    """A name that ends in `?` may be left out, and `...` repeats the one before it."""
    summary: str
    takes_type: bool = False

    @property
    def opening(self) -> str:
        return f"!{self.name}{'<type>' if self.takes_type else ''}("

    @property
    def signature(self) -> str:
        return f"{self.opening}{', '.join(self.parameters)})"


def _help(name: str, parameters: str, summary: str) -> OperatorHelp:
    return OperatorHelp(name.removesuffix("<>"), tuple(parameters.split(", ")), summary, name.endswith("<>"))


_ALL: Final = (
    _help("add", "a, b, ...", "The sum of the integers."),
    _help("and", "a, b, ...", "The bitwise AND of the integers."),
    _help("cast<>", "value", "Converts a value. A string becomes the record of that name, and a record its name."),
    _help("con", "dag1, dag2, ...", "Joins the operands of dags that have the same operator."),
    _help("cond", "test : value, ...", "The value of the first test that is true. One of them must be."),
    _help("dag", "operator, operands, names", "Builds a dag from a list of operands and a list of their names."),
    _help("div", "a, b", "Signed division, rounded towards zero."),
    _help("empty", "value", "1 if a string, a list or a dag's operands are empty."),
    _help("eq", "a, b", "1 if two integers, strings or records are equal."),
    _help("exists<>", "name", "1 if a record of this name and type is defined."),
    _help("filter", "item, list, test", "The items of the list for which the test is true."),
    _help("find", "string, part, start?", "The index of the part in the string, or -1."),
    _help("foldl", "initial, list, total, item, next", "Folds a list from the left: `next` is the new total."),
    _help("foreach", "item, sequence, result", "Maps each item of a list, or each operand of a dag, to a result."),
    _help("ge", "a, b", "1 if a is at least b. Takes integers or strings."),
    _help("getdagarg<>", "dag, key", "The operand with this index or name, or `?` if it has another type."),
    _help("getdagname", "dag, index", "The name of the operand at this index."),
    _help("getdagop", "dag", "The operator of a dag. `!getdagop<type>` also casts it."),
    _help("getdagopname", "dag", "The name that is bound to a dag's operator."),
    _help("gt", "a, b", "1 if a is greater than b. Takes integers or strings."),
    _help("head", "list", "The first item of a list."),
    _help("if", "test, then, else", "`then` if the test is not 0, and otherwise `else`."),
    _help("initialized", "value", "1 unless the value is `?`."),
    _help("instances<>", "regex?", "The records of this type defined so far, or those whose names match."),
    _help("interleave", "list, separator", "Joins strings or integers into one string."),
    _help("isa<>", "value", "1 if the value has this type, or one derived from it."),
    _help("le", "a, b", "1 if a is at most b. Takes integers or strings."),
    _help("listconcat", "list1, list2, ...", "Joins lists."),
    _help("listflatten", "list", "Joins the lists in a list, one level deep."),
    _help("listremove", "list, unwanted", "The items of the first list that are not in the second."),
    _help("listsplat", "value, count", "A list that repeats one value."),
    _help("logtwo", "a", "The base-2 logarithm, rounded down."),
    _help("lt", "a, b", "1 if a is less than b. Takes integers or strings."),
    _help("match", "string, regex", "1 if the POSIX extended regular expression matches somewhere in the string."),
    _help("mul", "a, b, ...", "The product of the integers."),
    _help("ne", "a, b", "1 if two integers, strings or records differ."),
    _help("not", "a", "1 if a is 0, and otherwise 0."),
    _help("or", "a, b, ...", "The bitwise OR of the integers."),
    _help(
        "range",
        "start, end?, step?",
        "The integers from start up to end. Given one value, from 0 up to it or its size.",
    ),
    _help("repr", "value", "Any value as a string, for debugging."),
    _help("setdagarg", "dag, key, operand", "The dag with the operand of this index or name replaced."),
    _help("setdagname", "dag, key, name", "The dag with the operand of this index or name renamed."),
    _help("setdagop", "dag, operator", "The dag with another operator."),
    _help("setdagopname", "dag, name", "The dag with another name bound to its operator."),
    _help("shl", "a, count", "Shifts left."),
    _help("size", "value", "The length of a string or a list, or the number of a dag's operands."),
    _help("sort", "item, list, key", "The list in rising order of keys, which are integers or strings. It is stable."),
    _help("sra", "a, count", "Shifts right, copying the sign."),
    _help("srl", "a, count", "Shifts right, filling with zeros."),
    _help("strconcat", "string1, string2, ...", "Joins strings."),
    _help("sub", "a, b", "a minus b."),
    _help("subst", "old, new, value", "Replaces each `old` in a string. A record is replaced if it is `old`."),
    _help("substr", "string, start, length?", "A part of a string."),
    _help("switch", "key, case : value, ..., default", "The value of the first case equal to the key, or the default."),
    _help("tail", "list", "A list without its first item."),
    _help("tolower", "string", "The string in lower case."),
    _help("toupper", "string", "The string in upper case."),
    _help("xor", "a, b, ...", "The bitwise exclusive OR of the integers."),
)

OPERATOR_HELP: Final = {operator.name: operator for operator in _ALL}
