import random
import re
from itertools import product

import pytest

from td_lsp.machine.scheduling.instregex import InstRegex, NameIndex

NAMES = sorted(["ADD", "ADDL", "ADDW", "AADD", "DD", "SADDL", "SUB", "SUBB", "UADDW", "UQADD", "VADD", "XSUB"])


@pytest.mark.parametrize(
    "pattern",
    [
        "ADD",
        "^ADD$",
        "(S|U)?ADD[LW]",
        "^[SU]Q?ADD",
        "A+DD",
        "(V?)ADD",
        "A*DD",
        "^SUB{2}|^V",
        "ADD|SUB",
        "(A|AA)DD$",
        ".ADD",
        "A?D",
    ],
)
def test_it_matches_from_the_start_of_a_name(pattern):
    assert InstRegex(pattern).select(NAMES) == [name for name in NAMES if re.match(pattern, name)]


def test_an_anchor_binds_only_the_first_choice():
    assert InstRegex("^DD|SUB").select(NAMES) == ["DD", "SUB", "SUBB", "XSUB"]


def test_a_flawed_expression_matches_nothing():
    assert InstRegex("ADD[L").select(NAMES) == []
    assert InstRegex("ADD[L").flaw()


def test_the_index_changes_no_match():
    names = sorted(map("".join, product(["", "V", "VS"], ["ADD", "SUB", "DD"], ["", "8", "16"], ["rr", "r", "rm", ""])))
    parts = ["V", "ADD", "SUB", "DD", "rr", "rm", "16", ".", ".*", ".+", "S?", "D+", "r*", "D{2}", "\\.", "|", "$"]
    parts += ["(ADD|SUB)", "(V|)", "(8|16)?", "(r(r|m))", "[A-V]+", "[rm]", "[^V]"]
    index, generator = NameIndex(names), random.Random(1)
    for _ in range(1500):
        start = generator.choice(["", "^", ".*", "^.*", "V.*"])
        regex = InstRegex(start + "".join(generator.choices(parts, k=generator.randint(1, 4))))
        assert regex.select_in(index) == regex.select(names)


def test_expressions_without_a_literal_start_do_not_each_try_every_name():
    index = NameIndex(sorted(f"OP{number}_{form}" for number in range(200) for form in ("rr", "ri", "rm")))
    for number in range(200):
        assert InstRegex(f".*P{number}_r(r|i)$").select_in(index) == [f"OP{number}_ri", f"OP{number}_rr"]
    assert InstRegex(".*P77_r(r|i)$").candidates(index) == ["OP77_ri", "OP77_rr"]
