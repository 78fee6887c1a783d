"""Opcodes and `$names` of a combine rule in the hover."""

from td_lsp.ide.hover.combines import combine_hover
from td_lsp.lsp.feature import hover_feature

FEATURES = (hover_feature(combine_hover, rank=10),)
