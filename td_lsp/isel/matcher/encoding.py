"""Chooses each step's opcode, and spells its operands as the C++ of the table's bytes."""

from typing import Final

from td_lsp.analysis.records.record import Record
from td_lsp.isel.matcher import kinds, numbers
from td_lsp.isel.matcher.callbacks import Callbacks
from td_lsp.isel.matcher.kinds import Kind
from td_lsp.isel.matcher.options import MatcherOptions
from td_lsp.isel.matcher.steps import (
    CHAIN,
    CURRENT,
    GLUE_INPUT,
    GLUE_OUTPUT,
    MEMORY_REFERENCES,
    NOT_VARIADIC,
    ApplyTransform,
    ComplexCheck,
    CopyToRegister,
    EmitNode,
    EmitValue,
    Finish,
    OpcodeCheck,
    PredicateCheck,
    Step,
    TypeCheck,
)
from td_lsp.machine.target import Target, qualified_name
from td_lsp.machine.value_types import ValueType
from td_lsp.releases.matcher import MatcherTraits

_SHORT_FORMS: Final = 8
"""Operands below this are part of the opcode."""
_LARGEST_BYTE: Final = 255
_WORD_TYPES: Final = ("i32", "i64")
_INTEGER_TYPES: Final = ("i8", "i16", "i32", "i64")
_NUMBERED: Final[tuple[Kind, ...]] = (kinds.MOVE_CHILD, kinds.MOVE_SIBLING, kinds.CONVERT_TO_TARGET)
_FLAG_NAMES: Final = {CHAIN: "Chain", GLUE_INPUT: "GlueInput", GLUE_OUTPUT: "GlueOutput", MEMORY_REFERENCES: "MemRefs"}
_FLAG_FORMS: Final[dict[Kind, tuple[int, ...]]] = {
    kinds.EMIT_NODE: (0, CHAIN),
    kinds.MORPH_NODE: (0, CHAIN, GLUE_INPUT, GLUE_OUTPUT),
}
_MOST_RESULTS_IN_OPCODE: Final = 2


class Encoder:
    """Fills in `code` and `size`. A line break in the code marks where a long step is wrapped."""

    def __init__(self, target: Target, traits: MatcherTraits, callbacks: Callbacks, options: MatcherOptions) -> None:
        self._target = target
        self._traits = traits
        self._callbacks = callbacks
        self._comments = options.comments
        self._numbers_classes = options.numbers_classes
        self._code = ""
        self._size = 0

    def encode(self, step: Step, coverage_index: int = -1) -> None:
        self._code = ""
        self._size = 0
        if coverage_index >= 0:
            self._byte("OPC_Coverage")
            # LLVM counts two bytes for the index, also in the releases that write four.
            macro = "COVERAGE_IDX_VAL" if self._traits.wide_coverage_index else "TARGET_VAL"
            self._bytes(f"{macro}({coverage_index})", 2)
            self._wrap()
        self._step(step)
        step.code = self._code
        step.size = self._size

    def encode_guard(self, guard: Step) -> tuple[str, int]:
        """Returns the text and the bytes of a switch's case."""
        self._code = ""
        self._size = 0
        if isinstance(guard, TypeCheck):
            self._type(guard.type)
        else:
            self._word(guard.text)
        return self._code, self._size

    def _step(self, step: Step) -> None:
        if isinstance(step, Finish):
            self._finish(step)
        elif isinstance(step, EmitNode):
            self._node(step, kinds.EMIT_NODE)
        elif isinstance(step, EmitValue):
            if step.kind is kinds.EMIT_INTEGER:
                self._integer(step)
            else:
                self._register(step)
        elif isinstance(step, TypeCheck):
            self._type_check(step)
        elif isinstance(step, OpcodeCheck):
            self._opcode(step)
            self._word(step.text)
        elif isinstance(step, PredicateCheck):
            self._predicate(step)
        elif isinstance(step, ComplexCheck):
            self._numbered(step, self._callbacks.complex_patterns[step.pattern])
            self._byte(str(step.number))
        elif isinstance(step, ApplyTransform):
            self._opcode(step)
            self._byte(str(self._callbacks.transforms[step.transform]))
            self._byte(str(step.number))
        elif isinstance(step, CopyToRegister):
            self._copy(step)
        else:
            self._plain(step)

    def _plain(self, step: Step) -> None:
        kind = step.kind
        if kind in _NUMBERED:
            self._numbered(step, step.number)
        elif kind is kinds.CHECK_CONDITION:
            self._condition(step)
        elif kind is kinds.MERGE_CHAINS and len(step.slots) == 1 and step.slots[0] < 3:
            self._opcode(step, f"1_{step.slots[0]}")
        elif kind is kinds.RECORD and step.child != CURRENT:
            self._byte(f"OPC_RecordChild{step.child}")
        else:
            self._opcode(step)
            if kind is kinds.MERGE_CHAINS:
                self._slot_bytes(step.slots)
            elif kind is kinds.CHECK_SAME:
                self._byte(str(step.number))
            elif kind is kinds.CHECK_INTEGER:
                self._signed(step.number)
            elif kind is kinds.CHECK_AND_MASK or kind is kinds.CHECK_OR_MASK:
                self._unsigned(step.number)
            elif kind is kinds.CHECK_CONDITION_CODE:
                self._byte("ISD::" + step.text)

    def _condition(self, step: Step) -> None:
        number = self._callbacks.conditions[step.text]
        if number > _LARGEST_BYTE:
            self._opcode(step, "TwoByte")
            self._word(str(number))
        else:
            self._numbered(step, number)

    def _predicate(self, step: PredicateCheck) -> None:
        if step.predicate.uses_operands:
            self._opcode(step, "WithOperands")
            self._slot_bytes(step.slots)
            self._byte(str(self._callbacks.predicates_with_operands[step.predicate.code]))
        else:
            self._numbered(step, self._callbacks.predicates[step.predicate.code])

    def _type_check(self, step: TypeCheck) -> None:
        if step.number != 0:
            self._opcode(step, "Res")
            self._byte(str(step.number))
        elif step.kind is kinds.CHECK_TYPE and step.type.name in _WORD_TYPES:
            self._opcode(step, step.type.name.upper())
            return
        else:
            self._opcode(step)
        self._type(step.type)

    def _integer(self, step: EmitValue) -> None:
        traits = self._traits
        value, name = (step.number, "") if step.symbol is None else self._enumerator(step.symbol)
        is_named = name != "" and value <= traits.largest_named_symbol
        if is_named and traits.symbol_opcode:
            self._byte(traits.symbol_opcode)
        elif step.type.name in _INTEGER_TYPES:
            self._byte(traits.integer_opcode + step.type.name[1:])
        else:
            self._opcode(step)
            self._type(step.type)
        if is_named:
            self._byte(name)
        else:
            self._signed(value)

    def _enumerator(self, symbol: Record) -> tuple[int, str]:
        if symbol.derives("SubRegIndex"):
            return self._target.index_number(symbol), qualified_name(symbol)
        return self._target.class_number(symbol) if self._numbers_classes else 0, self._target.class_id_name(symbol)

    def _register(self, step: EmitValue) -> None:
        register = step.symbol
        if register is not None and self._target.register_number(register) > _LARGEST_BYTE:
            self._opcode(step, "2")
            self._type(step.type)
            self._word(qualified_name(register))
            return
        if step.type.name in _WORD_TYPES:
            self._opcode(step, step.type.name.upper())
        else:
            self._opcode(step)
            self._type(step.type)
        self._byte("0" if register is None else qualified_name(register))

    def _copy(self, step: CopyToRegister) -> None:
        if self._target.register_number(step.register) > _LARGEST_BYTE:
            self._opcode(step, "TwoByte")
            self._byte(str(step.number))
            self._word(qualified_name(step.register))
        else:
            self._numbered(step, step.number)
            self._byte(qualified_name(step.register))

    def _finish(self, step: Finish) -> None:
        node = step.node
        if node is None:
            self._opcode(step)
            self._byte(str(len(step.slots)))
            for slot in step.slots:
                self._unsigned(slot)
        else:
            self._node(node, kinds.MORPH_NODE)

    def _node(self, node: EmitNode, kind: Kind) -> None:
        instruction = node.instruction
        if instruction.flag("supportsDeactivationSymbol"):
            self._byte("OPC_CaptureDeactivationSymbol")
            self._wrap()
        holds_count = len(node.types) <= _MOST_RESULTS_IN_OPCODE
        holds_flags = holds_count and node.fixed_operands == NOT_VARIADIC and node.flags in _FLAG_FORMS[kind]
        if not node.types and node.flags != CHAIN and not self._traits.resultless_flag_opcodes:
            holds_flags = False
        count = str(len(node.types))
        flags = _FLAG_NAMES.get(node.flags, "None") if holds_flags else ""
        self._byte(f"OPC_{kind.name}{count if holds_count else ''}{flags}")
        self._word(instruction.qualified_name())
        if not holds_flags:
            self._byte(_spell_flags(node))
        self._wrap()
        self._code += "    "
        if not holds_count:
            self._byte(count)
        for value_type in node.types:
            self._type(value_type)
        self._byte(f"{len(node.slots)}/*#Ops*/" if self._comments else str(len(node.slots)))
        for slot in node.slots:
            self._unsigned(slot)

    def _opcode(self, step: Step, suffix: str = "") -> None:
        name = step.kind.name
        if step.child != CURRENT:
            name = name.replace("Check", f"CheckChild{step.child}")
        self._byte(f"OPC_{name}{suffix}")

    def _numbered(self, step: Step, number: int) -> None:
        if number < _SHORT_FORMS:
            self._opcode(step, str(number))
        else:
            self._opcode(step)
            self._byte(str(number))

    def _slot_bytes(self, slots: tuple[int, ...]) -> None:
        self._byte(str(len(slots)))
        for slot in slots:
            self._byte(str(slot))

    def _type(self, value_type: ValueType) -> None:
        name = "MVT::" + value_type.name
        if value_type.number <= self._traits.largest_named_type:
            self._byte(name)
        else:
            digits = numbers.unsigned_digits(value_type.number)
            self._bytes((f"/*{name}*/" if self._comments else "") + numbers.spell(digits), len(digits))

    def _unsigned(self, value: int) -> None:
        length = 1 if 0 <= value <= 127 else len(numbers.unsigned_digits(value))
        self._bytes(numbers.spell_unsigned(value, self._comments), length)

    def _signed(self, value: int) -> None:
        digits = numbers.signed_digits(value, self._traits.twos_complement)
        comment = f"/*{value}*/" if self._comments and digits != [value] else ""
        self._bytes(numbers.spell(digits) + comment, len(digits))

    def _word(self, text: str) -> None:
        self._bytes(f"TARGET_VAL({text})", 2)

    def _byte(self, text: str) -> None:
        self._bytes(text, 1)

    def _bytes(self, text: str, count: int) -> None:
        code = self._code
        self._code = f"{code} {text}," if code and not code.endswith("\n") else f"{code}{text},"
        self._size += count

    def _wrap(self) -> None:
        self._code += "\n"


def _spell_flags(node: EmitNode) -> str:
    names = [name for flag, name in _FLAG_NAMES.items() if node.flags & flag]
    if node.fixed_operands != NOT_VARIADIC:
        names.append(f"Variadic{node.fixed_operands}")
    return "|OPFL_".join(["0", *names])
