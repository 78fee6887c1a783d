"""The lints of features, flags, ties, expansions and subregisters. `|` marks where each finding must start."""

import pytest

from tests.support.marked import KITE
from tests.support.snapshots import snapshot_of

PREDICATES = """
def CanMul : Predicate<"Subtarget->hasMul()">, AssemblerPredicate<(all_of FeatureMul)>;
def CanFloat : Predicate<"Subtarget->hasFloat()">, AssemblerPredicate<(all_of FeatureFloat)>;
def NoMul : Predicate<"!Subtarget->hasMul()">, AssemblerPredicate<(all_of (not FeatureMul))>;
def Either : Predicate<"either">, AssemblerPredicate<(any_of FeatureMul, Feature64Bit)>;
def Small : Predicate<"MF->getFunction().hasOptSize()">;
def HasVectors : Predicate<"Subtarget->hasVectors()">;
class Op<dag inputs = (ins GPR:$rs), list<dag> pattern = []> : KiteInst<(outs GPR:$rd), inputs, "op", pattern> {
  let hasSideEffects = false;
}
"""
SQUARE = "let Predicates = [CanMul] in def SQ : Op;"
SUBREGISTERS = """def low : SubRegIndex<32>; def %s;
def Doubles : RegisterTuples<[low, high], [(add F0, F2), (add F1, F3)]>;
def DPR : RegisterClass<"Kite", [f64], 64, (add Doubles)>;"""


def alias(predicates, mark=""):
    return f'{SQUARE} {mark}def : InstAlias<"sq $rd", (SQ GPR:$rd, X0)>, Requires<[{predicates}]>;'


def pattern(predicates, mark="", node="sdiv"):
    return f"def : Pat<({node} GPR:$a, GPR:$b), ({mark}MULrr $a, $b)>, Requires<[{predicates}]>;"


def pseudo(settings, mark="", result="(CMP GPR:$rs, X0)"):
    return f"let {settings} in def {mark}P : Op, PseudoInstExpansion<{result}>;"


def branch(source, mark=""):
    settings = "let isBranch = true, isBarrier = true, hasSideEffects = false in"
    return f"""{settings} def {mark}B : KiteInst<(outs), (ins brtarget:$to), "b $to">;
def glued : SDNode<"KiteISD::GLUED", SDTypeProfile<0, 1, [SDTCisVT<0, OtherVT>]>, [SDNPHasChain, SDNPInGlue]>;
def jump : SDNode<"KiteISD::JUMP", SDTypeProfile<0, 1, [SDTCisVT<0, OtherVT>]>, [SDNPHasChain]>;
def : Pat<{source}, (B bb:$to)>;"""


def node(opcode, results, operands, properties, mark=""):
    profile = f"SDTypeProfile<{results}, {operands}, [SDTCisPtrTy<{results}>]>"
    return f'def {mark}odd : SDNode<"KiteISD::{opcode}", {profile}, [SDNPHasChain, {properties}]>;'


FOUND = {
    "alias-lacks-feature": [(alias("", "|"), "needs CanMul"), (alias("Either", "|"), "needs CanMul")],
    "pattern-lacks-feature": [(pattern("", "|"), "needs HasMul"), (pattern("Small, Is64Bit", "|"), "needs HasMul")],
    "replaced-list": [
        ("let Predicates = [Is64Bit] in { let Predicates = [HasMul] in def |A : Op; }", "loses Is64Bit"),
        ("let Predicates = [HasMul] in def |A : Op, Requires<[Is64Bit]>;", "loses Is64Bit"),
        ("class Needy : Op { let Predicates = [Is64Bit]; } def |A : Needy, Requires<[HasMul]>;", "loses Is64Bit"),
        ("let Uses = [X1] in { let Uses = [X2] in { def |A : Op; def B : Op; } }", "loses X1"),
        ("let Uses = [X1] in { def |A : Op { let Uses = [X2]; } }", "loses X1"),
        ("multiclass M { let Defs = [FLAGS] in def a : Op; } let Defs = [X1] in defm A : |M;", "loses FLAGS"),
    ],
    "conditional-barrier": [
        (branch("(glued bb:$to)", "|"), "can fall through"),
        (branch("(kite_branch bb:$to, (i32 1))", "|"), "can fall through"),
    ],
    "disjoint-tie": [('let Constraints = "$rd = $rs" in def A : Op<(ins |FPR:$rs)>;', "FPR and GPR")],
    "unflagged-memory-operand": [
        ("def |A : Op<(ins mem:$address)>;", "$address"),
        ('def far : Operand<i32> { let OperandType = "OPERAND_MEMORY"; } def |A : Op<(ins far:$at)>;', "$at"),
    ],
    "wrong-memory-property": [
        (node("FETCH", 1, 1, "SDNPMayStore", "|"), "looks like a load"),
        (node("MaskedLoad", 1, 2, "SDNPMayStore", "|"), "looks like a load"),
        (node("STORE_PAIR", 0, 3, "SDNPMayLoad", "|"), "looks like a store"),
    ],
    "understated-pseudo": [
        (pseudo("Defs = [X1]", "|"), "clobbers FLAGS"),
        (pseudo("Size = 2", "|", "(SUBrr GPR:$rd, X0, GPR:$rs)"), "takes 4 bytes"),
    ],
    "subregister-past-end": [(SUBREGISTERS % "|high : SubRegIndex<32, 33>", "ends at bit 65, past the 64 bits")],
}
QUIET = [
    alias("CanMul"),
    alias("CanFloat"),
    alias("NoMul"),
    'def Old : Predicate<"!Subtarget->hasMul()">;' + alias("Old"),
    SQUARE + 'def : InstAlias<"sq $rd", (SQ GPR:$rd, X0), 1, "printed only">;',
    pattern("HasFloat"),
    pattern("CanMul"),
    pattern("HasVectors"),
    "".join(pattern("", node=name) for name in ("sdiv", "sra", "rotl")),
    "let Predicates = [Small] in def A : Op; def : Pat<(sdiv GPR:$a, GPR:$a), (A $a)>;",
    "let Predicates = [HasMul] in { let Predicates = [HasFloat] in def A : Op; def B : Op; }",
    "let Predicates = [CanMul] in { let Predicates = [NoMul] in def A : Op; }",
    "class Needy : Op { let Defs = [X1]; } class Special : Needy { let Defs = [X2]; } def A : Special;",
    "class Needy : Op { let Defs = [X1]; } let Defs = [X2] in { def A : Needy; def B : Needy; def C : Needy; }",
    "let Uses = [X1] in { let Uses = []<Register> in def A : Op; }",
    branch("(jump bb:$to)"),
    'def Few : RegisterClass<"Kite", [i32], 32, (add X1)>; let Constraints = "$rd = $rs" in def A : Op<(ins Few:$rs)>;',
    "let mayLoad = false, mayStore = false in def A : Op<(ins mem:$address)>;",
    "def A : Op<(ins mem:$address)>; def : Pat<(XLenVT (sextloadi8 Address:$address)), (A Address:$address)>;",
    node("STORE_CONDITIONAL", 1, 2, "SDNPMayStore"),
    node("FETCH", 1, 1, "SDNPMayStore, SDNPMayLoad"),
    node("RESTORE", 0, 1, "SDNPMayLoad"),
    pseudo("Defs = [FLAGS], Size = 0"),
    pseudo("OutOperandList = (outs CCR:$flags)"),
    SUBREGISTERS % "high : SubRegIndex<32, 32>",
]


def findings_of(text):
    marked = snapshot_of(KITE + PREDICATES + text)
    return marked.snapshot.findings(), marked.offsets


@pytest.mark.parametrize(("code", "text", "words"), [(code, *case) for code in FOUND for case in FOUND[code]])
def test_finds(code, text, words):
    findings, offsets = findings_of(text)
    assert [(each.rule.code, each.location.start) for each in findings] == [(code, offsets[0])]
    assert words in findings[0].message


@pytest.mark.parametrize("text", QUIET)
def test_is_quiet(text):
    assert [each.message for each in findings_of(text)[0]] == []


def test_an_alias_names_a_processor_and_is_a_hint_without_one():
    [finding], _ = findings_of(alias("") + 'def : Processor<"plain", NoItineraries, []>;')
    assert finding.severity.value == "warning" and "-mcpu=" in finding.notes[0]
    rich = "".join(f'def : Processor<"p{n}", NoItineraries, [FeatureWide, FeatureMul]>;' for n in range(3))
    wide = """def FeatureWide : SubtargetFeature<"wide", "IsWide", "true", "">;
def Wide : Predicate<"Subtarget->isWide()">, AssemblerPredicate<(all_of FeatureWide)>;"""
    [finding], _ = findings_of(wide + alias("Wide") + rich)
    assert finding.severity.value == "hint"


def test_an_alias_that_lacks_only_a_mode_is_a_hint():
    text = """def ModeWide : SubtargetFeature<"wide", "IsWide", "true", "">;
def Wide : Predicate<"Subtarget->isWide()">, AssemblerPredicate<(all_of ModeWide)>;
let Predicates = [Wide] in def SQ : Op; def : InstAlias<"sq $rd", (SQ GPR:$rd, X0)>;
foreach n = 1...3 in def : Processor<"p" # n, NoItineraries, [%s]>;
def : Processor<"plain", NoItineraries, []>;"""
    levels = [[each.severity.value for each in findings_of(text % features)[0]] for features in ("", "ModeWide")]
    assert levels == [["hint"], ["warning"]]


def test_an_alias_may_lack_a_predicate_that_only_the_assembler_passes():
    text = """
def AsmOnly : Predicate<"false">, AssemblerPredicate<(all_of FeatureMul)>;
let Predicates = [AsmOnly], hasSideEffects = false in def TRAP : KiteInst<(outs), (ins), "trap">, Word<0xd1>;
def : InstAlias<"stop", (TRAP)>;
"""
    assert [finding.rule.code for finding in snapshot_of(KITE + text).snapshot.findings()] == ["alias-lacks-feature"]
