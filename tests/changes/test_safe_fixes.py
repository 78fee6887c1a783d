"""A fix is offered only if it is right for every record that its text makes, in the editor and by `check`."""

import json

import pytest

from td_lsp.cli.main import run
from tests.isel.patterns.support import applied, findings
from tests.support.marked import INCLUDE_DIRS, KITE

CODES = ("immediate-on-left", "dead-named-input", "instruction-flags", "undefined-name", "invalid-operand-list")
SWAP = "def : Pat<(op (XLenVT imm:$k), GPR:$a), (ADDri $a, imm:$k)>;"
LOADS = 'KiteInst<(outs GPR:$d), (ins GPR:$p), "x", [(set GPR:$d, (%s GPR:$p))]>'
FRAGMENT = "def op : PatFrags<(ops node:$a, node:$b), %s>;\n"
DEAD = "(sra GPR:$a, simm12:$k)"
UNSAFE = {
    "multiclass": f"multiclass M<SDNode op> {{ {SWAP} }}\ndefm : M<smin>;\ndefm : M<sra>;",
    "loop": f"foreach op = [smin, sra] in {SWAP}",
    "class": f"class P<dag r> : Pat<{DEAD}, r>;\ndef : P<(SUBrr $a, $a)>;\ndef : P<(ADDri $a, simm12:$k)>;",
    "variable": f"defvar s = {DEAD};\ndef : Pat<s, (SUBrr $a, $a)>;\ndef : Pat<s, (ADDri $a, simm12:$k)>;",
    "let": f"multiclass M<SDPatternOperator op> {{ let mayLoad = 0 in def r : {LOADS % 'op'}; }}\n"
    "defm A : M<load>;\ndefm B : M<ctpop>;",
    "another alternative": FRAGMENT % "[(smin node:$a, node:$b), (sra node:$a, node:$b)]" + SWAP,
    "another use in a fragment": FRAGMENT % "[(sra (smin node:$a, node:$b), node:$b)]" + SWAP,
    "a tie in another alternative": FRAGMENT % "[(sra (sra node:$a, node:$b), node:$b), (sra node:$a, node:$b)]"
    + "def : Pat<(op GPR:$a, GPR:$k), (ADDri $a, 1)>;",
    "a borrowed dag": f"def S {{ dag s = {DEAD}; }}\n"
    "def : Pat<S.s, (SUBrr $a, $a)>;\ndef : Pat<S.s, (ADDri $a, simm12:$k)>;",
    "borrowed operands": 'def A : KiteInst<(outs), (ins GPR:$d), "x">;\ndef B : KiteInst<A.InOperandList, (ins), "y">;',
    "a borrowed flag": f"let mayLoad = 0 in def A : {LOADS % 'load'};\n"
    'class Like<Instruction i> : KiteInst<(outs), (ins), "y"> { let mayLoad = i.mayLoad; }\ndef B : Like<A>;',
    "skipped text": f"multiclass M<SDNode op> {{ {SWAP} }}\ndefm : M<smin>;\n#ifdef X\ndefm : M<sra>;\n#endif\n",
    "a statement with an error": f"multiclass M<SDNode op> {{ {SWAP} }}\ndefm : M<smin>;\ndefm : M<sra, >;",
    "a record that is named like a word of the title": f"multiclass M<dag r> {{ def NAME : Pat<{DEAD}, r>; }}\n"
    "defm one : M<(SUBrr $a, $a)>;\ndefm k : M<(ADDri $a, simm12:$k)>;",
    "a dag that is taken apart": "multiclass M<dag d> { def : Pat<d, (ADDri $a, imm:$k)>;\n"
    'def : Pat<!dag(sra, [GPR, GPR], [!getdagname(d, 1), "b"]), (SUBrr $a, $b)>; }\n'
    "defm : M<(smin (XLenVT imm:$k), GPR:$a)>;",
    "another field": 'class C<dag d> : KiteInst<d, d, "x">;\ndef A : C<(ins)>;',
    "a class that the defm adds": f"class NoLoad {{ bit mayLoad = 0; }}\ndef Other : NoLoad;\n"
    f"multiclass M {{ def r : {LOADS % 'load'}; }}\ndefm A : M, NoLoad;",
    "a pattern that stores": f"let mayStore = 1 in def A : {LOADS % 'ctpop'};\n"
    "def : Pat<(store (i32 GPR:$v), GPR:$v), (A $v)>;",
    "a pattern that does not store": "let mayStore = 0, mayLoad = 0, hasSideEffects = 0 in\n"
    f"def A : {LOADS % 'ctpop'};\n"
    "def : Pat<(store (i32 GPR:$v), GPR:$v), (A $v)>;",
}
SAFE = {
    "all instances are at fault": (
        f"multiclass M<SDNode op> {{ {SWAP} }}\ndefm : M<smin>;\ndefm : M<mul>;",
        "(op GPR:$a, (XLenVT imm:$k))",
    ),
    "all alternatives are at fault": (
        FRAGMENT % "[(smin node:$a, node:$b), (smax node:$a, node:$b)]" + SWAP,
        "(op GPR:$a, (XLenVT imm:$k))",
    ),
    "the flag of another is borrowed": (
        f"let mayLoad = 0 in def A : {LOADS % 'load'};\ndefvar loads = LOAD.mayLoad;",
        "let mayLoad = true in def A",
    ),
    "all turns are at fault": (f"foreach op = [smin, mul] in {SWAP}", "(op GPR:$a, (XLenVT imm:$k))"),
    "the others don't take the text": (
        f"multiclass M<dag s> {{ def : Pat<s, (SUBrr $a, $a)>; def other; }}\ndefm X : M<{DEAD}>;",
        "(sra GPR:$a, simm12)",
    ),
    "all patterns store": (
        'let mayStore = 0, mayLoad = 0, hasSideEffects = 0 in def A : KiteInst<(outs), (ins GPR:$v), "x">;\n'
        "foreach t = [i32, i64] in def : Pat<(store (t GPR:$v), (t GPR:$v)), (A $v)>;",
        "let mayStore = true,",
    ),
    "it does not compile": ("class Word2; class C : Wrod2; def a : C; def b : C;", "C : Word2"),
    "its own let": (f"let mayLoad = 0 in def A : {LOADS % 'load'};", "let mayLoad = true in def A"),
    "its own block": (f"let mayLoad = 0 in {{\ndef A : {LOADS % 'load'};\n}}", "let mayLoad = true in {\ndef A"),
    "a let of all instances": (
        f"multiclass M {{ let mayLoad = 0 in def r : {LOADS % 'load'}; def other; }}\ndefm A : M;\ndefm B : M;",
        "{ let mayLoad = true in def r",
    ),
    "a shared let is overridden": (
        f"let mayLoad = 0 in {{\ndef A : {LOADS % 'load'};\ndef B : {LOADS % 'ctpop'};\n}}",
        "let mayLoad = 0 in {\nlet mayLoad = true in def A",
    ),
}


def faults_in(text):
    return [each for each in findings(text) if each.rule.code in CODES]


@pytest.mark.parametrize("text", UNSAFE.values(), ids=UNSAFE)
def test_text_that_sound_records_share_gets_no_fix(text):
    assert [each.fixes for each in faults_in(text)] == [()]


@pytest.mark.parametrize(("text", "expected"), SAFE.values(), ids=SAFE)
def test_other_text_keeps_its_fix(text, expected):
    [fixes] = {finding.fixes for finding in faults_in(text)}
    [fix] = fixes
    fixed = applied(fix)
    assert expected in fixed
    assert faults_in(fixed) == []


@pytest.mark.parametrize(
    ("text", "count"), [(UNSAFE["class"], 0), (UNSAFE["multiclass"], 0), (SAFE["a let of all instances"][0], 1)]
)
def test_check_judges_alike(tmp_path, capsys, monkeypatch, text, count):
    monkeypatch.setenv("TD_LSP_CACHE_DIR", str(tmp_path))
    (tmp_path / "Root.td").write_text(KITE + text)
    run(["check", str(tmp_path / "Root.td"), "--format", "json", *(f"-I{folder}" for folder in INCLUDE_DIRS)])
    found = json.loads(capsys.readouterr().out)
    assert [len(each["fixes"]) for each in found if each["code"] in CODES] == [count]


@pytest.mark.parametrize(
    ("other_root", "count"), [('include "Shared.td"\ninclude "Use.td"', 0), ('include "Use.td"', 1)]
)
def test_another_root_may_make_records_of_the_text(tmp_path, capsys, monkeypatch, other_root, count):
    monkeypatch.setenv("TD_LSP_CACHE_DIR", str(tmp_path))
    (tmp_path / "Shared.td").write_text(KITE + f"multiclass M<SDNode op> {{ {SWAP} }}")
    (tmp_path / "Root.td").write_text('include "Shared.td"\ndefm : M<smin>;')
    (tmp_path / "Other.td").write_text(other_root)
    (tmp_path / "Use.td").write_text("defm : M<sra>;")
    run(["check", str(tmp_path / "Root.td"), "--format", "json", *(f"-I{each}" for each in (tmp_path, *INCLUDE_DIRS))])
    found = json.loads(capsys.readouterr().out)
    assert [len(each["fixes"]) for each in found if each["code"] in CODES] == [count]
