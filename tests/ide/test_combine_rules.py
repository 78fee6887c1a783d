import pytest

from td_lsp.ide.completion.proposals import complete
from td_lsp.ide.completion.signature_help import signature_at
from td_lsp.ide.hover.combines import combine_hover
from td_lsp.ide.navigation.definition import definitions
from tests.support.marked import KITE
from tests.support.snapshots import snapshot_of

PRELUDE = f"""{KITE}
include "llvm/Target/GlobalISel/Combine.td"
def count : GIDefMatchData<"unsigned">;
def same : GICombinePatFrag<(outs root:$out), (ins $in), [(pattern (COPY $out, $in))]>;
"""
RULE = (
    "def fold : GICombineRule<(defs root:$sum), (match (ADDrr $sum, $left, i32:$right):$add, (SUBrr $left, $x, $y)), "
    "(apply (COPY i64:$new, $x), (COPY $sum, $new))>;"
)
WITH_CODE = (
    "def fold : GICombineRule<(defs root:$sum, count:$uses), "
    "(match (same $sum, $value):$copy, [{ return f(${value}, ${uses}); }]), (apply [{ g(${copy}); }])>;"
)
FRAGMENT = (
    "def either : GICombinePatFrag<(outs root:$out), (ins gi_imm:$by), "
    "[(pattern (ADDrr $out, $own, $by)), (pattern (SUBrr $out, $by, $own), (COPY $own, $far))]>;"
)


def marked_at(text, *places):
    """Each place is a piece of the text with a mark in it."""
    for place in places:
        assert place.replace("|", "") in text
        text = text.replace(place.replace("|", ""), place, 1)
    return snapshot_of(PRELUDE + text)


def at_cursor(text):
    snapshot, path, offset = snapshot_of(PRELUDE + text).at()
    return snapshot, snapshot.files.read(path), offset


@pytest.mark.parametrize(
    ("text", "place", "parts"),
    [
        (RULE, "root:$s|um", ["A result of the matched `ADDrr`. `COPY` replaces it. It is the root"]),
        (RULE, "$l|eft, i32", ["A result of the matched `SUBrr`.", "Here it is `$rs1` of `ADDrr`."]),
        (RULE, "$r|ight", ["i32:$right", "A live-in, which the matched `ADDrr` reads."]),
        (RULE, "$a|dd", ["The instruction of the matched `ADDrr`"]),
        (RULE, "$sum, $n|ew", ["i64:$new", "A new register, defined by the applied `COPY`."]),
        (RULE, "(SUB|rr", ["(SUBrr $rd, $rs1, $rs2)", "Defines `$rd`."]),
        (RULE.replace("SUBrr", "G_SUB"), "(G_S|UB", ["`$result`, `$left`, `$right` have one type."]),
        (RULE.replace("COPY i64:$new, $x", "G_ADD $new, $x, $y"), "$sum, $n|ew", ["GITypeOf<$x>:$new"]),
        (WITH_CODE, "${u|ses}", ["a C++ variable of type `unsigned`"]),
        (WITH_CODE, "${v|alue}", ["A live-in, which the matched `same` reads."]),
        (WITH_CODE, "(sa|me", ["(same $out, $in)"]),
        (FRAGMENT, "$own, $b|y", ["An input of the fragment, as `gi_imm`."]),
        (FRAGMENT, "$out, $o|wn", ["A live-in"]),
        (FRAGMENT, "$by, $o|wn", ["A result of the matched `COPY`."]),
    ],
)
def test_hover(text, place, parts):
    markdown = combine_hover(*marked_at(text, place).at()).markdown
    assert all(part in markdown for part in parts), markdown


def test_a_faulty_rule_still_has_its_hover_and_a_pattern_gets_none():
    faulty = RULE.replace("(SUBrr $left, $x, $y)", "(SUBrr $left), (add $x)")
    assert "matched `SUBrr`" in combine_hover(*marked_at(faulty, "$l|eft, i32").at()).markdown
    assert combine_hover(*snapshot_of(PRELUDE + "def : Pat<(not GPR:$|a), (COPY $a)>;").at()) is None


@pytest.mark.parametrize(
    ("text", "use", "definition"),
    [
        (RULE, "root:$s|um", "(ADDrr $|sum"),
        (RULE, "$l|eft, i32", "(SUBrr $|left"),
        (RULE, "$new, $|x", "$left, $|x"),
        (RULE, "$sum, $n|ew", "i64:$|new"),
        (WITH_CODE, "${u|ses}", "count:$|uses"),
        (WITH_CODE, "${c|opy}", "):$|copy"),
        (FRAGMENT, "$own, $b|y", "gi_imm:$|by"),
        (FRAGMENT, "$by, $o|wn", "(COPY $|own"),
    ],
)
def test_definition(text, use, definition):
    [wanted] = marked_at(text, definition).offsets
    assert [place.start for place in definitions(*marked_at(text, use).at())] == [wanted]


@pytest.mark.parametrize(
    ("arguments", "wanted", "unwanted"),
    [
        ("(|", "defs match", "ADDrr add"),
        ("(defs root:$d, |", "count root", "ADDrr i32"),
        ("(defs root:$d), (match (|", "G_ADD COPY same wip_match_opcode int_kite_clamp", "add GIReplaceReg"),
        ("(defs root:$d), (match (ADDr|", "ADDrr", "add"),
        ("(defs root:$d), (match (COPY $d, $s)), (apply (|", "COPY GIReplaceReg", "same wip_match_opcode"),
        ("(defs root:$d), (match (wip_match_opcode |", "COPY", "i32"),
        ("(defs root:$d), (match (COPY $d, $source)), (apply (COPY $d, |", "$source i32", "GPR"),
        ("(defs root:$d, count:$n), (match (COPY $d, $s):$m), (apply [{ f(${|}); }])>;", "d s m n", "COPY $d"),
        (
            "(defs root:$d), (match (COPY $d, $source), [{ return ${so|; }]), (apply (COPY i8:$sole, $d))>;",
            "source",
            "sole",
        ),
    ],
)
def test_completion(arguments, wanted, unwanted):
    labels = set(complete(*at_cursor(f"def fold : GICombineRule<{arguments}")).items)
    assert labels >= set(wanted.split()) and labels.isdisjoint(unwanted.split()), labels


def test_signature_help_counts_the_results():
    signature = signature_at(*at_cursor("def fold : GICombineRule<(defs root:$d), (match (ADDrr $d, |"))
    assert (signature.parameters, signature.active) == (["$rd", "$rs1", "$rs2"], 1)
