"""Everything that is known about one kind of step. The entries themselves are in `kinds/`."""

from collections.abc import Callable
from typing import Final, Generic, TypeVar

from td_lsp.isel.matcher.encoding import Encoder
from td_lsp.isel.matcher.opcodes import Children, Form, Opcodes, always
from td_lsp.isel.matcher.running import Builder, Cursor, Subject
from td_lsp.isel.patterns.trees.pattern import SelectionPattern
from td_lsp.machine.target import Target
from td_lsp.releases.matcher import MatcherTraits

_Step = TypeVar("_Step")

# A verb in both senses.
IS: Final = ("is", "is not")
HAS: Final = ("has", "does not have")
CAN: Final = ("can", "cannot")
SATISFIES: Final = ("satisfies", "does not satisfy")


class Route:
    """A step is shared by many patterns, and is put into words on the way to one of them."""

    def __init__(self, pattern: SelectionPattern, target: Target, printed_type: Callable[[str], str]) -> None:
        self.pattern = pattern
        self.target = target
        # How the reader's log spells a value type.
        self.printed_type = printed_type


def _opcode_alone(_step: object, out: Encoder) -> Encoder:
    return out.opcode()


def _nothing(_step: object) -> str:
    return ""


class Kind(Opcodes, Generic[_Step]):
    def __init__(
        self,
        name: str,
        *,
        # Its opcodes, as in `Opcodes`.
        help: str,
        forms: list[Form] | None = None,
        children: Children | None = None,
        when: Callable[[MatcherTraits], bool] = always,
        # In the table: its bytes, and the comment after them.
        encode: Callable[[_Step, Encoder], object] = _opcode_alone,
        note: Callable[[_Step], str] = _nothing,
        # It only looks at the current node or its operands, so it may be done earlier.
        is_pure_check: bool = False,
        # A pure check may be moved from after it to before it.
        is_passable: bool = False,
        # Two unequal steps of this kind never hold for one node.
        is_selective: bool = False,
        # When the table runs, in this order. Only the chosen match gets to `emit`.
        act: Callable[[_Step, Cursor], None] | None = None,
        decide: Callable[[_Step, Subject], bool | None] | None = None,
        emit: Callable[[_Step, Builder], None] | None = None,
        # The slot that is the subject of `decide`, in place of the node.
        subject_slot: Callable[[_Step], int] | None = None,
        # The node that passes becomes part of the instruction.
        covers: bool = False,
        # As the first step of an alternative, LLVM tries this pure check before it enters the scope.
        is_looked_ahead: bool = True,
        # In words: what it does; or else what its subject must be, and what one that fails is instead.
        says: Callable[[_Step, Route], str] | None = None,
        verb: tuple[str, str] = IS,
        wants: Callable[[_Step, Route], str] | None = None,
        instead: Callable[[_Step, Subject], str] | None = None,
    ) -> None:
        super().__init__(name, help, forms, children, when)
        assert says is not None or wants is not None, f"{name} needs words"
        self.encode = encode
        self.note = note
        self.is_pure_check = is_pure_check
        self.is_passable = is_pure_check or is_passable
        self.is_selective = is_selective
        self.act = act
        self.decide = decide
        self.emit = emit
        self.subject_slot = subject_slot
        self.covers = covers
        self.is_looked_ahead = is_pure_check and is_looked_ahead
        self.says = says
        self.verb = verb
        self.wants = wants
        self.instead = instead
