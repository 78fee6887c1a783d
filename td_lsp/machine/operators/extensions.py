"""What a fork adds to LLVM's own headers, and teaches to its own llvm-tblgen. td-lsp takes it as adding nothing."""

from td_lsp.analysis.records.record import Record
from td_lsp.base.spans import Span
from td_lsp.machine.headers import is_in_headers


class Extension:
    """A def, or a class of them, that LLVM's headers declare and td-lsp does not know."""

    __slots__ = ("kind", "name", "span")

    def __init__(self, kind: str, name: str, span: Span) -> None:
        self.kind = kind
        self.name = name
        self.span = span


def extension_of(stated: Record, base: str, kind: str) -> Extension | None:
    """Takes a def of class `base` that td-lsp does not know. Returns None if it is not the headers' own, but a slip."""
    ancestors = stated.shape.ancestors
    if base not in ancestors:
        return None
    home = ancestors[base].span
    for name, source in ancestors.items():
        if name != base and base in source.shape.ancestors and is_in_headers(source.span, home):
            return Extension(kind, name, source.span)
    if stated.instance is None and is_in_headers(stated.span, home):
        return Extension(kind, stated.label, stated.span)
    return None
