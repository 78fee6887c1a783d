from tests.support.marked import KITE
from tests.support.snapshots import snapshot_of

TWO_RESULTS = 'def DIVREM : KiteInst<(outs GPR:$q, GPR:$r), (ins), "divrem $q, $r">'


def found(text):
    findings = snapshot_of(KITE + text).snapshot.findings()
    return [each.message for each in findings if each.rule.code.startswith("missing-sched")]


def binary(name, inputs, reads):
    return f'def {name} : KiteInst<(outs GPR:$d), (ins {inputs}:$a, {inputs}:$b), "">, Sched<[WriteALU{reads}]>;\n'


def test_a_read_is_missed_only_against_a_habit():
    (message,) = found(binary("NEW", "GPR", ", ReadALU"))
    assert "'NEW' reads 2 registers, but its SchedRW has a read for 1" in message
    assert found(binary("NEW", "FPR", ", ReadALU") + binary("FULL", "FPR", ", ReadALU, ReadALU")) == []


def test_an_instrw_with_too_few_writes_is_blamed():
    override = "let SchedModel = KiteModel in def : InstRW<[{}], (instrs DIVREM)>;"
    (message,) = found(TWO_RESULTS + ", Sched<[WriteALU, WriteALU]>;" + override.format("KiteWriteMul"))
    assert "KiteModel has too few SchedWrites for 'DIVREM': 1 for 2 results" in message
    assert found(TWO_RESULTS + ", Sched<[WriteALU]>;" + override.format("WriteALU, WriteALU")) == []


def test_a_pseudo_or_an_unscheduled_instruction_is_left_alone():
    assert found(TWO_RESULTS + ";") == []
    assert found(TWO_RESULTS + ", Sched<[WriteALU]> { let isPseudo = true; }") == []
