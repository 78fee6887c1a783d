"""What the server and its workers say to each other. Both ends are ours, so the pipe carries pickles."""

from dataclasses import dataclass
from enum import Enum
from typing import Final

from td_lsp.lsp import shapes
from td_lsp.lsp.client import Client
from td_lsp.lsp.routes import Route
from td_lsp.lsp.shapes import Json
from td_lsp.workspace.project import Project

# A root within both of these is small, and shares its process.
MOST_TEXT_OF_A_SMALL_ROOT: Final = 1_000_000
MOST_RECORDS_OF_A_SMALL_ROOT: Final = 20_000


class State(Enum):
    LOADING = "loading"
    CHECKING = "checking"
    IDLE = "idle"
    FAILED = "failed"


@dataclass(frozen=True)
class Greeting:
    """A worker's first message. It spares the server from importing the features, and the engine with them."""

    routes: dict[str, Route]
    capabilities: Json


@dataclass(frozen=True)
class Letter:
    """Holds each of the messages below, since a process may serve several roots."""

    address: int
    message: object


@dataclass(frozen=True)
class Sync:
    serial: int
    """Grows with every change that the server hears of."""
    client: Client
    texts: dict[str, str | None]
    """The new text of open files, the one last touched at the end. None for a file that was closed."""
    look_at_disk: bool = False


@dataclass(frozen=True)
class Assignment:
    """The server's first message about a root."""

    project: Project
    first: Sync
    is_builder: bool


@dataclass(frozen=True)
class Dismissal:
    """The server's last message about a root, if the process goes on with others."""


@dataclass(frozen=True)
class Focus:
    """The file last touched is seen through this root."""


@dataclass(frozen=True)
class Outgrown:
    """The root is not small. A worker says so once."""


@dataclass(frozen=True)
class Question:
    method: str
    params: Json
    if_included: str | None = None
    """A root that does not include this file answers None."""
    sound_sources: str = ""
    """For a builder: what the root's worker last reported."""
    number: int = 0


@dataclass(frozen=True)
class Withdrawal:
    number: int


@dataclass(frozen=True)
class Answer:
    number: int
    result: Json = None
    error: tuple[str, int] | None = None


@dataclass(frozen=True)
class Advance:
    """The progress of an answer."""

    number: int
    stage: str
    fraction: float | None


@dataclass(frozen=True)
class Report:
    """How far checking has come, as of the sync with this serial. While there is work, it doubles as a heartbeat."""

    serial: int
    state: State
    stage: str = ""
    fraction: float | None = None
    sound_sources: str = ""
    """The digest of the sources, if they have passed all checks of the language."""
    backends: tuple[str, ...] = ()
    """The flags of those that are checked."""
    pauses: tuple[str, ...] = ()
    """Which checks were paused when all work was last done, and why."""


@dataclass(frozen=True)
class Findings:
    """The diagnostics of each file that has some, as of the sync with this serial."""

    serial: int
    diagnostics: dict[str, list[shapes.Diagnostic]]
    files: frozenset[str]
    """All that the root includes."""
    revision: int = 0
    """Counts the changes that the editor did not make in the only open file, and so does not expect."""
