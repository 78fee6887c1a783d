"""How often each value is used. Selection changes that as it goes, and predicates see the current counts."""

from collections import Counter
from collections.abc import Iterable

from td_lsp.isel.debugger.dag import CHAIN, Dag, DagNode, Value


class Uses:
    def __init__(self, dag: Dag) -> None:
        self._is_complete = dag.shows_all_uses
        self._counts: dict[DagNode, Counter[int]] = {node: Counter() for node in dag.nodes}
        self._doubtful: set[DagNode] = set()
        for node in dag.nodes:
            self.add(node.operands)

    def add(self, values: Iterable[Value]) -> None:
        for node, result in values:
            if node in self._counts:
                self._counts[node][result] += 1

    def release(self, values: Iterable[Value]) -> list[DagNode]:
        """Takes a use of each away. Returns the nodes that die of it, whose own operands are released in turn."""
        dead = []
        pending = list(values)
        while pending:
            node, result = pending.pop()
            counts = self._counts[node]
            if counts[result] > 0:
                counts[result] -= 1
                if not counts.total():
                    dead.append(node)
                    pending += node.operands
        return dead

    def hand_over_chain(self, node: DagNode) -> None:
        """A node that is folded into a pattern leaves the users of its chain to the new instruction."""
        if CHAIN in node.types:
            self._counts[node][node.types.index(CHAIN)] = 0

    def doubt(self, nodes: Iterable[DagNode]) -> None:
        """Their counts depend on a choice that is not certain."""
        self._doubtful.update(nodes)

    def is_in_doubt(self, node: DagNode) -> bool:
        return node in self._doubtful

    def are(self, wanted: int, node: DagNode, results: Iterable[int] | None = None) -> bool | None:
        """Tells whether a node, or some of its results together, have just so many uses."""
        counts = self._counts.get(node)
        # The users of a root are not shown.
        if not counts or not counts.total() or node in self._doubtful:
            return None
        seen = counts.total() if results is None else sum(counts[result] for result in results)
        return seen == wanted if self._is_complete or seen > wanted else None
