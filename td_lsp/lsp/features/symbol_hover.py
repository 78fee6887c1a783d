"""Hover on names, fields and encodings, and on what defs mean for the machine."""

from typing import Final

from td_lsp.ide.hover.facts import facts_hover
from td_lsp.ide.hover.fields import encoding_hover
from td_lsp.ide.hover.instructions import unless_instruction
from td_lsp.ide.hover.symbols import symbol_hover
from td_lsp.lsp.feature import hover_feature

FEATURES: Final = (
    hover_feature(facts_hover, rank=25),
    hover_feature(unless_instruction(symbol_hover), rank=30),
    hover_feature(unless_instruction(encoding_hover), rank=45),
)
