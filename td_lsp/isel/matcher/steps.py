"""The steps of a matcher, and the tree that they form.

A step that many patterns need is one object, so it knows no place of its own: its block does.
"""

from typing import Any, Final

from td_lsp.analysis.records.record import Record
from td_lsp.isel.matcher.kind import Kind
from td_lsp.isel.matcher.opcodes import CURRENT
from td_lsp.isel.matcher.table_type import TableType
from td_lsp.isel.patterns.trees.pattern import SelectionPattern
from td_lsp.isel.patterns.trees.predicates import Predicate
from td_lsp.machine.instructions.instruction import Instruction
from td_lsp.machine.operators.nodes import ComplexPattern, SDNode, Transform

NOT_VARIADIC: Final = -1
IDENTITY_STRIDE: Final = 16
"""Leaves room after each identity for the forms that are derived from that step."""

_WILDCARDS: Final = ("iPTR", "cPTR", "pAny")

CHAIN: Final = 1
GLUE_INPUT: Final = 2
GLUE_OUTPUT: Final = 4
MEMORY_REFERENCES: Final = 8


class Step:
    """One operation. Where no subclass says otherwise:

    | Kind | `number` | `text` |
    |---|---|---|
    | MOVE_CHILD, MOVE_SIBLING | the operand | |
    | RECORD | the slot that it fills | what for |
    | CHECK_SAME, CONVERT_TO_TARGET | the slot that it reads | |
    | CHECK_INTEGER, CHECK_AND_MASK, CHECK_OR_MASK | the value | |
    | CHECK_CONDITION | | the C++ expression |
    | CHECK_CONDITION_CODE | | its name |

    MERGE_CHAINS reads `slots`.
    """

    __slots__ = ("_child_forms", "callback", "child", "code", "identity", "kind", "number", "size", "slots", "text")

    def __init__(self, kind: Kind[Any], number: int = 0, text: str = "", slots: tuple[int, ...] = ()) -> None:
        self.kind = kind
        self.number = number
        self.text = text
        self.slots = slots
        self.child = CURRENT
        # Steps with one identity count as equal, and the first stands for them all.
        self.identity = 0
        # The number of the C++ that it calls, if any, once the table is complete.
        self.callback = 0
        # Its C++ text and its length in bytes, once it is encoded.
        self.code = ""
        self.size = 0
        self._child_forms: dict[int, Step] | None = None

    @property
    def opcode(self) -> str:
        """The `OPC_*` name that it is encoded with."""
        return self.code.partition(",")[0]

    @property
    def place(self) -> str:
        """What it looks at, in words."""
        return "the node" if self.child == CURRENT else f"operand {self.child}"

    def on_child(self, child: int) -> "Step":
        """Returns the step that does the same to an operand of the current node."""
        if self._child_forms is None:
            self._child_forms = {}
        form = self._child_forms.get(child)
        if form is None:
            form = self._child_forms[child] = self.copy()
            form.child = child
            form.identity = self.identity + 1 + child
        return form

    def copy(self) -> "Step":
        return Step(self.kind, self.number, self.text)


class TypeCheck(Step):
    """CHECK_TYPE of the result `number`, or CHECK_VALUE_TYPE."""

    __slots__ = ("is_plain", "result_compared", "type")

    def __init__(self, kind: Kind[Any], value_type: TableType, result: int, result_compared: int) -> None:
        super().__init__(kind, result)
        self.type = value_type
        # Older releases overlook the result when they ask whether two checks exclude each other.
        self.result_compared = result_compared
        # It excludes every other plain check: its type is known before the table runs.
        self.is_plain = value_type.only is not None and not value_type.is_one_of(*_WILDCARDS) and not result_compared

    def copy(self) -> Step:
        return TypeCheck(self.kind, self.type, self.number, self.result_compared)


class OpcodeCheck(Step):
    """`text` is the opcode's C++ name."""

    __slots__ = ("node",)

    def __init__(self, kind: Kind[Any], node: SDNode) -> None:
        super().__init__(kind, 0, node.opcode)
        self.node = node


class PredicateCheck(Step):
    """Runs a fragment's predicate on the current node, with the operands in `slots` if it uses any."""

    __slots__ = ("body", "predicate")

    def __init__(self, kind: Kind[Any], predicate: Predicate, body: str, slots: tuple[int, ...]) -> None:
        super().__init__(kind, 0, "", slots)
        self.predicate = predicate
        self.body = body
        """The C++ of the test."""


class ComplexCheck(Step):
    """Runs a ComplexPattern on the slot `number`, which is named `text`. Its results fill `slots`."""

    __slots__ = ("pattern",)

    def __init__(
        self, kind: Kind[Any], pattern: ComplexPattern, slot: int, name: str, results: tuple[int, ...]
    ) -> None:
        super().__init__(kind, slot, name, results)
        self.pattern = pattern


class EmitValue(Step):
    """EMIT_INTEGER or EMIT_REGISTER.

    `symbol` is the register, register class or subregister index. Without one, it makes the integer `number`, or no
    register.
    """

    __slots__ = ("symbol", "type")

    def __init__(self, kind: Kind[Any], value_type: TableType, number: int, symbol: Record | None) -> None:
        super().__init__(kind, number)
        self.type = value_type
        self.symbol = symbol


class CopyToRegister(Step):
    """Copies the slot `number` to a physical register."""

    __slots__ = ("register",)

    def __init__(self, kind: Kind[Any], slot: int, register: Record) -> None:
        super().__init__(kind, slot)
        self.register = register


class ApplyTransform(Step):
    """Runs an SDNodeXForm on the slot `number`."""

    __slots__ = ("transform",)

    def __init__(self, kind: Kind[Any], slot: int, transform: Transform) -> None:
        super().__init__(kind, slot)
        self.transform = transform


class EmitNode(Step):
    """Makes a machine node of the operands in `slots`. Its results fill the slots from `number` on."""

    __slots__ = ("fixed_operands", "flags", "instruction", "types")

    def __init__(
        self,
        kind: Kind[Any],
        instruction: Instruction,
        types: tuple[TableType, ...],
        operands: tuple[int, ...],
        flags: int,
        fixed_operands: int,
        first_result: int,
    ) -> None:
        super().__init__(kind, first_result, "", operands)
        self.instruction = instruction
        self.types = types
        self.flags = flags
        # The matched root's operands after so many are passed on too.
        self.fixed_operands = fixed_operands


class Finish(Step):
    """Ends a pattern. COMPLETE_MATCH replaces the root's results with `slots`."""

    __slots__ = ("pattern",)

    def __init__(self, kind: Kind[Any], pattern: SelectionPattern, results: tuple[int, ...] = ()) -> None:
        super().__init__(kind, 0, "", results)
        self.pattern = pattern


class MorphNode(Finish):
    """Turns the root into `node`."""

    __slots__ = ("node",)

    def __init__(self, kind: Kind[Any], pattern: SelectionPattern, node: EmitNode) -> None:
        super().__init__(kind, pattern)
        self.node = node


class Block:
    """Steps that run in a row. The last one is a Finish or a Branch."""

    __slots__ = ("guard", "header", "index", "size", "steps")

    def __init__(self, steps: list[Step], guard: Step | None = None) -> None:
        self.steps = steps
        # As a case of a switch: the OpcodeCheck or TypeCheck that picks it.
        self.guard = guard
        # As an arm: the table index of its length, which precedes its guard and its steps.
        self.header = 0
        # The table index of its first step, and the bytes of all its steps.
        self.index = 0
        self.size = 0

    def placed(self) -> list[tuple[int, Step]]:
        """Returns each step with its table index."""
        placed = []
        index = self.index
        for step in self.steps:
            placed.append((index, step))
            index += step.size
        return placed

    def first_pattern(self) -> SelectionPattern:
        last = self.steps[-1]
        while isinstance(last, Branch):
            last = last.arms[0].steps[-1]
        assert isinstance(last, Finish)
        return last.pattern

    def patterns(self) -> list[SelectionPattern]:
        """Returns the patterns that its steps lead to, in the order that they are tried."""
        found = []
        pending = [self]
        while pending:
            last = pending.pop().steps[-1]
            if isinstance(last, Branch):
                pending.extend(reversed(last.arms))
            elif isinstance(last, Finish):
                found.append(last.pattern)
        return found


class Branch(Step):
    """A SCOPE tries its arms in turn; a switch runs the one whose guard holds. Its size includes them all."""

    __slots__ = ("arms",)

    def __init__(self, kind: Kind[Any], arms: list[Block]) -> None:
        super().__init__(kind)
        self.arms = arms
        self.code = kind.spelt()
