"""Machine operands, their names and their ties."""

import pytest

from td_lsp.machine.instructions.instruction import OperandNameError
from tests.support.marked import KITE
from tests.support.snapshots import snapshot_of

TEXT = """
def pair : Operand<i32> { let MIOperandInfo = (ops GPR:$base, i32imm:$offset); }
def COPY2 : KiteInst<(outs GPR:$next, GPR:$scratch), (ins pair:$from, (pair $to, $skip):$where, GPR:$size), "copy2"> {
  let Constraints = "@earlyclobber $scratch,$to = $next";
}
"""


@pytest.fixture(scope="module")
def model():
    snapshot = snapshot_of(KITE + TEXT).snapshot
    return snapshot.target, snapshot.program.find_record("COPY2")


@pytest.mark.parametrize(
    ("path", "number", "record"),
    [("from", 2, "pair"), ("from.offset", 3, "i32imm"), ("to", 4, "GPR"), ("skip", 5, "i32imm"), ("size", 6, "GPR")],
)
def test_a_name_leads_to_a_machine_operand(model, path, number, record):
    target, instruction = model
    named = target.instruction(instruction).resolve(path)
    assert (named.number, named.record.name) == (number, record)
    assert target.instruction(instruction).operand_at(number) is named.operand


@pytest.mark.parametrize("path", ["base", "from.", "from.size", "to.base"])
def test_a_name_that_leads_nowhere(model, path):
    target, instruction = model
    with pytest.raises(OperandNameError):
        target.instruction(instruction).resolve(path)


def test_ties_and_early_clobbers_count_machine_operands(model):
    target, instruction = model
    constraints = target.constraints(instruction)
    assert (constraints.ties, constraints.early_clobbers) == ({4: 0}, [1])
    assert [constraints.partner(number) for number in (0, 4, 1)] == [4, 0, None]
