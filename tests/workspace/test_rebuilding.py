"""A builder that builds again gives what a fresh one gives."""

import gc

import pytest

from td_lsp.base.helper import wait_for_helpers
from td_lsp.workspace import build
from td_lsp.workspace.build import MatcherBuilder
from td_lsp.workspace.checking.second_core import SharedChecks
from td_lsp.workspace.storage.files import DiskFiles
from tests.support.marked import KITE
from tests.support.snapshots import MAIN, PROJECT

PATTERN = "Pat<(XLenVT (node (XLenVT GPR:$v))), (ADDrr GPR:$v, GPR:$v)>"


def text_of(built):
    return None if built.has_errors else "".join(built.text())


def matchers(*texts):
    files = DiskFiles()
    builder = MatcherBuilder(PROJECT, files, None, is_edited=True)
    found = []
    for text in texts:
        files.set_overlay(MAIN, KITE + text)
        found.append(text_of(builder.build()))
        assert found[-1] == text_of(MatcherBuilder(PROJECT, files, None).build())
    return found


def test_a_register_class_inside_another_value_comes_and_goes():
    without = """
        class Holder<ValueType type> { RegisterClass held = RegisterClass<"Kite", [type], 16, (add X1)>; }
        def : Pat<(i16 (add i16:$v, i16:$v)), (COPY $v)>;
    """
    found = matchers(without, without + "defvar unused = Holder<i16>;", without)
    assert [each is not None for each in found] == [False, True, False]


def test_an_anonymous_register_class_moves_with_the_numbers():
    rest = """
        defvar Low = RegisterClass<"Kite", [i32, i64], 32, (add X1)>;
        def : Pat<(XLenVT (cttz GPR:$v)), (COPY_TO_REGCLASS GPR:$v, Low)>;
    """
    before, after = matchers(rest, "def;" + rest)
    assert before and after and before != after


def test_a_faulty_value_that_nothing_uses_is_refused():
    assert matchers("defvar unused = Pat<(XLenVT (ctlz (f32 GPR:$v))), (COPY $v)>;") == [None]


class HelperGoesFirst(SharedChecks):
    def __init__(self, jobs, _use_helper):
        super().__init__(jobs, True)

    def result(self, position):
        wait_for_helpers()
        return super().result(position)


def test_an_error_that_another_hid_from_the_helper_shows_once_that_is_gone(monkeypatch):
    monkeypatch.setattr(build, "SharedChecks", HelperGoesFirst)
    user = 'class Part; class Link<string name> { Part part = !cast<Part>(name); } def User : Link<"Lost">;'
    broken = user.replace("def User", "def Lost : Part { int = ; } def User")
    assert matchers(broken, user) == [None, None]


@pytest.fixture
def without_collector():
    gc.disable()
    yield
    gc.enable()


def test_a_replaced_multiclass_leaves_no_cycle(without_collector):
    files = DiskFiles()
    builder = MatcherBuilder(PROJECT, files, None, is_edited=True)
    for space in ("", " ", "  "):
        gc.collect()
        files.set_overlay(MAIN, f"{KITE}multiclass M<SDNode node> {{{space}def : {PATTERN}; }} defm : M<cttz>;")
        assert not builder.build().has_errors
    assert gc.collect() == 0
