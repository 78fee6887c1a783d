"""Inferred types and whole patterns in the hover."""

from td_lsp.ide.hover.patterns import pattern_hover
from td_lsp.lsp.feature import hover_feature

FEATURES = (hover_feature(pattern_hover, rank=10),)
