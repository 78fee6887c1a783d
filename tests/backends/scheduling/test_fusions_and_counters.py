import pytest

from tests.support.backends import assert_accepted, assert_refused
from tests.support.scheduling import TINY

FUSION = "-gen-macro-fusion-pred"
EXEGESIS = "-gen-exegesis"


def fusion(predicate):
    return f'def |Fuse : Fusion<"fuse", "Fuses", "", [{predicate}]>;'


@pytest.mark.parametrize(
    "text, code, words",
    [
        (
            "def Third : FusionTarget;" + fusion("FusionPredicate<Third>"),
            "invalid-fusion",
            "'FusionTarget'",
        ),
        (fusion("FirstFusionPredicate<>"), "invalid-fusion", "for first instruction"),
        (fusion("SecondFusionPredicate<>"), "invalid-fusion", "for second instruction"),
        (fusion("FusionPredicateWithMCInstPredicate<both_fusion_target, TruePred>"), "invalid-fusion", "for both"),
        (fusion("FirstFusionPredicateWithMCInstPredicate<MCInstPredicate<>>"), "invalid-mc-predicate", "No known"),
        (fusion("TieReg<0, ?>"), "missing-value", "SecondOpIdx"),
    ],
)
def test_refused_fusions(text, code, words):
    assert_refused(TINY + text, FUSION, code, words)


def test_the_fusions_of_the_headers():
    assert_accepted(TINY + 'def Fuse : SingleFusion<"fuse", "Fuses", "", ADD, SUB>;', FUSION)


def test_a_fusion_that_never_runs():
    text = TINY + "let RunPreRA = false, RunPostRA = false in " + fusion("")
    assert_refused(text, FUSION, "invalid-fusion", "at least one", version=24)


@pytest.mark.parametrize(
    "counters, words",
    [
        ('PfmIssueCounter<"", "a">', "invalid empty ResourceName"),
        ('PfmIssueCounter<"Port", "a">, PfmIssueCounter<"Port", "b">', "duplicate ResourceName Port"),
        ('PfmIssueCounter<"Port", "">', "no pfm counter id"),
    ],
)
def test_refused_counters(counters, words):
    text = TINY + f"def |Counters : ProcPfmCounters {{ let IssueCounters = [{counters}]; }}"
    assert_refused(text, EXEGESIS, "invalid-pfm-counter", words)


def test_counters_may_be_left_out():
    assert_accepted(TINY + "def None : ProcPfmCounters; def : PfmCountersDefaultBinding<None>;", EXEGESIS)


def test_a_raw_event_must_fit_its_signed_fields():
    def counting(event, mask):
        raw = f'def |Raw : PfmCounter<""> {{ let EventSelect = {event}; let UMask = {mask}; }}'
        return TINY + raw + "def Counters : ProcPfmCounters { let CycleCounter = Raw; }"

    assert_accepted(counting(32767, -128).replace("|", ""), EXEGESIS, 24)
    assert_refused(counting(32768, 0), EXEGESIS, "invalid-pfm-counter", "EventSelect", 24)
    assert_refused(counting(1, 128), EXEGESIS, "invalid-pfm-counter", "UMask", 24)
