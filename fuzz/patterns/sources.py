"""Makes the source side of a pattern: a tree of a wanted type, which now and then has a slip."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random
from typing import Final

from fuzz.patterns.targets import BITS, ELEMENTS, SmallTarget, is_float, is_integer
from fuzz.programs.tree import Node, optional

Text = str | Node

_SLIP: Final = 0.012
_ODD_LEAVES: Final = (
    "srcvalue ? node GPR i32 zero_reg i32imm lo SETEQ Address imm immAllOnesV undef LONE FLAGS null_frag"
)
_CONSTANTS: Final = (0, 1, 2, 5, -1, 127, 255, 256, -129, 65535, 1 << 31, 1 << 32, -(1 << 63))
_CONSTRAINTS: Final = """
    SDTCisInt<{0}> SDTCisFP<{0}> SDTCisVec<{0}> SDTCisPtrTy<{0}> SDTCisSameAs<{0},{1}> SDTCisOpSmallerThanOp<{0},{1}>
    SDTCisEltOfVec<{0},{1}> SDTCisSubVecOfVec<{0},{1}> SDTCisSameNumEltsAs<{0},{1}> SDTCisSameSizeAs<{0},{1}>
    SDTCVecEltisVT<{0},i32>
"""
_PROPERTIES: Final = "Commutative Associative HasChain MayLoad MayStore SideEffect OutGlue InGlue MemOperand Variadic"
_FRAGMENT_FIELDS: Final = (
    *["let PredicateCode = [{ return one(N); }];", "let PredicateCode = [{ return two(N); }];"] * 3,
    "let HasOneUse = 1;",
    "let PredicateCode = [{ return three(N); }]; let PredicateCodeUsesOperands = 1;",
    "let IsLoad = 1; let MemoryVT = i8;",
    "let IsStore = 1; let IsTruncStore = 0; let MinAlignment = 4;",
    "let IsLoad = 1;",
    "let OperandTransform = halve;",
)


@dataclass(frozen=True)
class Input:
    """A name that the source binds: what it matches, and the operand of an instruction that takes it."""

    name: str
    leaf: str
    operand: str
    value_type: str


def dag(operator: str, *operands: Text) -> Node:
    parts: list[Text] = [f"({operator}"]
    for index, operand in enumerate(operands):
        parts += [", " if index else " ", operand]
    return Node([*parts, ")"], "value")


class Sources:
    """The work on one case. Each def that it adds has the case's number in its name."""

    def __init__(self, random: Random, target: SmallTarget, number: int) -> None:
        self.random = random
        self.target = target
        self.defs: list[Node] = []
        self.inputs: list[Input] = []
        self._number = number
        self._parameters: list[str] | None = None
        """The types of a fragment's operands, while its tree is made."""

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def slips(self) -> bool:
        return self.chance(_SLIP)

    def define(self, stem: str, *parts: Text) -> str:
        name = f"{stem}{self._number}_{len(self.defs)}"
        self.defs.append(optional(f"def {name} : ", *parts, " "))
        return name

    def any_type(self, holds: Callable[[str], bool] = bool) -> str:
        return self.random.choice([each for each in self.target.types() if holds(each)] or ["i32"])

    def holder(self, value_type: str) -> str:
        return self.random.choice(self.target.holders(value_type) or ["GPR"]) + ("Op" if self.chance(0.1) else "")

    def cast(self, value_type: str, value: Text, probability: float) -> Text:
        return dag(value_type, value) if self.chance(probability) else value

    def open(self, value_type: str, depth: int) -> Text:
        """Returns a value whose type its parent does not decide."""
        return self.cast(value_type, self.value(value_type, depth), 0.9)

    def value(self, value_type: str, depth: int) -> Text:
        if self.slips():
            value_type = self.random.choice([self.any_type(), self.any_type(), "iPTR", "i1", "untyped", "OtherVT"])
        if self.slips():
            return self.random.choice(_ODD_LEAVES.split()) + self.random.choice(["", ":$a0", ":$odd"])
        made = self.operation(value_type, depth) if depth > 0 and self.chance(0.45) else self._leaf(value_type)
        return self.cast(value_type, made, 0.1)

    def bind(self, leaf: str, operand: str, value_type: str) -> str:
        if self._parameters is not None:
            self._parameters.append(value_type)
            return f"node:$p{len(self._parameters) - 1}"
        alike = [each for each in self.inputs if each.leaf == leaf or self.slips()]
        if alike and self.chance(0.1):
            return f"{leaf}:${self.random.choice(alike).name}"
        self.inputs.append(Input(f"a{len(self.inputs)}", leaf, operand, value_type))
        return f"{leaf}:${self.inputs[-1].name}"

    def operation(self, value_type: str, depth: int) -> Text:
        makers = [self._arithmetic] * 4 + [self._conversion] * 2
        makers += [self._load, self._selection, self._intrinsic, self._custom, self._fragment, self._fragment]
        made = self.random.choice(makers)(value_type, depth - 1)
        if self.slips():
            made.parts[-1:] = [", 1)"]
        return made

    def effect(self, depth: int) -> Node:
        """Returns a root without a result."""
        stored = self.any_type()
        makers = [
            lambda: dag("store", self.open(stored, depth), self._address(depth)),
            lambda: dag("truncstorei8", self.open(self.any_type(is_integer), depth), self._address(depth)),
            lambda: dag("brcond", self.open("i32", depth), self.bind("bb", "unknown", "OtherVT")),
            lambda: dag("int_act", self.value("i32", depth), self._address(depth)),
            lambda: self.custom_node([], depth),
        ]
        return self.random.choice(makers)()

    def custom_node(self, results: list[str], depth: int) -> Node:
        operands = [self.any_type() for _ in range(self.random.randrange(4))]
        types = results + operands
        constraints = [f"SDTCisVT<{index}, {each}>" for index, each in enumerate(types) if self.chance(0.75)]
        while types and self.chance(0.25):
            positions = [self.random.randrange(len(types) + self.slips()) for _ in range(2)]
            constraints.append(self.random.choice(_CONSTRAINTS.split()).format(*positions))
        self.random.shuffle(constraints)
        properties = [f"SDNP{each}" for each in _PROPERTIES.split() if self.chance(0.12)]
        if len(operands) < 2:  # With either, llvm-tblgen reads stray memory, so its verdict is chance.
            properties = [each for each in properties if each not in ("SDNPCommutative", "SDNPAssociative")]
        count = -1 if self.chance(0.05) else len(operands)
        opcode = f'SDNode<"T::N{self.random.randrange(6)}_{len(results)}", SDTypeProfile<{len(results)}, {count}, ['
        name = self.define("node", opcode, *_list(constraints), "]>, [", *_list(properties), "]>;")
        return dag(name, *[self.cast(each, self.value(each, depth), 0.4) for each in operands])

    def _leaf(self, value_type: str) -> Text:
        is_scalar_integer = is_integer(value_type) and value_type not in ELEMENTS
        roll = self.random.random()
        if roll < 0.1 and is_scalar_integer:
            return str(self.random.choice(_CONSTANTS))
        if roll < 0.25 and is_scalar_integer:
            return self._immediate(value_type)
        if roll < 0.15:
            plain = ["immAllOnesV", "immAllZerosV"] if value_type in ELEMENTS else ["fpimm"]
            return self.random.choice([*plain, "undef"])
        if roll < 0.28:
            registers = {"GPR": "R0", "Pair": "D0", "FPR": "F0", "VR": "V0"}
            return registers.get(self.holder(value_type), "srcvalue")
        if roll < 0.34 and self._parameters is None:
            return self._complex(value_type)
        holder = self.holder(value_type)
        return self.bind(value_type if roll < 0.55 else holder, holder, value_type)

    def _immediate(self, value_type: str) -> Text:
        transform = self.random.choice(["NOOP_SDNodeXForm", "NOOP_SDNodeXForm", "halve"])
        test = f"[{{ return isInt<{self.random.randrange(4, 7)}>(Imm); }}], {transform}"
        kind = self.random.choice(["imm", "timm", "ImmLeaf", "TImmLeaf", "IntImmLeaf", "PatLeaf"])
        if kind.islower():
            return self.bind(kind, "unknown", value_type)
        first = f"({value_type} imm)" if kind == "PatLeaf" else value_type
        leaf = self.define("imm", f"Operand<{value_type}>, {kind}<{first}, {test}>;")
        return self.bind(leaf, leaf, value_type) if self.chance(0.85) else leaf

    def _complex(self, value_type: str) -> Text:
        count = 0 if self.slips() else self.random.choice([1, 1, 2])
        extras = self.random.choice(["", ", [add, or]", ", [], [SDNPHasChain, SDNPMayLoad]", ", [imm], [], 7"])
        name = self.define("cp", f'ComplexPattern<{value_type}, {count}, "select{count}"{extras}>;')
        if self.chance(0.3):
            return dag(name, *[self.bind(value_type, self.holder(value_type), value_type) for _ in range(count)])
        operand = self.holder(value_type)
        if count == 2:
            operand = self.define("op", f"Operand<{value_type}> {{ let MIOperandInfo = (ops {operand}, i32imm); }}")
        return self.bind(name, operand, value_type)

    def _address(self, depth: int) -> Text:
        if self.chance(0.5):
            return self.bind("Address", "Memory", "iPTR")
        return self.value(self.target.classes["GPR"][0], depth)

    def _arithmetic(self, value_type: str, depth: int) -> Node:
        unary, binary = ("ctpop abs not ineg", "add add sub mul and or xor smin")
        if is_float(value_type):
            unary, binary = ("fneg fabs", "fadd fsub fmul any_fadd")
        if self.chance(0.25):
            return dag(self.random.choice(unary.split()), self.value(value_type, depth))
        if is_integer(value_type) and self.chance(0.1):
            return dag("shl", self.value(value_type, depth), self.open(self.any_type(is_integer), depth))
        return dag(self.random.choice(binary.split()), self.value(value_type, depth), self.value(value_type, depth))

    def _conversion(self, value_type: str, depth: int) -> Node:
        other = self.any_type()
        if ELEMENTS.get(other) == value_type:
            operator = self.random.choice(["extractelt", "vector_extract"])
            return dag(operator, self.open(other, depth), self._immediate("i32"))
        if ELEMENTS.get(value_type) == other:
            operator = self.random.choice(["splat_vector", "scalar_to_vector", "build_vector"])
            return dag(operator, self.open(other, depth))
        if other in ELEMENTS or value_type in ELEMENTS or (other == value_type and self.chance(0.6)):
            return dag("bitconvert", self.open(other, depth))
        if other == value_type:
            return dag("sext_inreg", self.value(other, depth), "i8") if is_integer(other) else dag("fsqrt", "srcvalue")
        widens = BITS.get(other, 48) < BITS.get(value_type, 48)
        operators = {
            (True, True): "sext zext anyext" if widens else "trunc",
            (True, False): "sint_to_fp bitconvert",
            (False, True): "fp_to_sint bitconvert",
            (False, False): "fpextend" if widens else "fpround",
        }[is_integer(other), is_integer(value_type)]
        return dag(self.random.choice(operators.split()), self.open(other, depth))

    def _load(self, value_type: str, depth: int) -> Node:
        operator = self.random.choice(["load", "load", "ld", "zextloadi8", "extloadi16", "int_read"])
        return dag(operator, self._address(depth))

    def _selection(self, value_type: str, depth: int) -> Node:
        compared = self.any_type(lambda each: (each in ELEMENTS) == (value_type in ELEMENTS))
        if is_float(value_type) or self.chance(0.4):
            return dag("select", self.open("i32", depth), self.value(value_type, depth), self.value(value_type, depth))
        operands = [self.open(compared, depth), self.value(compared, depth)]
        return dag("setcc", *operands, "SETLT") if self.chance(0.5) else dag("seteq", *operands)

    def _intrinsic(self, value_type: str, depth: int) -> Node:
        if value_type in ELEMENTS:
            return dag("int_vector", self.open(value_type, depth), self._immediate("i32"))
        if is_float(value_type):
            return dag("int_float", self.open("i32", depth))
        if value_type == "i32" and self.chance(0.5):
            return dag("int_pure", self.value("i32", depth), self.value("i32", depth))
        return dag("int_any", self.open(value_type, depth))

    def _custom(self, value_type: str, depth: int) -> Node:
        return self.custom_node([value_type], depth)

    def _fragment(self, value_type: str, depth: int) -> Node:
        outer, parameters = self._parameters, list[str]()
        self._parameters = parameters
        trees = [self.cast(value_type, self.operation(value_type, 1 + self.chance(0.3)), 0.3)]
        self._parameters = outer
        names = [f"node:$p{index}" for index in range(len(parameters) + self.slips())]
        if len(names) in (1, 2) and set(parameters) == {value_type} and self.chance(0.5):
            operators = ["fneg", "fdiv"] if is_float(value_type) else ["cttz", "udiv"]
            trees.append(optional(", ", dag(operators[len(names) - 1], *names)))
        fields = optional(self.random.choice(_FRAGMENT_FIELDS)) if self.chance(0.4) else ""
        stem = self.random.choice(["early", "late"])  # Fragments are resolved in the order of their names.
        name = self.define(stem, "PatFrags<", dag("ops", *names), ", [", *trees, "]> { ", fields, " }")
        return dag(name, *[self.cast(each, self.value(each, depth), 0.5) for each in parameters])


def _list(items: list[str]) -> list[Text]:
    return [optional(f"{item}, ") for item in items]
