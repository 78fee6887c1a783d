"""An instruction's `Constraints` and `DisableEncoding` strings."""

import re
from typing import Final

from td_lsp.analysis.faults import Fault
from td_lsp.analysis.records.reading import read_string
from td_lsp.base.rules.target import INVALID_OPERAND_CONSTRAINT
from td_lsp.machine.instructions.instruction import Instruction
from td_lsp.machine.rejection import rejection

Slot = tuple[int, int]
"""An operand's position, and the position of a part within it."""

_BLANKS: Final = " \t"
_BLANK: Final = re.compile(r"[ \t]")
_WORD: Final = re.compile(r"[^ \t,]+")
_EARLY_CLOBBER: Final = "@earlyclobber"


class OperandConstraints:
    """`ties` maps an input to the result that shares its register."""

    def __init__(self, instruction: Instruction) -> None:
        self._instruction = instruction
        self._label = instruction.record.label
        self._field = "Constraints"
        self.ties: dict[Slot, Slot] = {}
        self.early_clobbers: set[Slot] = set()
        for text in read_string(instruction.record, self._field).split(","):
            if text:
                self._add(text)

    def check_disabled_encoding(self) -> None:
        self._field = "DisableEncoding"
        for name in _WORD.findall(read_string(self._instruction.record, self._field)):
            self._slot(name)

    def _add(self, text: str) -> None:
        # llvm-tblgen looks for the first blank from the very start, so it misses the keyword after a blank.
        blank = _BLANK.search(text)
        keyword = text[: blank.start()] if blank and blank.start() else text.lstrip(_BLANKS)
        if keyword == _EARLY_CLOBBER:
            name = text[blank.end() if blank else 0 :].lstrip(_BLANKS)
            if not name:
                raise self._fault(f"Illegal format for @earlyclobber constraint in '{self._label}': name an operand")
            self.early_clobbers.add(self._unconstrained(self._slot(name), name))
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

    def _tie(self, left: str, right: str) -> None:
        (result, result_name), (source, source_name) = sorted([(self._slot(left), left), (self._slot(right), right)])
        results = self._instruction.num_defs
        if result[0] >= results or source[0] < results:
            role = "Input" if result[0] >= results else "Output"
            raise self._fault(
                f"{role} operands '{left}' and '{right}' of '{self._label}' cannot be tied: "
                "a tie joins one input to one result"
            )
        self._unconstrained(source, source_name)
        if result in self.ties.values():
            raise self._fault(f"Operand '{result_name}' of '{self._label}' cannot have multiple operands tied to it")
        self.ties[source] = result

    def _unconstrained(self, slot: Slot, name: str) -> Slot:
        if slot in self.ties or slot in self.early_clobbers:
            raise self._fault(f"Operand '{name}' of '{self._label}' cannot have multiple constraints")
        return slot

    def _slot(self, text: str) -> Slot:
        if not text.startswith("$"):
            raise self._fault(f"Illegal operand name in '{self._label}': '{text}' does not start with $")
        name, dot, part = text[1:].partition(".")
        if dot and not part:
            raise self._fault(f"'{self._label}' has an illegal empty suboperand name in '{text}'")
        for position, operand in enumerate(self._instruction.operands):
            if operand.aliases is not None and name in operand.aliases:
                if part:
                    raise self._fault(f"Cannot use dotted suboperand name within suboperand '{name}'")
                return position, operand.aliases.index(name)
            if operand.name != name:
                continue
            if not part and operand.width > 1:
                raise self._fault(
                    f"Illegal to refer to whole operand part of complex operand '{text}': name one part, as in "
                    f"{text}.{operand.part_names[0] or 'name'}"
                )
            if part and part not in operand.part_names:
                raise self._fault(f"'{self._label}' has an unknown suboperand name in '{text}'")
            return position, operand.part_names.index(part) if part else 0
        names = ", ".join([f"${operand.name}" for operand in self._instruction.operands]) or "none"
        raise self._fault(f"'{self._label}' does not have an operand named '${name}' (its operands: {names})")

    def _fault(self, message: str) -> Fault:
        record = self._instruction.record
        return rejection(INVALID_OPERAND_CONSTRAINT, record, record.span_of(self._field), message)
