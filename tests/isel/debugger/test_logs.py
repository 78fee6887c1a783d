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


@pytest.mark.parametrize(
    "location",
    [
        "t1.c:3:5",
        "t1.c:3",
        "0x1.c:3:5",
        "a, b/c.c:3:5",
        r"C:\Program Files (x86)\a.c:3:5",
        "my, dir (x/bob's t1.c:3:5 @[ my, dir (x/bob's t1.c:9 @[ <stdin>:1:1 ] ]",
    ],
)
@pytest.mark.parametrize("line", ["t5: ch = br t0, TargetExternalSymbol:i32'f', t0:1", "t5: i32 = FrameIndex<0>"])
def test_a_source_location_is_left_out(line, location):
    entry = "t0: ch,glue = EntryToken\n"
    assert gist(read(f"{entry}{line}, {location}\n")) == gist(read(f"{entry}{line}\n"))


def test_a_faulty_operand_is_not_taken_for_part_of_a_location():
    assert [found for found, _ in problems_of("t1: i32 = undef\nt2: i32 = select t1, 7, t1, a.c:3:5")] == ["7"]


@pytest.mark.parametrize("assembly", ["nop", "nop ; it's \"x\", (y\n\tli a0, 'x'\n\n\tt3: nop # a < b\n", "a\nb"])
def test_inline_assembly_may_hold_anything(assembly):
    log = read(
        "LLVM ERROR: Cannot select: t9: i32 = bswap t5, bob's.c:3:5\n"
        "  t5: i32,ch,glue = CopyFromReg t4, Register:i32 %2, t4:1\n"
        f"    t4: ch,glue = inlineasm t0, TargetExternalSymbol:i32'{assembly}', MDNode:ch<null>, t2, bob's.c:3:5\n"
        f"      t1: i32 = TargetExternalSymbol'{assembly}'\n"
        "      t2: i32 = TargetConstant<0>\n"
        "In function: f\n"
    )
    assert not log.problems
    [node] = [node for node in log.dags[0].nodes if node.name == "inlineasm"]
    assert [operand.node.id for operand in node.operands] == ["t0", "t1", "MDNode:ch<null>", "t2"]


def test_pointers_are_shortened_as_far_as_they_differ():
    log = "Cannot select: 0x55aa10bac0: i32 = bswap {0}\n  {0}: i32 = ctpop undef:i32\n"
    assert str(read(log.format("0x55aa10b740")).dags[0].nodes[-1]) == "0xbac0: i32 = bswap 0xb740"
    assert str(read(log.format("0x55aa20bac0")).dags[0].nodes[-1]) == "0x10bac0: i32 = bswap 0x20bac0"


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("llc -mtriple=kite64-linux -mcpu=big -mattr=+a,-b x.ll", ("kite64", "big", ("+a", "-b"), True)),
        ('"/a b/llc-22" --mtriple kite -mattr a --mattr=+b -o "a -mcpu=no"', ("kite", "", ("+a", "+b"), True)),
        ("llc.exe -march=x86-64 -mcpu=a -mcpu=b", ("x86_64", "b", (), True)),
        ("llc -O2 x.ll", ("", "", (), False)),
        (
            "cc -cc1 -triple k-elf -target-cpu big -target-feature +a -target-feature -b",
            ("k", "big", ("+a", "-b"), True),
        ),
        ("clang --target=kite -march=big+a+nob -mc -mno-d x.c", ("kite", "big", ("+a", "-b", "+c", "-d"), False)),
        ("clang -target kite -Xclang -target-feature -Xclang +a", ("kite", "", ("+a",), False)),
    ],
)
def test_program_arguments(arguments, expected):
    origin = read(f"{samples.INTRINSIC_FAILURE}Stack dump:\n0.\tProgram arguments: {arguments}\n").origin
    assert (origin.architecture, origin.processor, origin.features, origin.is_complete) == expected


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
