"""A finished matcher: its tree, with every step encoded and at its index."""

from td_lsp.analysis.faults import fault
from td_lsp.base.rules.target import INVALID_HW_MODE
from td_lsp.isel.matcher import numbers
from td_lsp.isel.matcher.callbacks import Callbacks, count_uses
from td_lsp.isel.matcher.encoding import LARGEST_BYTE, Encoder
from td_lsp.isel.matcher.kinds.results import encode_coverage
from td_lsp.isel.matcher.options import MatcherOptions
from td_lsp.isel.matcher.side_tables import SideTables
from td_lsp.isel.matcher.steps import Block, Branch, EmitNode, EmitValue, Finish, MorphNode, Step, TypeCheck
from td_lsp.isel.matcher.table_type import TableType
from td_lsp.isel.patterns.trees.pattern import SelectionPattern
from td_lsp.isel.patterns.trees.printing import show
from td_lsp.machine.target import Target
from td_lsp.releases.matcher import MatcherTraits


class Table:
    """`root` has no steps if there are no patterns."""

    def __init__(self, root: Block, target: Target, traits: MatcherTraits, options: MatcherOptions) -> None:
        self.root = root
        self.target = target
        self.traits = traits
        self.options = options
        # How often each step occurs, branches aside.
        self.uses: dict[Step, int] = {}
        count_uses(root, self.uses)
        self.callbacks = Callbacks(self.uses, traits.ranks_callbacks)
        self.side = _side_tables(self.uses, traits)
        # With coverage: each distinct "source -> result", with its number and its first pattern.
        self.covered: dict[str, tuple[int, SelectionPattern]] = {}
        self._guards: dict[Step, tuple[str, int]] = {}
        for step in self.uses:
            self._encode(step)
        if len(self.side.types.numbers) > LARGEST_BYTE + 1:
            raise fault(INVALID_HW_MODE, target.span(), "More ValueType by HwMode than fit in an 8-bit index")
        self._measure(root)
        self._place(root, 0)

    @property
    def size(self) -> int:
        """Its bytes, with the zero that ends it in older releases."""
        return self.root.size + (0 if self.traits.has_operand_lists else 1)

    def guard_code(self, guard: Step) -> tuple[str, int]:
        """Returns the text and the bytes of a switch's case."""
        code = self._guards.get(guard)
        if code is None:
            out = self._encoder_of(guard)
            if isinstance(guard, TypeCheck):
                out.any_type(guard.type)
            else:
                out.word(guard.text)
            code = self._guards[guard] = (out.code, out.size)
        return code

    def path_to(self, index: int) -> list[Block]:
        """Returns the blocks whose bytes hold an index, outermost first. An arm's length and guard count as its own."""
        path: list[Block] = []
        candidates = [self.root]
        while True:
            holding = [block for block in candidates if block.header <= index < block.index + block.size]
            if not holding:
                return path
            path.append(holding[0])
            last = holding[0].steps[-1]
            candidates = last.arms if isinstance(last, Branch) else []

    def _encoder_of(self, step: Step) -> Encoder:
        return Encoder(self.target, self.side, self.options, step.kind, step.child)

    def _encode(self, step: Step) -> None:
        step.callback = self.callbacks.number_of(step)
        out = self._encoder_of(step)
        if self.options.coverage and isinstance(step, Finish):
            encode_coverage(self._cover(step.pattern), out)
        step.kind.encode(step, out)
        step.code = out.code
        step.size = out.size

    def _cover(self, pattern: SelectionPattern) -> int:
        text = f"{show(pattern.source, self.target)} -> {show(pattern.result, self.target)}"
        return self.covered.setdefault(text, (len(self.covered), pattern))[0]

    def _measure(self, block: Block) -> None:
        size = 0
        for step in block.steps:
            if isinstance(step, Branch):
                # Its opcode, and the zero after its last arm.
                step.size = 2
                for arm in step.arms:
                    self._measure(arm)
                    step.size += self._header_size(arm) + arm.size
            size += step.size
        block.size = size

    def _header_size(self, arm: Block) -> int:
        guard = arm.guard
        return numbers.length_of(arm.size) + (0 if guard is None else self.guard_code(guard)[1])

    def _place(self, block: Block, index: int) -> None:
        block.index = index
        last = block.steps[-1] if block.steps else None
        if isinstance(last, Branch):
            index += block.size - last.size + 1
            for arm in last.arms:
                arm.header = index
                self._place(arm, index + self._header_size(arm))
                index = arm.index + arm.size


def _side_tables(uses: dict[Step, int], traits: MatcherTraits) -> SideTables:
    type_uses: dict[TableType, int] = {}
    operand_lists: set[tuple[int, ...]] = set()
    for step, count in uses.items():
        node = step.node if isinstance(step, MorphNode) else step
        if isinstance(step, (TypeCheck, EmitValue)) and step.type.only is None:
            type_uses[step.type] = type_uses.get(step.type, 0) + count
        elif isinstance(node, EmitNode) and traits.has_operand_lists:
            operand_lists.add(node.slots)
    return SideTables(type_uses, operand_lists)
