"""Finds the DAGs in a log: the stages of `-debug-only=isel`, `Cannot select` messages, and bare snippets."""

import re
from dataclasses import dataclass
from typing import Final

from td_lsp.base.diagnostics import Diagnostic
from td_lsp.base.rules.logs import UNREADABLE_LOG
from td_lsp.base.spans import span_in
from td_lsp.base.text import SourceText
from td_lsp.isel.debugger.dag import Dag, DagNode
from td_lsp.isel.debugger.errors import BadQuestion
from td_lsp.isel.debugger.logs.assembly import with_assembly_joined
from td_lsp.isel.debugger.logs.linking import Dump, link
from td_lsp.isel.debugger.logs.node_line import EXPECTED_NODE, NODE_ID, UnreadableLine, read_node_line
from td_lsp.isel.debugger.logs.origin import Origin, read_origin
from td_lsp.isel.debugger.logs.pasted import Line, lines_of
from td_lsp.isel.debugger.logs.stages import FAILURE, SELECTED, SNIPPET, STAGE_OF_HEADING

_HEADING: Final = re.compile(rf"({'|'.join(STAGE_OF_HEADING)}) selection DAG:(.*)")
_NODE_COUNT: Final = re.compile(r"SelectionDAG has \d+ nodes")
_FAILURE: Final = re.compile(r"Cannot (?:yet )?select: *")
_INTRINSIC: Final = re.compile(r"(?:target )?intrinsic %([\w.]+)")
_FUNCTION: Final = re.compile(r"In function: *(.*)")
_END: Final = re.compile(r"===== Instruction selection|Total amount of phi|PLEASE submit|Stack dump|SDDbgValues:")
_NODE_START: Final = re.compile(rf"(?<![\w.%$@])({NODE_ID})(?: *:(?!\d)|(?= [^=]{{0,80}}=))", re.ASCII)
# LLVM also mentions nodes in passing: "Morphed node: t5: ...", "Combining: t5: ...".
_MENTION: Final = re.compile(r"[A-Za-z]{2}:$")
_TRACED_ROOT: Final = re.compile(r"(?:on root node|Selecting):$")
_NO_DAG: Final = "found no DAG: expected the output of `llc -debug-only=isel`, a `Cannot select` message, or lines such as `t5: i32 = add t2, t4`"  # noqa: E501


@dataclass(frozen=True)
class Log:
    dags: list[Dag]
    problems: list[Diagnostic]
    origin: Origin

    def pick(self, stage: str | None = None, block: str | None = None) -> list[Dag]:
        """Returns the DAGs of a stage; by default, failures and then what each block's selection started from."""
        if not self.dags:
            raise BadQuestion(self.problems[0].message)
        dags = [dag for dag in self.dags if not block or block in dag.block]
        if not dags:
            blocks = ", ".join(dict.fromkeys(dag.block for dag in self.dags if dag.block)) or "none with a name"
            raise BadQuestion(f"the log has no block `{block}`; it has {blocks}")
        if not stage:
            return sorted(_before_selection(dags) or dags, key=lambda dag: dag.stage != FAILURE)
        stages = dict.fromkeys(dag.stage for dag in dags)
        if stage not in stages:
            raise BadQuestion(f"the log has no stage `{stage}`; it has {', '.join(stages)}")
        return [dag for dag in dags if dag.stage == stage]


def _before_selection(dags: list[Dag]) -> list[Dag]:
    order = [stage for stage in STAGE_OF_HEADING.values() if stage != SELECTED]
    kept: list[Dag] = []
    for dag in dags:
        if (
            kept
            and kept[-1].block == dag.block
            and dag.stage in order
            and kept[-1].stage in order[: order.index(dag.stage)]
        ):
            kept.pop()
        if dag.stage != SELECTED:
            kept.append(dag)
    return kept


def read_log(source: SourceText) -> Log:
    lines = list(with_assembly_joined(lines_of(source)))
    log = _Reader(source, accepts_mentions=False).read(lines)
    if not log.dags and not log.problems:
        log = _Reader(source, accepts_mentions=True).read(lines)
    if not log.dags and not log.problems:
        log.problems.append(Diagnostic(UNREADABLE_LOG, span_in(source, 0, len(lines[0].raw)), _NO_DAG))
    return log


class _Reader:
    def __init__(self, source: SourceText, accepts_mentions: bool) -> None:
        self._source = source
        self._accepts_mentions = accepts_mentions
        self._dags: list[Dag] = []
        self._problems: list[Diagnostic] = []
        self._dump: Dump | None = None
        self._margin = ""
        """What stood before the heading: a time stamp, quote marks, the name of a build step."""
        self._strays: list[Line] = []
        """Lines since the last node. They are faults only if the dump goes on after them."""
        self._follows_gap = False

    def read(self, lines: list[Line]) -> Log:
        for line in lines:
            self._read_line(line)
        self._close()
        self._problems.sort(key=lambda problem: problem.span.start)
        return Log(self._dags, self._problems, read_origin("\n".join(line.text for line in lines)))

    def _read_line(self, line: Line) -> None:
        text = line.text
        if heading := _HEADING.search(text):
            self._open(Dump(STAGE_OF_HEADING[heading[1]], heading[2].strip()), text[: heading.start()])
        elif count := _NODE_COUNT.search(text):
            if self._dump is None or self._dump.lines:
                self._open(Dump(SNIPPET), text[: count.start()])
        elif failure := _FAILURE.search(text):
            self._read_failure(line, failure)
        elif function := _FUNCTION.search(text):
            if self._dump and self._dump.stage == FAILURE:
                self._dump.block = function[1]
            self._close()
        elif _END.search(text):
            self._close()
        elif start := _NODE_START.search(text):
            margin = text[: start.start()].rstrip()
            if not self._is_mention(margin):
                self._read_node(line, start.start(), start[1])
            elif not self._accepts_mentions:
                self._close()
        elif not _has_own_words(text, self._margin):
            self._follows_gap = True
        elif self._dump and self._dump.stage != SNIPPET:
            self._strays.append(line)
        elif " = " in text and not text.lstrip().startswith(("#", "//", ";")) and self._dump:
            self._complain(line, 0, len(text), EXPECTED_NODE)

    def _is_mention(self, margin: str) -> bool:
        if not _MENTION.search(margin) or (_TRACED_ROOT.search(margin) and self._accepts_mentions):
            return False
        if self._accepts_mentions:
            return margin.endswith("node:")
        return margin.split()[-1] not in self._margin.split()

    def _read_failure(self, line: Line, failure: re.Match[str]) -> None:
        self._open(Dump(FAILURE), line.text[: failure.start()])
        if intrinsic := _INTRINSIC.match(line.text, failure.end()):
            node = DagNode(f"%{intrinsic[1]}", intrinsic[1], is_open=True)
            self._dags.append(Dag([node], FAILURE, shows_all_uses=False))
            self._close()
        elif failure.end() < len(line.text):
            self._read_node(line, failure.end(), "")

    def _read_node(self, line: Line, start: int, identifier: str) -> None:
        if self._dump is None or (self._dump.stage == SNIPPET and self._follows_gap and identifier in self._dump.lines):
            self._open(Dump(SNIPPET), "")
        assert self._dump
        for stray in self._strays:
            self._complain(stray, 0, len(stray.text), EXPECTED_NODE)
        self._strays.clear()
        self._follows_gap = False
        try:
            read = read_node_line(line.text, start)
        except UnreadableLine as fault:
            self._complain(line, fault.start, fault.end, str(fault))
            self._dump.unreadable.add(identifier)
            return
        # `Cannot select` repeats a node under each of its users.
        earlier, known = self._dump.lines.setdefault(read.node.id, (line, read))
        if known is not read and not earlier.text.endswith(line.text[start:]):
            message = f"{read.node.id} is already defined on line {earlier.number + 1}"
            self._complain(line, start, start + len(read.node.id), message)

    def _open(self, dump: Dump, margin: str) -> None:
        self._close()
        self._dump = dump
        self._margin = margin

    def _close(self) -> None:
        if self._dump and self._dump.lines:
            self._dags.append(link(self._dump, self._complain))
        self._dump = None
        self._strays.clear()

    def _complain(self, line: Line, start: int, end: int, message: str) -> None:
        span = span_in(self._source, line.offset_of(start), line.offset_of(end))
        self._problems.append(Diagnostic(UNREADABLE_LOG, span, message))


def _has_own_words(text: str, margin: str) -> bool:
    return not set(re.findall(r"[A-Za-z]{2,}", text)) <= set(re.findall(r"[A-Za-z]{2,}", margin))
