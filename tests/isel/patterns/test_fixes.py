"""Each quick fix is applied, and the text checked again."""

import pytest

from tests.isel.patterns.support import VECTORS, applied, findings

FETCH = 'def FETCH : KiteInst<(outs FPR:$fd), (ins GPR:$p), "fetch", [(set FPR:$fd, (load GPR:$p))]>'
NEW = 'def NEW : KiteInst<(outs GPR:$rd), (ins GPR:$rs), "new"'
FIXES = {
    "swap": (
        "def : Pat<(smin (XLenVT imm:$k), GPR:$a), (ADDri $a, imm:$k)>;",
        "(smin GPR:$a, (XLenVT imm:$k))",
    ),
    "swap in a fragment's use": (
        "def : Pat<(mul_one_use 3, GPR:$a), (SUBrr $a, $a)>;",
        "(mul_one_use GPR:$a, 3)",
    ),
    "drop the name of a constant": ("def : Pat<(smin GPR:$a, simm12:$k), (SUBrr $a, $a)>;", "GPR:$a, simm12)"),
    "drop the name of a node": ("def : Pat<(ctlz (bswap GPR:$a):$n), (SUBrr $a, $a)>;", "(ctlz (bswap GPR:$a))"),
    "drop the name of a register": ("def : Pat<(fmul FPR:$a, FPR:$b), (FADD $a, $a)>;", "(f32 srcvalue)"),
    "drop a name whose type depends on the mode": (
        "def : Pat<(sra GPR:$a, GPR:$b), (SUBrr $a, $a)>;",
        "(XLenVT srcvalue)",
    ),
    "spell a name of the result": ("def : Pat<(sra GPR:$left, GPR:$right), (SUBrr $left, $rihgt)>;", "$right)>"),
    "spell an input": (NEW + ", [(set GPR:$rd, (ctpop GPR:$src))]>;", "(ctpop GPR:$rs)"),
    "spell a destination": (NEW + ", [(set GPR:$dst, (ctpop GPR:$rs))]>;", "(set GPR:$rd,"),
    "cast": (VECTORS + "def : Pat<(ctpop VR:$a), (VNEG $a)>;", "(v4i32 (ctpop VR:$a))"),
    "imm to timm": ("def : Pat<(int_kite_clamp (bswap GPR:$a), imm:$k), (CLAMP $a, imm:$k)>;", "timm:$k"),
    "flag round the def": (f"let mayLoad = false in {FETCH};", "let mayLoad = true in def FETCH"),
    "flag in the body": (FETCH + " { let mayLoad = 0; }", "{ let mayLoad = true; }"),
    "flag that a Pat needs": (
        NEW + ", [(set GPR:$rd, (ctpop GPR:$rs))]>;\ndef : Pat<(XLenVT (load (ctlz GPR:$a))), (NEW $a)>;",
        "let mayLoad = true in def NEW",
    ),
    "flag that no store backs": (NEW + ", [(set GPR:$rd, (ctpop GPR:$rs))]> { let mayStore = 1; }", "= false;"),
}


@pytest.mark.parametrize(("text", "expected"), FIXES.values(), ids=FIXES)
def test_the_first_fix_leaves_nothing_to_report(text, expected):
    [finding] = findings(text)
    fixed = applied(finding.fixes[0])
    assert expected in fixed
    assert [each.message for each in findings(fixed)] == []


def test_there_is_a_cast_for_each_candidate():
    [finding] = findings(VECTORS + "def : Pat<(ctpop VR:$a), (VNEG $a)>;")
    assert [fix.title for fix in finding.fixes] == ["Cast ctpop to v4i32", "Cast ctpop to v2i64"]
    for fixed in [applied(fix) for fix in finding.fixes]:
        assert findings(fixed) == []
