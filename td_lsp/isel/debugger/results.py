"""What the debugger finds out."""

from dataclasses import dataclass, field
from enum import Enum

from td_lsp.isel.debugger.dag import Dag, DagNode
from td_lsp.isel.debugger.drawing import Group
from td_lsp.isel.debugger.pattern_views import PatternAt


@dataclass(frozen=True)
class Candidate:
    at: PatternAt
    assumes: list[str]
    covers: list[DagNode]
    """The root first."""


@dataclass(frozen=True)
class NearMiss:
    at: PatternAt
    failed: str


@dataclass(frozen=True)
class Explanation:
    node: DagNode
    summary: str
    candidates: list[Candidate] = field(default_factory=list)
    """In the order that they are tried. They end at the first that assumes nothing."""
    near_misses: list[NearMiss] = field(default_factory=list)
    advice: str = ""
    """What would let it be selected."""


class Verdict(Enum):
    """Best first."""

    CHOSEN = "chosen"
    CANDIDATE = "candidate"
    SHADOWED = "shadowed"
    FOLDED = "folded"
    FAILED = "failed"


@dataclass(frozen=True)
class Answer:
    """To "why not this pattern?", for one node."""

    node: DagNode
    at: PatternAt
    verdict: Verdict
    reason: str
    distance: int = 0
    """How many checks failed."""

    @property
    def rank(self) -> tuple[int, int]:
        return list(Verdict).index(self.verdict), self.distance


@dataclass(frozen=True)
class Replay:
    """What the matcher does with one DAG."""

    dag: Dag
    explanations: list[Explanation]
    """Users come before their operands."""
    selected: Dag
    """What the first candidate of each node makes of the DAG."""
    trace: list[str]
    answers: list[Answer]
    remarks: list[str]
    groups: list[Group]
    """The nodes that each chosen pattern covers, and those that none matches."""


@dataclass(frozen=True)
class Selection:
    """What one target's matcher does with the DAGs of a log."""

    target: str
    replays: list[Replay]
    warning: str
    """That the log seems to be of another target."""
    feature_notes: list[str]
