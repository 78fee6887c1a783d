"""TableGen text in which each lone `|` marks a place."""

import re
from pathlib import Path
from textwrap import dedent

REPOSITORY = Path(__file__).resolve().parents[2]
INCLUDE_DIRS = (REPOSITORY / "targets" / "Kite", REPOSITORY / "targets" / "stand-in")
KITE = 'include "Kite.td"\n'
KITE_RUNS = re.findall(r"\.inc (.*)\)", (REPOSITORY / "targets/Kite/CMakeLists.txt").read_text())


def unmark(marked):
    """Returns the dedented text without its marks, and their offsets. `||` is no mark."""
    prefix = KITE if marked.startswith(KITE) else ""
    parts = re.split(r"(?<!\|)\|(?!\|)", prefix + dedent(marked.removeprefix(prefix)))
    return "".join(parts), [len("".join(parts[: count + 1])) for count in range(len(parts) - 1)]
