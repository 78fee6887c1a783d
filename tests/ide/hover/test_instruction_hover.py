"""Hover on an instruction."""

from dataclasses import replace

from td_lsp.ide.hover.instructions import instruction_hover
from td_lsp.ide.hover.scheduling import NOT_READY
from td_lsp.workspace.session import Session
from tests.support.marked import KITE
from tests.support.snapshots import MAIN, PROJECT, snapshot_of


def hover(text):
    section = instruction_hover(*snapshot_of(KITE + text).at())
    return section and section.markdown


def test_the_server_shows_operands_flags_and_patterns(editor):
    shown = editor.show(KITE + "def : Pat<(sdiv GPR:$a, GPR:$b), (M|AC $a, $a, $b)>;").hover()
    assert "- In: `GPR:$sum` (XLenVT; tied to `$rd`), `GPR:$rs1`, `GPR:$rs2` (XLenVT)." in shown
    assert "`mayLoad = 0`, `mayStore = 0`, `hasSideEffects = 0` (stated)" in shown
    assert "`(sdiv GPR:$a, GPR:$b)` at Main.td:2" in shown
    assert "if `HasMul`" in shown
    assert shown.startswith("**Instruction** `MAC`: `mac $rd, $rs1, $rs2`, 4 bytes\n")
    assert "- Latency 3 on `KiteModel` (KiteALU)" in shown and "|  rs2  |" in shown
    assert len(shown.splitlines()) <= 20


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
    assert "`rounding:$mode` (i32; has a default)" in hover("defvar used = |FADD;")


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


def test_it_names_the_features_that_it_needs():
    text = """
    def Wide : Predicate<"wide">, AssemblerPredicate<(all_of Feature64Bit, (any_of FeatureMul, (not FeatureFloat)))>;
    def |NEW : KiteInst<(outs), (ins), "new">, Requires<[Wide, HasMul]>;
    """
    assert "- Needs `Wide` (`+64bit` and (`+mul` or not `+float`)) and `HasMul`" in hover(text)


def test_every_alternative_of_a_fragment_shows():
    text = """
    def rotate : PatFrags<(ops node:$a, node:$b), [(rotl $a, $b), (rotr $a, $b), (sra $b, $a)]>;
    def |NEW : RegReg<0xf0, "new", rotate>;
    """
    assert "Selected by `(rotl|rotr GPR:$rs1, GPR:$rs2)` or `(sra GPR:$rs2, GPR:$rs1)` at" in hover(text)


def test_an_inner_step_is_not_said_to_be_selected():
    text = """
    let hasSideEffects = false in def |NEW : KiteInst<(outs GPR:$rd), (ins GPR:$rs), "">;
    def : Pat<(bswap GPR:$a), (SUBrr (NEW $a), $a)>;
    """
    shown = hover(text)
    assert "An inner step in the pattern of `bswap` at Main.td:" in shown and "Selected by" not in shown


def test_many_patterns_and_models_still_fit():
    text = """
    foreach n = 2...30 in def : Pat<(sra GPR:$a, (XLenVT n)), (ADDri $a, n)>;
    foreach n = 2...9 in {
      def Model#n : SchedMachineModel { let CompleteModel = false; }
      def : ProcessorModel<"p"#n, !cast<SchedMachineModel>("Model"#n), []>;
      let SchedModel = !cast<SchedMachineModel>("Model"#n), Latency = n in def : WriteRes<WriteALU, []>;
    }
    defvar used = |ADDri;
    """
    shown = hover(text)
    assert len(shown.splitlines()) <= 20
    assert "more patterns" in shown and "latency 9 on `Model9`" in shown


def test_it_does_not_wait_for_a_large_model():
    text = "foreach n = 1...1500 in let SchedModel = KiteModel in def : InstRW<[], (instrs LUI)>;\ndefvar used = MAC;"
    session = Session(PROJECT, None, {MAIN: KITE + text})
    while not session.checker.is_settled:
        session.checker.step()
    assert NOT_READY in instruction_hover(session.snapshot(), MAIN, len(KITE + text) - 2).markdown
