"""llvm-tblgen takes a `Class<arguments>` value for a def like any other, even if nothing uses it."""

import pytest

from tests.support.assembly import NEGATE, tiny
from tests.support.backends import assert_accepted, assert_refused, errors_of
from tests.support.marked import unmark

FEATURE = 'def A : SubtargetFeature<"a", "A", "true", "">; def : Processor<"cpu", NoItineraries, [%s]>;'
ALIAS = NEGATE + 'def Holder { InstAlias Alias = |InstAlias<"n $x", (NEG R0, R0)>; }'
CASES = [
    ("-gen-subtarget", FEATURE % '|SubtargetFeature<"b", ?, "true", "">', "missing-value"),
    ("-gen-subtarget", FEATURE % '|SubtargetFeature<"a", "B", "true", "">', "duplicate-feature"),
    ("-gen-subtarget", FEATURE % "" + 'defvar again = |Processor<"cpu", NoItineraries, []>;', "duplicate-processor"),
    ("-gen-asm-matcher", ALIAS, "unknown-assembly-operand"),
    ("-gen-asm-matcher", 'defvar same = |TokenAlias<"a", "a">;', "invalid-token-alias"),
    ("-gen-asm-writer", NEGATE + 'defvar short = InstAlias<"n", |(NEG R0)>;', "invalid-alias-result"),
    (
        "-gen-register-info",
        "def Holder { CalleeSavedRegs Saved = CalleeSavedRegs<(add |Info)>; }",
        "invalid-register-set",
    ),
]


@pytest.mark.parametrize(("flag", "text", "code"), CASES, ids=range(len(CASES)))
def test_refused(flag, text, code):
    assert_refused(tiny(text), flag, code)


def test_the_error_comes_and_goes_with_the_value():
    faulty = tiny(unmark(ALIAS)[0])
    for text, count in [(tiny(NEGATE), 0), (faulty, 1), (tiny(NEGATE), 0), (faulty, 1)]:
        assert len(errors_of(text, "-gen-asm-matcher")) == count
    assert_accepted(faulty.replace("n $x", "n"), "-gen-asm-matcher")
