"""An exact program has llvm-tblgen's anonymous numbers after an edit too."""

import os
from random import Random

import pytest

from fuzz.programs.statements import generate
from td_lsp.base.diagnostics import Severity
from tests.support.programs import Evaluated

# A longer hunt: TD_LSP_EDIT_SEEDS=500 pytest tests/analysis/test_exact_edits.py
SEEDS = range(int(os.environ.get("TD_LSP_EDIT_SEEDS", "4")))
PROGRAMS_A_SEED = 10
CLASSES = """\
class Box<int n> { int v = n; }
class Holder<Box b> { Box held = b; }
class Labelled { string label = NAME; }
multiclass Pair<int n> { def : Box<n>; def : Holder<Box<n>>; }
multiclass Named { def _x : Box<0>; }
"""


def outcome(result):
    is_faulty = any(problem.level is Severity.ERROR for problem in result.diagnostics)
    return None if is_faulty else (result.printed(), result.names())


def rerun(before, after):
    result = Evaluated(CLASSES + before, is_edited=True)
    ran = result.edit(CLASSES + after)
    assert outcome(result) == outcome(Evaluated(CLASSES + after)) is not None
    return ran


def test_later_statements_get_new_numbers_without_running():
    rest = "def : Box<1>; def A : Holder<Box<2>>; defm : Pair<3>;"
    assert rerun(rest, "def : Box<9>;" + rest) == ["def : Box<9>;"]
    assert rerun("def : Box<9>;" + rest, rest) == []


@pytest.mark.parametrize(
    "reader",
    [
        "defm : Named;",
        "def : Labelled;",
        "def A { string name = !cast<string>(Box<1>); }",
        "def A { string text = !repr([Box<1>]); }",
        'def A { bit found = !exists<Box>("anonymous_2"); }',
    ],
)
def test_a_statement_that_sees_a_number_runs_again(reader):
    assert rerun(reader, "def : Box<9>;" + reader) == ["def : Box<9>;", reader]


@pytest.mark.parametrize(
    ("first", "second"),
    [("def A : Holder<Box<1>>;", "def B : Holder<Box<1>>;"), ("defm : Pair<1>;", "defm : Pair<2>;")],
)
def test_a_shared_name_passes_to_whoever_now_asks_first(first, second):
    between = "def : Box<7>;"
    assert rerun(first + between + second, between + second) == [second]
    assert rerun(between + second, first + between + second) == [first, second]


@pytest.mark.parametrize("seed", SEEDS)
def test_generated_programs_equal_a_fresh_run_after_edits(seed):
    random = Random(seed)
    for number in range(seed * PROGRAMS_A_SEED, (seed + 1) * PROGRAMS_A_SEED):
        whole = str(generate(number, 22))
        result = Evaluated(whole, is_edited=True)
        statements = [unit.piece.text for unit in result.program.units]
        for _ in range(4):
            changed = list(statements)
            place = random.randrange(len(changed))
            changed[place] = random.choice(["", "def;\n" + changed[place], random.choice(statements) + changed[place]])
            for text in ("\n".join(changed), whole):
                result.edit(text)
                assert outcome(result) == outcome(Evaluated(text)), text
