"""Hypothesis strategies for TableGen: text that only looks like it, and programs that are valid."""

import os

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.internal.conjecture import providers

from td_lsp.syntax import lexer

EFFORT = int(os.environ.get("TD_LSP_TEST_EFFORT", "1"))
"""Multiplies the number of examples, for a longer search."""

# Hypothesis mixes in constants from whichever modules are loaded, so examples would depend on the order of the tests.
providers._get_local_constants = lambda: providers._local_constants


def seeded(examples):
    """The same examples on every run, however slow the machine."""
    return settings(
        max_examples=examples * EFFORT,
        derandomize=True,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )


# For each type, the ways to make a value of it. `{type}` stands for any value of that type.
FORMS = {
    "bit": [
        *("true", "false", "!eq({int}, {int})", "!ne({string}, {string})", "!lt({int}, {int})", "!not({bit})"),
        *("!ge({string}, {string})", "!empty({ints})", "!isa<Wide>({record})", "!exists<Base>({string})"),
        *("!initialized({int})", '!match({string}, "^a.*[0-9]$")', "!eq({record}, {record})"),
    ],
    "int": [
        *("0", "7", "-3", "0x7FFFFFFFFFFFFFFF", "!add({int}, {int}, {int})", "!sub({int}, {int})"),
        *("!mul({int}, {int})", "!div({int}, 3)", "!and({int}, {int})", "!or({int}, {int})", "!xor({int}, {int})"),
        *("!shl({int}, 5)", "!sra({int}, 2)", "!srl({int}, 60)", "!size({ints})", "!size({string})", "!size({dag})"),
        *("!if({bit}, {int}, {int})", "!cond({bit}: {int}, true: {int})", "!find({string}, {string})"),
        *("!foldl({int}, {ints}, sum, each, !add(sum, each))", "!cast<int>({bits})", "{record}.number"),
        *("!head(!listconcat({ints}, [1]))", "!logtwo(!or(!and({int}, 255), 1))", "Primes[!and({int}, 1)]"),
    ],
    "string": [
        *('""', '"a"', '"Leaf"', r'"t\t\"q\""', "!strconcat({string}, {string})", "!cast<string>({int})"),
        *('!interleave({ints}, ", ")', "!toupper({string})", "!tolower({string})", '!subst("a", {string}, {string})'),
        *('!substr(!strconcat("xy", {string}), 1, 3)', "!if({bit}, {string}, {string})", "{record}.text"),
        *('!strconcat("", "n" # !add({int}, 0))', "!repr({ints})", "!repr({dag})"),
    ],
    "bits": ["0b1010", "!cast<bits<4>>(!and({int}, 15))", "{{ 1, 0b01, {bit} }}", "{record}.word{{1-0, 3...2}}"],
    "ints": [
        *("[1, 2]", "[]<int>", "[{int}, {int}]", "!listconcat({ints}, {ints})", "!range(!and({int}, 3))"),
        *("!listsplat({int}, 2)", "!foreach(item, {ints}, !mul(item, {int}))", "!filter(item, {ints}, !gt(item, 0))"),
        *("!listremove({ints}, {ints})", "!tail(!listconcat([0], {ints}))", "!listflatten([{ints}, {ints}])"),
        *("!range(9, 0, -4)", "Primes[2...0]"),
    ],
    "record": ["Leaf", "Other", '!cast<Base>("Leaf")', "Base<{int}>", "Base<label = {string}, seed = {int}>"],
    "dag": [
        *("(Leaf)", "(Leaf {int}:$first, $second)", "(Leaf {dag}, {string})", "!con({dag}, {dag})"),
        *('!dag(Leaf, [{int}], ["name"])', "!setdagarg((Leaf 1:$one), 0, {record})", "!setdagop({dag}, Leaf)"),
    ],
}
DECLARED = {"bits": "bits<4>", "ints": "list<int>", "record": "Base"}
PRELUDE = """\
class Base<int seed, string label = "base"> {
  int number = seed;
  string text = label # seed;
  bits<4> word = !and(number, 15);
}
class Wide<int seed> : Base<!add(seed, 1)> { list<int> steps = [seed, number]; }
defvar Primes = [2, 3, 5];
def Leaf : Base<1>;
def Other : Wide<2>;
"""
_PLAIN = {kind: forms[0] for kind, forms in FORMS.items()}
OPERATIONS = [
    f"{PRELUDE}def A {{ {DECLARED.get(kind, kind)} value = {form.format(**_PLAIN)}; }}"
    for kind, forms in FORMS.items()
    for form in forms
]
"""A valid program for each form."""

FRAGMENTS = [
    *lexer.KIND_NAMES[lexer.COMMENT + 1 :],
    *lexer.SIMPLE_TYPES,
    *("A", "B", "NAME", "x", "0", "-1", "0b10", "0x1F", '"', '"s"', "$n", "?", "[{", "}]", "/*", "*/", "//", "\\"),
    *("\n", "\n  ", "\r\n", "\f", "\ufeff", "\u00e9", "\x1b", "!add", "!cond", "!cast", "!foreach", "!if"),
    *("\n#ifdef X\n", "\n#ifndef X\n", "\n#define X\n", "\n#else\n", "\n#endif\n", 'include "root.td"'),
    *("\ndef A;", "\nclass B<int x> {", "\nlet x = 1 in {", "\nmulticlass M {", "\nif 1 then", "\n}", "\ndefm : M;"),
    "// td-lsp: ignore[dump]\n",
]
lookalikes = st.lists(st.sampled_from([*FRAGMENTS, *(f" {each} " for each in FRAGMENTS)]), max_size=30).map("".join)


class _Operands(dict):
    """Draws a fresh value for each `{type}` of a form."""

    def __init__(self, draw, variables, depth):
        self.draw, self.variables, self.depth = draw, variables, depth

    def __missing__(self, kind):
        forms = [form for form in FORMS[kind] if self.depth or "{" not in form]
        form = self.draw(st.sampled_from(self.variables.get(kind, []) * 4 + forms))
        return form.format_map(_Operands(self.draw, self.variables, self.depth - 1))


# Each statement, with the variables that its values may use. `@` becomes a number that no other statement has.
_STATEMENTS = [
    ("def D@ {{ {fields} }}", {}),
    ("def : Wide<1> {{ {fields} }}", {"int": ["number"], "string": ["text"], "ints": ["steps"]}),
    ("let number = 9 in def D@ : Base<2> {{ let word{{1-0}} = 2; {fields} }}", {"int": ["number"], "bits": ["word"]}),
    ("foreach i = [3, 1] in if !gt(i, 2) then def D@_#i {{ {fields} }} else def E@;", {"int": ["i"]}),
    ("class C@<int n, dag d = (Leaf)> {{ {fields} }}\ndef D@ : C@<4>;", {"int": ["n"], "dag": ["d"]}),
    (
        'multiclass M@<string s> {{ def _a {{ {fields} }} def NAME#b; }}\ndefm D@ : M@<"s">;\ndefm : M@<"t">;',
        {"string": ["s"]},
    ),
    ("defset list<Base> S@ = {{ def D@ : Base<0> {{ {fields} }} }}\ndef E@ {{ list<Base> all = S@; }}", {}),
]


@st.composite
def programs(draw):
    statements = []
    for number in range(draw(st.integers(1, 4))):
        form, variables = draw(st.sampled_from(_STATEMENTS))
        kinds = draw(st.lists(st.sampled_from(sorted(FORMS)), min_size=1, max_size=4))
        values = _Operands(draw, variables, 3)
        fields = [f"{DECLARED.get(kind, kind)} f{index} = {values[kind]};" for index, kind in enumerate(kinds)]
        statements.append(form.replace("@", str(number)).format(fields="\n  ".join(fields)))
    return PRELUDE + "\n".join(statements) + "\n"
