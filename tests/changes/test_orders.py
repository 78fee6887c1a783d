"""Two defs that change places are a change in meaning just where the reference then generates something else."""

import json
import re

import pytest

from td_lsp.cli.main import run
from td_lsp.workspace.session import Session
from tests.changes.test_comparison import compared, lines_of
from tests.support.marked import INCLUDE_DIRS, KITE
from tests.support.reference import Verdict, run_tblgen
from tests.support.snapshots import MAIN, PROJECT

ALIAS = 'def : InstAlias<"%s $d, $s", (%s GPR:$d, GPR:$s, X0)%s>;\n'
ANY_REGISTER = 'def : InstAlias<"y $d, $s, $t", (ADDrr GPR:$d, GPR:$s, GPR:$t)>;\n'
FEATURE = 'def F{0} : SubtargetFeature<"{0}", "{0}", "true", "">;\n'
FEATURE += 'def {0} : Predicate<"{0}">, AssemblerPredicate<(all_of F{0})>;\n'
FEATURES = FEATURE.format("P") + FEATURE.format("Q")
MNEMONIC = 'let Predicates = [%s] in def : MnemonicAlias<"%s", "%s">;\n'
COMPRESS = "def : CompressPat<(%s GPR:$rd, GPR:$rs, %s), (MOVEshort GPR:$rd, GPR:$rs)>;\n"
PAT = "let Predicates = [%s] in def : Pat<(i32 (%s GPR:$a, (i32 GPR:$b))), %s>;\n"
ONCE, TWICE = "(SHRrr GPR:$a, GPR:$b)", "(SHRrr (SHRrr GPR:$a, GPR:$b), GPR:$b)"
TAGS = (
    'class Tag<string n> { string N = n; }\ndef Tags : GenericEnum { let FilterClass = "Tag"; let NameField = "N"; }\n'
)
ROWS = 'class Row<int v> { bits<8> K = 0; bits<8> V = v; }\ndef Rows : GenericTable { let FilterClass = "Row"; '
ROWS += 'let Fields = ["K", "V"]; let PrimaryKey = ["K"]; let PrimaryKeyName = "row"; }\n'
PLACED = 'def %s : KiteInst<(outs GPR:$d), (ins GPR:$s), "mov $d, $s"> { bit HasPositionOrder = %d; }\n'
MATCHER, WRITER = "-gen-asm-matcher", "-gen-asm-writer"


@pytest.fixture(scope="module")
def kite():
    return Session(PROJECT, None, {MAIN: KITE})


def generated(text, flag):
    done = run_tblgen(text, flag)
    assert done.verdict is Verdict.ACCEPTED, done.messages
    return re.sub(r"anonymous_\d+|\.td:\d+", "", done.output)


@pytest.mark.parametrize(
    ("setup", "first", "second", "flag", "decision"),
    [
        ("", ALIAS % ("x", "ADDrr", ""), ALIAS % ("x", "SUBrr", ""), MATCHER, "alias the assembler"),
        ("", ALIAS % ("x", "ADDrr", ""), ALIAS % ("y", "SUBrr", ""), MATCHER, None),
        ("", ALIAS % ("x", "ADDrr", ""), ANY_REGISTER, WRITER, "alias the printer"),
        ("", ALIAS % ("x", "ADDrr", ""), ANY_REGISTER.replace(")>", "), 2>"), WRITER, None),
        ("", ALIAS % ("x", "ADDrr", ", 0"), ANY_REGISTER.replace(")>", "), 0>"), WRITER, None),
        (FEATURES, MNEMONIC % ("P", "x", "add"), MNEMONIC % ("Q", "x", "sub"), MATCHER, "alias the assembler"),
        (FEATURES, MNEMONIC % ("P", "x", "add"), MNEMONIC % ("Q", "y", "sub"), MATCHER, None),
        ("", COMPRESS % ("ORrr", "X0"), COMPRESS % ("ORrr", "GPR:$rs"), "-gen-compress-inst-emitter", "compression"),
        (
            "",
            "def : GINodeEquiv<G_MUL, add>;\n",
            "def : GINodeEquiv<G_SUB, add>;\n",
            "-gen-global-isel",
            "GlobalISel takes",
        ),
        (FEATURES, PAT % ("P", "sra", ONCE), PAT % ("Q", "sra", TWICE), "-gen-global-isel", "GlobalISel and FastISel"),
        (FEATURES, PAT % ("P", "sra", ONCE), PAT % ("Q", "smin", TWICE), "-gen-fast-isel", None),
        (TAGS, 'def : Tag<"A">;\n', 'def : Tag<"B">;\n', "-gen-searchable-tables", None),
        (ROWS, "def : Row<1>;\n", "def : Row<2>;\n", "-gen-searchable-tables", None),
        ("", PLACED % ("A", 1), PLACED % ("B", 1), MATCHER, "instruction the assembler"),
        ("", PLACED % ("A", 0), PLACED % ("B", 0), MATCHER, None),
    ],
)
def test_a_swap_counts_where_it_changes_the_output(kite, setup, first, second, flag, decision):
    old, new = KITE + setup + first + second, KITE + setup + second + first
    assert (generated(old, flag) != generated(new, flag)) == bool(decision)
    comparison = compared(old, new, kite)
    assert [decision in change.decision for change in comparison.order] == ([True] if decision else [])
    assert comparison.is_same == (decision is None)


def test_a_multiclass_that_moves_takes_its_first_anonymous_def_along(kite):
    multiclass, plain = "multiclass M { %s }\n" % (ALIAS % ("x", "ADDrr", "")), ALIAS % ("x", "SUBrr", "")
    old, new = KITE + multiclass + plain + "defm : M;", KITE + plain + multiclass + "defm : M;"
    assert generated(old, MATCHER) != generated(new, MATCHER)
    assert len(compared(old, new, kite).order) == 1


def test_a_refactor_that_keeps_the_order_changes_nothing(kite):
    old = ALIAS % ("x", "ADDrr", "") + ALIAS % ("x", "SUBrr", "")
    new = "foreach op = [ADDrr, SUBrr] in " + ALIAS % ("x", "op", "")
    assert compared(KITE + old, KITE + new, kite).is_same
    assert compared(KITE + old, KITE + new.replace("ADDrr, SUBrr", "SUBrr, ADDrr"), kite).order


def test_the_order_of_a_selector_that_the_build_lacks_does_not_count(kite):
    first, second = PAT % ("P", "sra", ONCE), PAT % ("Q", "sra", TWICE)
    old, new = KITE + FEATURES + first + second, KITE + FEATURES + second + first
    assert compared(old, new, kite, flags=["-gen-dag-isel"]).is_same


def test_one_that_passes_many_is_one_entry(kite):
    many, one = "foreach n = 1...50 in " + ALIAS % ('x" # n # "', "ADDrr", ""), ALIAS % ("y", "ADDrr", "")
    assert lines_of(compared(KITE + many + one, KITE + one + many, kite)) == [
        "Order: 50 changed.",
        "",
        "@@ Main.td:2",
        "+ anonymous InstAlias now comes before anonymous InstAlias at Main.td:3 and 49 more",
        "  That decides which alias the printer tries first.",
    ]


def test_the_command_line_reports_it(tmp_path, capsys, monkeypatch):
    monkeypatch.setenv("TD_LSP_CACHE_DIR", str(tmp_path))
    aliases = [ALIAS % ("x", "ADDrr", ""), ALIAS % ("x", "SUBrr", "")]
    for folder, lines in (("old", aliases), ("new", aliases[::-1])):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "Root.td").write_text(KITE + "".join(lines))
    options = ["--against", str(tmp_path / "old"), "--exit-code", "--format", "json"]
    assert run(["diff", str(tmp_path / "new/Root.td"), *options, *(f"-I{folder}" for folder in INCLUDE_DIRS)]) == 1
    [change] = json.loads(capsys.readouterr().out)["order"]
    assert (change["first"]["line"], change["second"]["line"], change["first"]["name"]) == (2, 3, None)
