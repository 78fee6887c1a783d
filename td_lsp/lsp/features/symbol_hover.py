"""Hover on names, fields and encodings."""

from typing import Final

from td_lsp.ide.hover.fields import encoding_hover
from td_lsp.ide.hover.symbols import symbol_hover
from td_lsp.lsp.feature import hover_feature

FEATURES: Final = (hover_feature(symbol_hover, rank=30), hover_feature(encoding_hover, rank=45))
