import re

import pytest

from td_lsp.machine.scheduling.instregex import InstRegex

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
