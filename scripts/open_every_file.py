"""Opens each `.td` file of a tree in the server, given only the workspace folder, and prints the errors that it shows.

Run it from the top of the repository: python -m scripts.open_every_file LLVM_PROJECT [FOLDER...]
"""

import argparse
import os
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from typing import Any

from benchmarks.measuring import TD_LSP, environment
from tests.support.wire import Wire

_ERROR = 1


class Reader(Wire):
    """An editor in which files are only read."""

    def __init__(self, workspace: Path, cache: Path) -> None:
        super().__init__(TD_LSP, environment(cache))
        self.diagnostics: dict[str, list[Any]] = {}
        self.initialize(workspace)

    def receive(self) -> Any:
        message = super().receive()
        if message.get("method") == "textDocument/publishDiagnostics":
            self.diagnostics[message["params"]["uri"]] = message["params"]["diagnostics"]
        return message

    def root_of(self, path: Path) -> str:
        return str(self.command("td-lsp.listRoots", uri=path.as_uri())["result"]["current"])

    def errors_in(self, path: Path) -> list[str]:
        uri = path.as_uri()
        self.diagnostics.pop(uri, None)
        self.open(path, path.read_bytes().decode(errors="replace"))
        status = self.command("td-lsp.status", uri=uri, wait=True)
        self.send(method="textDocument/didClose", params={"textDocument": {"uri": uri}})
        if status.get("result", {}).get("state") != "idle" or uri not in self.diagnostics:
            return [f"{path}: no diagnostics were published: {status}"]
        errors = [found for found in self.diagnostics[uri] if found["severity"] == _ERROR]
        return [f"{path}:{found['range']['start']['line'] + 1}: {found['message']}" for found in errors]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workspace", type=Path)
    parser.add_argument("folders", nargs="*", default=["."], help="only the files under these folders of the workspace")
    arguments = parser.parse_args()
    workspace = arguments.workspace.resolve()
    paths = sorted({path for folder in arguments.folders for path in (workspace / folder).rglob("*.td")})
    if not paths:
        parser.error("there are no .td files there")
    error_count = 0
    with tempfile.TemporaryDirectory() as cache:
        by_root = defaultdict(list)
        with Reader(workspace, Path(cache)) as reader:
            for path in paths:
                by_root[reader.root_of(path)].append(path)
        # A server for each root keeps only one large target in memory at a time.
        for root, members in by_root.items():
            with Reader(workspace, Path(cache)) as reader:
                errors = [error for path in members for error in reader.errors_in(path)]
            summary = f"{os.path.relpath(root, workspace)}: {len(members)} files, {len(errors)} errors"
            print(summary, *errors, sep="\n  ", flush=True)
            error_count += len(errors)
    print(f"{len(paths)} files under {len(by_root)} roots: {error_count} errors")
    return 1 if error_count else 0


if __name__ == "__main__":
    sys.exit(main())
