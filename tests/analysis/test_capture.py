"""The variable of a `!foreach` or the like, where a loop variable or a field has the same name."""

import pytest

from fuzz.programs.comparison import compare
from tests.support.programs import Evaluated
from tests.support.reference import Verdict

_SHIFT = "class C<list<int> l, int n> { list<int> v = !foreach(x, l, !add(x, n)); } "
_IN_LOOP = "foreach x = [10] in def D # x : C<[1, 2], x>;"
# Each with whether the operator's variable captures the other.
NAMESAKES = [
    (_SHIFT + _IN_LOOP, True),
    (_SHIFT + "class B { int x = 10; } def D : B, C<[1, 2], x>;", True),
    (_SHIFT + "class E<int n> : C<[1, 2], n>; foreach x = [10] in def D : E<x>;", False),
    (_SHIFT + "foreach x = [10] in def D { list<int> v = C<[1, 2], x>.v; }", False),
    (_SHIFT + "foreach x = [10] in def D : C<[x], 1>;", False),
    (_SHIFT + "multiclass M<int x> { def a : C<[1, 2], x>; } defm D : M<10>;", False),
    (_SHIFT + "multiclass M<int n> { def a : C<[1, 2], n>; } foreach x = [10] in defm D : M<x>;", False),
    (_SHIFT + "multiclass M<list<int> l, int n> { def a : C<l, n>; } foreach x = [10] in defm D : M<[1], x>;", True),
    (_SHIFT + "multiclass M<list<int> l> { foreach x = [10] in def a : C<l, x>; } defm D : M<[1, 2]>;", True),
    (_SHIFT.replace("x, l,", "x, [1, 2],") + _IN_LOOP, False),
    (_SHIFT.replace("!foreach(x, l, !add", "!filter(x, [1, 20], !lt") + _IN_LOOP, True),
    ("class C<list<int> l, int n> { int v = !foldl(0, l, x, item, !add(item, n)); } " + _IN_LOOP, True),
    ("class C<list<int> l, int n> { list<string> v = !foreach(x, l, NAME # n); } " + _IN_LOOP, True),
    ("class C<list<int> l, int n> { int v = !foldl(n, l, total, x, !add(total, 1)); } " + _IN_LOOP, True),
    ("class C<list<int> l, int n> { int v = !foldl(n, !range(n), total, x, !add(total, 1)); } " + _IN_LOOP, False),
    (_SHIFT.replace("x, l,", "x, [n, 2],") + _IN_LOOP, False),
    (
        "class C<list<int> l> { int v = !foldl(0, l, sum, x, !add(sum, x)); } foreach x = [3] in def D : C<[x, 1]>;",
        True,
    ),
    (
        "class C<list<int> l> { int v = !foldl(0, l, sum, x, !add(sum, x)); } foreach x = [3] in def D : C<[1, x]>;",
        False,
    ),
    ("foreach x = [3] in def D { int v = !foldl(x, [1, 2], x, item, !add(item, x)); }", False),
    (_SHIFT.replace("x, l,", "x, !foreach(y, [1, 2], !add(y, n)),") + _IN_LOOP, False),
    (
        "class C<list<int> l, int n> { list<list<int>> v = !foreach(y, l, !foreach(x, !range(y), n)); } " + _IN_LOOP,
        True,
    ),
    (
        "class B<list<int> l> { list<string> v = !foreach(x, l, NAME); } class C<list<int> l, int n> : B<[1]>; "
        + _IN_LOOP,
        False,
    ),
    ("class B<int n> { int v = n; } foreach x = [3] in def D { int v = !foldl(B<x>.v, [1], sum, x, sum); }", True),
    (
        "class B { list<int> v = !filter(x, [1], !size(NAME)); } class C : B;"
        "multiclass M { def a { int x = 1; } } defm D : M, C;",
        False,
    ),
    ("foreach x = [10] in def D { defvar n = x; list<int> v = !foreach(x, [1, 2], !add(x, n)); }", True),
]


@pytest.mark.parametrize(("text", "is_captured"), NAMESAKES)
def test_an_operator_s_variable_captures_its_namesake_with_a_warning(text, is_captured):
    assert compare(text, 22) == (Verdict.ACCEPTED, None)
    for exact in (True, False):
        codes = [code for code, _ in Evaluated(text, exact).findings()]
        assert codes.count("captured-variable") == is_captured


def test_a_namesake_that_is_not_passed_in_costs_no_iterations():
    text = """
        class C<int n> {
          defvar a = !foreach(i, !range(n), !mul(i, 2));
          defvar b = !foreach(i, !range(n), a[i]);
          list<int> v = !foreach(i, !range(n), b[i]);
        }
        foreach i = [1] in def D : C<20>;
    """
    assert Evaluated(text, loop_iterations=100).findings() == []
