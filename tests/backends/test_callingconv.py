import pytest

from td_lsp.backends.callingconv import ConventionsCheck
from tests.support.backends import assert_accepted, assert_refused, errors_of
from tests.support.reference import Verdict

FLAG = "-gen-callingconv"
KITE = 'include "Kite.td"\n'
NO_TARGET = 'class Register; class ValueType;\ninclude "llvm/Target/TargetCallingConv.td"\n'


def convention(actions, name="CC"):
    return f"def {name} : CallingConv<[{actions}]>;\n"


@pytest.mark.parametrize(
    ("code", "text", "words"),
    [
        ("invalid-cc-action", convention("CCIfNest<|CCAction<>>"), "Unknown CCAction"),
        ("invalid-cc-action", 'def |Odd : CCPredicateAction<CCCustom<"f">>;' + convention("Odd"), "Unknown CCPred"),
        ("invalid-cc-action", convention("|CCAssignToRegWithShadow<[X1], [X2, X3]>"), "Invalid length"),
        ("invalid-cc-action", convention("CCIfType<[f32], |CCPromoteToUpperBitsInType<v2f32>>"), "floating point"),
        ("invalid-cc-action", convention("CCDelegateTo<|CallingConv<[CCAction<>]>>"), "Unknown CCAction"),
        ("unknown-cc-register", convention('CCAssignToRegTuple<["|X1_X2", "X1", "|Pairs"]>'), "not defined: 'X1_X2'"),
        ("missing-value", convention('|CCAssignToStack<?, 4>, |CCIf<?, CCCustom<"f">>, |CCIfNest<?>'), "Size"),
        ("missing-value", convention("|CCAssignToReg<[X1, ?]>"), "RegList"),
        ("missing-value", convention("|CCDelegateTo<?>"), "CC"),
        ("missing-value", "let Entry = ? in " + convention("", "|CC"), "Entry"),
        ("missing-value", "def |CC : CallingConv<?>;", "Actions"),
    ],
)
def test_refused(code, text, words):
    assert_refused(KITE + text, FLAG, code, words)


@pytest.mark.parametrize(
    "text",
    [
        convention("|CCAssignToRegWithShadow<[X1], []>"),
        'def |Loop : CCIf<"c", ?> { let SubAction = !cast<CCAction>("Loop"); }' + convention("Loop"),
    ],
)
def test_crashes(text):
    assert_refused(KITE + text, FLAG, "invalid-cc-action", verdict=Verdict.CRASHED)


def test_accepted():
    actions = (
        'CCAssignToRegWithShadow<[X1, X2], []>, CCAssignToReg<[]>, CCAssignToRegTuple<["X0_X1", "F0"]>, '
        "CCIfType<[XLenVT], CCPromoteToUpperBitsInType<i64>>, CCDelegateTo<CC_Kite>, CCPassByVal<0, 0>, "
        "CCAssignToRegAndStack<[X1], 4, 4>, CCAssignToStackWithShadow<4, 4, [X1]>, CCTruncToType<i8>, "
        "CCBitConvertToType<f32>, CCPassIndirect<i32>"
    )
    unread = "def Unused : CCAction; let Custom = true in " + convention("Unused", "ByHand")
    assert_accepted(KITE + convention(actions) + unread, FLAG)


def test_only_newer_releases_need_a_target():
    assert_accepted(NO_TARGET + convention(""), FLAG, 20)
    assert_refused("|" + NO_TARGET + convention(""), FLAG, "missing-target", version=21)
    assert_refused("|def A;", FLAG, "missing-class", version=20)


def test_older_headers_tell_a_float_by_an_int():
    header = NO_TARGET.replace("class ValueType;", '\ninclude "llvm/CodeGen/ValueTypes.td"')
    assert_accepted(header + convention("CCPromoteToUpperBitsInType<i64>"), FLAG, 18)
    assert_refused(header + convention("|CCPromoteToUpperBitsInType<f64>"), FLAG, "invalid-cc-action", version=18)


@pytest.mark.pure_python
def test_an_edit_checks_only_its_convention(monkeypatch):
    text = KITE + convention("CCAssignToReg<[X1]>")
    errors_of(text, FLAG)
    checked = []
    monkeypatch.setattr(ConventionsCheck, "check_record", lambda _, record: checked.append(record.name) or [])
    errors_of(text + convention("", "New"), FLAG)
    assert checked == ["New"]
