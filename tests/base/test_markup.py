import pytest

from td_lsp.base.markup import markdown_block, markdown_code, markdown_text, terminal_line, valid_unicode


@pytest.mark.parametrize(
    ("text", "escaped"),
    [
        ("![a](b) <i>", r"\!\[a\](b) \<i\>"),
        ("_a_ *b* sub_lo", r"\_a\_ \*b\* sub_lo"),
        ("# a\n- b\n1. c", "\\# a\n\\- b\n1\\. c"),
        ("https://a.b", r"https\://a.b"),
    ],
)
def test_markdown_text(text, escaped):
    assert markdown_text(text) == escaped


def test_code_cannot_end_its_fence():
    assert markdown_code("a`b\nc") == "`` a`b c ``"
    assert markdown_block("```\n<b>") == "````tablegen\n```\n<b>\n````"


def test_controls_are_spelt_out_for_a_terminal():
    assert terminal_line("a\x1b[2J\r\n\x9b\u202e\u00e9") == "a\\x1b[2J\\r\\n\\x9b\\u202e\u00e9"


def test_stray_bytes_become_valid_unicode():
    assert valid_unicode("a\udce9") == "a\ufffd"
