"""The cases of a C++ test, against Python's own reading of it."""

from itertools import product

import pytest

from td_lsp.machine.subtarget.formulas import TooComplex, literal, of_code


def leaf(code, holds):
    return literal(code[0], frozenset([code[0]]), holds)


@pytest.mark.parametrize(
    "code", ["a() || b() && !c()", "!(a() || b()) && c()", "(a()) && (!!b() || (c()))", "a() && !a()"]
)
@pytest.mark.parametrize("holds", [True, False])
def test_cases_cover_just_the_right_values(code, holds):
    cases = of_code(code, holds, leaf)
    python = code.replace("()", "").replace("||", "or").replace("&&", "and").replace("!", "not ")
    for values in product([False, True], repeat=3):
        named = dict(zip("abc", values, strict=True))
        true = {name for name in named if named[name]}
        assert any(case.on <= true and not case.off & true for case in cases) == (eval(python, named) == holds)


@pytest.mark.parametrize("code", ["!" * 5000 + "a", " && ".join(["(a || b)"] * 30)], ids=["deep", "wide"])
def test_gives_up_on_runaway_tests(code):
    with pytest.raises(TooComplex):
        of_code(code, True, leaf)
