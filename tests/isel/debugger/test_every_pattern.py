"""Each source pattern, written out as a DAG, must lead the table to that pattern."""

from itertools import count, product

import pytest

from td_lsp.isel.debugger.dag import printed_type
from td_lsp.isel.debugger.results import Verdict
from td_lsp.isel.patterns.trees import kinds
from td_lsp.machine.operators import properties
from tests.isel.debugger.kite import EXTRAS, built, debugger, select

# Predicates are C++, so these are tried in turn until one satisfies them.
IMMEDIATES = ("<5>", "<70000>")
ACCESSES = ("", ", zext from i8", ", anyext from i8")


class DagWriter:
    def __init__(self, immediate, access):
        self.lines = ["t0: ch,glue = EntryToken"]
        self._immediate, self._access = immediate, access
        self._numbers = count(1)
        self._named = {}
        self._chain = "t0"

    def write(self, node):
        if node.name not in self._named or not node.name:
            self._named[node.name] = self._leaf(node) if node.is_leaf else self._operation(node)
        return self._named[node.name]

    def _line(self, types, text):
        identifier = f"t{next(self._numbers)}"
        self.lines.append(f"{identifier}: {','.join(types)} = {text}")
        return identifier

    def _leaf(self, node):
        [type_name] = _types(node)
        name = node.operator.label
        if node.kind == kinds.INTEGER:
            return f"Constant:{type_name}<{node.value}>"
        if node.kind == kinds.CONDITION_CODE:
            return f"{name.lower()}:ch"
        if node.kind == kinds.VALUE_TYPE and not node.name:
            return f"ValueType:ch:{name}"
        if node.kind in (kinds.ALL_ONES, kinds.ALL_ZEROS):
            return self._line([type_name], f"splat_vector Constant:i64<{-(node.kind == kinds.ALL_ONES)}>")
        return self._line([type_name, "ch"], f"CopyFromReg t0, Register:{type_name} %{next(self._numbers)}")

    def _operation(self, node):
        operands = [self.write(child) for child in node.children if child.kind != kinds.INTRINSIC_ID]
        name = node.operator.intrinsic.name if node.operator.intrinsic else node.operator.sdnode.opcode
        types, details = _types(node), ""
        if name.endswith("Constant"):
            details = self._immediate
        elif name in ("ISD::LOAD", "ISD::STORE"):
            details = f"<({name[5:].lower()} (s32), align 8){self._access * (name == 'ISD::LOAD')}>"
        has_chain = node.operator.properties & properties.HAS_CHAIN
        operands = [self._chain] * bool(has_chain) + operands
        identifier = self._line(types + ["ch"] * bool(has_chain), f"{name} exact{details} {', '.join(operands)}")
        if has_chain:
            self._chain = f"{identifier}:{len(types)}"
        return identifier


def _types(node):
    return [printed_type(types.only.name) for types in node.types]


def verdicts_for(pattern, extras):
    variants = debugger(extras).variants_of([pattern.record])
    for immediate, access in product(IMMEDIATES, ACCESSES):
        writer = DagWriter(immediate, access)
        root = writer.write(pattern.source)
        selection = select("\n".join(writer.lines), None, extras, node=root, patterns=variants)
        yield from selection.answers


@pytest.mark.parametrize("extras", ["", EXTRAS], ids=["example", "extended"])
def test_each_pattern_is_a_candidate_or_shadowed(extras):
    patterns = built(extras).patterns.all_patterns()
    assert len(patterns) > 50
    for pattern in patterns:
        reached = (Verdict.CHOSEN, Verdict.CANDIDATE, Verdict.SHADOWED)
        assert any(answer.verdict in reached for answer in verdicts_for(pattern, extras)), pattern.record.label
