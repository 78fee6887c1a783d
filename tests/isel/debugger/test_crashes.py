"""From a `Cannot select` log to its cure."""

import pytest

from td_lsp.isel.debugger.errors import BadQuestion
from tests.isel.debugger.kite import EXTRAS, select_all

MORE = (
    EXTRAS
    + """
def FeatureBits : SubtargetFeature<"bits", "HasBits", "true", "">;
def FeatureCrypto : SubtargetFeature<"crypto", "HasCrypto", "true", "">;
def FeatureV2 : SubtargetFeature<"kitev2-a", "HasV2", "true", "", [FeatureBits]>;
def FeatureV3 : SubtargetFeature<"kitev3", "HasV3", "true", "", [FeatureBits]>;
def : ProcessorModel<"generic", KiteModel, []>;
def : ProcessorModel<?, KiteModel, []>;
def : ProcessorModel<"faulty", KiteModel, ?>;
def Either : Predicate<"Subtarget->hasBits() || Subtarget->hasCrypto()">;
def Both : Predicate<"Subtarget->hasBits() && Subtarget->hasCrypto()">;
def NoMul : Predicate<"!Subtarget->hasMul()">;
class Own<string name> : SDNode<"KiteISD::" # name, SDTIntUnaryOp>;
let Predicates = [Either] in def EITHER : Unary<(Own<"EITHER"> GPR:$a)>;
let Predicates = [Both] in def BOTH : Unary<(Own<"BOTH"> GPR:$a)>;
let Predicates = [NoMul] in def SLOW : Unary<(Own<"SLOW"> GPR:$a)>;
let Predicates = [HasWide] in def ONLY64 : Unary<(Own<"ONLY64"> GPR:$a)>;
let Predicates = [HasLuck] in def GAMBLE : Unary<(Own<"GAMBLE"> GPR:$a)>;
def OWNSWAP : Unary<(Own<"BSWAP"> GPR:$a)>;
def OWNBUILD : Unary<(Own<"BUILD_VECTOR"> GPR:$a)>;
"""
)


def crash(node, arguments="llc -mtriple=kite", **options):
    log = f"LLVM ERROR: Cannot select: t9: {node}\n  t1: i32,ch = CopyFromReg t0, Register:i32 %1\nIn function: f\n"
    return select_all(f"{log}0.\tProgram arguments: {arguments}\n", extras=MORE, **{"features": None, **options})


def failing(*words, **options):
    return crash(*words, **options).replays[0].explanations[0]


def assumptions(*words, **options):
    return [candidate.assumes for candidate in failing(*words, **options).candidates]


@pytest.mark.parametrize(
    ("node", "advice"),
    [
        ("i32 = mul t1, undef:i32", "add `-mattr=+mul` for MULrr"),
        ("i32 = KiteISD::EITHER t1", "add `-mattr=+bits` for EITHER, or `-mattr=+crypto` for EITHER"),
        ("i32 = KiteISD::BOTH t1", "add `-mattr=+bits,+crypto` for BOTH"),
        ("i32 = udiv t1, t1", "no pattern has this opcode: it must be expanded or custom-lowered"),
        ("i32 = KiteISD::NEW t1", "no pattern has this opcode: add one, or select it in the target's Select()"),
        ("i16 = sub undef:i16, poison:i16", "t9 has type i16, and the patterns take i32"),
        (
            "i32,ch = load<(load (s16)), zext from i16> t0, t1, undef:i32",
            "type is i16, and the patterns take i8",
        ),
        ("i32 = rotr t1, t1", "the nearest, SHRri, fails: t1 is not ISD::Constant"),
        ("i32 = KiteISD::GAMBLE t1", "llc found one of these false: HasLuck is true"),
        ("i32 = sub t1, t1", "compare llc's features and sources with these"),
    ],
)
def test_the_cure(node, advice):
    assert advice in failing(node).advice


def test_a_cure_may_turn_a_feature_off_or_need_another_triple():
    assert failing("i32 = KiteISD::SLOW t1", "llc -mattr=+float").advice == "add `-mattr=-mul` for SLOW"
    assert "the triple usually sets `64bit`" in failing("i64 = KiteISD::ONLY64 undef:i64").advice


def test_the_log_refutes_the_assumptions():
    replay = crash("i32 = mul t1, undef:i32", "llc x.ll").replays[0]
    explanation = replay.explanations[0]
    assert explanation.summary == "llc could not select it, so it does not meet the assumptions of MULrr"
    assert explanation.advice == "add `-mattr=+mul` for MULrr"
    assert [(group.caption, group.has_failed) for group in replay.groups[:1]] == [("cannot select", True)]


@pytest.mark.parametrize(
    ("arguments", "options", "expected"),
    [
        ("llc -mtriple=kite -mattr=+bits", {}, [[]]),
        ("llc -mtriple=kite -mattr=+bits,-bits", {}, []),
        ("llc -mtriple=kite -mattr=+bits", {"features": ""}, []),
        ("llc -mtriple=kite -mattr=+bits", {"processor": "kite32"}, [[]]),
        ("llc -mtriple=kitev3", {}, [[]]),
        ("llc -mtriple=kitev2", {}, [["Either is true"]]),
        ("llc -mtriple=kite -mcpu=native", {}, [["Either is true"]]),
        ("clang -cc1 -triple kite -target-feature +crypto", {}, [[]]),
        ("clang -cc1 -triple kite", {}, []),
        ("clang --target=kite -mcrypto -mllvm", {}, [[]]),
        ("clang --target=kite -mcpu=kite32", {}, [["Either is true"]]),
    ],
)
def test_features_come_from_the_log(arguments, options, expected):
    assert assumptions("i32 = KiteISD::EITHER t1", arguments, **options) == expected


def test_the_triple_and_the_processor_choose_the_mode():
    node = "i64 = mul undef:i64, poison:i64"
    assert assumptions(node, "llc -mtriple=anything64 -mattr=+mul") == [[]]
    assert assumptions(node, "llc -mtriple=kite -mattr=+mul") == []
    assert assumptions(node, "llc -mattr=+mul -mcpu=kite32") == [["the HwMode is Kite64"]]
    assert assumptions(node, "llc", processor="kite64") == [[]]


def test_a_faulty_processor_is_named():
    with pytest.raises(BadQuestion, match="the processor `faulty` has an error"):
        crash("i32 = mul t1, t1", "llc -mcpu=faulty")


def test_notes_say_what_was_taken_and_what_was_not():
    assert crash("i32 = mul t1, t1", "llc -mtriple=k -mattr=+mul,+wings").feature_notes == [
        "The features are those of -mtriple=k -mcpu=generic -mattr=+mul. The attributes of a function can change them.",
        "These sources do not know the log's +wings.",
    ]


def test_a_log_of_another_target_is_pointed_out():
    assert (
        crash("i32 = OtherISD::X t1", "llc").warning == "The log seems to be of Other, but these sources are of Kite."
    )
    assert crash("i32 = KiteISD::X t1", "llc").warning == ""


@pytest.mark.parametrize(
    ("name", "instructions"),
    [("BSWAP", ["OWNSWAP"]), ("bswap", ["LUCKY", "SWAP"]), ("GAMBLE", ["GAMBLE"]), ("BUILD_VECTOR", [])],
)
def test_a_target_may_print_its_nodes_without_their_namespace(name, instructions):
    assert [each.at.instruction for each in failing(f"i32 = {name} t1").candidates] == instructions
