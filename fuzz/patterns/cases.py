"""Makes one case: a line with a pattern, and the nodes, fragments and instructions that only it uses."""

from random import Random
from typing import Final

from fuzz.patterns.sources import Input, Sources, Text, dag
from fuzz.patterns.targets import TARGETS, SmallTarget
from fuzz.programs.tree import Node, optional

SEEDS_A_TARGET: Final = 50
_FIELDS: Final = {
    "let mayLoad = 1;": 0.08,
    "let mayStore = 1;": 0.04,
    "let mayLoad = 0;": 0.03,
    "let hasSideEffects = 0;": 0.1,
    "let hasSideEffects = 1;": 0.05,
    "let Defs = [FLAGS];": 0.08,
    "let Defs = [LONE, FLAGS];": 0.02,
    "let Uses = [FLAGS];": 0.03,
    "let CodeSize = 4;": 0.1,
    "let usesCustomInserter = 1;": 0.05,
    "let hasCtrlDep = 1;": 0.03,
}
_EXTRA_OPERANDS: Final = (
    *[("i32imm", "3"), ("i32imm", "(i32 -200)"), ("unknown", "(i64 7)"), ("Status", "FLAGS"), ("One", "2")],
    *[("Status", "zero_reg"), ("unknown", "GPR"), ("i32imm", "lo"), ("Status", "undef_tied_input")],
    *[("Status", "(i32 (IMPLICIT_DEF))"), ("i8imm", "300"), ("Memory", "FLAGS, 0"), ("unknown", "(iPTR 5)")],
)


def target_of(seed: int) -> SmallTarget:
    return TARGETS[seed // SEEDS_A_TARGET % len(TARGETS)]


def generate(seed: int) -> Node:
    return _Case(Random(seed), target_of(seed), seed).make()


class _Case(Sources):
    def make(self) -> Node:
        results = [self.any_type() for _ in range(self.random.choice([0, 1, 1, 1, 1, 1, 1, 1, 2]))]
        source = self._source(results)
        if self.chance(0.3):
            self._instruction_pattern(source, results)
        else:
            self.define("Pat", "Pat<", source, ", ", self._result(self.inputs, results, 1), ">", self._terms(), ";")
        return Node(list(self.defs))

    def _source(self, results: list[str]) -> Text:
        if not results:
            return self.effect(1)
        if len(results) == 1:
            is_leaf = self.chance(0.04)
            root = dag(results[0], self.value(results[0], 0)) if is_leaf else self.operation(results[0], 2)
            return self.cast(results[0], root, 0.7)
        if self.chance(0.3):
            results[:] = ["i32", "i32"]
            node = dag(self.random.choice(["int_both", "int_both", "smullohi"]), self.value("i32", 1))
        else:
            node = self.custom_node(results, 1)
        return self.cast(f"[{', '.join(results)}]", node, 0.3)

    def _terms(self) -> Node:
        predicates = self.random.sample(["Has0", "Has1", "Has2", "Always"], self.random.choice([0, 0, 1, 2]))
        return optional(f", Requires<[{', '.join(predicates)}]>" if predicates else "")

    def _instruction(self, outs: list[str], ins: list[str], *pattern: Text) -> str:
        for extra in ("One:$one", "Guard:$guard", "variable_ops"):
            if self.chance(0.05):
                ins = [*ins, extra] if self.chance(0.8) else [extra, *ins]
        fields = [optional(text, " ") for text, probability in _FIELDS.items() if self.chance(probability)]
        if pattern and self.chance(0.1):
            fields.append(optional(f"let AddedComplexity = {self.random.randrange(-3, 9)}; "))
        lists = f"Inst<{dag('outs', *outs)}, {dag('ins', *ins)}, ["
        return self.define("I", lists, *pattern, "]>", self._terms(), " { ", *fields, "}")

    def _instruction_pattern(self, source: Text, results: list[str]) -> None:
        outs = [f"{self.holder(each)}:$d{index}" for index, each in enumerate(results)]
        set_to = [f"{results[index]}:$d{index}" if self.chance(0.3) else each for index, each in enumerate(outs)]
        if results[-1:] == ["i32"] and self.chance(0.15):
            set_to[-1] = "FLAGS"
            outs.pop()
        if self.chance(0.2):
            outs.reverse()
        ins = [f"{each.operand}:${each.name}" for each in self._shuffled(self.inputs)]
        trees = [dag("set", *set_to, source) if set_to and not self.slips() else source]
        if self.chance(0.03):
            trees.append(optional(", ", self.random.choice(["(implicit FLAGS)", "(set FLAGS, 0)"])))
        self._instruction(outs, ins, *trees)

    def _shuffled(self, inputs: list[Input]) -> list[Input]:
        return [each for each in self.random.sample(inputs, len(inputs)) if not self.slips()]

    def _result(self, inputs: list[Input], results: list[str], depth: int) -> Text:
        if len(inputs) == len(results) == 1 and self.chance(0.25):
            return self._generic(inputs[0], results[0])
        remaining = self._shuffled(inputs)
        operands: list[tuple[str, Text]] = []
        while remaining:
            if depth > 0 and self.chance(0.15):
                count, inner = self.random.randint(1, len(remaining)), self.any_type()
                nested = self._result(remaining[:count], [inner], depth - 1)
                operands.append((self.holder(inner), self.cast(inner, nested, 0.3)))
                del remaining[:count]
            else:
                taken = remaining.pop()
                operands.append((self.holder(self.any_type()) if self.slips() else taken.operand, self._use(taken)))
        if self.chance(0.2):
            operands.insert(self.random.randint(0, len(operands)), self.random.choice(_EXTRA_OPERANDS))
        outs = [f"{'unknown' if self.chance(0.05) else self.holder(each)}:$d{n}" for n, each in enumerate(results)]
        name = self._instruction(outs, [f"{kind}:$s{index}" for index, (kind, _) in enumerate(operands)])
        values = [value for _, value in operands if not self.slips()]
        if self.chance(0.08):
            names = [f"node:$o{index}" for index in range(len(values))]
            name = self.define("out", "OutPatFrag<", dag("ops", *names), ", ", dag(name, *names), ">;")
        return dag(name, *values)

    def _use(self, taken: Input) -> Text:
        name = "$lost" if self.slips() else f"${taken.name}"
        is_bare = self.chance(0.1 if taken.leaf.startswith(("cp", "Address")) else 0.5)
        use = name if is_bare else f"{taken.leaf}:{name}"
        if "imm" in taken.leaf and self.chance(0.2):
            return dag("negate", use)
        return self.cast(taken.value_type, use, 0.05)

    def _generic(self, taken: Input, result: str) -> Text:
        """Returns a result made of LLVM's own instructions, or of none."""
        use, holder = self._use(taken), self.holder(result)
        index = self.random.choice(["lo", "hi"])
        forms = [
            dag(result, use),
            dag("COPY", use),
            dag("COPY_TO_REGCLASS", use, holder),
            dag("EXTRACT_SUBREG", use, index),
            dag("INSERT_SUBREG", self.cast(result, "(IMPLICIT_DEF)", 0.7), use, index),
            dag("SUBREG_TO_REG", *["(i32 0)"][: self.random.randrange(2)], use, index),  # It lost its first operand.
            dag("REG_SEQUENCE", holder, use, "lo", use, "hi"),
        ]
        return self.cast(result, self.random.choice(forms), 0.3)
