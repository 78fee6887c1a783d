"""Hovers that compute, and navigation through the same sets of names."""

from td_lsp.ide.hover.facts import facts_hover
from td_lsp.ide.navigation.definition import definitions
from td_lsp.ide.navigation.references import references
from tests.support.marked import KITE
from tests.support.snapshots import snapshot_of

OVERRIDE = 'let SchedModel = KiteModel in def : InstRW<[WriteALU], (instr|egex "^SH|[LR]rr", "^LUI")>;\n'


def hover(text, mark=0):
    section = facts_hover(*snapshot_of(KITE + text).at(mark))
    return section and section.markdown


def texts(locations):
    return [each.source.text[each.start : each.end] for each in locations]


def test_a_register_class():
    assert hover("defvar used = |GPR;").splitlines() == [
        "**Register class** `GPR`: 16 registers",
        "",
        "- `X0...X15`",
        "- Types: `XLenVT`",
        "- Size: 32 bits in DefaultMode, 64 bits in Kite64",
    ]
    assert "`X0_X1`, `X2_X3`" in hover("def |Pair : RegisterOperand<GPRPair>;")
    assert hover('def |Bad : RegisterClass<"Kite", [i32], 32, (add ADDrr)>;') is None


def test_a_feature():
    shown = hover("defvar used = |FeatureFloat;")
    assert shown.startswith("**Feature** `+float`: Floating-point unit")
    assert "- Implies `+mul`\n- On 1 of 2 processors: `kite64`" in shown
    assert "- Implied by `+float`" in hover("defvar used = |FeatureMul;")


def test_a_predicate_is_judged_on_each_processor():
    assert "- Implies `+mul`\n- On 1 of 2 processors: `kite64`" in hover("defvar used = |HasFloat;")
    shown = hover('def |Soft : Predicate<"!Subtarget->hasFloat()">;')
    assert "`kite32`" in shown and "Implies" not in shown
    assert "leaves it open on `kite64`" in hover('def |Odd : Predicate<"Subtarget->hasMul() && odd()">;')
    assert hover('def |Small : Predicate<"optForSize()">;') is None


def test_a_write_and_a_read():
    text = """
    def Slow : SchedMachineModel { let CompleteModel = false; }
    def : ProcessorModel<"slow", Slow, []>;
    let SchedModel = Slow in {
      def Port : ProcResource<1>;
      def : WriteRes<|WriteALU, [Port]> { let Latency = 4; let ReleaseAtCycles = [2]; let NumMicroOps = 2; }
      def : ReadAdvance<|ReadALU, 1, [WriteALU]>;
    }
    """
    assert hover(text) == "- `KiteModel`: latency 1, KiteALU\n- `Slow`: latency 4, Port for 2 cycles, 2 micro-ops"
    assert hover(text, 1) == "- `KiteModel`: advance 0\n- `Slow`: advance 1 after `WriteALU`"


def test_an_instregex_and_one_of_its_strings():
    assert hover(OVERRIDE) == "Matches 3 instructions: `SHLrr`, `SHRrr` and `LUI`"
    assert hover(OVERRIDE, 1) == "Matches 2 instructions: `SHLrr` and `SHRrr`"
    assert texts(definitions(*snapshot_of(KITE + OVERRIDE).at(1))) == ["SHL", "SHR"]


def test_a_computed_instregex():
    text = 'foreach name = ["AND", "XOR"] in let SchedModel = KiteModel in def : InstRW<[], (instregex name # "r|i")>;'
    assert hover(text) == "Matches 2 instructions: `ANDri` and `XORri`"


def test_a_sequence():
    text = 'def Low : RegisterClass<"Kite", [i32], 32, (add (sequence "X|%u", 1, 3), X9)>;'
    assert hover(text) == "Matches 3 defs: `X1...X3`"
    assert texts(definitions(*snapshot_of(KITE + text).at())) == ["X#n"]


def test_references_include_the_sets_that_match():
    marked = snapshot_of(KITE + "defvar used = [|LOADB]; defvar also = |F7;")
    assert '"^LOADB?$"' in texts(each.location for each in references(*marked.at(0)))
    assert '(sequence "F%u", 0, 7)' in texts(each.location for each in references(*marked.at(1)))


def test_an_operation_of_mlir_shows_its_own_words_as_text():
    text = """
    class Op { string summary = ""; string description = ""; }
    def |AddOp : Op {
      let summary = "adds *two* values";
      let description = [{
        See [this](x).
          %0 = add %a, %b
      }];
    }
    """
    shown = facts_hover(*snapshot_of(text).at()).markdown
    assert shown == "**adds \\*two\\* values**\n\n```text\nSee [this](x).\n  %0 = add %a, %b\n```"
