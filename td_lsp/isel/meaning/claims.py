"""What a pattern says: that its result computes its source. A plain one thereby says what its instruction does."""

from typing import Final

from td_lsp.analysis.records.record import Record
from td_lsp.isel.debugger.immediates import transformed
from td_lsp.isel.meaning.bits import Bits, exact, unknown
from td_lsp.isel.meaning.reading import BRANCHES, SourceReader, Unknown, opcode_of, width_of
from td_lsp.isel.meaning.sources import Input, Inputs, World
from td_lsp.isel.patterns.expanding.modes import named_modes
from td_lsp.isel.patterns.trees import kinds
from td_lsp.isel.patterns.trees.pattern import SelectionPattern
from td_lsp.isel.patterns.trees.printing import sketch
from td_lsp.isel.patterns.trees.tree import PatternNode
from td_lsp.isel.patterns.types.typesets import TypeSpace

_COPIES: Final = ("COPY", "COPY_TO_REGCLASS")
_UPPER_PARTS: Final = (12, 16)
"""Shifts by which transforms commonly take the upper part of a constant."""


class Term:
    """A node of a result. One that is none of the kinds below, such as a register, is known by its spelling alone."""

    def __init__(self, width: int) -> None:
        self.width = width
        self.instruction: Record | None = None
        self.transform: Record | None = None
        self.code = ""
        self.input: Input | None = None
        self.constant: Bits | None = None
        self.operands: list[Term] = []
        self.spelling = ""
        """Empty if it depends on the source."""

    @property
    def is_address(self) -> bool:
        """Whether it stands for something that the source's value does not depend on."""
        if self.transform is not None:
            return self.operands[0].is_address
        return not self.spelling and self.input is None and self.instruction is None

    def transformed(self, bits: Bits) -> Bits:
        value = transformed(self.code, bits.width, bits.signed) if bits.is_exact else None
        return unknown(self.width) if value is None else exact(value, self.width)

    def instructions(self) -> list[Record]:
        own = [] if self.instruction is None else [self.instruction]
        return own + [each for operand in self.operands for each in operand.instructions()]


class Argument:
    """What an instruction is given. `before` is the constant from which its term's transform made it."""

    def __init__(self, term: Term, bits: Bits, before: Bits | None = None) -> None:
        self.term = term
        self.bits = bits
        self.before = before


class Claim:
    """One pattern in one HwMode. Raises `Unknown` if its source can't be evaluated."""

    def __init__(self, pattern: SelectionPattern, space: TypeSpace, mode: int) -> None:
        self.pattern = pattern
        self._space = space
        self._mode = mode
        self._is_in_all_modes = not named_modes(pattern)
        self._reader = reader = SourceReader(space, mode)
        self.source = reader.read(pattern.source)
        self.inputs = list(reader.inputs.values())
        self.constants = reader.constants
        self.reads_memory = reader.reads_memory
        self.is_branch = opcode_of(pattern.source) in BRANCHES
        self.result = self._term(pattern.result)
        if self.is_branch:
            self.result.width = self.source.width
        if (
            pattern.result_order
            or self.result.width != self.source.width
            or (pattern.implicit_results and not pattern.result.types)
        ):
            raise Unknown("the value is not the instruction's first result")
        self._conditions = {_bare(part) for part in pattern.origin.condition.split("&&") if "||" not in part}
        self._negations = {part[1:] if part.startswith("!") else f"!{part}" for part in self._conditions}

    @property
    def defined(self) -> Record | None:
        """The instruction whose meaning it gives, if it is plain: one instruction, applied to the inputs."""
        is_plain = all(_is_plain(operand) for operand in self.result.operands)
        return self.result.instruction if is_plain else None

    def holds_with(self, other: "Claim") -> bool:
        """Whether some subtarget may have both."""
        shares_mode = self._is_in_all_modes or other._is_in_all_modes or self._mode == other._mode
        return shares_mode and self._conditions.isdisjoint(other._negations)

    def expected(self, inputs: Inputs, world: World) -> Bits:
        """Returns what the result must give."""
        is_folded = any(comparison.is_folded(inputs, world) for comparison in self._reader.comparisons)
        return unknown(self.source.width) if is_folded else self.source.evaluate(inputs, world)

    def apply(self, arguments: list[Argument], world: World) -> Bits | None:
        """Returns what its instruction gives, or None if it does not speak of these arguments."""
        inputs: Inputs = {}
        for index, term in enumerate(self.result.operands):
            if not _bind(term, arguments[index], inputs):
                return None
        return self.source.evaluate(inputs, world)

    def _term(self, node: PatternNode) -> Term:
        operator = node.operator
        term = Term(width_of(node, self._space, self._mode))
        if node.name and node.name in self._reader.computed:
            raise Unknown(f"the result takes `${node.name}`, which is none of its inputs")
        if node.name and operator.kind not in (kinds.INSTRUCTION, kinds.TRANSFORM):
            term.input = self._reader.inputs.get(node.name)
            return term
        if operator.kind == kinds.INSTRUCTION and operator.word in _COPIES and node.children:
            copied = self._term(node.children[0])
            if copied.width == term.width:
                return copied
        term.operands = [self._term(child) for child in node.children]
        if operator.kind == kinds.INSTRUCTION:
            term.instruction = operator.record
        elif operator.transform is not None and len(term.operands) == 1:
            term.transform, term.code = operator.record, operator.transform.code
        elif operator.kind == kinds.INTEGER and term.width:
            term.constant = exact(node.value, term.width)
        if operator.complex is None and all(operand.spelling for operand in term.operands):
            term.spelling = sketch(node)
        return term


def _bare(condition: str) -> str:
    return "".join([character for character in condition if character not in "() \t\n"])


def _is_plain(term: Term) -> bool:
    if term.transform is not None:
        term = term.operands[0]
    return bool(term.spelling) or (term.instruction is None and term.transform is None)


def _bind(term: Term, argument: Argument, inputs: Inputs) -> bool:
    if term.constant is not None:
        return term.constant.equals(argument.bits)
    if term.spelling:
        return term.spelling == argument.term.spelling
    if term.is_address:
        return True
    wanted = term.input if term.transform is None else term.operands[0].input
    if wanted is None:
        return False
    bits = argument.bits if term.transform is None else _before_transform(term, wanted, argument)
    if bits is None or not wanted.accepts(bits):
        return False
    earlier = inputs.setdefault(wanted.name, bits)
    return earlier is bits or earlier.equals(bits)


def _before_transform(term: Term, wanted: Input, argument: Argument) -> Bits | None:
    """Finds a constant that the transform turns into the argument, by trying the usual ones."""
    if term.transform is argument.term.transform:
        return argument.before
    if not argument.bits.is_exact or argument.bits.width != term.width:
        return None
    value = argument.bits.signed
    for guess in [value, -value, ~value, *[value << shift for shift in _UPPER_PARTS]]:
        bits = exact(guess, wanted.width)
        if wanted.accepts(bits) and term.transformed(bits).equals(argument.bits):
            return bits
    return None
