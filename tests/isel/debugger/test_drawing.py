import shutil
from xml.etree import ElementTree

import pytest

from td_lsp.base.text import SourceText
from td_lsp.isel.debugger.drawing import Group, dag_to_dot, to_svg
from td_lsp.isel.debugger.logs.reader import read_log
from tests.isel.debugger import samples

needs_graphviz = pytest.mark.skipif(shutil.which("dot") is None, reason="Graphviz is not installed")


def dag_of(text):
    return read_log(SourceText("test.log", text)).pick()[0]


def test_boxes_and_edges_follow_llvm():
    dot = dag_to_dot(dag_of(samples.WHOLE_LOG))
    assert '"{{<s0>0|<s1>1|<s2>2}|CopyToReg|t11|{<d0>ch|<d1>glue}}"' in dot
    assert (dot.count("color=blue, style=dashed"), dot.count("color=red")) == (4, 1)


def test_a_condition_code_is_no_chain():
    assert "blue" not in dag_to_dot(dag_of("t1: i1 = setcc undef:i32, undef:i32, seteq:ch"))


def test_groups_are_shaded_and_captioned():
    dag = dag_of(samples.WHOLE_LOG)
    nodes = {node.id: node for node in dag.nodes}
    dot = dag_to_dot(dag, [Group([nodes["t9"], nodes["t14"]], "FUSED")])
    assert [line.split('"')[1] for line in dot.splitlines() if 'fillcolor="#' in line] == ["node-t14", "node-t9"]
    assert "|t9|FUSED|" in dot


@needs_graphviz
def test_the_text_of_a_log_stays_text():
    name = r'"]; a [href="x"] {|} <script>&lt; \N'
    svg = to_svg(dag_to_dot(dag_of(f"Initial selection DAG: {name}\nt1: i32 = bswap ExternalSymbol:i32'{name}'")))
    elements = list(ElementTree.fromstring(svg).iter())
    texts = [element.text for element in elements if element.tag.endswith("}text")]
    assert f"{name} (initial)" in texts
    assert f"ExternalSymbol'{name}'" in " ".join(texts)
    assert not [each for each in elements if each.tag.endswith("script") or any("href" in key for key in each.attrib)]


def test_without_graphviz_there_is_no_svg(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert to_svg("digraph {}") is None


def test_a_dot_in_the_current_folder_is_not_run(monkeypatch, tmp_path):
    (tmp_path / "dot").write_text("#!/bin/sh\n: > ran\n")
    (tmp_path / "dot").chmod(0o755)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", ".")
    assert to_svg("digraph {}") is None
    assert not (tmp_path / "ran").exists()
