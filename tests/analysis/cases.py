"""Small programs with what they must give. The reference, where installed, is held to the same."""

# The type, a value of that type, and how it prints.
VALUES = [
    ("int", "!add(1, 2, 0b11, true)", "7"),
    ("int", "!mul(0x7fffffffffffffff, 2)", "-2"),
    ("int", "!div(-7, 2)", "-3"),
    ("int", "!sub(2, 5)", "-3"),
    ("int", "!xor(!or(8, 1), !and(3, 6))", "11"),
    ("int", "!srl(-1, 60)", "15"),
    ("int", "!sra(-16, 2)", "-4"),
    ("int", "!shl(1, 63)", "-9223372036854775808"),
    ("int", "!logtwo(9)", "3"),
    ("int", "!not(5)", "0"),
    ("int", '!size("né")', "3"),
    ("int", '!find("a-b-c", "-", 2)', "3"),
    ("int", "!foldl(0, [1, 2, 3], sum, n, !add(sum, n))", "6"),
    ("int", "!cond(false: 1, true: 2)", "2"),
    ("int", "!initialized(?)", "0"),
    ("int", '!getdagarg<int>((op 4:$four), "four")', "4"),
    ("int", '!getdagarg<int>((op "text"), 0)', "?"),
    ("bit", '!lt("B", "a")', "1"),
    ("bit", "!ne(op, other)", "1"),
    ("bit", "!isa<Kind>(op)", "1"),
    ("bit", '!exists<Kind>("other")', "0"),
    ("bit", '!match("vadd16", "^v(add|sub)[[:digit:]]{1,2}$")', "1"),
    ("bit", '!match("vadd160", "^v(add|sub)[0-9]{1,2}$")', "0"),
    ("bit", '!match("a", "^ax{0}$")', "1"),
    ("bits<4>", "-3", "{ 1, 1, 0, 1 }"),
    ("bits<4>", "{1, 0b01, ?}", "{ 1, 0, 1, ? }"),
    ("bits<3>", "0b1100{0, 3-2}", "{ 0, 1, 1 }"),
    ("bits<2>", "6{1...0}", "{ 1, 0 }"),
    ("string", '"r" # 4 # op', '"r4op"'),
    ("string", '!strconcat([{a}], "b")', "[{ab}]"),
    ("string", "!toupper([{a}])", '"A"'),
    ("string", '!subst("a", "xx", [{banana}])', '"bxxnxxnxx"'),
    ("string", '!substr("selector", 2, 3)', '"lec"'),
    ("string", '!interleave([1, 0b10], "+")', '"1+2"'),
    ("string", "!cast<string>(0b101)", '"5"'),
    ("string", "!repr([op])", '"[op]"'),
    ("string", "!getdagname((op 1, 2:$b), 1)", '"b"'),
    ("string", "!getdagopname((op:$root))", '"root"'),
    ("list<int>", "!range(7, 0, -3)", "[7, 4, 1]"),
    ("list<int>", '!range(["a", "b"])', "[0, 1]"),
    ("list<int>", "[5, 6, 7][2...1, 0]", "[7, 6, 5]"),
    ("list<int>", "[5, 6][1,]", "[6]"),
    ("list<int>", "!listremove([1, 2, 1], [1])", "[2]"),
    ("list<int>", "!listflatten([[1], [2]])", "[1, 2]"),
    ("list<int>", "!filter(n, [1, 2, 3], !and(n, 1))", "[1, 3]"),
    ("list<int>", "!tail([1] # [2, 3])", "[2, 3]"),
    ("list<bits<2>>", "!listsplat(2, 2)", "[{ 1, 0 }, { 1, 0 }]"),
    ("list<Kind>", '!instances<Kind>("^o")', "[op]"),
    ("dag", "!con((op 1:$a), (? 2))", "(op 1:$a, 2)"),
    ("dag", '!dag(op, [1, 2], ["a", ?])', "(op 1:$a, 2)"),
    ("dag", "!foreach(x, (op (op other)), !subst(op, other, x))", "(other (other other))"),
    ("dag", '!setdagname(!setdagarg((op 1), 0, "s"), 0, "n")', '(op "s":$n)'),
    ("dag", '!setdagopname(!setdagop((op $x), other), "top")', "(other:$top ?:$x)"),
]


def program_of(kind, value):
    return f"class Kind; def op : Kind; def other; def Out {{ {kind} Value = {value}; }}"


# A program, and the printed values of some `Record.field`.
PROGRAMS = {
    "fields bind late": ("class A { int x = 1; int y = !add(x, 1); } def D : A { let x = 5; }", {"D.y": "6"}),
    "a default may use earlier parameters": (
        "class A<int a, int b = !mul(a, 2), int c = 0> { list<int> v = [a, b, c]; } def D : A<2, c = 1>;",
        {"D.v": "[2, 4, 1]"},
    ),
    "a later parent sets the value and the first keeps the type": (
        "class A { bits<2> x = 0; } class B<int n> { int x = n; } def D : A, B<2>;",
        {"D.x": "{ 1, 0 }"},
    ),
    "an outer let comes after the parents and before the body": (
        "class A { int x = 0; int y = 0; } let x = 1, y = 1 in def D : A { let y = 2; }",
        {"D.x": "1", "D.y": "2"},
    ),
    "a let around a defm beats the def's body": (
        "multiclass M { def a { int x = 1; } } let x = 2 in defm D : M;",
        {"Da.x": "2"},
    ),
    "a defm may add classes": (
        "class T<int n> { int tag = n; } multiclass M { def a; } multiclass N<int n> { defm b : M, T<n>; }"
        "defm D : N<3>;",
        {"Dba.tag": "3"},
    ),
    "NAME is no prefix where the name mentions it": (
        'multiclass M { defvar v = "V" # NAME; def v # x { int n = 1; } def y { string s = NAME; } } defm D : M;',
        {"VDx.n": "1", "Dy.s": '"D"'},
    ),
    "a loop variable hides an inherited field": (
        "class A { int i = 7; int copy = i; } foreach i = [1] in def D : A;",
        {"D.copy": "1", "D.i": "7"},
    ),
    "unset bits stay references": (
        "class A<bits<2> r> { bits<3> w = {r, ?}; } class R { bits<2> rd; } def D : R, A<rd> { bit b = rd{0}; }",
        {"D.w": "{ rd{1}, rd{0}, ? }", "D.b": "?"},
    ),
    "bits may come from the field's other bits": (
        "def D { bits<2> w; let w{0} = 1; let w{1} = w{0}; }",
        {"D.w": "{ 1, 1 }"},
    ),
    "a cast sees earlier records of its own defm": (
        'class A; multiclass M { def a : A; foreach r = [!cast<A>(NAME # "a")] in def b { A v = r; } } defm D : M;',
        {"Db.v": "Da"},
    ),
    "exists sees only earlier records, even through a shared defvar": (
        'class A; multiclass M { defvar e = !exists<A>("Db"); def a { bit v = e; } def b : A; def c { bit v = e; } }'
        "defm D : M;",
        {"Dc.v": "1", "Da.v": "0"},
    ),
    "an if does not see the records of its own defm": (
        'class A; multiclass M { def a : A; if !exists<A>("Da") then def b { int v = 1; } else def b { int v = 2; } }'
        "defm D : M;",
        {"Db.v": "2"},
    ),
    "a def may name itself": ("class A; def D : A { A me = D; }", {"D.me": "D"}),
    "a class may be declared ahead": (
        "class B; class A<B b> { B v = b; } class B { int n = 4; } def X : B; def D : A<X> { int n = v.n; }",
        {"D.n": "4"},
    ),
    "a class may recurse": (
        "class F<int n> { int v = !if(n, !mul(n, F<!sub(n, 1)>.v), 1); } def D : F<5>;",
        {"D.v": "120"},
    ),
    "equal instances are one record": (
        'class K; def k : K; class A<string s> { K v = !cast<K>(s); } defvar a = A<"k">;'
        'def D { bit same = !eq(a, A<"k">); }',
        {"D.same": "1"},
    ),
    "an inherited multiclass's arguments are not cast": (
        "class A<bits<2> b> { bits<2> v = b; } multiclass M<bits<2> b> { def a : A<b>; }"
        "multiclass N<bits<3> b> : M<b>; defm D : N<6>;",
        {"Da.v": "{ 1, 0 }"},
    ),
    "an instance may keep what does not fit": (
        "class Tiny<bits<1> b> { int v = b; } class A<int n> { Tiny t = Tiny<n>; int v = n; } def D : A<42>;",
        {"D.v": "42"},
    ),
    "a defset collects through blocks": (
        "class A { int x = 0; } defset list<A> S = { def P : A; let x = 1 in { def Q : A; } } def D { list<A> v = S; }",
        {"D.v": "[P, Q]"},
    ),
    "a default may name a global that its parameter hides": (
        "defvar n = 4; class A<int n = n> { int v = n; } multiclass M<int n = n> { def a : A<!add(n, 1)>; }"
        "def D : A; defm E : M;",
        {"D.v": "4", "Ea.v": "5"},
    ),
    "a default may have variables of its own": (
        "class A<list<int> l = !foreach(x, [1], x), int n = 2> { list<int> v = l # [n]; } def D : A;",
        {"D.v": "[1, 2]"},
    ),
    "two parents may share an ancestor": (
        "class O<int n> { int v = n; } class A : O<1>; class B : O<2>; def D : A, B;",
        {"D.v": "2"},
    ),
    "a part that is dropped while it is unknown has no effect": (
        'class A<int n> { assert n, "zero"; } class S<list<int> l> { int v = !size(l); }'
        "class C<int n> : S<[!div(1, n)]> { int s = !size([A<n>]); int h = !head([n, !div(1, n)]); } def D : C<0>;",
        {"D.v": "1", "D.s": "1", "D.h": "0"},
    ),
    "nor has a value that is replaced while it is unknown": (
        "class A<int n> { int v = !div(1, n); } class B<int n> : A<n> { let v = 1; } def D : B<0>;",
        {"D.v": "1"},
    ),
    "a let around a defm need not fit a def that is ruled out": (
        "multiclass M<bit b> { def a { int v = 0; } if b then def c; } multiclass N { let v = 1 in defm x : M<0>; }"
        "defm D : N;",
        {"Dxa.v": "1"},
    ),
    "a cond stays as it is if a condition is no number": (
        "class A<list<int> l> { int v = !cond(l: 1, true: 2); } def D : A<[0]>;",
        {"D.v": "!cond([0]: 1, 1: 2)"},
    ),
    "listremove and setdagname do not wait for unknown parts": (
        "def o; class A<int n, string s> { list<int> l = !listremove([1, 2], [n, 2]);"
        'dag d = !setdagname((o 1:$a), 0, s); } def D : A<1, "b">;',
        {"D.l": "[1]", "D.d": "(o 1)"},
    ),
    "a declaration takes no value for an unset one": (
        "def o; class A<bit b> { int v = !cond(1: b, 1: 2); string s = !getdagopname((o)); } def D : A<1>;",
        {"D.v": "?", "D.s": "?"},
    ),
    "a def may pass itself to an instance by way of a field": (
        "class K; class Hold<K k> { K v = k; } def D : K { K me = D; K again = Hold<me>.v; }",
        {"D.again": "D"},
    ),
    "instances lists what arguments made": (
        "class K<int n> { int v = n; } class Via<int n> { K k = K<n>; } class A<int n> { Via via = Via<n>; }"
        "def a : A<1> { let via = ?; } def b : A<2>; def c : A<2>; def D { int count = !size(!instances<K>()); }",
        {"D.count": "2"},
    ),
    "a named argument makes another instance": (
        "class A<int n> { int v = n; } def D { bit same = !eq(A<1>, A<n = 1>); }",
        {"D.same": "0"},
    ),
    "a name that is taken inside a defset stays taken": (
        "class K; defset list<K> s = { defvar s = 5; } def D { int v = s; }",
        {"D.v": "5"},
    ),
    "a loop over nothing is a constant at once": (
        "class A<string s> { list<int> v = !foreach(n, []<int>, s); } def D : A<?>;",
        {"D.v": "[]"},
    ),
    "a defvar may hide a parameter": (
        "deftype Count = int; multiclass M<Count n> { defvar n = !add(n, 1); def a { int v = n; } } defm D : M<1>;",
        {"Da.v": "2"},
    ),
}

# The reference crashes or never ends on these.
RUNAWAYS = [
    ("def D { bits<2> b; let b{2} = 1; }", "type-mismatch", "Cannot set bit #2"),
    ('defvar v = !subst("", "a", "b");', "invalid-operation", "empty string"),
    ("class A<list<int> l> { int v = !head(l); } def D : A<[]>;", "invalid-operation", "empty list"),
    ("def o; class A<dag d> { string v = !getdagopname(d); } def D : A<(o)>;", "invalid-operation", "no name"),
    ("class A : A;", "invalid-inheritance", "inherits itself"),
    ("class A; class B : A; class A : B;", "invalid-inheritance", "by way of 'B'"),
    ("class R<int n> { int v = R<!add(n, 1)>.v; } def X : R<0>;", "limit-exceeded", "recursively"),
    ("class R<int n> { R a = R<!add(n, 1)>; R b = R<!sub(n, 1000)>; } def X : R<0>;", "limit-exceeded", "recurs"),
    ("class R<int n> { R same = R<n>; } def X : R<0>;", "limit-exceeded", "Endless recursion"),
    ("foreach a = 0...99 in foreach b = 0...99 in def;", "limit-exceeded", "loop iterations"),
    ("defvar v = !foreach(a, !range(99), !foldl(a, !range(99), s, b, s));", "limit-exceeded", "loop iterations"),
    ("foreach a = 0...999 in def;", "limit-exceeded", "Too many records"),
    ("def o; defvar v = !foldl((o), !range(60), d, n, (o d, d));", "limit-exceeded", "too large"),
    ("def o; defvar v = !foldl((o), !range(60), d, n, (o d));", "limit-exceeded", "nested too deeply"),
    ('defvar v = !foldl("ab", !range(60), s, n, s # s);', "limit-exceeded", "too long"),
    ("def D { bits<9000000> b; }", "limit-exceeded", "too wide"),
]

_BOX = "class Box<int n> { int v = n; }\n"

# A program, and the `v` of each anonymous record by its number. None marks a number that no Box has.
NUMBERS = {
    "a dead branch is instantiated when parsed": (_BOX + "defvar x = !if(0, Box<1>, Box<2>);", [1, 2]),
    "an if is short-circuited on substitution": (
        _BOX + "class A<int n> { Box b = !if(n, Box<n>, Box<!add(n, 9)>); } def D : A<1>;",
        [1],
    ),
    "a cond is not": (_BOX + "class A<int n> { Box b = !cond(n: Box<n>, 1: Box<!add(n, 1)>); } def D : A<1>;", [1, 2]),
    "unless an earlier stage decided it": (
        _BOX + "class A<int k, int n> { Box b = !cond(k: Box<n>, 1: Box<!add(n, 1)>); }"
        "class B<int n> : A<1, n>; def D : B<5>;",
        [5],
    ),
    "an overridden field has been instantiated already": (
        _BOX + "class A<int n> { Box b = Box<n>; } def D : A<1> { let b = ?; }",
        [1],
    ),
    "an argument that no field uses never is": (
        _BOX + "class A<Box unused>; class B<int n> : A<Box<n>>; def D : B<1>; defvar x = Box<2>;",
        [2],
    ),
    "a multiclass instantiates what it knows when it is defined": (
        _BOX + "multiclass M<int n> { def a { Box b = Box<n>; } } multiclass N { defm x : M<4>; }",
        [4],
    ),
    "an item at an unknown index waits for the index": (
        _BOX + "defvar sizes = [4, 8]; foreach i = [1] in def D { Box b = Box<sizes[i]>; }",
        [8],
    ),
    "an instance need not wait for a part that is dropped": (
        _BOX + "class A<int n> { Box b = Box<!head([7, n])>; } def : Box<3>;",
        [7, 3],
    ),
    "a loop keeps only the items that its body uses": (
        _BOX + "multiclass M<int n> { foreach b = [Box<n>] in def a; } defm D : M<1>; defvar x = Box<2>;",
        [2],
    ),
    "operands come before the operator": (
        _BOX + "class A<int n> { dag d = (Box<n> Box<!add(n, 1)>); } def D : A<1>;",
        [2, 1],
    ),
    "fields are known last": (
        _BOX + "class A<int n> { int f = 1; Box a = Box<f>; Box b = Box<n>; } def D : A<2>;",
        [2, 1],
    ),
    "an anonymous def's first record keeps its number": (
        _BOX + "multiclass M<int n> { def : Box<n>; } defvar x = Box<7>; defm : M<1>; defm : M<2>;",
        [1, 7, None, None, 2],
    ),
    "a list's element type tells instances apart": (
        "class K; class L : K; def l : L; class Box<list<K> ks> { int v = !size(ks); }"
        "defvar a = Box<[l]>; defvar b = Box<[l]<K>>; defvar c = Box<[l]>;",
        [1, 1],
    ),
}
