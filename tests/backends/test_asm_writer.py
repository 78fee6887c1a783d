"""`-gen-asm-writer`. `|` marks where each error must start."""

import pytest

from tests.support.assembly import NEGATE, alias, instruction, tiny
from tests.support.backends import assert_accepted, assert_refused, errors_of
from tests.support.marked import KITE
from tests.support.reference import Verdict, run_tblgen

FLAG = "-gen-asm-writer"
FEATURES = 'def A : SubtargetFeature<"a", "A", "true", "">; def B : SubtargetFeature<"b", "B", "true", "">;'


def guarded(condition):
    predicate = f'def Has : Predicate<"x">, AssemblerPredicate<{condition}>;'
    return FEATURES + predicate + NEGATE + 'def : InstAlias<"n $d", (NEG G:$d, R0)>, Requires<[Has]>;'


REFUSED = [
    (instruction("op $d, |$b"), "unknown-assembly-operand", "does not have an operand named '$b'"),
    (instruction("op |${b:low}, |$c"), "unknown-assembly-operand", "'$b'"),
    (instruction("op |$base", "(ins (mem $base, $offset):$a)"), "unknown-assembly-operand", "'$base'"),
    (instruction("op |$ x"), "invalid-assembly-string", "Stray '$'"),
    (instruction("op |${a"), "invalid-assembly-string", "Reached end of string"),
    (instruction("op |${a.b}"), "invalid-assembly-string", "did not end with '}'"),
    (instruction("op |${a:}"), "invalid-assembly-string", "Bad operand modifier"),
    (instruction("op |\\\\q"), "invalid-assembly-string", "Non-supported escaped character"),
    (NEGATE + alias("n $d", "(|G G:$d)"), "invalid-alias-result", "should be an instruction"),
    (NEGATE + alias("n $d", "|(NEG G:$d)"), "invalid-alias-result", "not enough arguments"),
    (
        instruction("op $d, $a", "(ins number:$a)") + alias("n $d", "(OP G:$d, |0x80000000)"),
        "unprintable-alias",
        "int32_t",
    ),
    (guarded("(all_of A, |(any_of A, B))"), "invalid-assembler-predicate", "Invalid AssemblerCondDag"),
    (guarded("|(not A)"), "invalid-assembler-predicate", "Invalid AssemblerCondDag"),
    (guarded("|(all_of)"), "invalid-assembler-predicate", "Invalid AssemblerCondDag"),
    (
        'def Abi : RegAltNameIndex; let RegAltNameIndices = [Abi] in def |R9 : Register<"r9">;',
        "missing-alt-name",
        "missing alt name for 'Abi'",
    ),
]


@pytest.mark.parametrize(("text", "code", "words"), REFUSED)
def test_refuses(text, code, words):
    assert_refused(tiny(text), FLAG, code, words)


def test_accepts_their_neighbours():
    strings = ["op $$ ${:uid} ${a:low} \\\\{\\\\}", "op {$a|$missing}", "", "op\\n$d$a"]
    text = "".join(instruction(string, name=f"OP{number}") for number, string in enumerate(strings))
    text += guarded("(any_of A, (any_of (not A), B))") + 'def : InstAlias<"n", (NEG F0), 0>;'
    assert_accepted(tiny(text), FLAG)


def test_reads_the_side_of_its_own_writer():
    text = tiny(instruction("op {$a|$b}"), writers="[Writer, Second]")
    assert_accepted(text, FLAG)
    flags = FLAG + " -asmwriternum=1"
    assert [text[error.location.start : error.location.end] for error in errors_of(text, flags)] == ["$b"]
    assert run_tblgen(text, *flags.split()).verdict is Verdict.REJECTED


def test_needs_the_writer_that_is_asked_for():
    assert_refused(tiny("", writers="|[Writer]"), FLAG + " -asmwriternum=1", "invalid-target", "an AsmWriter #1")


def test_a_register_by_mode_needs_the_subtarget():
    text = "def Z : RegisterByHwMode<G, [DefaultMode], [R0]>;" + NEGATE + alias("n $d", "(NEG G:$d, |Z)")
    assert_refused(tiny(text, writers="[Second]"), FLAG, "unprintable-alias", "PassSubtarget", version=23)


def test_suggests_and_fixes_a_misspelt_name():
    text = KITE + 'def NEG : KiteInst<(outs GPR:$rd), (ins GPR:$source), "neg\\t$rd, |$suorce">;'
    [error] = assert_refused(text, FLAG, "unknown-assembly-operand")
    assert "source" in " ".join(error.notes)
    assert [edit.text for fix in error.fixes for edit in fix.edits] == ["source"]


def test_finds_the_name_in_the_literal_that_was_pasted():
    text = """
class Op<string name, string operands> : I<(outs G:$d), (ins G:$a), name # " " # operands>;
multiclass Both<string operands> { def _x : Op<"x", operands>; def _y : Op<"y", "$d, $a">; }
defm M : Both<"$d, |$b">;"""
    [error] = assert_refused(tiny(text), FLAG, "unknown-assembly-operand")
    assert not error.fixes


def test_conditions_of_24():
    assert_accepted(tiny(guarded("(none_of A, B)")), FLAG, 24)
    assert_refused(tiny(guarded("(any_of A, |(all_of A, B))")), FLAG, "invalid-assembler-predicate", version=24)
