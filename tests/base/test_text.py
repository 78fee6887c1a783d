import pytest
from hypothesis import given
from hypothesis import strategies as st

from td_lsp.base.text import UTF_8, UTF_16, UTF_32, SourceText, decode, encode
from tests.support.generated import seeded


@pytest.mark.parametrize(("units", "column"), [(UTF_8, 10), (UTF_16, 5), (UTF_32, 4)])
def test_columns_count_code_units(units, column):
    source = SourceText("a.td", "one\r\na\u00e9\u6307\U0001f600x\n")
    offset = source.text.index("x")
    assert source.position(offset, units) == (1, column)
    assert source.offset(1, column, units) == offset


def test_only_lf_and_cr_end_lines():
    source = SourceText("a.td", "a\rb\r\nc\n\u2028\x0c\x85d")
    assert [source.line_text(line) for line in range(4)] == ["a", "b", "c", "\u2028\x0c\x85d"]


def test_places_outside_the_text_are_clamped():
    source = SourceText("a.td", "\U0001f600b\r\ncd")
    assert [source.offset(line, column, UTF_16) for line, column in [(0, 1), (0, 99), (9, 0), (-1, 0)]] == [0, 2, 6, 0]


@seeded(100)
@given(st.binary())
def test_bytes_survive_a_round_trip(data):
    assert encode(decode("a.td", b"//" + data).text) == b"//" + data
