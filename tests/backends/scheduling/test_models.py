"""What both back ends refuse while they build the scheduling models."""

import pytest

from tests.support.backends import assert_accepted, assert_refused, errors_of
from tests.support.reference import Verdict
from tests.support.scheduling import POINTERS, TINY, fast, on

SUBTARGET = "-gen-subtarget"
INSTR_INFO = "-gen-instr-info"
STRICT = 'def Strict : SchedMachineModel;\ndef : ProcessorModel<"strict", Strict, []>;\n'
WITH_COPY = STRICT + on("Strict", "def : InstRW<[WriteA], (instrs COPY)>;")
LENIENT = (
    "def Lenient : SchedMachineModel { let CompleteModel = false; let FullInstRWOverlapCheck = false; }\n"
    'def : ProcessorModel<"lenient", Lenient, []>;\n'
)
ITINERARY = "def Step : InstrItinClass;\n"
STEPPED = ITINERARY + "let Itinerary = Step in def MUL : Op;\n"
IDIOM = "IsZeroIdiomFunction<[DepBreakingClass<[ADD], TruePred>, DepBreakingClass<"

REFUSED = {
    "duplicate-processor": [('|def : ProcessorModel<"fast", Slow, []>;', "`fast` is already defined")],
    "invalid-instrw": [
        (fast('def : InstRW<[Quick], (instregex "^ADD", |"^DD")>;'), "instregex has no matches: ^DD"),
        (fast('def : InstRW<[Quick], (instregex |"ADD(")>;'), "no matches"),
        (fast("def : InstRW<[Quick], (instregex |ADD)>;"), "requires pattern string"),
        (fast("def : InstRW<[Quick], |(instrs)>;"), "No matching instruction opcodes"),
        (fast("def : InstRW<[Quick], (instrs |R0)>;"), "No sched class for instruction"),
        (fast('def : InstRW<[Quick], (instrs |"ADD")>;'), "Invalid set element"),
        (fast("def : InstRW<[Quick], |(ins ADD)>;"), "Unknown set operator"),
    ],
    "overlapping-instrw": [
        (fast("def : InstRW<[Quick], (instrs ADD)>;", 'def : InstRW<[Quick], (instregex "^SUB$", |"^AD")>;'), '"ADD"'),
        (LENIENT + on("Lenient", "def : InstRW<[], (instrs ADD, SUB)>;", "def : InstRW<[], (instrs |ADD)>;"), '"ADD"'),
    ],
    "no-schedule": [
        (WITH_COPY + "def |NOP : Op;", "No schedule information for instruction 'NOP' in SchedMachineModel 'Strict'"),
        (STRICT.replace("def Strict", "def |Strict"), "'COPY'"),
        (WITH_COPY + "def |NOP : Op, Sched<[ReadA]>;", "'NOP'"),
        (WITH_COPY + "def |NOP : Op, Sched<[]>;" + fast("def : InstRW<[Quick], (instrs NOP)>;"), "'NOP'"),
        (WITH_COPY + STEPPED.replace("MUL", "|MUL"), "'MUL'"),
    ],
    "invalid-sched-model": [
        ("|def : InstRW<[WriteA], (instrs ADD)>;", "SchedModel is undefined"),
        ("|def : ItinRW<[WriteA], [NoItinerary]>;", "SchedModel is undefined"),
        ("|def : WriteRes<NoWrite, []>;", "SchedModel is undefined"),
        ("|def : RetireControlUnit<1, 1>;", "SchedModel is undefined"),
        (fast("|def : InstRW<[SchedWriteRes<[Port]>], (instrs ADD)>;"), "SchedModel is undefined"),
        ("def |Idle : SchedMachineModel;" + on("Idle", "def : ItinRW<[], []>;"), "Undefined SchedMachineModel Idle"),
    ],
    "duplicate-sched-entry": [
        (fast("|def : WriteRes<WriteA, []>;"), "WriteType already used in another WriteRes"),
        (fast("|def : ReadAdvance<ReadA, 1>;"), "ReadType already used in another ReadAdvance"),
        (STEPPED + fast("def : ItinRW<[Quick], [Step]>;", "|def : ItinRW<[], [Step]>;"), "Duplicate itinerary class"),
    ],
    "invalid-sched-alias": [
        (fast("|def : SchedAlias<WriteA, ReadDefault>;"), "SchedWrite Alias must be SchedWrite"),
        (fast("|def : SchedAlias<ReadA, Quick>;"), "SchedRead Alias must be SchedRead"),
        (fast("def : SchedAlias<NoWrite, Quick>;", "|def : SchedAlias<Quick, WriteA>;"), "Cannot Alias an Alias"),
        (
            fast(
                "def Some : Either<[Quick], []>;",
                "def : SchedAlias<WriteA, Some>;",
                "|def : SchedAlias<WriteA, Quick>;",
            ),
            "Multiple variants defined for processor Fast",
        ),
        ("def |None : SchedWriteVariant<[]>; def NOP : Op, Sched<[None]>;", "No variant"),
    ],
    "invalid-proc-resource": [
        ("def Kind : ProcResourceKind;" + fast("def |Held : SchedWriteRes<[Kind]>;"), "No ProcessorResources"),
        (
            "def Kind : ProcResourceKind;"
            + fast("foreach n = [1, 2] in def : ProcResourceUnits<Kind, n>;", "def |Held : SchedWriteRes<[Kind]>;"),
            "Multiple ProcessorResourceUnits",
        ),
        (
            fast(
                "foreach n = [1, 2] in def Port#n : ProcResource<1>;",
                "def Left : ProcResGroup<[Port, Port1]>;",
                "def |Right : ProcResGroup<[Port, Port2]>;",
            ),
            "overlaps with Left but no supergroup contains both",
        ),
        (fast("|def : RegisterFile<0>;"), "zero physical registers"),
        (fast("def : RetireControlUnit<1, 1>;", "|def : RetireControlUnit<2, 2>;"), "single RetireControlUnit"),
        (fast("def : LoadQueue<Port>;", "def : StoreQueue<Port>;", "|def : LoadQueue<Port>;"), "single LoadQueue"),
        (fast("def : StoreQueue<Port>;", "|def : StoreQueue<Port>;"), "single StoreQueue"),
    ],
    "unused-valid-write": [(fast("def |Late : SchedReadAdvance<1, [Quick]>;"), "not used by any instruction (Quick)")],
    "duplicate-predicate-function": [
        (
            'def Yes : MCReturnStatement<TruePred>; def : TIIPredicate<"f", Yes>; |def : TIIPredicate<"f", Yes>;',
            "TIIPredicate f is multiply defined",
        ),
        ('|def : STIPredicateDecl<"isZeroIdiom">;', "multiply declared"),
        (fast(f"|def : {IDIOM}[SUB, ADD], FalsePred>]>;"), "Opcode ADD used by multiple"),
    ],
    "invalid-mc-predicate": [
        (fast(f"|def : {IDIOM}[], FalsePred>]>;"), "empty opcode list"),
        ('def |Own : MCInstPredicate; def : TIIPredicate<"f", MCReturnStatement<CheckNot<Own>>>;', "No known rules"),
        ('def |Own : MCStatement; def : TIIPredicate<"f", Own>;', "No known rules"),
    ],
    "missing-value": [
        ("def |NOP : Op { let Itinerary = ?; }", "Itinerary"),
        ('|def : TIIPredicate<"f", MCReturnStatement<CheckNumOperands<?>>>;', "NumOps"),
    ],
}
ACCEPTED = {
    "what a complete model lets pass": 'def Rare : Predicate<"">; let UnsupportedFeatures = [Rare] in '
    + WITH_COPY
    + "def A : Op, Sched<[]>; def B : Op { let hasNoSchedulingInfo = true; } def C : Op, Requires<[Rare]>;",
    "a lenient model's overlap of whole classes": LENIENT
    + "def NOP : Op;"
    + on("Lenient", "def : InstRW<[], (instrs ADD, NOP)>;", "def : InstRW<[], (instrs ADD, SUB)>;"),
    "two ItinRWs of a class that no instruction has": ITINERARY + fast("def : ItinRW<[], [Step]>;" * 2),
    "an alias of what a later one leads to": fast("def : SchedAlias<Quick, WriteA>; def : SchedAlias<NoWrite, Quick>;"),
    "set operators": fast('def : InstRW<[Quick], (sub (instregex "^(ADD|SUB)$", "SU[B]"), SUB)>;'),
    "a cost that only the subtarget's tables need": "def NOP : Op, Sched<[NoWrite]>;",
}


@pytest.mark.parametrize("code, text, words", [(code, *case) for code, cases in REFUSED.items() for case in cases])
def test_refused(code, text, words):
    assert_refused(TINY + POINTERS + text, INSTR_INFO, code, words)


@pytest.mark.parametrize("name", ACCEPTED)
def test_accepted(name):
    assert_accepted(TINY + POINTERS + ACCEPTED[name], INSTR_INFO)


def test_a_missing_schedule_names_the_models_and_what_the_neighbours_use():
    second = WITH_COPY.replace("Strict", "Stern").replace("strict", "stern")
    both = "".join(on(model, "def : InstRW<[WriteA, ReadA], (instrs DIV)>;") for model in ("Strict", "Stern"))
    text = TINY + WITH_COPY + second + "def MUL : Op, Sched<[WriteA]>;\ndef |NOP : Op;\ndef DIV : Op;\n" + both
    (error,) = assert_refused(text, SUBTARGET, "no-schedule", "'Strict' and 'Stern'")
    assert error.notes[:2] == (
        "Its neighbour MUL has Sched<[WriteA]>.",
        "Its neighbour DIV has an InstRW with [WriteA, ReadA] in Strict.",
    )


def test_a_model_that_is_hardly_begun_gets_one_error():
    text = TINY + "foreach n = 1...20 in def NOP#n : Op;\n" + WITH_COPY.replace("def Strict", "def |Strict")
    assert_refused(text, SUBTARGET, "no-schedule", "'NOP1', 'NOP2', 'NOP3' and 17 more")


def test_a_slip_in_an_instrw_brings_no_other_error():
    text = TINY + WITH_COPY + "def NOP : Op;" + on("Strict", 'def : InstRW<[WriteA], (instregex |"^NOOP$")>;')
    (error,) = assert_refused(text, SUBTARGET, "invalid-instrw")
    assert error.notes == ("Did you mean 'NOP'?",)
    broken = TINY + WITH_COPY + "def NOP : Op;" + on("Strict", "def : InstRW<[WriteA], (instrs NOOP)>;")
    assert [error.rule.code for error in errors_of(broken, SUBTARGET)] == ["undefined-name"]


def test_a_new_name_is_matched_by_the_old_instrws():
    instrws = fast(
        'def : InstRW<[Quick], (instregex "^AD")>;', 'def : InstRW<[Quick], (instregex "^SUB$", "^[A-Z]+X$")>;'
    )
    for added, count in [("", 0), ("def ADX : Op;", 1), ("def ADY : Op;", 0)]:
        assert len(errors_of(TINY + "def MULX : Op;\n" + instrws + added, SUBTARGET)) == count


def test_an_empty_variadic_choice_crashes_the_reference():
    text = TINY + "def |Some : Either<[], [WriteA]> { let Variadic = true; } def NOP : Op, Sched<[Some]>;"
    assert_refused(text, SUBTARGET, "invalid-sched-alias", "selects nothing", verdict=Verdict.CRASHED)


def test_a_circle_of_aliases_is_an_error():
    # llvm-tblgen would run out of memory on it.
    text = TINY + fast("def Twice : WriteSequence<[WriteA], 2>;", "def : SchedAlias<WriteA, Twice>;")
    (error,) = errors_of(text, SUBTARGET)
    assert "stand for itself" in error.message
