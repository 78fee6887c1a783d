"""Operands and results are written as bits, with `?` for an open one."""

from itertools import product

import pytest

from td_lsp.isel.meaning.bits import Bits, exact
from td_lsp.isel.meaning.operations import BINARY, BY_OPERAND_COUNT

CASES = """
ADD 0111 0001 1000; ADD 0?01 0001 ??10; SUB 0000 0001 1111; MUL 0011 0110 0010
AND 01?? 1?01 0?0?; OR 01?? 0?01 01?1; XOR 01?1 0111 00?0
SHL ?011 01 0110; SRL 1?00 10 001?; SRA 1?00 10 111?; SRA ?100 01 ??10; SHL 0001 0100 ????
ROTL 1001 0101 0011; ROTR 1001 0001 1100; FSHL 0001 1000 0101 0011; FSHR 0001 1000 0001 1100; FSHL 0001 1000 0100 0001
MULHU 1111 1111 1110; MULHS 1111 1111 0000; UDIV 1001 0010 0100; SDIV 1001 0010 1101; SREM 1001 0010 1111
UREM 1001 0010 0001; UDIV 0001 0000 ????; SDIV 1000 1111 ????; SREM 1000 1111 ????
UMIN 1111 0001 0001; SMIN 1111 0001 1111; UMAX 1111 0001 1111; SMAX 1111 0001 0001; ABDU 0001 1111 1110
ABDS 0001 1111 0010
UADDSAT 1111 0001 1111; USUBSAT 0000 0001 0000; SADDSAT 0111 0001 0111; SSUBSAT 1000 0001 1000; ABS 1101 0011
ANY_EXTEND 10 ??10; ZERO_EXTEND 1? 001?; SIGN_EXTEND 10 1110; SIGN_EXTEND ?0 ???0; TRUNCATE ?110 10
SIGN_EXTEND_INREG 0110 ?? 1110; AssertSext 1110 ?? 1110; AssertSext 0110 ?? ????; AssertZext 1110 ?? ????
CTPOP 1101 0011; CTLZ 0010 0010; CTLZ 0000 0100; CTTZ 0100 0010; CTTZ_ZERO_UNDEF 0000 ????; CTLZ_ZERO_UNDEF 0000 ????
BITREVERSE 1100 0011; BSWAP 0000000100000010 0000001000000001
"""


def bits_of(text):
    return Bits(int(text.replace("?", "0"), 2), int(text.replace("0", "1").replace("?", "0"), 2), len(text))


@pytest.mark.parametrize("case", CASES.strip().replace("\n", "; ").split("; "))
def test_operation(case):
    name, *operands, result = case.split()
    found = BY_OPERAND_COUNT[len(operands)][f"ISD::{name}"]([bits_of(each) for each in operands], len(result))
    assert (found.value, found.known) == (bits_of(result).value, bits_of(result).known)


@pytest.mark.parametrize("name", ["ADD", "SUB", "MUL", "AND", "OR", "XOR", "SHL", "SRL", "SRA"])
def test_a_bit_is_known_only_if_no_open_bit_can_change_it(name):
    operation = BINARY[f"ISD::{name}"]
    for left, left_known, right, right_known in product(range(8), repeat=4):
        partly = operation([Bits(left, left_known, 3), Bits(right, right_known, 3)], 3)
        assert not partly.differs(operation([exact(left, 3), exact(right, 3)], 3))
