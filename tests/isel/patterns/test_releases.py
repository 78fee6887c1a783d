"""What differs between releases."""

from dataclasses import replace

import pytest

from td_lsp.isel.matcher.matchable import MatchablePatterns
from td_lsp.isel.patterns.checker import PatternChecker
from td_lsp.machine.target import Target
from td_lsp.releases.profile import DEFAULT, RELEASES
from tests.isel.patterns.support import snapshot


def checker_as(version, text):
    """Returns a checker with one release's rules for patterns. The example's headers suit only the newest."""
    example = snapshot(text)
    release = replace(DEFAULT, patterns=RELEASES[version].patterns)
    return Target(example.program, release).model(PatternChecker)


def checked_as(version, text):
    checker = checker_as(version, text)
    return checker.check(checker.program.find_record("IT"))


def test_only_release_19_has_implicit():
    text = """
    def implicit;
    def IT : KiteInst<(outs GPR:$d), (ins GPR:$s), "", [(set GPR:$d, (ctpop GPR:$s)), (implicit FLAGS)]>;
    """
    assert [register.name for register in checked_as(19, text).patterns[0].implicit_results] == ["FLAGS"]
    assert "Unrecognized node 'implicit'" in checked_as(20, text).diagnostics[0].message


def test_a_list_casts_several_results_from_release_20():
    text = """
    def two : SDNode<"TWO", SDTypeProfile<2, 1, []>>;
    def IT : Pat<([i32, f32] (two GPR:$a)), (SUBrr $a, $a)>;
    """
    assert [types.text for types in checked_as(20, text).patterns[0].source.types][1] == "{ *:[f32] }"
    assert "unexpected operator type" in checked_as(19, text).diagnostics[0].message


@pytest.mark.parametrize(
    ("version", "expected"),
    [
        (20, ["SDNode *N = Node;", "\nreturn false;\n", "!SDValue(N, 0).hasOneUse()"]),
        (21, ["SDNode *N = Op.getNode();", "!= ISD::SEXTLOAD", "!N->hasNUsesOfValue(1, 0)"]),
    ],
)
def test_the_code_of_a_predicate(version, expected):
    text = """
    let IsAtomic = true, IsSignExtLoad = true, HasOneUse = true in def wide : PatFrag<(ops node:$a), (ctpop node:$a)>;
    def IT : Pat<(wide GPR:$a), (SUBrr $a, $a)>;
    """
    checker = checker_as(version, text)
    [pattern] = checker.check(checker.program.find_record("IT")).patterns
    code = checker.target.model(MatchablePatterns).predicate_codes.of(pattern.source.calls[0].predicate)
    assert [part for part in expected if part not in code] == []
