import pytest
from hypothesis import given
from hypothesis import strategies as st

from td_lsp.base.text import SourceText, decode
from td_lsp.isel.debugger.errors import BadQuestion
from td_lsp.isel.debugger.logs.memory import access_of
from td_lsp.isel.debugger.logs.reader import read_log
from tests.isel.debugger import samples
from tests.support.generated import seeded


def read(text):
    return read_log(SourceText("test.log", text))


def nodes_of(text):
    return {node.id: node for node in read(text).pick()[0].nodes}


def problems_of(text):
    source = SourceText("test.log", text)
    return [(text[each.span.start : each.span.end], each.message) for each in read_log(source).problems]


def gist(log):
    return [(dag.stage, str(dag)) for dag in log.dags], log.problems


def test_a_whole_log_has_its_stages_and_no_nodes_from_the_trace():
    log = read(samples.WHOLE_LOG)
    assert [dag.stage for dag in log.dags] == ["initial", "optimized-legalized", "selected"]
    assert not log.problems
    assert "t14" not in {node.id for node in log.dags[0].nodes}
    assert [dag.stage for dag in log.pick()] == ["optimized-legalized"]


def test_each_block_is_picked_and_a_failure_comes_first():
    log = read(samples.WHOLE_LOG + samples.WHOLE_LOG.replace("%bb.0", "%bb.1") + samples.FAILURE)
    assert [dag.block for dag in log.pick()] == ["twist", "%bb.0 'sum:entry'", "%bb.1 'sum:entry'"]
    assert [dag.block for dag in log.pick("initial", "bb.1")] == ["%bb.1 'sum:entry'"]
    with pytest.raises(BadQuestion, match="it has initial, optimized-legalized"):
        log.pick("combined")
    with pytest.raises(BadQuestion, match="no block `bb9`"):
        log.pick(block="bb9")


def test_results_chains_glue_flags_and_shared_leaves():
    nodes = nodes_of(samples.WHOLE_LOG)
    assert [operand.type for operand in nodes["t12"].operands] == ["ch", "i32", "glue"]
    assert nodes["t11"].operands[0] == (nodes["t6"], 1)
    assert nodes["t11"].operands[1].node is nodes["t12"].operands[1].node
    assert nodes["t9"].flags == ("nuw", "nsw")
    assert len(nodes["t9"].operands) == 2


def test_a_failure_has_its_node_as_the_only_root():
    log = read(samples.FAILURE)
    [dag] = log.dags
    assert not log.problems
    assert not dag.shows_all_uses
    assert [root.name for root in dag.roots()] == ["KiteISD::TWIST"]
    assert dag.nodes[-1].operands[0].node.operands[0].type == "ch"


def test_the_short_form_for_intrinsics():
    [node] = read(samples.INTRINSIC_FAILURE).dags[0].nodes
    assert (node.name, node.is_open) == ("llvm.kite.twist", True)


def test_details_may_hold_commas_brackets_and_quotes():
    nodes = nodes_of(samples.ODD_NODES)
    assert not read(samples.ODD_NODES).problems
    counts = [len(nodes[f"t{number}"].operands) for number in range(12)]
    assert counts == [0, 2, 2, 3, 3, 3, 1, 4, 2, 2, 4, 2]
    assert nodes["t3"].operands[1].node.types == ("i32", "i32")
    assert nodes["t5"].operands[1].node.details == "'odd, name' [TF=1]"
    assert [nodes[name].divergent for name in ("t1", "t2", "t3")] == [False, True, False]


def test_memory_operands():
    nodes = nodes_of(samples.ODD_NODES)
    store, swap, load = (
        access_of(nodes["t7"]),
        access_of(nodes["t10"]),
        access_of(nodes_of(samples.FAILURE)["0x55aa02"]),
    )
    assert (store.conversion, store.converted_type, store.indexing) == ("trunc", "i16", "post-inc")
    assert (store.bits, store.alignment, store.address_space) == (16, 2, 3)
    assert swap.orderings == ("acq_rel", "acquire")
    assert ("volatile" in load.words, load.alignment, load.conversion) == (True, 2, "sext")
    assert access_of(nodes["t1"]).words is None


def test_a_trace_alone_gives_its_nodes():
    assert list(nodes_of("ISEL: Starting selection on root node: t5: i32 = ctpop Constant:i32<1>\n"))[-1] == "t5"


def test_snippets_with_the_same_ids_are_two_dags():
    assert len(read("t1: i32 = undef\n\nt1: i64 = undef\n").dags) == 2


@pytest.mark.parametrize(
    "dress",
    [
        "> > {}",
        '"{}"',
        "// {}",
        "2031-04-05T10:11:12.1234567Z {}",
        "[10:11:12] [build] {}",
        "Apr  5 10:11:12 box llc[77]: {}",
        "\x1b[0;1;31m{}\x1b[0m",
        "^[[1m{}^[[0m",
        "{}\r",
        "{}  \n",
        "\t{}",
    ],
)
@pytest.mark.parametrize("sample", samples.ALL, ids=range(len(samples.ALL)))
def test_pasted_logs_read_as_clean_ones(sample, dress):
    dressed = "".join(dress.format(line) + "\n" for line in sample.splitlines())
    assert gist(read(dressed)) == gist(read(sample))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "latin-1", "gbk"])
def test_encodings(encoding):
    data = ("=== é\n" + samples.FAILURE).encode(encoding)
    assert gist(read_log(decode("test.log", data))) == gist(read(samples.FAILURE))


@pytest.mark.parametrize(
    ("line", "culprit", "words"),
    [
        ("t2: i32 = add t1, 7", "7", "expected an operand"),
        ("\x1b[1mt2: i32 = \x1b[0madd t1, Constant:i32<7", "<", "never closed"),
        ("t2 i32 = add t1, t1", "t2 i32 = add t1, t1", "expected a node"),
        ("t2: i32 = add t1, t1:3", "t1:3", "no result 3"),
        ("t2: i32 = add t1, t8", "t8", "not defined"),
        ("t2: i32 = add t1, t2", "t2", "depends on itself"),
        ("t1: i64 = undef", "t1", "already defined on line 1"),
    ],
)
def test_a_faulty_line_is_located_and_the_rest_is_read(line, culprit, words):
    text = f"t1: i32 = ctpop Constant:i32<1>\n{line}\nt3: i32 = bswap t1\n"
    [(found, message)] = problems_of(text)
    assert found == culprit
    assert words in message
    assert nodes_of(text)["t3"].operands[0].node.name == "ctpop"


def test_a_lost_line_leaves_an_unknown_node_without_more_complaints():
    text = samples.WHOLE_LOG.replace("t14: i32 = shl t6, Constant:i32<2>\n    t9", "t14: i32 = shl t6,\n    t9")
    assert len(problems_of(text)) == 1
    assert nodes_of(text)["t14"].name == ""
    assert not read(text).pick()[0].shows_all_uses


def test_text_inside_a_dump_is_reported():
    text = samples.FAILURE.replace("  0x55aa06", "warning from elsewhere\n  0x55aa06")
    assert [found for found, _ in problems_of(text)] == ["warning from elsewhere"]


def test_a_long_chain_needs_no_deep_recursion():
    lines = [f"t{number}: i32 = bswap t{number - 1}" for number in range(3000, 0, -1)]
    assert len(nodes_of("\n".join([*lines, "t0: i32 = undef"]))) == 3001


@seeded(60)
@given(st.sampled_from(samples.ALL), st.integers(0, 1500), st.integers(0, 30), st.text(max_size=8))
def test_any_damage_gives_a_dag_or_a_message(sample, start, length, filler):
    log = read(sample[:start] + filler + sample[start + length :])
    assert log.dags or log.problems
