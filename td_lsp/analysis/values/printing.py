"""Prints values in the format of `llvm-tblgen --print-records`."""

from typing import Final

from td_lsp.analysis.values.code_string import Code
from td_lsp.analysis.values.value import UNSET, Bits, Dag, ListValue, Unresolved, Value

_BRIEF_LENGTH: Final = 80


def show(value: Value) -> str:
    return Printer(False).show(value)


def brief(value: Value) -> str:
    """Prints a value for a message: cut short, and with no number of an anonymous record."""
    text = Printer(True).show(value)
    return text if len(text) <= _BRIEF_LENGTH else text[: _BRIEF_LENGTH - 3] + "..."


class Printer:
    def __init__(self, for_message: bool, has_operator_dollar: bool = True) -> None:
        self._for_message = for_message
        self._operator_mark = ":$" if has_operator_dollar else ":"

    def show(self, value: Value) -> str:
        if isinstance(value, str):
            return f"[{{{value}}}]" if isinstance(value, Code) else f'"{value}"'
        if isinstance(value, int):
            return str(value + 0)
        if value is UNSET:
            return "?"
        if isinstance(value, ListValue):
            return f"[{self._joined(value.items)}]"
        if isinstance(value, Bits):
            return f"{{ {self._joined([value.bit(index) for index in range(value.width - 1, -1, -1)])} }}"
        if isinstance(value, Dag):
            return self._dag(value)
        if isinstance(value, Unresolved):
            return value.prefix + self._joined(value.operands) + value.suffix
        return str(value) if self._for_message else repr(value)

    def _joined(self, values: list[Value]) -> str:
        return ", ".join([self.show(value) for value in (values[:_BRIEF_LENGTH] if self._for_message else values)])

    def _dag(self, dag: Dag) -> str:
        head = self._named(dag.operator, self._operator_mark, dag.operator_name)
        if not dag.operands:
            return f"({head})"
        operands = [self._named(operand, ":$", dag.names[index]) for index, operand in enumerate(dag.operands)]
        return f"({head} {', '.join(operands)})"

    def _named(self, value: Value, mark: str, name: str | None) -> str:
        return self.show(value) if name is None else f"{self.show(value)}{mark}{name}"
