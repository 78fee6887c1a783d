import pytest

from td_lsp.ide.hover.patterns import pattern_hover
from td_lsp.isel.meaning.meanings import meanings_of
from tests.support.marked import KITE
from tests.support.snapshots import STRICT_PROJECT, snapshot_of

START = (
    KITE
    + """
def brcond : SDNode<"ISD::BRCOND", SDTypeProfile<0, 2, [SDTCisVT<0, XLenVT>, SDTCisVT<1, OtherVT>]>, [SDNPHasChain]>;
class Two : KiteInst<(outs GPR:$d), (ins GPR:$a, GPR:$b), "", []>;
def SLT : Two; def SLTU : Two; def MIN : Two; def FREE : Two;
def SRI : KiteInst<(outs GPR:$d), (ins GPR:$a, uimm20:$b), "", []>;
def BLT : KiteInst<(outs), (ins GPR:$a, GPR:$b, brtarget:$to), "", []>;
class Compare<CondCode condition, dag result> : Pat<(XLenVT (setcc GPR:$a, GPR:$b, condition)), result>;
def SETGE : CondCode; def SETUGT : CondCode;
def Negated : SDNodeXForm<imm, [{ return getI32Imm(-N->getSExtValue(), SDLoc(N)); }]>;
def Opaque : SDNodeXForm<imm, [{ return encode(N); }]>;
def : Compare<SETLT, (SLT $a, $b)>;
def : Compare<SETULT, (SLTU $a, $b)>;
def : Pat<(brcond (setcc GPR:$a, GPR:$b, SETLT), bb:$to), (BLT $a, $b, bb:$to)>;
"""
)


def alarms(text):
    findings = snapshot_of(START + text, STRICT_PROJECT).snapshot.findings()
    return [each for each in findings if each.rule.code != "shadowed-pattern"]


def lines_of(finding):
    return "\n".join(each.location.source.line_text(each.location.line - 1) for each in finding.related)


@pytest.mark.parametrize(
    ("pattern", "right", "wrong", "message"),
    [
        (
            "def : Compare<SETGE, (XORri %s, 1)>;",
            "(SLT $a, $b)",
            "(SLT $b, $a)",
            "`(setge $a, $b)` is 0 for a = 0, b = 1, but the result gives 1",
        ),
        ("def : Compare<SETUGT, (%s $b, $a)>;", "SLTU", "SLT", "is 0 for a = 0, b = -1, but the result gives 1"),
        (
            "def : Pat<(and (i32 GPR:$a), 0xffff), (SHRri (SHLri $a, 16), %s)>;",
            "16",
            "15",
            "a = 1, but the result gives 2",
        ),
        ("def : Pat<(sub GPR:$a, uimm5:$b), (ADDri $a, %s)>;", "(Negated $b)", "uimm5:$b", "is -1 for a = 0, b = 1"),
        (
            "def : Pat<(XLenVT (%s Address:$p)), (LOADB Address:$p)>;",
            "extloadi8",
            "sextloadi8",
            "`(sextloadi8 …)` is -128 for each byte of memory = 0x80, but the result gives 128",
        ),
        (
            "def : Pat<(XLenVT (%s Address:$p)), (LOADB Address:$p)>;",
            "zextloadi8",
            "extloadi16",
            "is 0b?…?1000000010000000 for each byte of memory = 0x80, but the result gives 128",
        ),
        (
            "def : Pat<(brcond (setcc GPR:$a, GPR:$b, SETGE), bb:$to), (BLT %s, bb:$to)>;",
            "$b, (FREE $a, $a)",
            "$b, $a",
            "is taken for a = 0, b = 0, but the result is not taken",
        ),
        (
            "def : Pat<(smin GPR:$a, GPR:$b), (MIN $a, $b)>;"
            "def : Pat<(select (XLenVT (setcc GPR:$a, GPR:$b, %s)), GPR:$a, GPR:$b), (MIN $a, $b)>;",
            "SETLT",
            "SETULT",
            "`(select (setult $a, $b), $a, $b)` is 0 for a = 0, b = -1, but the result gives -1",
        ),
        (
            "def : Pat<(sra GPR:$a, uimm5:$n), (SRI $a, (Opaque $n))>;"
            "def : Pat<(%s (not GPR:$a), uimm5:$n), (SRI (XORri $a, -1), (Opaque $n))>;",
            "sra",
            "srl",
            "is 0x7fffffffffffffff for a = 0, n = 1, but the result gives -1",
        ),
    ],
)
def test_a_slip_gets_a_counterexample(pattern, right, wrong, message):
    assert alarms(pattern % right) == []
    [finding] = alarms(pattern % wrong)
    assert finding.rule.code == "wrong-result" and message in finding.message


@pytest.mark.parametrize(
    "text",
    [
        # True may be -1.
        "def : Compare<SETGE, (XORri (SLT $a, $b), -1)>;",
        # The C++ may make the two the same.
        "def apart : PatFrag<(ops node:$a, node:$b), (or $a, $b), [{ return areApart(N); }]>;"
        "def : Pat<(apart GPR:$a, GPR:$b), (ADDrr $a, $b)>;",
        # Nothing says what a register holds, or what a transform makes.
        "def : Pat<(sub 0, GPR:$a), (SUBrr X1, $a)>; def : Pat<(sub GPR:$a, uimm5:$b), (ADDri $a, (Opaque $b))>;",
        # A shift past the width may give anything.
        "def : Pat<(srl GPR:$a, (and GPR:$b, 63)), (SHRrr $a, $b)>;",
        # The DAG folds `x >u -1` away.
        'def SLTUI : RegImm<0x70, "s", null_frag, simm12>;'
        "def Next : SDNodeXForm<imm, [{ return getImm(N, N->getSExtValue() + 1); }]>;"
        "def : Pat<(XLenVT (setcc GPR:$a, simm12:$b, SETULT)), (SLTUI $a, simm12:$b)>;"
        "def : Pat<(XLenVT (setcc GPR:$a, simm12:$b, SETUGT)), (XORri (SLTUI $a, (Next $b)), 1)>;",
        # An instruction may do another thing at another width, or on another processor.
        "def : Pat<(i32 (sdiv GPR:$a, GPR:$b)), (FREE $a, $b)>; def : Pat<(i64 (udiv GPR:$a, GPR:$b)), (FREE $a, $b)>;",
        'def Old : Predicate<"STI->isOld()">; def New : Predicate<"!STI->isOld()">;'
        "let Predicates = [Old] in def : Pat<(sdiv GPR:$a, GPR:$b), (FREE $a, $b)>;"
        "let Predicates = [New] in def : Pat<(udiv GPR:$a, GPR:$b), (FREE $a, $b)>;",
    ],
)
def test_what_may_be_right_is_left_alone(text):
    assert alarms(text) == []


def test_the_patterns_that_gave_the_meanings_are_labelled():
    [finding] = alarms("def : Compare<SETGE, (XORri (SLT $b, $a), 1)>;")
    messages = [each.message for each in finding.related]
    assert {"SLT computes (setlt $a, $b)", "XORri computes (xor $rs1, $imm)"} <= set(messages)
    assert "Compare<SETLT" in lines_of(finding) and "defm XOR" in lines_of(finding)


def test_of_plain_patterns_that_disagree_the_outvoted_one_is_blamed_once():
    odd = "def Odd : Pat<(smax GPR:$a, GPR:$b), (MIN $a, $b)>;\n"
    usual = "def : Pat<(smin GPR:$a, GPR:$b), (MIN $a, $b)>;\ndef : Pat<(smin GPR:$a, GPR:$b), (MIN $b, $a)>;\n"
    for text in (odd + usual, usual + odd):
        [finding] = alarms(text)
        assert finding.message.startswith("`(smax $a, $b)`") and lines_of(finding).count("smin") == 2


def test_an_edit_retries_only_the_users_of_its_instruction():
    user = "def : Pat<(smin (not GPR:$a), GPR:$b), (MIN (XORri $a, -1), $b)>;\n"
    assert alarms(user + "def : Pat<(smin GPR:$a, GPR:$b), (MIN $a, $b)>;") == []
    meanings = meanings_of(snapshot_of(START + user, STRICT_PROJECT).snapshot.patterns.target)
    before = meanings.tries
    assert len(alarms(user + "def : Pat<(smax GPR:$a, GPR:$b), (MIN $a, $b)>;")) == 1
    assert meanings.tries - before == 2


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("def : Pat<(|add GPR:$a, (sub 0, GPR:$b)), (SUBrr $a, $b)>;", "Result: right on 49 inputs"),
        ("def : Pat<(|add GPR:$a, (sub 0, GPR:$b)), (SUBrr $b, $a)>;", "Result: **wrong**"),
        ("def : Pat<(|sdiv GPR:$a, GPR:$b), (FREE $a, $b)>;", "not tested, since no other pattern says what `FREE`"),
        ("def : Pat<(|add (int_kite_clamp GPR:$a, 1), GPR:$b), (FREE $a, $b)>;", "computes is not known"),
        ("def : Pat<(|fsub FPR:$a, FPR:$b), (FADD $a, $b)>;", "not tested, since only scalar integers are"),
    ],
)
def test_the_hover_says_whether_a_pattern_was_tested(text, words):
    assert words in pattern_hover(*snapshot_of(START + text).at()).markdown


def test_a_condition_code_that_the_instruction_is_given_is_not_taken_for_an_address():
    text = """def Code : SDNodeXForm<imm, [{ return encode(N); }]>;
def TEST : KiteInst<(outs GPR:$d), (ins GPR:$a, GPR:$b, uimm5:$c), "", []>;
foreach each = [SETGE, SETUGT] in
def : Pat<(XLenVT (setcc GPR:$a, GPR:$b, each:$c)), (TEST $a, $b, (XLenVT (Code $c)))>;"""
    assert alarms(text) == []
