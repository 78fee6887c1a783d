"""What each opcode of the matcher table does."""

import re
from functools import cache
from typing import Final

from td_lsp.isel.matcher.kinds import checks, control, emits, predicates, results
from td_lsp.isel.matcher.opcodes import Opcodes
from td_lsp.releases.matcher import MatcherTraits
from td_lsp.releases.profile import RELEASES

_VARIADIC: Final = re.compile(r"OPFL_Variadic(\d)")


def explain_opcode(word: str) -> str | None:
    """Returns Markdown for an `OPC_*` or `OPFL_*` name, or None if no release has such a name."""
    text = _help_by_name().get(word)
    if variadic := _VARIADIC.fullmatch(word):
        text = f"The instruction also gets the root's operands after the first {variadic[1]}, not counting the chain."
    return text and f"`{word}`\n\n{text}"


def opcodes_of(traits: MatcherTraits) -> dict[str, str]:
    """Returns every opcode of one release, with its help."""
    entries = [entry for module in (control, checks, predicates, emits, results) for entry in vars(module).values()]
    return {
        name: text for each in entries if isinstance(each, Opcodes) for name, text in each.explained(traits).items()
    }


@cache
def _help_by_name() -> dict[str, str]:
    found = {f"OPFL_{name}": f"The instruction has {meaning}." for name, meaning in results.FLAGS.values()}
    for release in RELEASES.values():
        found |= opcodes_of(release.matcher)
    return found
