"""The warnings that llvm-tblgen lacks. `|` marks where each must start."""

import pytest

from tests.support.marked import KITE
from tests.support.snapshots import snapshot_of

SRA = "def : Pat<(sra GPR:$a, GPR:$b), (SHRrr $a, $b)>;"
PAIR = "(MULWIDE $a, $b)"


def findings_of(text):
    return snapshot_of(KITE + text).snapshot.findings()


def levels(text):
    return [(finding.rule.code, finding.severity.value) for finding in findings_of(text)]


WARNED = [
    ("def : Pat<|(sub GPR:$a, GPR:$b), (MAC $a, $b, $b)>;", "the pattern of SUBrr is tried first"),
    ("let Predicates = [HasFloat] in def : Pat<|(sub GPR:$a, GPR:$b), (MAC $a, $b, $b)>;", "never be selected"),
    ("def : Pat<|(sra GPR:$a, GPR:$b), (SHLrr (SHRrr $a, $b), $b)>;" + SRA, "a pattern for SHRrr"),
    (f"let AddedComplexity = 20 in {SRA} def : Pat<|(sra GPR:$a, uimm5:$b), (SHRri $a, imm:$b)>;", "never be selected"),
    (f"let AddedComplexity = 1 in {SRA} def : Pat<|(sra GPR:$a, GPR:$a), (SHLrr $a, $a)>;", "never be selected"),
    ("let Predicates = [HasMul] in def : Pat<|(and (not GPR:$a), GPR:$b), (MAC (ADDrr $a, $a), $a, $b)>;", "never be"),
    ("let AddedComplexity = -1 in def : Pat<|(sub (i64 GPR:$a), GPR:$b), (ADDrr $a, $b)>;", "never be selected"),
    ("def : Pat<(int_kite_clamp GPR:$a, |imm:$b), (CLAMP $a, imm:$b)>;", "timm"),
    (
        "def even : ImmLeaf<XLenVT, [{ return Imm % 2 == 0; }]>;"
        "def : Pat<(sextloadi8 (Address GPR:$a, |even:$b)), (LOADB $a, $b)>;",
        "'even' is never tested",
    ),
    ("def : Pat<(sdiv GPR:$a, GPR:$b), (EXTRACT_SUBREG (SUBrr $a, $b), |sub_lo)>;", "it has no subregisters"),
    ("def : Pat<(sdiv GPR:$a, GPR:$b), (INSERT_SUBREG $a, $b, |sub_lo)>;", "class GPR"),
    (
        "def other : SubRegIndex<32>;"
        "def : Pat<(kite_pair GPR:$a, (not GPR:$b)), (REG_SEQUENCE GPRPair, $a, sub_lo, $b, |other)>;",
        "its indices are sub_hi, sub_lo",
    ),
]
QUIET = [
    f"{SRA} def : Pat<(sra GPR:$a, uimm5:$b), (SHRri $a, imm:$b)>;",
    f"let Predicates = [HasMul], AddedComplexity = 1 in {SRA} def : Pat<(sra GPR:$a, GPR:$b), (SHLrr $a, $b)>;",
    f"let AddedComplexity = 1 in def : Pat<(sra GPR:$a, GPR:$a), (SHLrr $a, $a)>; {SRA}",
    f"let AddedComplexity = 1 in def : Pat<(sra (i32 GPR:$a), GPR:$b), (SHLrr $a, $b)>; {SRA}",
    "def : Pat<(mul_one_use GPR:$a, GPR:$b), (SUBrr $a, $b)>;",
    "def either : PatFrags<(ops node:$a, node:$b), [(sub $a, $b), (sdiv $a, $b)]>;"
    "def : Pat<(either GPR:$a, GPR:$b), (MAC $a, $b, $b)>;",
    "def constant : PatFrags<(ops), [(i32 imm), (i32 timm)]>;"
    "def : Pat<(int_kite_clamp (not GPR:$a), constant:$b), (CLAMP $a, $b)>;",
    "def : Pat<(sextloadi8 (Address GPR:$a, simm12:$b)), (LOADB $a, $b)>;",
    f"def : Pat<(sdiv GPR:$a, GPR:$b), (EXTRACT_SUBREG {PAIR}, sub_lo)>;",
]


@pytest.mark.parametrize(("text", "words"), WARNED)
def test_warns(text, words):
    marked = snapshot_of(KITE + text)
    [finding] = marked.snapshot.findings()
    assert words in finding.message
    assert (finding.severity.value, finding.location.start) == ("warning", marked.offsets[0])


@pytest.mark.parametrize("text", QUIET)
def test_keeps_quiet(text):
    assert findings_of(text) == []


def test_a_dropped_pattern_says_what_stands_in_each_mode_s_way():
    [finding] = findings_of("def : Pat<(select (i32 GPR:$a), (i64 GPR:$b), GPR:$c), (MAC $a, $b, $c)>;")
    assert finding.rule.code == "dropped-pattern"
    assert "`$a` has no type in HwMode Kite64" in finding.message
    assert "has no type in the default HwMode" in finding.message


def test_a_repeat_with_the_same_result_is_a_hint():
    assert levels("def : Pat<(sub GPR:$x, GPR:$y), (SUBrr $x, $y)>;") == [("shadowed-pattern", "hint")]


@pytest.mark.parametrize(("syntax", "level"), [("sub $d, $a, $b", "hint"), ("minus $d, $a, $b", "warning")])
def test_another_encoding_of_the_winner_is_a_hint(syntax, level):
    other = f'def OTHER : KiteInst<(outs GPR:$d), (ins GPR:$a, GPR:$b), "{syntax}">;'
    assert levels(other + "def : Pat<(sub GPR:$x, GPR:$y), (OTHER $x, $y)>;") == [("shadowed-pattern", level)]


def test_a_pattern_that_an_instruction_inherits_is_a_hint():
    body = 'KiteInst<(outs GPR:$d), (ins GPR:$a, GPR:$b), "minus", [(set GPR:$d, (sub GPR:$a, GPR:$b))]>;'
    late = "let AddedComplexity = -1 in def MINUS :"
    assert levels(f"{late} {body}") == [("shadowed-pattern", "warning")]
    assert levels(f"class Minus : {body} {late} Minus;") == [("shadowed-pattern", "hint")]


def test_an_untested_operand_is_a_hint():
    pattern = "def : Pat<(sextloadi8 (Address GPR:$a, uimm5:$b)), (LOADB $a, $b)>;"
    assert levels(pattern) == [("untested-predicate", "hint")]


def test_a_finding_in_only_some_instances_is_a_hint():
    generic = "multiclass Both<SDNode op> { def : Pat<(op GPR:$a, GPR:$b), (SHRrr (ADDrr $a, $a), $b)>; }"
    assert levels(f"{generic} defm : Both<sub>; defm : Both<sdiv>;") == [("shadowed-pattern", "hint")]
    assert levels(f"{generic} defm : Both<sub>; defm : Both<xor>;") == [("shadowed-pattern", "warning")]


def test_a_shadow_comes_and_goes_with_the_winner():
    loser = "def : Pat<(sra GPR:$a, GPR:$b), (SHLrr (SHRrr $a, $b), $b)>;\n"
    assert levels(loser) == []
    assert levels(loser + SRA) == [("shadowed-pattern", "warning")]
    assert levels(loser + "let Predicates = [HasMul] in " + SRA) == []


def test_the_fix_for_an_immarg_changes_both_sides(editor):
    document = editor.show(KITE + "def : Pat<(int_kite_clamp (not GPR:$a), imm:$b), (CLAMP $a, imm:$b)>;")
    document.apply(document.quick_fixes()["Write `timm`"]["edit"])
    assert document.text.count("timm:$b") == 2
    assert document.diagnostics() == []


def test_with_register_banks_a_pattern_for_other_classes_is_a_hint():
    pattern = "def : Pat<(sub Low:$a, Low:$b), (MAC $a, $b, $b)>;"
    assert levels("def Low : RegisterOperand<GPR>;" + pattern) == [("shadowed-pattern", "warning")]
    narrow = 'def Low : RegisterClass<"Kite", [XLenVT], 32, (trunc GPR, 4)> { let RegInfos = GPR.RegInfos; }'
    assert levels(narrow + pattern) == [("shadowed-pattern", "hint")]
