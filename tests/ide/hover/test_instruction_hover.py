"""Hover on an instruction."""

from dataclasses import replace

from td_lsp.ide.hover.instructions import instruction_hover
from tests.support.marked import KITE
from tests.support.snapshots import snapshot_of


def hover(text):
    section = instruction_hover(*snapshot_of(KITE + text).at())
    return section and section.markdown


def test_the_server_shows_operands_flags_and_patterns(editor):
    shown = editor.show(KITE + "def : Pat<(sdiv GPR:$a, GPR:$b), (M|AC $a, $a, $b)>;").hover()
    assert "- in `GPR:$sum`: i32 in the default HwMode and i64 in HwMode Kite64; tied to `$rd`" in shown
    assert "`mayLoad = 0`, `mayStore = 0`, `hasSideEffects = 0` (stated)" in shown
    assert "`(sdiv GPR:$a, GPR:$b)` at Main.td:2" in shown
    assert "if `HasMul`" in shown


def test_flags_say_where_they_come_from():
    shown = hover("defvar used = LO|AD;")
    assert "`mayLoad = 1`, `mayStore = 0`, `hasSideEffects = 0` (inferred from its pattern)" in shown
    assert "made of `GPR:$base`" in shown
    new = 'def |NEW : KiteInst<(outs GPR:$rd), (ins GPR:$rs), "">;\n'
    assert "`hasSideEffects = 1` (guessed" in hover(new)
    assert "No pattern selects it." in hover(new)
    assert "(inferred from the pattern at Main.td:3)" in hover(new + "def : Pat<(bswap GPR:$a), (NEW $a)>;")


def test_implicit_registers_and_defaults():
    assert "Also writes `FLAGS`." in hover("defvar used = |CMP;")
    assert "`rounding:$mode`: i32; has a default" in hover("defvar used = |FADD;")


def test_generic_text_stands_for_its_instances():
    shown = hover('multiclass Unary { def |r : KiteInst<(outs), (ins), "">; } defm A : Unary; defm B : Unary;')
    assert "`Ar` (this text also stands for `Br`)" in shown
    shown = hover("class Same<SDNode op, Instruction to> : Pat<(op GPR:$a), (|to $a, $a)>; def : Same<bswap, ANDN>;")
    assert "**Instruction** `ANDN`" in shown


def test_other_names_and_faulty_instructions_have_none():
    assert hover("defvar used = |GPR;") is None
    assert hover("class Holder<int MAC> { int Value = |MAC; }") is None
    assert hover('def |BAD : KiteInst<(outs GPR), (ins), "">;') is None


def test_it_claims_nothing_about_patterns_that_are_not_checked_yet():
    snapshot, path, offset = snapshot_of(KITE + 'def |NEW : KiteInst<(outs), (ins), "">;').at()
    shown = instruction_hover(replace(snapshot, is_checked=lambda: False), path, offset).markdown
    assert "None of the patterns checked so far" in shown
    assert "guessed" not in shown
