"""The rules of building, ordering, factoring and encoding, on patterns added to the example target."""

import re
from dataclasses import replace

import pytest

from td_lsp.isel.matcher import factoring, numbers
from td_lsp.isel.matcher.exclusion import excludes
from td_lsp.isel.matcher.listing import Listing
from td_lsp.isel.matcher.pipeline import build_table
from td_lsp.isel.matcher.steps import Branch
from td_lsp.isel.patterns.checker import PatternChecker
from td_lsp.machine.target import Target
from td_lsp.releases.profile import RELEASES
from tests.support.marked import KITE
from tests.support.snapshots import snapshot_of

PRELUDE = """
def Word : RegisterClass<"Kite", [i32], 32, (add X1, X2)>;
def Long : RegisterClass<"Kite", [i64], 64, (add X3, X4)>;
let hasSideEffects = false, mayLoad = false, mayStore = false in {
  def ONE : KiteInst<(outs Word:$d), (ins Word:$a), "">;
  def OTHER : KiteInst<(outs Word:$d), (ins Word:$a), "">;
  def TWO : KiteInst<(outs Word:$d), (ins Word:$a, Word:$b), "">;
  def WIDE : KiteInst<(outs Long:$d), (ins Long:$a), "">;
  let usesCustomInserter = true in def SLOW : KiteInst<(outs Word:$d), (ins Word:$a), "">;
  let CodeSize = 4 in def BIG : KiteInst<(outs Word:$d), (ins Word:$a), "">;
  let mayLoad = true in def READ : KiteInst<(outs Word:$d), (ins Word:$a), "">;
}
"""


def table_of(patterns, version=22):
    marked = snapshot_of(KITE + PRELUDE + patterns)
    snapshot = marked.snapshot
    assert [finding.message for finding in snapshot.findings() if finding.severity.value == "error"] == []
    records = [record for record in snapshot.program.derived("Pattern") if record.span.locate().path == marked.path]
    checker = PatternChecker(
        Target(snapshot.program, replace(RELEASES[version], target=snapshot.target.release.target))
    )
    return build_table(checker.expand(records), checker)


def text_of(table):
    return "".join(iter(Listing(table).next_chunk, ""))


def opcodes(patterns):
    return " ".join(re.findall(r"OPC_(\w+)", text_of(table_of(patterns))))


def results(table):
    return [pattern.result.operator.name for pattern in table.root.patterns()]


def test_order_is_complexity_then_cost_then_size_then_source():
    table = table_of("""
        def : Pat<(bswap Word:$a), (SLOW $a)>;
        def : Pat<(bswap Word:$a), (TWO (ONE $a), $a)>;
        def : Pat<(bswap Word:$a), (BIG $a)>;
        def : Pat<(bswap Word:$a), (OTHER $a)>;
        def : Pat<(bswap Word:$a), (ONE $a)>;
        let AddedComplexity = 1 in def : Pat<(bswap Word:$a), (READ $a)>;""")
    assert results(table) == ["READ", "OTHER", "ONE", "BIG", "TWO", "SLOW"]


def test_a_duplicate_leaves_the_table_whatever_its_names():
    table = table_of("def First : Pat<(bswap Word:$a), (ONE $a)>; def Second : Pat<(bswap Word:$b), (ONE $b)>;")
    assert [pattern.record.name for pattern in table.root.patterns()] == ["First"]


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("(sub Word:$a, Word:$a), (ONE $a)", "CheckOpcode RecordChild0 CheckChild1Same CheckTypeI32 MorphNodeTo1None"),
        ("(i32 5), (ONE FLAGS)", "CheckOpcode CheckInteger CheckTypeI32 EmitRegisterI32 MorphNodeTo1None"),
        (
            "(bswap (bswap Word:$a)), (i32 $a)",
            "MoveChild0 CheckOpcode RecordChild0 MoveParent CheckTypeI32 CompleteMatch",
        ),
        ("(sub (bswap Word:$a), (bswap Word:$b)), (TWO $a, $b)", "RecordChild0 MoveSibling1 CheckOpcode RecordChild0"),
        ("(sub (bswap Word:$a), Word:$b), (TWO $a, $b)", "RecordChild0 MoveParent RecordChild1"),
        ("(sub (bswap Word:$a), imm:$b), (TWO $a, $b)", "MoveSibling1 CheckOpcode RecordNode MoveParent"),
        ("(and Word:$a, 255), (ONE $a)", "CheckOpcode CheckAndImm RecordChild0"),
        ("(and Word:$a, 256), (ONE $a)", "CheckOpcode RecordChild0 CheckChild1Integer"),
        ("(and Long:$a, 0x100000001), (WIDE $a)", "CheckOpcode RecordChild0 CheckChild1Integer"),
        ("(i32 (bswap (load Word:$a))), (READ $a)", "RecordMemRef RecordNode RecordChild1"),
        ("(sub Word:$b, (load Word:$a)), (TWO $b, (READ $a))", "RecordMemRef RecordNode CheckFoldableChainNode"),
    ],
)
def test_steps_of_one_pattern(pattern, expected):
    assert expected in opcodes(f"def : Pat<{pattern}>;")


def test_memory_operands_go_to_the_one_instruction_that_loads():
    text = text_of(table_of("def : Pat<(i32 (bswap (load Word:$a))), (ONE (READ $a))>;"))
    assert "OPC_EmitNode1, TARGET_VAL(Kite::READ), 0|OPFL_Chain|OPFL_MemRefs," in text
    assert "OPC_MorphNodeTo1Chain, TARGET_VAL(Kite::ONE)," in text


def test_opcodes_and_types_become_switches():
    found = opcodes("""
        def : Pat<(bswap Word:$a), (ONE $a)>;
        def : Pat<(sub Word:$a, Word:$b), (TWO $a, $b)>;
        def : Pat<(bswap Long:$a), (WIDE $a)>;""")
    assert found.startswith("SwitchOpcode RecordChild0 SwitchType MorphNodeTo1None MorphNodeTo1None RecordChild0")


def test_a_pattern_passes_only_those_that_exclude_it():
    patterns = """
        let AddedComplexity = 30 in def : Pat<(sub Word:$a, 1), (ONE $a)>;
        let AddedComplexity = 20 in def : Pat<(sub Word:$a, {}), (OTHER $a)>;
        let AddedComplexity = 10 in def : Pat<(sub Word:$a, 1), (BIG $a)>;"""
    assert results(table_of(patterns.format("2"))) == ["ONE", "BIG", "OTHER"]
    assert results(table_of(patterns.format("(bswap Word:$a)"))) == ["ONE", "OTHER", "BIG"]


@pytest.mark.pure_python
def test_many_constants_before_a_general_pattern_are_not_compared_in_pairs(monkeypatch):
    comparisons = []
    monkeypatch.setattr(factoring, "excludes", lambda *steps: comparisons.append(steps) or excludes(*steps))
    table = table_of("""
        foreach n = 1...100 in def : Pat<(sub Word:$a, n), (ONE $a)>;
        def : Pat<(sub Word:$a, Word:$b), (TWO $a, $b)>;""")
    assert results(table) == ["ONE"] * 100 + ["TWO"]
    assert 100 <= len(comparisons) < 500  # All pairs would be 4,950.


def test_the_most_used_condition_is_numbered_first():
    table = table_of("""
        def : Pat<(bswap Word:$a), (ONE $a)>, Requires<[HasMul]>;
        def : Pat<(sub Word:$a, Word:$b), (TWO $a, $b)>, Requires<[HasFloat]>;
        def : Pat<(sdiv Word:$a, Word:$b), (TWO $a, $b)>, Requires<[HasFloat]>;""")
    assert list(table.callbacks.conditions) == ["(Subtarget->hasFloat())", "(Subtarget->hasMul())"]


@pytest.mark.parametrize(
    ("version", "expected"),
    [(21, "OPC_EmitInteger32, 3|128,1/*-65*/,"), (22, "OPC_EmitIntegerI32, 63|128,127/*-65*/,")],
)
def test_signed_numbers_follow_the_release(version, expected):
    assert expected in text_of(table_of("def : Pat<(bswap Word:$a), (CLAMP $a, -65)>;", version))


@pytest.mark.parametrize(("version", "expected"), [(19, "/*4294967295*/"), (20, "/*-1*/")])
def test_an_emitted_constant_is_sign_extended_from_release_20(version, expected):
    assert expected in text_of(table_of("def : Pat<(bswap Word:$a), (CLAMP $a, 0xffffffff)>;", version))


@pytest.mark.parametrize(
    ("value", "leb128", "sign_bit"),
    [(0, [0], [0]), (-1, [127], [3]), (63, [63], [126]), (64, [64, 0], [0, 1]), (-(2**63), [0] * 9 + [127], [1])],
)
def test_signed_digits(value, leb128, sign_bit):
    assert numbers.signed_digits(value, True) == leb128
    assert numbers.signed_digits(value, False) == sign_bit


def test_each_index_counts_the_bytes_before_it():
    table = table_of("foreach n = 0...40 in def : Pat<(sub Word:$a, !mul(n, 1000)), (ONE $a)>;")
    count = 0
    for line in text_of(table).splitlines():
        if index := re.match(r"/\* *(\d+)\*/", line):
            assert int(index[1]) == count
        code = re.sub(r"/\*.*?\*/|//.*", "", line)
        count += code.count(",") + code.count("TARGET_VAL")
    assert count + 1 == table.size


def test_an_index_leads_to_its_patterns():
    table = table_of("def A : Pat<(sub Word:$a, 1), (ONE $a)>; def B : Pat<(sub Word:$a, 2), (OTHER $a)>;")
    scope = table.root.steps[-1]
    assert isinstance(scope, Branch)
    names = [[each.record.name for each in table.path_to(index)[-1].patterns()] for index in (0, scope.arms[1].index)]
    assert names == [["A", "B"], ["B"]]
    assert table.path_to(table.size) == []


def test_no_patterns_make_an_empty_table():
    table = table_of("")
    assert (table.size, text_of(table)) == (1, "")
