import pytest

from tests.support.backends import assert_accepted, assert_refused, errors_of
from tests.support.marked import unmark
from tests.support.outlines import text_at
from tests.support.reference import Verdict, run_tblgen
from tests.support.scheduling import SLOW, TINY, fast, on

FLAG = "-gen-subtarget"
FEATURE = 'class Feature<string name> : SubtargetFeature<name, "Has", "true", "">;\n'
NEW = "def New : SchedWrite;\n"
USE = "def : InstRW<[Held], (instrs ADD)>;"
STEPPED = "def Step : InstrItinClass;\nlet Itinerary = Step in def MUL : Op;\n"
OTHER = on("Slow", "def Other : ProcResource<1>;") + SLOW


def held(lets):
    return fast(f"def Held : SchedWriteRes<[Port]> {{ {lets} }}", USE)


def decided_by(predicate):
    return fast(f"def |Held : SchedWriteVariant<[SchedVar<{predicate}, [Quick]>]>;", USE)


REFUSED = {
    "duplicate-feature": [(FEATURE + 'def A : Feature<"a">; def |B : Feature<"a">;', "`a` is already defined")],
    "too-many-features": [(FEATURE + 'foreach n = 1...383 in def F#n : Feature<"f"#n>; def |G : Feature<"">;', "384")],
    "missing-sched-resources": [
        (NEW + "def |MUL : Op, Sched<[New]>;", "Processor does not define resources for New"),
        ("def New : SchedRead; def |MUL : Op, Sched<[WriteA, New]>;", "resources for New"),
        (NEW + "def |MUL : Op, Sched<[New]>;" + fast("def : InstRW<[Quick], (instrs MUL)>;"), "resources for New"),
        (NEW + fast("def Held : Either<[Quick], [New]>;", "|" + USE), "resources for New"),
        (NEW + STEPPED + fast("|def : ItinRW<[New], [Step]>;"), "resources for New"),
        (SLOW + on("Slow", "def Held : Either<[], []>;") + fast("|" + USE), "resources for Held"),
    ],
    "invalid-sched-alias": [
        (fast("def : SchedAlias<WriteA, Quick>;", "|def : SchedAlias<WriteA, Quick>;"), "Multiple aliases"),
        (fast("def Late : SchedReadAdvance<1>;", "def : SchedAlias<ReadA, Late>; |def : SchedAlias<ReadA, Late>;"), ""),
        (SLOW + NEW + fast("def : WriteRes<New, []>;", "|def : SchedAlias<WriteA, New>;"), "`SchedModel'"),
        (
            "def Seq : WriteSequence<[Quick]>;"
            + on("Slow", "def : SchedAlias<WriteA, Seq>;")
            + fast("|def : WriteRes<Seq, []>;"),
            "Resources are defined for both",
        ),
        (
            fast("def Late : SchedReadVariant<[]>;", "|def : ReadAdvance<Late, 0>;")
            + on("Slow", "def : SchedAlias<ReadA, Late>;"),
            "Resources are defined for both 'ReadA'",
        ),
    ],
    "invalid-proc-resource": [
        (held("let ReleaseAtCycles = |[1, 2];"), "size(ReleaseAtCycles) != size(ProcResources)"),
        (held("let AcquireAtCycles = |[0, 0];"), "size(AcquireAtCycles) != size(ProcResources)"),
        (held("let AcquireAtCycles = |[2];"), "must hold"),
        (held("let AcquireAtCycles = |[-1];"), "non-negative"),
        (OTHER + on("Slow", "def |Held : SchedWriteRes<[Other]>;") + fast(USE), "not included in the ProcResources"),
        (OTHER + fast("def |Both : ProcResGroup<[Port, Other]>;"), "'Other' belongs to Slow"),
        (OTHER + fast("def |Part : ProcResource<1> { let Super = Other; }"), "'Other' belongs to Slow"),
        (fast("def All : ProcResGroup<[Port]>;", "def |Part : ProcResource<1> { let Super = All; }"), "Super"),
        (
            "def Kind : ProcResourceKind;"
            + fast("def : ProcResourceUnits<Kind, 1>;", "def |Held : SchedWriteRes<[Kind]>;", USE),
            "'Kind' is no ProcResource",
        ),
        (
            'def |Bare : SchedMachineModel { let CompleteModel = false; } def : ProcessorModel<"bare", Bare, []>;'
            + on("Bare", "def Lone : ProcResource<1>;"),
            "defines ProcResources without defining WriteRes",
        ),
    ],
    "invalid-mc-predicate": [
        (decided_by("AllOfSchedPreds<[]>"), "Empty SchedPredicateCombiner"),
        (decided_by("SchedPredicateCombiner<[Odd]>"), "No known rules"),
        (
            "def |Not : NotSchedPred<Odd> { let Predicates = [Odd, Odd]; }" + decided_by("Not").replace("|", ""),
            "single sub-predicate",
        ),
        ("def |Own : MCInstPredicate;" + fast("def : IsZeroIdiomFunction<[DepBreakingClass<[ADD], Own>]>;"), "Own"),
    ],
    "invalid-assembler-predicate": [
        ('def Wide : Predicate<"wide">, AssemblerPredicate<|(all_of)>; def Mode : HwMode<[Wide]>;', "all_of")
    ],
    "missing-value": [
        ('def |A : SubtargetFeature<"a", ?, "true", "">;', "FieldName"),
        (held("let Latency = ?;").replace("def Held", "def |Held"), "Latency"),
        (
            STEPPED + "def |Stages : ProcessorItineraries<[], [], [InstrItinData<Step, [InstrStage<?, []>]>]>;"
            'def : Processor<"staged", Stages, []>;',
            "Cycles",
        ),
    ],
}
ACCEPTED = {
    "features without a name": FEATURE + 'def A : Feature<"">; def B : Feature<"">;',
    "cycles of a write that nothing uses": fast("def Held : SchedWriteRes<[Port]> { let ReleaseAtCycles = [1, 2]; }"),
    "a choice that an earlier one rules out": NEW
    + fast("def Inner : Either<[Quick], [New]>;", "def Held : Either<[Inner], [Quick]>;", USE),
    "what follows an unsupported write": NEW
    + fast("def No : SchedWriteRes<[]> { let Unsupported = true; }", "def Held : WriteSequence<[No, New]>;", USE),
    "another model's write that a variant selects": OTHER
    + on("Slow", "def Theirs : SchedWriteRes<[Other]>;")
    + fast("def Held : Either<[Theirs], [Quick]>;", USE),
    "an ItinRW that no instruction falls back on": NEW
    + STEPPED.replace("Op;", "Op, Sched<[WriteA]>;")
    + fast("def : ItinRW<[New], [Step]>;"),
    "an InstRW behind the variants of an ItinRW": NEW
    + STEPPED
    + fast("def Held : Either<[Quick], []>;", "def : ItinRW<[Held], [Step]>;", "def : InstRW<[New], (instrs MUL)>;"),
}


@pytest.mark.parametrize("code, text, words", [(code, *case) for code, cases in REFUSED.items() for case in cases])
def test_refused(code, text, words):
    assert_refused(TINY + text, FLAG, code, words)


@pytest.mark.parametrize("name", ACCEPTED)
def test_accepted(name):
    assert_accepted(TINY + ACCEPTED[name], FLAG)


@pytest.mark.parametrize(
    "defs, words",
    [
        ("def |Held : WriteSequence<[]>;", "empty sequence"),
        ("def |Held : SchedReadVariant<[SchedVar<Odd, [ReadA, ReadA]>]>;", "2 reads for one operand"),
    ],
)
def test_crashes(defs, words):
    assert_refused(TINY + fast(defs, USE), FLAG, "invalid-sched-alias", words, verdict=Verdict.CRASHED)


def test_a_circle_of_supers_counts_only_where_an_instruction_holds_it():
    circle = 'def |Loop : ProcResource<1> { let Super = !cast<ProcResourceKind>("Loop"); }'
    text = TINY + fast(circle, "def Held : SchedWriteRes<[Loop]>;")
    assert_accepted(text.replace("|", ""), FLAG)
    used, [offset] = unmark(text + fast(USE))
    [error] = errors_of(used, FLAG)
    assert (error.rule.code, error.location.start) == ("invalid-proc-resource", offset)
    assert run_tblgen(used, FLAG, cpu_seconds=1).verdict is Verdict.CRASHED


def test_a_write_that_no_model_knows_leads_to_each_of_them():
    [error] = errors_of(TINY + SLOW + NEW + "def MUL : Op, Sched<[New]>;", FLAG)
    assert [text_at(each.location) for each in error.related if "no cost" in each.message] == ["Fast", "Slow"]


def test_a_model_that_has_fallen_behind_is_blamed():
    text = TINY.replace("def Slow", "def |Slow") + on(
        "Slow", "def : ReadAdvance<ReadA, 0>; def : WriteRes<NoWrite, []>;"
    )
    assert_refused(text, FLAG, "missing-sched-resources", "WriteA: it has no cost in Slow")


@pytest.mark.parametrize(
    "text, code, last_lenient",
    [
        (FEATURE + 'def A : Feature<"a">; def |B : Feature<"a">;', "duplicate-feature", 18),
        (fast("def |Late : SchedReadAdvance<1, [Quick]>;"), "unused-valid-write", 18),
        (fast("def : WriteRes<NoWrite, []>; |def : WriteRes<NoWrite, []>;"), "duplicate-sched-entry", 19),
        (
            fast("def All : ProcResGroup<[Port]>; def |Part : ProcResource<1> { let Super = All; }"),
            "invalid-proc-resource",
            19,
        ),
    ],
)
def test_what_later_releases_refuse(text, code, last_lenient):
    assert_refused(TINY + text, FLAG, code, version=last_lenient + 1)
    assert_accepted(TINY + text.replace("|", ""), FLAG, version=last_lenient)


def test_only_one_release_overlooks_a_repeated_cost_that_is_used():
    assert_refused(TINY + fast("|def : WriteRes<WriteA, []>;"), FLAG, "duplicate-sched-entry", version=18)
    assert_accepted(TINY + fast("def : WriteRes<WriteA, []>;"), FLAG, version=19)


@pytest.mark.parametrize(
    "text, code",
    [
        ('|def : ProcessorAlias<"quick", "fsat">;', "undefined-name"),
        ('|def : ProcessorAlias<"slow", "fast">;', "duplicate-processor"),
        ('def : ProcessorAlias<"quick", "fast">; |def : ProcessorAlias<"quick", "slow">;', "duplicate-processor"),
    ],
)
def test_aliases_of_processors(text, code):
    assert_refused(TINY + text, FLAG, code, version=24)
