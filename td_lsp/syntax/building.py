"""What the builders of nodes work on."""

from collections.abc import Callable
from typing import Any

from td_lsp.releases.language import LanguageTraits
from td_lsp.syntax.faults import SyntaxFault


class Building:
    """The state of one run over a tape."""

    __slots__ = ("faults", "longest_chain", "stack", "text", "traits")

    def __init__(self, text: str, longest_chain: int, traits: LanguageTraits) -> None:
        self.traits = traits
        self.text = text
        self.longest_chain = longest_chain
        self.stack: list[Any] = []
        self.faults: list[SyntaxFault] = []
        """Errors that leave the statement's meaning clear."""

    def pop(self) -> Any:
        return self.stack.pop()


Builder = Callable[[Building, int, int], object]
"""Given a range, pops the values of its alternative in grammar.lark, last first, and returns what replaces them."""
