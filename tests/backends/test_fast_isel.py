import re

import pytest

from td_lsp.backends.fast_isel.backend import FastISelCheck
from tests.support.backends import assert_accepted, assert_refused, errors_of

FLAG = "-gen-fast-isel"
HEADER = """include "Kite.td"
def Low : RegisterClass<"Kite", [i32], 32, (add F0, F1)>;
def Lowest : RegisterClass<"Kite", [i32], 32, (add F0)>;
def LowOperand : RegisterOperand<Low>;
def Small : ImmLeaf<i32, [{ return Imm < 4; }]>;
def Large : ImmLeaf<i32, [{ return Imm > 4; }]>;
let FastIselShouldIgnore = true in def Hidden : ImmLeaf<i32, [{ return Imm > 9; }]>;
class Plain<dag inputs> : KiteInst<(outs Low:$d), inputs, "">;
def RR : Plain<(ins Low:$a, Low:$b)>;
def RI : Plain<(ins Low:$a, i32imm:$b)>;
def R : Plain<(ins Low:$a)>;
def I : Plain<(ins i32imm:$b)>;
let FastISelShouldIgnore = true in def IGNORED : Plain<(ins Low:$a, Low:$b)>;
"""


def pat(source="Low:$a, Low:$b", result="RR $a, $b", needs="", node="NODE", complexity=0):
    return f"let AddedComplexity = {complexity} in def : Pat<({node} {source}), ({result})>, Requires<[{needs}]>;\n"


def with_nodes(cases):
    """Gives each case a node of its own, so that one run judges them all."""
    declare = 'def {0} : SDNode<"KiteISD::{0}", SDTIntBinOp, [{1}]>;\n'
    return HEADER + "".join(
        declare.format(f"node{number}", "SDNPCommutative" if "SWAP" in case else "")
        + re.sub("NODE|SWAP", f"node{number}", case)
        for number, case in enumerate(cases)
    )


def twice(*arguments, **options):
    return pat(*arguments, **options) + pat(*arguments, **options).replace("Pat<(", "Pat<(|")


@pytest.mark.parametrize(
    "text",
    [
        twice(needs="HasMul"),
        twice("GPR:$a, GPR:$b", "ADDrr $a, $b"),
        twice("Low:$a, Small:$b", "RI $a, imm:$b"),
        twice("Low:$a, Lowest:$b"),
        twice("FLAGS, CCR:$a", "R $a"),
        pat() + pat("i32:$a, LowOperand:$b", node="|NODE"),
        pat("i32:$a, i32:$b") + pat("Lowest:$b, Low:$a", node="|SWAP"),
        pat("imm:$b", "I imm:$b", node="i32") + pat("|imm:$b", "I imm:$b", node="i32"),
    ],
)
def test_duplicates(text):
    assert_refused(with_nodes([text]), FLAG, "fast-isel-conflict", "Duplicate predicate in FastISel table")


@pytest.mark.parametrize(
    "text", [pat(needs="HasMul") + pat(node="|NODE"), pat(complexity=1) + pat(needs="HasMul", node="|NODE")]
)
def test_the_plain_pattern_must_come_last(text):
    assert_refused(with_nodes([text]), FLAG, "fast-isel-conflict", "one with no predicate")


def test_patterns_that_differ_or_are_left_out():
    cases = [
        pat() + pat(needs="HasMul") + pat(needs="HasFloat"),
        pat(needs="HasMul", complexity=1) + pat(),
        pat() + pat("Low:$a, imm:$b", "RI $a, imm:$b") + pat("Low:$a, Small:$b", "RI $a, imm:$b"),
        pat("Low:$a, Small:$b", "RI $a, imm:$b") + pat("Low:$a, Large:$b", "RI $a, imm:$b"),
        twice("Low:$a, Hidden:$b", "RI $a, imm:$b"),
        twice(result="IGNORED $a, $b"),
        twice(result="RR $b, $a"),
        twice(result="RR $a, (R $b)"),
        twice("Lowest:$a, Low:$b"),
        twice("Low:$a, 1", "R $a"),
        twice("Low:$a, (not Low:$b)"),
        twice("imm:$b, Low:$a", "RI $a, imm:$b"),
        twice("(i32 F0), Low:$a", "R $a"),
        # The second one's variant is simple, but the third pattern already matches the same.
        pat("i32:$a, i32:$b") + pat("Lowest:$b, Low:$a", node="SWAP") + pat("Low:$a, Lowest:$b", "RR $a, (R $b)"),
    ]
    assert_accepted(with_nodes(cases).replace("|", ""), FLAG)


@pytest.mark.pure_python
def test_an_edit_judges_only_its_opcode(monkeypatch):
    text = with_nodes([pat(), pat()])
    errors_of(text, FLAG)
    judged, slots = [], FastISelCheck.slots
    monkeypatch.setattr(FastISelCheck, "slots", lambda *given: judged.append(given[1]) or slots(*given))
    assert errors_of(text + pat(needs="HasMul", node="node1"), FLAG) == []
    assert judged == ["KiteISD::node1"]
