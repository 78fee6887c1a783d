from hypothesis import given
from hypothesis import strategies as st

from tests.support import text_properties
from tests.support.generated import FRAGMENTS, lookalikes, programs, seeded


@st.composite
def edits(draw, texts):
    text = draw(texts)
    start = draw(st.integers(0, len(text)))
    return text, text[:start] + draw(st.sampled_from(["", *FRAGMENTS])) + text[start + draw(st.integers(0, 6)) :]


@seeded(300)
@given(lookalikes | st.text() | st.binary())
def test_any_text_gives_diagnostics_and_no_exception(content):
    text_properties.assert_parses_soundly(content)
    text_properties.assert_is_checked_without_a_crash(content)


@seeded(100)
@given(edits(programs()))
def test_so_does_a_program_with_a_slip(edit):
    text_properties.assert_parses_soundly(edit[1])
    text_properties.assert_is_checked_without_a_crash(edit[1])


@seeded(150)
@given(edits(lookalikes | programs()))
def test_an_edit_and_its_undoing_read_as_from_scratch(edit):
    text_properties.assert_rereads_as_from_scratch(*edit)
    text_properties.assert_rereads_as_from_scratch(*reversed(edit))
