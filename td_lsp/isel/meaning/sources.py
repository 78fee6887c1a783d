"""The source of a pattern as an expression that can be evaluated."""

from collections.abc import Callable
from typing import Final

from td_lsp.isel.debugger.immediates import Immediate
from td_lsp.isel.meaning.bits import Bits, exact, unknown
from td_lsp.isel.meaning.operations import Operation

_BYTE: Final = 8


class World:
    """What a trial fixes besides the inputs."""

    def __init__(self, truth: int, byte: int) -> None:
        self.truth = truth
        """What a comparison gives where it holds, 1 or -1. Only the target's C++ says which."""
        self.byte = byte
        """Every byte of memory holds this, so that neither addresses nor the byte order matter."""


Inputs = dict[str, Bits]


class Expression:
    def __init__(self, width: int, text: str) -> None:
        self.width = width
        self.text = text
        self.is_constant = False

    def evaluate(self, inputs: Inputs, world: World) -> Bits:
        return unknown(self.width)


class Constant(Expression):
    def __init__(self, width: int, value: int) -> None:
        super().__init__(width, str(value))
        self.bits = exact(value, width)
        self.is_constant = True

    def evaluate(self, inputs: Inputs, world: World) -> Bits:
        return self.bits


class Input(Expression):
    def __init__(self, width: int, name: str, text: str, is_constant: bool) -> None:
        super().__init__(width, text)
        self.name = name
        self.is_constant = is_constant
        self.tests: list[Immediate] = []

    def accepts(self, bits: Bits) -> bool:
        if bits.width != self.width or (self.is_constant and not bits.is_exact):
            return False
        return all(test.accepts(bits.signed) for test in self.tests)

    def evaluate(self, inputs: Inputs, world: World) -> Bits:
        """A constant that the instruction is not given, such as a 0 that it implies, may be any that is accepted."""
        if self.name in inputs:
            return inputs[self.name]
        zero = exact(0, self.width)
        return zero if self.is_constant and self.accepts(zero) else unknown(self.width)


class Application(Expression):
    def __init__(self, width: int, name: str, operation: Operation, operands: list[Expression]) -> None:
        super().__init__(width, _call(name, operands))
        self._operation = operation
        self._operands = operands

    def evaluate(self, inputs: Inputs, world: World) -> Bits:
        return self._operation([operand.evaluate(inputs, world) for operand in self._operands], self.width)


class Comparison(Expression):
    def __init__(self, width: int, name: str, holds: Callable[[Bits, Bits], bool], operands: list[Expression]) -> None:
        super().__init__(width, _call(name, operands))
        self._holds = holds
        self._left, self._right = operands

    def evaluate(self, inputs: Inputs, world: World) -> Bits:
        left, right = self._left.evaluate(inputs, world), self._right.evaluate(inputs, world)
        if not (left.is_exact and right.is_exact):
            return unknown(self.width)
        return exact(world.truth if self._holds(left, right) else 0, self.width)

    def is_folded(self, inputs: Inputs, world: World) -> bool:
        """Whether its constant decides it alone, as in `x >u -1`. No such node reaches selection."""
        if not self._right.is_constant:
            return False
        right = self._right.evaluate(inputs, world)
        top = 1 << (right.width - 1)
        lefts = [right, *[exact(edge, right.width) for edge in (0, -1, top, top - 1)]]
        return len({self._holds(left, right) for left in lefts}) == 1


class Choice(Expression):
    """A select, or a branch, which is 1 if it is taken. A condition that is neither true nor false decides nothing."""

    def __init__(self, text: str, condition: Expression, if_true: Expression, if_false: Expression) -> None:
        super().__init__(if_true.width, text)
        self._condition = condition
        self._if_true = if_true
        self._if_false = if_false

    def evaluate(self, inputs: Inputs, world: World) -> Bits:
        condition = self._condition.evaluate(inputs, world)
        if condition.equals(exact(world.truth, condition.width)):
            return self._if_true.evaluate(inputs, world)
        is_false = condition.is_exact and condition.value == 0
        return self._if_false.evaluate(inputs, world) if is_false else unknown(self.width)


class Load(Expression):
    def __init__(self, width: int, name: str, size: int, extend: Callable[[Bits, int], Bits]) -> None:
        super().__init__(width, f"({name} …)")
        self._size = size
        self._extend = extend

    def evaluate(self, inputs: Inputs, world: World) -> Bits:
        if self._size < _BYTE and world.byte >> self._size:
            return unknown(self.width)  # No store of that type leaves such a byte.
        repeated = int.from_bytes(bytes([world.byte]) * (self._size // _BYTE + 1), "little")
        return self._extend(exact(repeated, self._size), self.width)


def _call(name: str, operands: list[Expression]) -> str:
    return f"({name} {', '.join([operand.text for operand in operands])})"
