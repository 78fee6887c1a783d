"""The parts of a combine rule or of a fragment. Names lack the `$`."""

from dataclasses import dataclass, field
from enum import Enum
from typing import Final

from td_lsp.analysis.records.record import Record
from td_lsp.base.spans import Span
from td_lsp.machine.strings import bare_name

REPLACE_REGISTER: Final = "GIReplaceReg"
ERASE_ROOT: Final = "GIEraseRoot"
HAS_ONE_USE: Final = "GIHasOneUse"


class Kind(Enum):
    """Each value is what messages call it."""

    INSTRUCTION = "an instruction"
    INTRINSIC = "an intrinsic"
    FRAGMENT = "a GICombinePatFrag"
    BUILTIN = "a builtin"
    OPCODES = "wip_match_opcode"
    CODE = "C++ code"


@dataclass(frozen=True)
class Name:
    text: str
    span: Span

    @property
    def bare_span(self) -> Span:
        return bare_name(self.span, self.text)


@dataclass(frozen=True)
class OperandType:
    """A value type, the type of the operand that it `follows`, or any number of operands if it `is_pack`."""

    text: str
    follows: str | None = None
    is_pack: bool = False
    value_type: Record | None = field(default=None, compare=False)


def type_of(name: str) -> OperandType:
    return OperandType(f"GITypeOf<${name}>", follows=name)


class Operand:
    """`span` is its value, or its bare name."""

    __slots__ = ("is_immediate", "is_result", "name", "name_span", "span", "type")

    def __init__(self, name: Name, span: Span, is_immediate: bool, stated: OperandType | None) -> None:
        self.name = name.text
        self.name_span = name.span
        self.span = span
        self.is_immediate = is_immediate
        self.type = stated
        self.is_result = False


class Pattern:
    """One entry of `match`, `apply` or an alternative. `span` is its operator, or all of its code."""

    def __init__(self, kind: Kind, name: Name, span: Span, record: Record | None = None, code: str = "") -> None:
        self.kind = kind
        self.name = name.text
        self.name_span = name.span
        self.span = span
        self.record = record
        self.code = code
        self.operands: list[Operand] = []
        self.is_variadic = False
        self.copied_flags: list[Name] = []
        """The matched instructions whose MIFlags it takes over."""
        self.fragment: Fragment | None = None

    @property
    def label(self) -> str:
        return self.kind.value if self.record is None else self.record.label

    @property
    def is_instruction(self) -> bool:
        return self.kind is Kind.INSTRUCTION or self.kind is Kind.INTRINSIC

    def is_builtin(self, name: str) -> bool:
        return self.kind is Kind.BUILTIN and self.label == name

    def results(self) -> list[Operand]:
        return [operand for operand in self.operands if operand.is_result]


class Patterns:
    """Those of one side. Each table has the first pattern or operand of a name."""

    def __init__(self, listed: list[Pattern]) -> None:
        self.listed = listed
        self.named: dict[str, Pattern] = {}
        self.makers: dict[str, Pattern] = {}
        """By the names of their results."""
        self.operands: dict[str, Operand] = {}
        """One that no pattern here makes is a live-in."""
        for pattern in listed:
            if pattern.name:
                self.named.setdefault(pattern.name, pattern)
            for operand in pattern.operands:
                if operand.name:
                    self.operands.setdefault(operand.name, operand)
                    if operand.is_result:
                        self.makers.setdefault(operand.name, pattern)

    def of_kind(self, kind: Kind) -> list[Pattern]:
        return [pattern for pattern in self.listed if pattern.kind is kind]

    def all_operands(self) -> list[Operand]:
        return [operand for pattern in self.listed for operand in pattern.operands]

    def result(self, name: str) -> Operand:
        """Takes a name among the `makers`."""
        return next(operand for operand in self.makers[name].results() if operand.name == name)


@dataclass(frozen=True)
class Parameter:
    """`kind` is `root`, `gi_mo` or `gi_imm`."""

    name: Name
    kind: str
    is_result: bool


class Fragment:
    """A GICombinePatFrag. Its results come first among the `parameters`."""

    def __init__(self, record: Record, parameters: list[Parameter], alternatives: list[Patterns]) -> None:
        self.record = record
        self.parameters = parameters
        self.alternatives = alternatives

    def results(self) -> list[Parameter]:
        return [each for each in self.parameters if each.is_result]

    def roots(self) -> list[Parameter]:
        return [each for each in self.results() if each.kind == "root"]


class CombineRule:
    """`root` is None if its `defs` name none. `data` has the C++ type of each GIDefMatchData."""

    def __init__(
        self, record: Record, root: Name | None, data: dict[Name, str], match: Patterns, apply: Patterns
    ) -> None:
        self.record = record
        self.root = root
        self.data = data
        self.match = match
        self.apply = apply

    def root_pattern(self) -> Pattern | None:
        """The root is the pattern of that name, or else the one that makes that result."""
        if self.root is None:
            return None
        return self.match.named.get(self.root.text) or self.match.makers.get(self.root.text)

    def applies_code(self) -> bool:
        return all(pattern.kind is Kind.CODE for pattern in self.apply.listed)
