"""Each position must point at `Foo` in the text as an editor decodes it."""

import pytest

from td_lsp.base.text import SourceText, decode
from td_lsp.lsp.client import Client
from td_lsp.lsp.closed_files import is_column_sure


@pytest.mark.parametrize("units", ["utf-8", "utf-16", "utf-32"])
@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "latin-1", "utf-16"])
def test_columns_are_those_of_the_decoded_text(codec, units):
    text = "/* café à */ class Foo;"
    source = decode("/closed.td", text.encode(codec))
    offset = source.text.index("Foo")
    assert is_column_sure(source, offset)
    assert Client(units).offset(SourceText("", text), Client(units).position(source, offset)) == text.index("Foo")


def test_columns_after_characters_of_an_unknown_width_are_not_sure():
    source = decode("/closed.td", "/* 寄存器 */ class Foo;\nclass Bar;".encode("gbk"))
    assert not is_column_sure(source, source.text.index("Foo"))
    assert is_column_sure(source, source.text.index("Bar"))
