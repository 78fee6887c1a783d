"""Fuzzes the reader of DAG logs: `python -m fuzz.log_reader CORPUS_FOLDER -max_total_time=1200`."""

import sys
from pathlib import Path

import atheris

from td_lsp.base.text import decode
from td_lsp.isel.debugger.drawing import dag_to_dot
from td_lsp.isel.debugger.logs.memory import access_of
from td_lsp.isel.debugger.logs.reader import read_log
from tests.isel.debugger import samples


def read_anything(data: bytes) -> None:
    source = decode("fuzz.log", data)
    log = read_log(source)
    assert log.dags or log.problems, "a log without a DAG gets a message"
    for problem in log.problems:
        assert 0 <= problem.span.start <= problem.span.end <= len(source.text), "messages point into the log"
    for dag in log.pick() if log.dags else ():
        seen = set()
        for node in dag.nodes:
            assert all(operand.node in seen for operand in node.operands), "operands come first"
            seen.add(node)
            access_of(node)
        str(dag)
        dag_to_dot(dag).encode()


def main() -> None:
    corpus = Path(sys.argv[1])
    corpus.mkdir(parents=True, exist_ok=True)
    for number, sample in enumerate(samples.ALL):
        (corpus / f"sample-{number}").write_text(sample, encoding="utf-8")
    # The package has its own import hook, which passes by that of `instrument_imports`.
    atheris.instrument_all()
    atheris.Setup([*sys.argv, "-timeout=5"], read_anything)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
