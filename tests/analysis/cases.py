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
    "a defvar may hide a parameter": (
        "deftype Count = int; multiclass M<Count n> { defvar n = !add(n, 1); def a { int v = n; } } defm D : M<1>;",
        {"Da.v": "2"},
    ),
}

# A program, the code of its only diagnostic, the text underlined, and words of the message.
ERRORS = [
    ("def D : Nowhere { let x = y; }\ndef E { dag d = (D); }", "undefined-name", "Nowhere", "Couldn't find class"),
    ("def D { int x = later; }\ndefvar later = 1;", "undefined-name", "later", "Variable not defined"),
    ("multiclass M { def a; } def D : M;", "undefined-name", "M", "use 'defm'"),
    ('class A; def D { A a = !cast<A>("E"); } def E : A;', "undefined-name", '!cast<A>("E")', "Undefined reference"),
    ("defm D : Gone;\ndef E { dag d = (Drr); }", "undefined-name", "Gone", "Couldn't find multiclass"),
    ("class A; let x = 1 in def D : A;", "unknown-field", "x", "unknown"),
    ("multiclass M { def a; } let x = 1 in defm D : M;", "unknown-field", "x", "unknown"),
    ("def D; defvar v = D.size;", "unknown-field", "size", "Cannot access field"),
    ("def D; def D;", "duplicate-definition", "D", "def already exists"),
    ("class A { int x; } class A;", "duplicate-definition", "A", "already defined"),
    ("def D { int n; list<int> v = !foreach(n, [1], n); }", "duplicate-definition", "n", "already defined"),
    ('def D { int x = "s"; }', "type-mismatch", '"s"', "incompatible"),
    ('def D { list<int> x = [1, "s"]; }', "type-mismatch", '"s"', "Incompatible types"),
    ("def D { int x = 1; let x = x; }", "type-mismatch", "x", "self-assignment"),
    ("def D { bits<2> b; let b{1-0} = 0b1; }", "type-mismatch", "0b1", "bit range"),
    ("class A<int n> { bits<2> b = n{1-0}; }", "type-mismatch", "n{1-0}", "Invalid bit range"),
    ('class A<int n> { int v = n; } def D : A<"s">;', "type-mismatch", '"s"', "expected type int"),
    ("class A; defset list<A> S = { def D; }", "type-mismatch", "D", "incompatible type"),
    ("defvar v = !foldl(0, [1], a, b, !eq(a, b));", "type-mismatch", "!eq(a, b)", "same type as start"),
    ("class A<int n = ?> { int v = n; } def D : A;", "template-arguments", "A", "value not specified"),
    ("class A; def D : A<1>;", "template-arguments", "1", "Too many"),
    ("class A<int n> { int v = n; } def D : A<m = 1>;", "template-arguments", "m", "doesn't exist"),
    ("class A; def D : A, A;", "invalid-inheritance", "A", "Already subclass"),
    ("class A<int n> { int v = !div(1, n); int w = v; } def D : A<0>;", "invalid-operation", "!div(1, n)", "zero"),
    ("class A<bit b> { int v = !cond(b: 1); } def D : A<0>;", "invalid-operation", "!cond(b: 1)", "true condition"),
    ("def a; def b; defvar v = !con((a), (b));", "invalid-operation", "!con((a), (b))", "do not match"),
    ('defvar v = !match("a", "(");', "invalid-operation", '!match("a", "(")', "invalid regex"),
    ("def D { bits<2> b = 4; }", "unresolved-value", "4", "does not fit"),
    ("def D { int a; int b = !add(a, 1); int c = b; }", "unresolved-value", "!add(a, 1)", "'a' is unset"),
    ("defvar l = [1]; def D { int v = l[1]; }", "unresolved-value", "l[1]", "out of range"),
    ('class A<int n> { assert n, "zero"; } defvar v = A<0>;', "assertion-failed", "n", "assertion failed: zero"),
    ('multiclass M<int n> { assert n, "no"; def a; } defm D : M<0>;', "assertion-failed", "n", "assertion failed"),
]

# The reference crashes or never ends on these.
RUNAWAYS = [
    ("class A : A;", "invalid-inheritance", "inherits itself"),
    ("class A; class B : A; class A : B;", "invalid-inheritance", "by way of 'B'"),
    ("class R<int n> { int v = R<!add(n, 1)>.v; } def X : R<0>;", "limit-exceeded", "recursively"),
    ("class R<int n> { R a = R<!add(n, 1)>; R b = R<!sub(n, 1000)>; } def X : R<0>;", "limit-exceeded", "recurs"),
    ("class R<int n> { R same = R<n>; } def X : R<0>;", "limit-exceeded", "Endless recursion"),
    ("foreach a = 0...99 in foreach b = 0...99 in def;", "limit-exceeded", "loop iterations"),
    ("defvar v = !foreach(a, !range(99), !size(!foreach(b, !range(99), a)));", "limit-exceeded", "loop iterations"),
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
