"""Hands out anonymous names. Their numbers are llvm-tblgen's in exact mode, and mean nothing in the editor."""

from td_lsp.base.spans import Span


class Numbering:
    def __init__(self, is_exact: bool) -> None:
        self.is_exact = is_exact
        """Only this package reads it."""
        self._count = 0

    def next_name(self) -> str:
        self._count += 1
        return f"anonymous_{self._count - 1}"

    def spare_name(self) -> str:
        """An anonymous `def` takes a name as it is parsed, which its first record gets. The editor has no need to."""
        return self.next_name() if self.is_exact else ""

    def has_meaningful_names(self) -> bool:
        """Whether a text can refer to a record as `anonymous_7`."""
        return self.is_exact

    def site_of_instance(self, use: Span, class_name: Span) -> Span:
        """In the editor an instance outlives the statement that happened to ask first."""
        return use if self.is_exact else class_name
