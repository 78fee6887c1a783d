"""A program for each error that the evaluator can give. llvm-tblgen is held to refuse each."""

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

_OP = "class Kind; def op : Kind; def other;\n"

# A value, and the rest as above.
_VALUE_ERRORS = [
    ("!plus(1, 2)", "unknown-operator", "!plus", "Unknown operator"),
    ("!add<int>(1, 2)", "invalid-operation", "int", "takes no type"),
    ("!cast(1)", "invalid-operation", "!cast(1)", "expected type name"),
    ('!cast<code>("a")', "type-mismatch", "code", "use 'string'"),
    ("!sub(1, 2, 3)", "invalid-operation", "!sub(1, 2, 3)", "expected 2 operands"),
    ("!add(1, ?)", "type-mismatch", "?", "typed value"),
    ('!add(1, "s")', "type-mismatch", '"s"', "expected value of type 'int'"),
    ('!add(1, !strconcat("a", "b"))', "type-mismatch", '!strconcat("a", "b")', "got 'string'"),
    ("!add(1, [2][0])", "type-mismatch", "[2]", "Encountered a list"),
    ("!ge(1, [2][0])", "type-mismatch", "[2]", "Encountered a list"),
    ('!eq(1, "s")', "type-mismatch", '"s"', "inconsistent types"),
    ("!if(1, ?, ?)", "type-mismatch", "!if(1, ?, ?)", "could not get type"),
    ("!cond(1: ?)", "type-mismatch", "!cond(1: ?)", "could not determine type"),
    ("!range([1], 2)", "type-mismatch", "2", "expected one list"),
    ("!range(0, 4, 0)", "invalid-operation", "!range(0, 4, 0)", "can't be 0"),
    ("!dag(op, ?, ?)", "type-mismatch", "?", "both unset"),
    ("!exists<Kind>(op)", "type-mismatch", "op", "use !isa"),
    ('!cast<Kind>("other")', "type-mismatch", '!cast<Kind>("other")', "Expected type 'Kind'"),
    ('!instances<Kind>("(")', "invalid-operation", '!instances<Kind>("(")', "invalid regex"),
    ("!getdagop<int>((op))", "type-mismatch", "!getdagop<int>((op))", "record type"),
    ("!getdagop<Kind>((other))", "type-mismatch", "!getdagop<Kind>((other))", "Expected type 'Kind'"),
    ("!getdagopname((op))", "invalid-operation", "!getdagopname((op))", "has no name"),
    ('!getdagarg<int>((op), "k")', "invalid-operation", '!getdagarg<int>((op), "k")', "not found"),
    ("!getdagname((op), 0)", "invalid-operation", "!getdagname((op), 0)", "out of range"),
    ("!head([]<int>)", "invalid-operation", "!head([]<int>)", "empty list"),
    ("!listflatten([]<list<int>>)", "invalid-operation", "!listflatten([]<list<int>>)", "empty list"),
    ("!tail([?, 1])", "type-mismatch", "[?, 1]", "untyped list element"),
    ("!listsplat(1, -1)", "invalid-operation", "!listsplat(1, -1)", "negative"),
    ("!logtwo(0)", "invalid-operation", "!logtwo(0)", "undefined"),
    ("!shl(1, 64)", "invalid-operation", "!shl(1, 64)", "out of bounds"),
    ("!div(!shl(1, 63), -1)", "invalid-operation", "!div(!shl(1, 63), -1)", "overflows"),
    ('!substr("a", 2)', "invalid-operation", '!substr("a", 2)', "out of range"),
    ('!substr("a", 0, -1)', "invalid-operation", '!substr("a", 0, -1)', "nonnegative"),
    ('!find("a", "a", 2)', "invalid-operation", '!find("a", "a", 2)', "out of range"),
    ("!foreach(x, 1, x)", "type-mismatch", "1", "list or dag"),
    ("!foreach(1, [1], 2)", "type-mismatch", "1", "identifier"),
    ("!foreach(x, [1], ?)", "type-mismatch", "?", "could not get type"),
    ("!add(1, !filter(x, []<int>, 1))", "type-mismatch", "!filter(x, []<int>, 1)", "got list type"),
    ("!foldl(?, [1], a, b, a)", "type-mismatch", "?", "could not get type"),
    ("!foldl(0, 1, a, b, a)", "type-mismatch", "1", "must be a list"),
    ("[]", "type-mismatch", "[]", "No type for list"),
    ("[1]<string>", "type-mismatch", "[1]<string>", "Incompatible types"),
    ('!listconcat([1], ["s"])', "type-mismatch", '"s"', "Element type mismatch"),
    ("op[0]", "type-mismatch", "op", "list expected"),
    ('[1]["s"]', "type-mismatch", '"s"', "expected int or list<int>"),
    ('[1][0..."s"]', "type-mismatch", '0..."s"', "expected int...int"),
    ('"s" # ?', "type-mismatch", '"s" # ?', "not typed"),
    ("0b1{1}", "type-mismatch", "0b1{1}", "has no bit 1"),
    ("0b1{op}", "type-mismatch", "op", "constant int"),
    ("0b1{-1}", "type-mismatch", "-1", "negative"),
    ('{"s"}', "type-mismatch", '"s"', "not convertable"),
    ("Nowhere<1>", "undefined-name", "Nowhere", "Expected a class name"),
]
_BAD_REGEXES = [
    *("", "a)", "a|", "[a", "*a", "^*", "a{2,1}", "a{1", "[[:no:]]", "[b-a]"),
    *("x{0}", "a(x{0,0})", "b|(x){0}"),
]
ERRORS += [(f"{_OP}def D {{ dag v = (op:$root {value}); }}", *rest) for value, *rest in _VALUE_ERRORS]
ERRORS += [
    (f'defvar v = !match("a", "{regex}");', "invalid-operation", f'!match("a", "{regex}")', "invalid regex")
    for regex in _BAD_REGEXES
]

ERRORS += [
    ("class A<int a = a>;", "undefined-name", "a", "Variable not defined"),
    ("class A<int a, int a>;", "duplicate-definition", "a", "another template argument"),
    ("class A<string NAME>;", "duplicate-definition", "NAME", "reserved"),
    ("def D { int NAME; }", "duplicate-definition", "NAME", "reserved"),
    ("def D { defvar a = 1; defvar a = 2; }", "duplicate-definition", "a", "local variable"),
    ("def D { defvar a = 1; int a; }", "duplicate-definition", "a", "local variable"),
    ("def D { int a; defvar a = 1; }", "duplicate-definition", "a", "field of this name"),
    ("def a; defvar a = 1;", "duplicate-definition", "a", "def or global variable"),
    ("class A; def a; defset list<A> a = {}", "duplicate-definition", "a", "def or global variable"),
    ("multiclass M { def a; } multiclass M { def b; }", "duplicate-definition", "M", "already defined"),
    ("class T; deftype T = int;", "duplicate-definition", "T", "type of this name"),
    ("multiclass M { def NAME; } foreach i = [0, 1] in defm : M;", "duplicate-definition", "NAME", "already exists"),
    ("class A; defm D : A;", "undefined-name", "A", "use 'def'"),
    ("class A; deftype T = A;", "type-mismatch", "A", "type alias"),
    ("defset int S = {}", "type-mismatch", "int", "expected list type"),
    ("def 1;", "type-mismatch", "1", "not a string"),
    ('class A<int n = "s">;', "type-mismatch", '"s"', "incompatible"),
    ("def D { int b; let b{0} = 1; }", "type-mismatch", "b", "not a bits type"),
    ("def D { bits<2> b; let b{0, 0} = 0; }", "type-mismatch", "b", "more than once"),
    ("def D { string b; bits<2> b; }", "type-mismatch", "b", "New definition"),
    ('class A { int x = 1; } class B { string x = "s"; } def D : A, B;', "type-mismatch", "B", "New definition"),
    ("def D { int x = 1; let x = !if(1, x, 2); }", "type-mismatch", "!if(1, x, 2)", "self-assignment"),
    ("def D { int x = 1; let x = !head([x]); }", "type-mismatch", "!head([x])", "self-assignment"),
    ("class A { int x = !cast<int>(x); }", "type-mismatch", "!cast<int>(x)", "self-assignment"),
    ("class A<int n> { bit b = !if(n, 2, 0b1); } def D : A<1>;", "unresolved-value", "!if(n, 2, 0b1)", "not fit"),
    ("def D { int d = 1; bits<2> d; }", "unresolved-value", "d", "does not fit"),
    ('def o; def D { dag d = !dag(o, [1], ["a", "b"]); }', "unresolved-value", '!dag(o, [1], ["a", "b"])', "names"),
    ("class A; def o; def D { A a = !cast<A>(o); }", "unresolved-value", "!cast<A>(o)", "not of type"),
    ("class A { int x = 1; } def D : A { int y = D.x; }", "invalid-operation", "D.x", "self-reference"),
    ("foreach i = !if(?, [1], [2]) in def;", "unresolved-value", "i", "attempting to loop"),
    (
        'class K; def D { list<string> v = !filter(s, ["a"], !exists<K>(s)); }',
        "unresolved-value",
        "!exists<K>(s)",
        "never",
    ),
    ("if ? then def;", "unresolved-value", "?", "unable to resolve if"),
    ('foreach i = [?]<string> in def "a" # i;', "unresolved-value", '"a" # i', "record name"),
    ('assert "s", "m";', "type-mismatch", '"s"', "must be of type bit"),
    ("dump 1;", "type-mismatch", "dump 1;", "not of type string"),
    ("multiclass M { dump NAME; } defm : M;", "type-mismatch", "dump NAME;", "anonymous defm"),
    ("foreach i = [1] in { class A; }", "misplaced-statement", "class", "not allowed"),
    ("class A<int n> { int v = n; } def D : A<n = ?>;", "template-arguments", "?", "should be initialized"),
    ("class A<int n, int m> { int v = !add(n, m); } def D : A<1, n = 2>;", "template-arguments", "n", "once"),
    ("class A<bit b> { int v; let v = !cond(1: b, 1: 2); }", "invalid-operation", "!cond(1: b, 1: 2)", "convert"),
    (
        'class A<int b> { int v = b; } multiclass M<int b> { def a : A<b>; }\nmulticlass N : M<"s">; defm D : N;',
        "type-mismatch",
        '"s"',
        "expected type int",
    ),
]

# A default that is not complete is none.
ERRORS += [
    (
        f"class K; class A<bit p, {kind} v = {value}> {{ dag d = (? p, v); }} def D : A<1>;",
        "template-arguments",
        "A",
        "not spec",
    )
    for kind, value in [
        ("int", "!if(p, ?, 1)"),
        ("list<bit>", "[p, ?]"),
        ("bits<2>", "{p, ?}"),
        ("int", '!exists<K>("k")'),
    ]
]

_DIVIDE = "class Div<int n> { int v = !div(1, n); }\n"
_SMALL = 'class Small<int n> { assert !lt(n, 5), "too big"; int v = n; }\n'
_HOLD = "class K; class Hold<K k> { K v = k; }\n"

# Errors in values that no record keeps.
ERRORS += [
    (_DIVIDE + text, "invalid-operation", "!div(1, n)", "zero")
    for text in [
        "def D : Div<0> { let v = 1; }",
        "class Unused : Div<0>;",
        "let v = 1 in def D : Div<0>;",
        "multiclass Unused { def a : Div<0>; }",
        "multiclass M<int k> { def a : Div<k>; } let v = 1 in defm D : M<0>;",
        "multiclass M<int k> { def a : Div<k>; } multiclass Unused { defm b : M<0>; }",
        "class A<int k> { int w = !cond(!eq(k, 0): 0, true: Div<k>.v); } def D : A<0>;",
        "class A<int k> { int f = 1; int w = !if(f, 0, Div<k>.v); } def D : A<0>;",
        "class A<list<int> l> { int w = !size(!foreach(k, l, Div<k>.v)); } def D : A<[0]>;",
        'class A<int k> { assert 1, "" # Div<k>.v; } def D : A<0>;',
        "foreach k = [0] in def D { int w = !cond(!eq(k, 0): 0, true: Div<k>.v); }",
    ]
]
ERRORS += [
    (
        _SMALL + "class C<int n> { defvar a = Small<n>; int v = a.v; } def D : C<9> { let v = 0; }",
        "assertion-failed",
        "!lt(n, 5)",
        "too big",
    ),
    ("multiclass A { def x; } multiclass B { let Nope = 1 in defm y : A; }", "unknown-field", "Nope", "unknown"),
    (
        "class K; multiclass A { def x : K; } multiclass B { defm y : A, K; }",
        "invalid-inheritance",
        "K",
        "Already subclass",
    ),
    (_HOLD + "def D : K { Hold h = Hold<D>; }", "undefined-name", "D", "Undefined reference"),
    (
        _HOLD + 'multiclass M { def a : K; def b { K x = Hold<!cast<K>(NAME # "a")>.v; } } defm D : M;',
        "undefined-name",
        '!cast<K>(NAME # "a")',
        "Undefined reference",
    ),
    (
        "class K; class Find<string s> { K v = !cast<K>(s); }\n"
        'multiclass M { def a : K; def b { K x = Find<NAME # "a">.v; } } defm D : M;',
        "undefined-name",
        "!cast<K>(s)",
        "Undefined reference",
    ),
    (
        "class S<string s> { string v = s; } multiclass M { def a { S x = S<NAME>; } } defm : M;",
        "unresolved-value",
        "S<NAME>",
        "could not be fully resolved",
    ),
]
ERRORS += [("def D { bits<2> b; let b{2} = 1; }", "type-mismatch", "b", "Cannot set bit #2")]

_INHERITED = "multiclass M<%s> { def a { bit v = %s; } } multiclass N : M<%s>; defm D : N;"

# Here llvm-tblgen crashes.
CRASHES = [
    ("class A; class B : A; class A : B;", "invalid-inheritance", "B", "inherits itself"),
    (
        "class A<list<int> l> { int v = !cond(!empty(l): 0, true: !add(!head(l), 1)); } def D : A<[]>;",
        "invalid-operation",
        "!head(l)",
        "empty list",
    ),
    (
        "class B { list<int> e = []; int k = 77; } class A<list<int> l> { int v = !head(l); } def D : A<[]>;",
        "invalid-operation",
        "!head(l)",
        "empty list",
    ),
    ("defvar v = !cond(0: 1);", "invalid-operation", "!cond(0: 1)", "true condition"),
    ("class A<int n> { A v = A<n>; } def D { A v = A<1>; }", "limit-exceeded", "A<n>", "Endless recursion"),
    ("class A<list<int> l> { list<int> v = !tail(l); } def D : A<[]>;", "invalid-operation", "!tail(l)", "empty list"),
    (
        "class A<dag d> { string v = !getdagopname(d); } def op; def D : A<(op)>;",
        "invalid-operation",
        "!getdagopname(d)",
        "has no name",
    ),
    ("class K { bit f; } def op; " + _INHERITED % ("K k", "k.f", "op"), "unknown-field", "k.f", "Cannot access"),
    (_INHERITED % ("bits<2> k", "k{1}", '"s"'), "type-mismatch", '"s"', "expected type bits<2>"),
]
