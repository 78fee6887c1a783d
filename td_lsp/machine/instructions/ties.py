"""An instruction's `Constraints` and `DisableEncoding` strings."""

import re
from typing import Final

from td_lsp.analysis.faults import Fault
from td_lsp.analysis.records.reading import read_string
from td_lsp.base.rules.target import INVALID_OPERAND_CONSTRAINT
from td_lsp.machine.instructions.instruction import Instruction, OperandNameError
from td_lsp.machine.rejection import rejection

_BLANKS: Final = " \t"
_BLANK: Final = re.compile(r"[ \t]")
_WORD: Final = re.compile(r"[^ \t,]+")
_EARLY_CLOBBER: Final = "@earlyclobber"


class OperandConstraints:
    """All numbers count machine operands, as `Operand.number` does."""

    __slots__ = ("early_clobbers", "not_encoded", "ties")

    def __init__(self) -> None:
        self.ties: dict[int, int] = {}
        """For an input, the result that shares its register."""
        self.early_clobbers: list[int] = []
        self.not_encoded: list[int] = []
        """What `DisableEncoding` names, in the releases that have it."""

    def partner(self, number: int) -> int | None:
        """Returns the operand that is tied to this one, whichever of them is the result."""
        for source, result in self.ties.items():
            if number in (source, result):
                return source + result - number
        return None


_UNCONSTRAINED: Final = OperandConstraints()


def read_constraints(instruction: Instruction, has_disable_encoding: bool) -> OperandConstraints:
    stated = read_string(instruction.record, "Constraints")
    disabled = read_string(instruction.record, "DisableEncoding") if has_disable_encoding else ""
    if not stated and not disabled:
        return _UNCONSTRAINED
    constraints = OperandConstraints()
    reader = _Reader(instruction, "Constraints", constraints)
    for text in stated.split(","):
        if text:
            reader.add(text)
    reader = _Reader(instruction, "DisableEncoding", constraints)
    constraints.not_encoded = [reader.number(name) for name in _WORD.findall(disabled)]
    return constraints


class _Reader:
    def __init__(self, instruction: Instruction, field: str, constraints: OperandConstraints) -> None:
        self._instruction = instruction
        self._label = instruction.record.label
        self._field = field
        self._constraints = constraints

    def add(self, text: str) -> None:
        # llvm-tblgen looks for the first blank from the very start, so it misses the keyword after a blank.
        blank = _BLANK.search(text)
        keyword = text[: blank.start()] if blank and blank.start() else text.lstrip(_BLANKS)
        if keyword == _EARLY_CLOBBER:
            name = text[blank.end() if blank else 0 :].lstrip(_BLANKS)
            if not name:
                raise self._fault(f"Illegal format for @earlyclobber constraint in '{self._label}': name an operand")
            self._constraints.early_clobbers.append(self._unconstrained(self.number(name), name))
            return
        left, equals, right = text.partition("=")
        if not (equals and left and right and left[-1] in _BLANKS and right[0] in _BLANKS):
            raise self._fault(
                f"Unrecognized constraint '{text}' in '{self._label}': expected '$a = $b' with blanks round the '=', "
                "or '@earlyclobber $a' with no blank before it"
            )
        left, right = _BLANK.split(left.lstrip(_BLANKS))[0], right.lstrip(_BLANKS)
        if not left or not right:
            raise self._fault(f"Illegal format for tied-to constraint in '{self._label}': '{text}'")
        self._tie(left, right)

    def number(self, text: str) -> int:
        if not text.startswith("$"):
            raise self._fault(f"Illegal operand name in '{self._label}': '{text}' does not start with $")
        try:
            named = self._instruction.resolve(text[1:])
        except OperandNameError as error:
            raise self._fault(str(error)) from None
        if named.is_whole and named.operand.width > 1:
            raise self._fault(
                f"Illegal to refer to whole operand part of complex operand '{text}': name one sub-operand, as in "
                f"{text}.{named.operand.sub_operand_names[0] or 'name'}"
            )
        return named.number

    def _tie(self, left: str, right: str) -> None:
        (result, result_name), (source, source_name) = sorted([(self.number(left), left), (self.number(right), right)])
        results = self._instruction.num_machine_defs
        if result >= results or source < results:
            role = "Input" if result >= results else "Output"
            raise self._fault(
                f"{role} operands '{left}' and '{right}' of '{self._label}' cannot be tied: "
                "a tie joins one input to one result"
            )
        self._unconstrained(source, source_name)
        if result in self._constraints.ties.values():
            raise self._fault(f"Operand '{result_name}' of '{self._label}' cannot have multiple operands tied to it")
        self._constraints.ties[source] = result

    def _unconstrained(self, number: int, name: str) -> int:
        if number in self._constraints.ties or number in self._constraints.early_clobbers:
            raise self._fault(f"Operand '{name}' of '{self._label}' cannot have multiple constraints")
        return number

    def _fault(self, message: str) -> Fault:
        record = self._instruction.record
        return rejection(INVALID_OPERAND_CONSTRAINT, record, record.span_of(self._field), message)
