"""Draws DAGs as LLVM's `-view-isel-dags` does: operand ports on top, results below, arrows from users to operands."""

import os
import re
import shutil
import subprocess
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Final

from td_lsp.isel.debugger.dag import CHAIN, GLUE, UNKNOWN_TYPE, Dag, DagNode

_EDGE_STYLES: Final = {CHAIN: " [color=blue, style=dashed]", GLUE: " [color=red, style=bold]"}
_SHADES: Final = ("#cfe8ff", "#d9f2d0", "#ffe7c2", "#ead9ff", "#fff6bf", "#cdf3ee", "#ffd9ec", "#e4e4e4")
_FAILED_SHADE: Final = "#ff9e9e"
_LONGEST_LINE: Final = 48
_LONGEST_TEXT: Final = 2_000  # Graphviz rejects very long strings.
_LAYOUT_SECONDS: Final = 60


class GraphvizFailed(Exception):
    pass


@dataclass(frozen=True)
class Group:
    """Nodes to shade alike, such as those that one pattern covers. The caption goes into the first."""

    nodes: Sequence[DagNode]
    caption: str
    has_failed: bool = False


def dag_to_dot(dag: Dag, groups: Sequence[Group] = ()) -> str:
    return _graph(dag.title, _statements(dag.nodes, "n", groups))


def trees_to_dot(title: str, trees: Sequence[tuple[str, Sequence[DagNode]]]) -> str:
    """Draws captioned graphs side by side."""
    lines = []
    for number, (caption, nodes) in enumerate(trees):
        lines.append(f"subgraph cluster_{number} {{")
        lines.append(f"  label={_quoted(caption)}; style=rounded; color=gray;")
        lines += [f"  {statement}" for statement in _statements(nodes, f"c{number}n", ())]
        lines.append("}")
    return _graph(title, lines)


def to_svg(dot: str) -> str | None:
    """Returns None where Graphviz is not installed."""
    program = shutil.which("dot")
    # A relative path is into the current folder, and nothing from a workspace is executed.
    if program is None or not os.path.isabs(program):
        return None
    try:
        done = subprocess.run([program, "-Tsvg"], input=dot.encode(), capture_output=True, timeout=_LAYOUT_SECONDS)
    except subprocess.TimeoutExpired:
        raise GraphvizFailed(f"Graphviz did not lay the graph out within {_LAYOUT_SECONDS} seconds") from None
    except OSError as error:
        raise GraphvizFailed(f"cannot run {program}: {error.strerror}") from None
    svg = done.stdout.decode(errors="replace")
    if done.returncode or "<svg" not in svg:
        raise GraphvizFailed(f"Graphviz failed: {done.stderr.decode(errors='replace').strip()}")
    return svg[svg.index("<svg") :]


def _graph(title: str, statements: list[str]) -> str:
    settings = [
        f"graph [rankdir=BT, label={_quoted(title)}, fontname=Helvetica, pad=0.2];",
        "node [shape=Mrecord, style=filled, fillcolor=white, fontname=Helvetica, fontsize=11];",
    ]
    return "digraph dag {\n" + "".join(f"  {line}\n" for line in settings + statements) + "}\n"


def _statements(nodes: Sequence[DagNode], prefix: str, groups: Sequence[Group]) -> list[str]:
    names = {node: f"{prefix}{number}" for number, node in enumerate(nodes)}
    captions = {group.nodes[0]: group.caption for group in groups}
    shades: dict[DagNode, str] = {}
    for number, group in enumerate(groups):
        shades |= dict.fromkeys(group.nodes, _FAILED_SHADE if group.has_failed else _SHADES[number % len(_SHADES)])
    lines = []
    for node in nodes:
        attributes = [f"id={_quoted('node-' + node.id)}", f"tooltip={_quoted(str(node))}"]
        attributes.append(f'label="{_box(node, captions.get(node, ""))}"')
        if node in shades:
            attributes.append(f'fillcolor="{shades[node]}"')
        if not node.name:
            attributes.append('style="filled,dashed"')
        lines.append(f"{names[node]} [{', '.join(attributes)}];")
    for node in nodes:
        for port, operand in enumerate(node.operands):
            result = f":d{operand.result}" if operand.result < len(operand.node.types) else ""
            # Condition codes and blocks have the type of a chain, but order nothing.
            style = "" if operand.node.is_inline else _EDGE_STYLES.get(operand.type, "")
            lines.append(f"{names[node]}:s{port}:n -> {names[operand.node]}{result}:s{style};")
    return lines


def _box(node: DagNode, caption: str) -> str:
    ports = "|".join(f"<s{port}>{port}" for port in range(len(node.operands)))
    results = "|".join(f"<d{port}>{_field(name)}" for port, name in enumerate(node.types or (UNKNOWN_TYPE,)))
    texts = [node.operation, "" if node.id == node.leaf_text else node.short_id, caption]
    rows = [f"{{{ports}}}"] * bool(ports) + [_field(text) for text in texts if text] + [f"{{{results}}}"]
    return f"{{{'|'.join(rows)}}}"


def _field(text: str) -> str:
    """Escapes text for a record label, in which braces, bars and angle brackets are syntax."""
    lines = textwrap.wrap(_printable(text), _LONGEST_LINE, break_on_hyphens=False)
    return "\\n".join(re.sub(r'[\\"{}|<>]', r"\\\g<0>", line).replace("&", "&amp;") for line in lines)


def _quoted(text: str) -> str:
    return '"' + re.sub(r'[\\"]', r"\\\g<0>", _printable(text)).replace("&", "&amp;") + '"'


def _printable(text: str) -> str:
    return "".join(character if character.isprintable() else "\ufffd" for character in text[:_LONGEST_TEXT])
