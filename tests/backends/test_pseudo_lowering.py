"""`-gen-pseudo-lowering`. `|` marks where each error must start."""

import pytest

from tests.support.assembly import LOAD, NEGATE, instruction, tiny
from tests.support.backends import assert_accepted, assert_refused

FLAG = "-gen-pseudo-lowering"
INDEXED = instruction("op", "(ins mem:$a, G:$b)")


def pseudo(result, inputs="(ins G:$a)", name="P"):
    return f'def {name} : I<(outs G:$d), {inputs}, "">, PseudoInstExpansion<{result}>;\n'


REFUSED = [
    (pseudo("(|? G:$d)"), "is not an instruction"),
    (pseudo("(|G G:$d)"), "is not an instruction"),
    (instruction("op", body="let isCodeGenOnly = true;") + pseudo("(|OP G:$d, G:$a)"), "cannot be a pseudo"),
    (NEGATE + pseudo("|(NEG G:$d)"), "wrong number of operands"),
    (NEGATE + pseudo("(NEG G:$d, |Low:$a)"), "does not match expansion operand type 'G'"),
    (NEGATE + pseudo("(NEG G:$d, G:|$b)"), "no matching source operand"),
    (NEGATE + pseudo("(NEG G:$d, |(mem R0, 0))"), "does not have suboperands"),
    (LOAD + pseudo("(LOAD G:$d, |(mem R0))"), "wrong number of operands for operand type 'mem'"),
    (LOAD + pseudo("(LOAD G:$d, |mem:$a)"), "different number of sub operands"),
]


@pytest.mark.parametrize(("text", "words"), REFUSED)
def test_refuses(text, words):
    assert_refused(tiny(text), FLAG, "invalid-expansion", words)


def test_accepts_their_neighbours():
    text = NEGATE + LOAD + INDEXED + pseudo("(NEG G:$d, zero_reg)") + pseudo("(LOAD G:$d, (mem G:$a, 0b1))", name="Q")
    assert_accepted(tiny(text + pseudo("(OP G:$d, mem:$a, R0)", "(ins mem:$a)", "S")), FLAG)


@pytest.mark.parametrize(
    "text",
    [LOAD + pseudo("(LOAD G:$d, (mem |G:$a, 0))"), INDEXED + pseudo("(OP G:$d, mem:$a, |R0)", "(ins mem:$a)")],
)
def test_sub_operands_are_miscounted_before_21(text):
    assert_refused(tiny(text), FLAG, "invalid-expansion", "loses count", version=20)
