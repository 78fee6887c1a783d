"""What the language gained or lost in each release. Each case is also held against both sides' llvm-tblgen."""

import pytest

from td_lsp.releases.language import FIRST_RELEASE_OF_OPERATOR
from td_lsp.releases.profile import EXACT
from tests.support.programs import Evaluated
from tests.support.reference import Verdict, run_tblgen

OP = "def op; def other; "
BY_NAME = 'class C { string v = !if(!eq(NAME, "a"), "b", ?); } '
TEXT = 'class C { string s = "a"; } '
BITS = "class C { bits<2> b; } "
LIST = "class C<list<int> x> { list<int> v = x; } "

# The release that changed it, a program, and what `D.v` is before and from then on. None is an error.
CHANGES = [
    (17, "def D { int a = 1; defvar a = 2; defvar b = 3; int b = 4; int v = !add(a, b); }", "5", None),
    (17, "class C<int n> { defvar n = 5; int v = n; } def D : C<1>;", "1", "5"),
    (17, 'class C { defvar NAME = "x"; string v = NAME; } def D : C;', '"D"', '"x"'),
    (17, "multiclass M<int n> { foreach n = [5] in def NAME { int v = n; } } defm D : M<1>;", "1", "5"),
    (17, "foreach k = [0] in { defvar n = 1; foreach n = [5] in def D { int v = n; } }", "1", "5"),
    (17, TEXT + 'let s = "" in { defvar n = 1; foreach n = [5] in def D : C { int v = n; } }', "1", "5"),
    (17, "class C<int n> { defvar n = 2; list<int> v = !foreach(n, [5], n); } def D : C<1>;", "[5]", "[5]"),
    (18, "def dump; def D { dag v = (dump 1,\ndump); }", "(dump 1, dump)", None),
    (19, "def D { int deftype = 1; int v = deftype; }", "1", None),
    (18, 'dump "a"; def D { int v = 1; }', None, "1"),
    (18, "def D { int v = 18446744073709551615; }", "9223372036854775807", "-1"),
    (18, "def D { int v = -99999999999999999999999; }", "-9223372036854775808", None),
    (18, "def D { list<int> v = !range(0, 4, 2); }", None, "[0, 2]"),
    (18, "def D { int v = !range(3)[1]; }", None, "1"),
    (18, "def D { list<int> v = !range(1, [2][0]); }", None, "[1]"),
    (21, "class C<int n, int m = !cond(n: n, 1: 5)> { int v = m; } def D : C<0>;", None, "5"),
    (21, "class C<int n, int m = !cond(n: ?, 1: 5)> { int v = m; } def D : C<0>;", "5", None),
    (21, "class A; class B; def X : A, B; def D { A a = X; int v = !isa<B>(a); }", "0", "1"),
    (21, OP + "def D { dag v = !foreach(x, (op:$a other), !subst(other, op, x)); }", "(op op)", "(op:$a op)"),
    (22, OP + "def D { dag v = !setop((op 1), other); }", "(other 1)", None),
    (23, BITS + "let b<1-0> = 1 in def D : C { int v = b; }", "1", None),
    (23, BITS + "let b{1-0} = 1 in { def D : C { int v = b; } }", None, "1"),
    (23, TEXT + 'def D : C { let append s = "b"; string v = s; }', None, '"ab"'),
    (23, "def D { int v = !switch(2, 1: 10, 2: 20, 30); }", None, "20"),
    (23, "def D { list<int> v = !sort(x, [2, 1], x); }", None, "[1, 2]"),
    (
        23,
        "multiclass M<int n> { def NAME { dag v = (? n); } } multiclass N : M<0b1>; defm D : N;",
        "(? { 1 })",
        "(? 1)",
    ),
    (20, OP + "def D { dag v = ([op] 1); }", None, "([op] 1)"),
    (24, "class C<int x> { int v = !cond(!eq(x, 0): 7, true: !div(1, x)); } def D : C<0>;", None, "7"),
]

# A program of LLVM 23 and later, and `D.v` or None.
NEW = [
    (LIST + "def D : C<[1]> { let append v = [2]; let prepend v = [0]; }", "[0, 1, 2]"),
    (LIST + "class E<int y> : C<[y]> { let append v = [y]; } class F; def D : F, E<3>;", "[3, 3]"),
    (LIST + "def D : C<[1]> { let append v = [2]; let v = [3]; }", "[3]"),
    (
        LIST + "multiclass M { let prepend v = [0] in def NAME : C<[1]>; } let append v = [2] in defm D : M;",
        "[0, 1, 2]",
    ),
    (LIST + "let append v = [2], append v = [3] in { let append v = [4] in def D : C<[1]>; }", "[1, 2, 3, 4]"),
    (LIST + "def D : C<?> { let append v = [2]; }", "[2]"),
    (LIST + "class E<list<int> y> : C<y> { let append v = [2]; } def D : E<?>;", None),
    (LIST + "multiclass M<list<int> y> { def NAME : C<y>; } let append v = [2] in defm D : M<?>;", "[2]"),
    (LIST + "multiclass M<list<int> y> { let append v = [2] in def NAME : C<y>; } defm D : M<?>;", None),
    (
        LIST + "multiclass M<list<int> y> { def NAME : C<y>; }"
        "multiclass N<list<int> z> { let append v = [2] in defm NAME : M<z>; } defm D : N<?>;",
        None,
    ),
    (BY_NAME + 'def D : C { let append v = "c"; }', '"c"'),
    (BY_NAME + 'def : C { let append v = "c"; }', None),
    (BY_NAME + 'class E : C { let append v = "c"; } def D : E;', None),
    (BY_NAME + 'foreach n = ["D"] in def n : C { let append v = "c"; }', None),
    (BY_NAME + 'multiclass M { def NAME : C { let append v = "c"; } } defm D : M;', None),
    (BY_NAME + 'multiclass M { def NAME : C; } let append v = "c" in defm D : M;', '"c"'),
    (BY_NAME + 'multiclass M { def a : C; } let append v = "c" in defm : M;', None),
    (OP + "class C<int n> { dag v = (op n); let append v = (other); }", None),
    (OP + "class C<int n> { dag v = (op n); } def D : C<1> { let append v = (other); let v = (op); }", None),
    (OP + 'def D { string v = "a" # !getdagopname((op)); }', "?"),
    (OP + 'def D { string v = !getdagopname((op)) # "a"; }', None),
    ("class C { dag v; let prepend v = v; }", None),
    ('def D { code v = [{a}]; let prepend v = "b"; }', "[{ba}]"),
    ('def D { string append = "a"; let append = "b"; let append append = "c"; string v = append; }', '"bc"'),
    (OP + "def D { dag d = (op); string s = !getdagopname(d); int v = 1; }", "1"),
    (OP + "def D { dag d = (op); string v; string s = !getdagopname(d); let v = s; }", None),
    ("def D { int v; let append v = 1; }", "1"),
    ("def D { int v = 0; let append v = 1; }", None),
    ('def D { string v = "a"; let append v = 1; }', None),
    ('def D { string v = "a"; let append v{0} = 1; }', None),
    (OP + "def D { dag v = (op 1); let prepend v = (op 0); }", "(op 0, 1)"),
    (OP + "class C { dag v = (op 1); let append v = (other); }", None),
    ('class C<string k> { int v = !switch(k, "a": 1, "b": 2, 3); } def D : C<"z">;', "3"),
    ("def D { int v = !switch(1, 2); }", None),
    ('def D { int v = !switch(1, "a": 2, 3); }', None),
    ('def D { int v = !switch(1, 1: 2, "a"); }', None),
    ('def D { list<string> v = !sort(x, ["b", "a9", "B", "a10"], x); }', '["B", "a10", "a9", "b"]'),
    ("def D { list<int> v = !sort(x, [3, 2, 1, 0], !and(x, 1)); }", "[2, 0, 3, 1]"),
    ("def D { list<int> v = !sort(x, [2, 1], [x]); }", None),
    (OP + "def D { dag v = !sort(x, (op 1), x); }", None),
]

# LLVM 21 crashes on these.
SELF_INHERITANCE = [
    ("class A<int n> : A<1> { int v = n; } def D { int v = A<2>.v; }", "2"),
    ("class A; class B : A; class A : B; def D : B { int v = 1; }", "1"),
    ("class A : A; def D : A { int v = 1; }", None),
    ("class A; class B : A; class A : B; class C : A;", None),
    ("class O; class A : O, A;", None),
]

CASES = [(first - 1, text, old) for first, text, old, _ in CHANGES]
CASES += [(first, text, new) for first, text, _, new in CHANGES]
CASES += [(20, text, value) for text, value in SELF_INHERITANCE]
CASES += [(23, text, value) for text, value in NEW]


@pytest.mark.parametrize("exact", [True, False], ids=["exact", "editor"])
@pytest.mark.parametrize(("version", "text", "value"), CASES)
def test_each_release_has_its_own_rules(version, text, value, exact):
    result = Evaluated(text, exact, version)
    errors = [problem.rule.code for problem in result.diagnostics if problem.level.value == "error"]
    assert "internal-error" not in errors
    assert (None if errors else result.value("D.v")) == value


@pytest.mark.parametrize(("version", "text", "value"), [case for case in CASES if case[0] in EXACT])
def test_llvm_tblgen_agrees(version, text, value):
    theirs = run_tblgen(text, version=version)
    if value is None:
        assert theirs.verdict is Verdict.REJECTED
    else:
        assert theirs.defs() == Evaluated(text, version=version).printed()


@pytest.mark.parametrize("version", EXACT)
def test_llvm_tblgen_lacks_the_operators_that_we_say(version):
    for name, first in FIRST_RELEASE_OF_OPERATOR.items():
        if first in (version, version + 1):
            messages = run_tblgen(f"defvar v = !{name}();", version=version).messages
            assert ("unknown operator" in messages.lower()) == (first > version), name


@pytest.mark.parametrize(
    ("version", "wrong", "right"),
    [
        (23, BITS + "let b <1, 0 > = 1 in def : C;", BITS + "let b {1, 0 } = 1 in def : C;"),
        (22, BITS + "let b{1} = 1 in def : C;", BITS + "let b<1> = 1 in def : C;"),
        (22, OP + "defvar v = !getop((op));", OP + "defvar v = !getdagop((op));"),
    ],
)
def test_another_release_s_spelling_has_a_fix(version, wrong, right):
    [problem] = Evaluated(wrong, version=version).diagnostics
    [edit] = problem.fixes[0].edits
    place = edit.span.locate()
    assert wrong[: place.start] + edit.text + wrong[place.end :] == right
    assert Evaluated(right, version=version).findings() == []


def test_a_class_that_inherits_itself_has_no_type_in_common_with_another():
    text = "class A; class B : A; class A : B; class O; def D { int v = !size([A<>, O<>]); }"
    assert run_tblgen(text, version=20).verdict is Verdict.CRASHED
    assert [code for code, _ in Evaluated(text, version=20).findings()] == ["type-mismatch"]


def test_an_unknown_operator_in_a_newer_tree_is_named_once():
    first = "class C<list<int> l> { int v = !sum(x, l, !twice(x)); int w = !add(v, 1); }\n"
    rest = "def A : C<[1]>; def B { int v = !sum(1); int w = missing; }"
    result = Evaluated(first + rest, False, 25)
    assert result.findings() == [("new-operator", "!sum"), ("new-operator", "!twice"), ("undefined-name", "missing")]
    assert "!sum, !twice" in result.program.why_incomplete()
    result.edit("class C<list<int> l> { list<int> v = l; }\n" + rest)
    assert result.findings() == [("new-operator", "!sum"), ("undefined-name", "missing")]
    assert Evaluated("defvar v = !sum(1);", version=24).findings() == [("unknown-operator", "!sum")]
