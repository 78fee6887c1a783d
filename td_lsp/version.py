"""Which td-lsp this is."""

from typing import Final

from td_lsp import IS_COMPILED

VERSION: Final = "0.2.0"
VERSION_AND_ENGINE: Final = f"{VERSION} ({'compiled' if IS_COMPILED else 'pure Python'})"
