import json
import shutil

import pytest
from pygls.exceptions import JsonRpcException

from td_lsp.cli.main import run
from tests.isel.debugger import samples
from tests.isel.debugger.kite import INPUTS
from tests.support.marked import INCLUDE_DIRS, KITE

ROOT = [str(INCLUDE_DIRS[0] / "Kite.td"), *(f"-I{folder}" for folder in INCLUDE_DIRS)]
MULTIPLY = INPUTS + "t9: i32 = mul t1, t2\n"


@pytest.fixture
def td_lsp(tmp_path, monkeypatch, capfd):
    """Runs a command with the text saved as `dag.log`."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TD_LSP_CACHE_DIR", str(tmp_path / "cache"))

    def command(*words, log=MULTIPLY):
        (tmp_path / "dag.log").write_text(log, encoding="utf-8")
        return run(words), *capfd.readouterr()

    return command


def test_select_as_json(td_lsp):
    status, output, _ = td_lsp("select", *ROOT, "--dag", "dag.log", "--features=+mul", "--format", "json")
    first = json.loads(output)["nodes"][0]
    [candidate] = first["candidates"]
    assert (status, first["id"], candidate["instruction"], candidate["assumes"]) == (0, "t9", "MULrr", [])
    with open(candidate["file"], encoding="utf-8") as source:
        assert source.readlines()[candidate["line"] - 1].startswith("def MULrr")


def test_select_as_text_goes_on_after_a_bad_line(td_lsp):
    words = ("select", *ROOT, "--dag", "dag.log", "--features=", "--trace", "--graph", "dag.dot")
    status, output, errors = td_lsp(*words, log=MULTIPLY + "t10: i32 = add t9, 7\n")
    assert status == 0
    assert "dag.log:5:20" in errors
    for words in ("failed: HasMul is false", "Selected DAG", "Initial Opcode index to", "hand-written Select()"):
        assert words in output
    with open("dag.dot", encoding="utf-8") as drawing:
        assert "no match" in drawing.read()


def test_select_leads_with_the_failing_node_and_its_cure(td_lsp):
    log = "Cannot select: 0x55aa10bac0: i32 = mul undef:i32, poison:i32\nProgram arguments: llc -mcpu=kite32\n"
    assert td_lsp("select", *ROOT, "--dag", "dag.log", "--node", "0xbac0", log=log)[1].splitlines()[:5] == [
        "== Kite: cannot-select",
        "",
        "0xbac0: i32 = mul undef:i32, poison:i32",
        "  no pattern matches these operands, types and features",
        "  help: add `-mattr=+mul` for MULrr",
    ]


def test_a_log_cannot_steer_a_ci_service(td_lsp):
    log = "t1: i32 = ctpop TargetExternalSymbol:i32'##[error]'\n::error::forged\n"
    for words in (("select", *ROOT, "--dag"), ("locate", *ROOT, "--log")):
        output = td_lsp(*words, "dag.log", log=log)[1]
        assert "# #[error]" in output
        assert "::error::" not in output


def test_why_not_by_name_or_by_line(td_lsp):
    by_name = td_lsp("select", *ROOT, "--dag", "dag.log", "--features=", "--why-not", "MULrr")
    assert "failed: HasMul is false" in by_name[1]
    place = next(word for word in by_name[1].replace(",", " ").split() if ".td:" in word)
    assert td_lsp("select", *ROOT, "--dag", "dag.log", "--features=", "--why-not", place) == by_name


@pytest.mark.parametrize(
    ("words", "status", "complaint"),
    [
        (("select", *ROOT, "--dag", "absent.log"), 2, "cannot read 'absent.log'"),
        (("select", *ROOT, "--dag", ROOT[0]), 1, "found no DAG"),
        (("select", *ROOT, "--dag", "dag.log", "--features=+nope"), 2, "no feature `nope`"),
        (("select", *ROOT, "--dag", "dag.log", "--mcpu=kite46"), 2, "no processor `kite46`: did you mean `kite64`"),
        (("select", *ROOT, "--dag", "dag.log", "--node", "t70"), 2, "no node `t70`"),
        (("graph", "dag.log", "--stage", "initial"), 1, "it has snippet"),
        (("locate", *ROOT), 2, "either indexes or --log"),
        (("locate", *ROOT, "999999"), 1, "can't be from this table"),
    ],
)
def test_refusals(td_lsp, words, status, complaint):
    found, _, errors = td_lsp(*words)
    assert found == status
    assert complaint in errors


def test_locate(td_lsp):
    status, output, _ = td_lsp("locate", *ROOT, "0")
    assert status == 0
    assert output.startswith("0: OPC_SwitchOpcode: choose among")
    assert "can't be from this table" in td_lsp("locate", *ROOT, "--log", "dag.log", log="Match failed at index 1")[2]


def test_graph_picks_a_stage(td_lsp):
    assert "|shl|t14|" in td_lsp("graph", "dag.log", log=samples.WHOLE_LOG)[1]
    assert "|SLLI|t14|" in td_lsp("graph", "dag.log", "--stage", "selected", log=samples.WHOLE_LOG)[1]


def test_svg_without_graphviz_says_so(td_lsp, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path / "nothing"))
    status, _, errors = td_lsp("graph", "dag.log", "-o", "dag.svg")
    assert (status, "Graphviz" in errors, (tmp_path / "dag.svg").exists()) == (1, True, False)


def test_the_server_explains_unsaved_patterns(editor):
    document = editor.show(KITE + "def : Pat<(|sra GPR:$a, uimm5:$n), (SHRri GPR:$a, uimm5:$n)>;\n")
    log = INPUTS + "t9: i32 = sra t1, Constant:i32<3>\nt10 = ?\n"

    explained = document.command("td-lsp.explainSelection", log=log, features=[], trace=True)
    assert (explained["target"], explained["root"], explained["warnings"]) == ("Kite", str(document.path), [])
    [candidate] = explained["nodes"][0]["candidates"]
    assert (candidate["instruction"], candidate["line"]) == ("SHRri", 2)
    assert explained["links"][0]["location"]["uri"] == document.uri
    assert [problem["line"] for problem in explained["problems"]] == [5]
    assert "|t9|SHRri|" in explained["dot"]
    assert (explained["svg"] is None) == (shutil.which("dot") is None)

    [verdict] = document.command("td-lsp.whyNotPattern", log=log.replace("<3>", "<32>"), features="")["verdicts"]
    assert (verdict["verdict"], "uimm5" in verdict["reason"]) == ("failed", True)

    assert "SHRri  Main.td:2" in document.command("td-lsp.locateIndex", indexes=[candidate["index"]])["text"]
    annotated = document.command("td-lsp.annotateLog", log="\n".join(explained["trace"]))
    assert (annotated["warnings"], annotated["links"][0]["location"]["uri"]) == ([], document.uri)

    assert "i32, i64 in Kite64" in document.command("td-lsp.drawPattern")["dot"]
    assert document.command("td-lsp.drawDag", log=samples.WHOLE_LOG, stage="initial")["stage"] == "initial"
    with pytest.raises(JsonRpcException, match="Found no DAG"):
        document.command("td-lsp.explainSelection", log="hello")


def test_the_target_is_chosen_from_the_log(editor):
    names = ("Sparc/Sparc", "RISCV/RISCV", "RISCV/RISCVInstrInfo", "PowerPC/PPC", "AMDGPU/AMDGPU", "AMDGPU/R600")
    uris = {name: editor.save(f"llvm/lib/Target/{name}.td", "").as_uri() for name in names}

    def target(log, *opened):
        uri = editor.command("td-lsp.targetOfLog", log=log, uris=[uris[name] for name in opened])["uri"]
        return uri and uri.rpartition("/")[2]

    assert target("t1: i64 = RISCVISD::CLMUL t2, t3", "Sparc/Sparc") == "RISCV.td"
    assert target("Cannot select: intrinsic %llvm.riscv.orc.b") == "RISCV.td"
    assert target("Program arguments: llc -mtriple=sparcv9", "RISCV/RISCV") == "Sparc.td"
    assert target("Running pass 'PowerPC DAG->DAG Pattern Instruction Selection'") == "PPC.td"
    assert target("Program arguments: llc -march=r600\nRunning pass 'AMDGPU Instruction Selection'") == "R600.td"
    assert target(MULTIPLY, "Sparc/Sparc", "RISCV/RISCV") == "Sparc.td"
    assert target(MULTIPLY) is None


def test_views_are_told_of_a_change_on_disk(editor):
    document = editor.show('include "Other.td"\n', Other="def A;\n")
    seen = len(editor.notifications)
    editor.save("Other.td", "def Another;\n")
    assert editor.wait_for("td-lsp/refresh", bool, seen) == {"roots": [str(document.path)]}


def test_a_faulty_mode_is_named_as_the_reason_for_no_drawing(editor):
    pattern = "def : |Pat<(sra GPR:$left, (XLenVT GPR:$right)), (SUBrr $left, $right)>;"
    document = editor.show(KITE + "def Faulty : HwMode<[Missing]>;\n" + pattern)
    with pytest.raises(JsonRpcException, match="HwMode of the target has an error"):
        document.command("td-lsp.drawPattern")
