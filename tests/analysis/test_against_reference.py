"""Shows that the expectations of the other tests are llvm-tblgen's behaviour."""

import pytest

from fuzz.programs.comparison import compare
from tests.analysis.cases import NUMBERS, PROGRAMS, VALUES, program_of
from tests.analysis.error_cases import CRASHES, ERRORS
from tests.support.programs import Evaluated
from tests.support.reference import Verdict, run_tblgen

VALID = [program_of(kind, value) for kind, value, _ in VALUES]
VALID += [text for text, _ in [*PROGRAMS.values(), *NUMBERS.values()]]

FOUND_BY_MACHINE = [
    "class C<int n> { bit f = !cond(1: !eq(n, n), true: !eq(1, 1)); } def D : C<1>;",
    "class C<list<int> l> { int v = !cond(!empty(l): 0, true: !head(l)); } def D : C<[]>;",
    "class C<list<int> l> { list<int> v = !foreach(x, l, !head(l)); } def D : C<[]>;",
    "class C<int n> { list<int> v = !listsplat(n, -1); }",
    "class C<list<Op> l = !instances<Op>()> { list<Op> v = l; } def D : C;",
    "class C<int n = !size(!instances<Op>())> { int v = n; } def late : Op; def D : C;",
    "class C : Op { list<Op> all = !instances<Op>(); } def A { C c = C<>; } def B { C c = C<>; }",
    "multiclass M<bit b> { if b then def a; } defm D : M<0>, Box<>;",
    "multiclass M<bit b> { if b then def a; } defm D : M<1>, Box<>;",
    "multiclass M<bit b> { if b then def a; } multiclass N<bit c> { defm D : M<c>, Box<>; }",
    "class C<int n> { list<Box> v = !foreach(x, [Box<n>, Box<!add(n, 1)>], Box<!add(x.v, 10)>); } def D : C<1>;",
    "class C<int n> { dag v = !foreach(x, (op Box<n>), !subst(Box<!add(n, 1)>, op, x)); } def D : C<1>;",
    "class C<dag d> { dag v = !foreach(x, (op d), !subst(op, op, x)); } def D : C<(op op)>;",
    "class C<int n> { list<Box> v = !filter(x, !listremove([Box<n>], [Box<0>]), 0); } def D : C<1>;",
    "def D { bits<2> a; bits<2> b = a; bits<2> c = b; let a = c; }",
    "foreach n = [5] in def D { int v = !foldl(n, [1, 2], total, n, !add(total, 100)); }",
    "def D { bits<2> v = !eq(1, 1); }",
    "multiclass M { foreach i = !range(!size(NAME)) in def a # i; } defm : M;",
    "multiclass M { foreach i = !if(!empty(NAME), [1], [2]) in def a # i; } defm : M;",
    "def D : Box<1> { let v = !sub(v, D.v); }",
    "class C<int n> { list<string> v = !foreach(i, [1], !getdagopname(!foreach(x, (op Box<n>), !subst(op, op, x)))); }",
    "class C<int n> { string v = !getdagopname(!con((op n), (op))); } def D : C<1>;",
    'class C<dag d> { string v = !getdagopname(d); } def D : C<(op)> { let v = "a"; }',
]

_PASSES_ON = "class C<bit e, int n> { int v = Box<e>.v; } "
UNSETTLED_ARGUMENTS = [
    _PASSES_ON + 'def D : C<0, 0> { C c = C<!exists<Op>("a"), 1>; }',
    'def D { Box a = Box<0>; Box b = Box<!exists<Op>("x")>; Box c = Box<!exists<Op>("x")>;'
    "bit first = !eq(a, b); bit second = !eq(b, c); }",
    'def D { string s = "x"; Box a = Box<!exists<Op>(s)>; Box b = Box<0>; }',
    'class W<Box b>; def D { string s = "x"; W a = W<Box<!exists<Op>(s)>>; W b = W<Box<0>>; }',
    'class C<bit e> { Box b = !if(e, Box<1>, Box<0>); } def D { C c = C<!exists<Op>("x")>; }',
    _PASSES_ON + "multiclass M<string n> { def a { C c = C<!exists<Op>(n), 1>; } def b : Op; }"
    'defm X : M<"Xb">; defm Y : M<"Xb">; defm Z : M<"x">;',
]

_SETS_ITSELF = "bits<2> b = 1; let b{1} = b{0}; "
BITS_THAT_READ_BITS = [
    "def D { " + _SETS_ITSELF + "bits<2> c = b; bits<2> again = c; bit low = b{0}; }",
    "def D { " + _SETS_ITSELF + "int c = b; }",
    "def D { " + _SETS_ITSELF + "bit c = b{1}; }",
    "def D { bits<2> c; " + _SETS_ITSELF + "let c = b; }",
    "def D { " + _SETS_ITSELF + 'assert !eq(b, 3), "no"; } def E { int c = D.b; }',
    "def D { bits<3> b = 1; let b{1} = b{0}; let b{2} = b{1}; bits<3> c = b; }",
    "def D { bits<2> b = 1; bit x = b{0}; let b{1} = x; bits<2> c = b; }",
    "class C<int n> { " + _SETS_ITSELF + "int c = !div(b{0}, n); } def D : C<0>;",
    "def D { bits<2> a; bit c = a{0}; }",
    "def D { bits<2> a; bits<2> b = a; bit c = b{0}; }",
    "def D { bits<2> a; bit k = 1; bit c = !if(k, a{0}, a{1}); }",
]

_DEFAULT = 'class C<string s, %s v = %s> { %s w = v; } def D : C<"x">;'
DEFAULTS_THAT_FOLD = [
    _DEFAULT % (kind, value, kind)
    for kind, value in [
        ("dag", "!setdagname((op s), 0, s)"),
        ("dag", "!setdagarg((op 1), 0, !exists<Op>(s))"),
        ("dag", "!dag(op, [s], ?)"),
        ("dag", "!dag(op, ?, [s])"),
        ("dag", "!cond(?: (op), 1: (op))"),
        ("list<string>", "[s] # [?]<string>"),
        ("list<string>", "!tail([s, s, ?])"),
        ("list<string>", "!foreach(x, [s, ?], s)"),
        ("list<string>", "!foreach(x, [s, ?], x)"),
        ("list<string>", '!if(!eq(s, "a"), !foreach(x, [s, ?], s), [])'),
        ("list<int>", "!listsplat(!exists<Op>(s), 2)"),
        ("string", '!foldl("", [s], total, x, total # x)'),
    ]
]
DEFAULTS_THAT_FOLD.append(
    'defvar far = !foreach(x, !if(!exists<Op>("a"), [1], [2]), !cast<bit>(x)); class C<list<bit> l = far>; def D : C;'
)

LOOPS_THAT_WAIT = [
    f'multiclass M<string s> {{ foreach i = {items.replace("@", "!exists<Op>(s)")} in def a # i; }} defm D : M<"x">;'
    for items in [
        "[@]",
        "!range(@)",
        "!filter(x, [1], @)",
        "!foreach(x, [1], @)",
        "!cond(@: [1], 1: [2])",
        "!if(@, [1], [2])",
        "!if(@, [1], !if(@, [2], [3]))",
        "!if(!empty(s), [1], !if(@, [2], [3]))",
        "!listconcat([3], !if(@, [1], [2]))",
    ]
]

_MAKES_AND_ASKS = 'multiclass M { def a : Box<1>; assert !cast<Box>(NAME # "a").v, "no"; } '
ASSERTS_AFTER_THEIR_DEF = [
    _MAKES_AND_ASKS + "defm D : M;",
    _MAKES_AND_ASKS + "foreach i = [1] in defm D : M;",
    _MAKES_AND_ASKS + "foreach i = [1] in defm D # i : M;",
    'multiclass M { def a : Op; assert !exists<Op>(NAME # "a"), "no"; } defm D : M;',
    'multiclass M { def a : Op; dump !cast<string>(!cast<Op>(NAME # "a")); } defm D : M;',
    'foreach i = [1] in { def D # i : Box<1>; assert !cast<Box>("D" # i).v, "no"; }',
    'if 1 then { def D : Box<1>; assert !cast<Box>("D").v, "no"; }',
]

_HOLDS = "class W<Op o, int n> { Op v = o; } "
PARSED_OR_COMPLETE = [
    _HOLDS + "def D : Op { int n = 1; W w = W<D, n>; }",
    _HOLDS + "def D : Op { Op self = D; W w = W<self, 1>; }",
    'def D : Op { int n = 0; Box b = Box<!add(n, !exists<Op>("D"))>; }',
    "multiclass M<list<Box> l> { foreach z = [l] in foreach x = z in def a; }"
    "multiclass N<int n> { defm b : M<[Box<!div(1, n)>]>; } defm D : N<0>;",
    "multiclass M<int n> { foreach unused = !foreach(x, [1], Box<!add(x, n)>) in def a; } defm D : M<1>;",
    "class C { list<int> a = [1]; list<int> b = a; } multiclass M { foreach a = [1] in def D : C; }",
    "class C<dag d>; foreach c = [C<(op)>, C<(op)>] in def D # c;",
    "class C<dag d>; defvar a = C<(op)>; defvar b = C<(op)>; def D { C c = !cast<C>(!cast<string>(b)); }",
    "def other; class C<int n> { dag v = !con((op n), (other)); }",
    "def other; class C<dag d> { dag v = !con(d, (op), (other)); }",
    "def other; class C<dag d> { dag v = !con((op), (other), d); } class E<dag d> : C<d>;",
    'class C { int v = !cond(!eq(NAME, "a"): Box<!size(NAME)>.v, 1: 0); } def D : C;',
]


@pytest.mark.parametrize("text", VALID)
def test_llvm_tblgen_prints_the_same_records(text):
    assert Evaluated(text).printed() == run_tblgen(text).defs()


@pytest.mark.parametrize("text", [text for text, *_ in ERRORS])
def test_llvm_tblgen_rejects_it_too(text):
    assert run_tblgen(text).verdict is Verdict.REJECTED


@pytest.mark.parametrize("text", [text for text, *_ in CRASHES])
def test_llvm_tblgen_crashes_where_we_give_an_error(text):
    assert run_tblgen(text).verdict is Verdict.CRASHED


@pytest.mark.parametrize(
    "text",
    [
        *FOUND_BY_MACHINE,
        *UNSETTLED_ARGUMENTS,
        *BITS_THAT_READ_BITS,
        *DEFAULTS_THAT_FOLD,
        *LOOPS_THAT_WAIT,
        *ASSERTS_AFTER_THEIR_DEF,
        *PARSED_OR_COMPLETE,
    ],
)
def test_what_generated_programs_found_stays_mended(text):
    verdict, difference = compare(f"class Op; def op : Op; class Box<int n> {{ int v = n; }}\n{text}", 22)
    assert verdict is not Verdict.CRASHED and difference is None


def test_an_instance_keeps_the_list_that_its_first_use_found():
    text = "class Op; class C<list<Op> l> { int v = !size(l); } def A { C c = C<!instances<Op>()>; }"
    text += "def op : Op; def B { C c = C<!instances<Op>()>; }"
    assert Evaluated(text).printed() == run_tblgen(text).defs()
