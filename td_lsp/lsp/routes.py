"""Where a request goes, and what it waits for."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import Final

HOVER: Final = "textDocument/hover"
CODE_ACTION: Final = "textDocument/codeAction"
REFERENCES: Final = "textDocument/references"
RENAME: Final = "textDocument/rename"
COMMAND_PREFIX: Final = "td-lsp."
APPLY_FIX: Final = "td-lsp.applyFix"

# The steps of requests that concern several roots. Only the server asks these.
STEP_PREFIX: Final = "step/"
SOUGHT: Final = "step/sought"
USES: Final = "step/uses"
START_RENAME: Final = "step/startRename"
PLAN_RENAME: Final = "step/planRename"
TRY_RENAME: Final = "step/tryRename"


class Need(Enum):
    TEXT = auto()
    """Only `files` and `outline` are up to date. The answer never waits for analysis."""
    RECORDS = auto()
    """Every statement has run. Fields and patterns are evaluated on demand."""
    BUILD = auto()
    """For slow work on the whole target. It runs in a process of its own, which lives until the next edit."""


class Reach(Enum):
    ROOT = auto()
    """The root of the request's file."""
    SHARING = auto()
    """That, and every other running root that includes the file. Every running root, if it names no file."""


@dataclass(frozen=True)
class Route:
    need: Need
    reach: Reach
    title: str
