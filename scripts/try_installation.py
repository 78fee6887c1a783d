"""Tries an installed td-lsp on a copy of the example target, from outside: the command line, then a server.

It needs only the standard library, so it can judge a wheel, a VSIX's server or Windows alike.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from urllib.parse import quote

from tests.support.wire import Wire

PROJECT = Path(__file__).resolve().parents[1]
GOLDEN = PROJECT / "tests" / "isel" / "matcher" / "data" / "KiteGenDAGISel.inc"


class Trial:
    def __init__(self, command: list[str], scratch: Path) -> None:
        self.command = command
        self.kite = shutil.copytree(PROJECT / "targets", scratch / "my tärgets") / "Kite"
        self.environment = {**os.environ, "TD_LSP_CACHE_DIR": str(scratch / "cache")}

    def run(self, *words: str, status: int = 0) -> bytes:
        done = subprocess.run([*self.command, *words], capture_output=True, cwd=self.kite, env=self.environment)
        expect(f"`{' '.join(words)}` exits with {status}", done.returncode == status, done)
        return done.stdout

    def try_command_line(self) -> None:
        self.run("check", "Kite.td")
        findings = json.loads(self.run("check", "Mistakes.td", "--format=json", status=1))
        files = {Path(finding["file"]) for finding in findings}
        expect("the mistakes are found in their file", self.kite / "Mistakes.td" in files, files)
        self.run("matcher", "Kite.td", "-o", "matcher.inc")
        matcher = (self.kite / "matcher.inc").read_bytes()
        expect("the matcher is the expected one", matcher == GOLDEN.read_bytes(), matcher[:500])
        self.run("locate", "Kite.td", "0")
        self.run("diff", "Kite.td", "--against", str(PROJECT / "targets" / "Kite"), "--exit-code")

    def try_server(self) -> None:
        source = self.kite / "KitePatterns.td"
        text = "def Faulty : Missing;\n" + source.read_text(encoding="utf-8")
        document = {"uri": uri_of(source)}
        with Wire([*self.command, "--stdio"], self.environment) as wire:
            wire.initialize(self.kite, rootUri=uri_of(self.kite))
            opened = {**document, "languageId": "tablegen", "version": 1, "text": text}
            wire.send(method="textDocument/didOpen", params={"textDocument": opened})
            published = wire.receive_until(lambda message: message.get("params", {}).get("diagnostics"))["params"]
            is_found = published["uri"] == document["uri"] and "Missing" in published["diagnostics"][0]["message"]
            expect("the server finds a fault in unsaved text", is_found, published)

            before = text[: text.index(" : Pat<") + len(" : P")].split("\n")
            place = {"textDocument": document, "position": {"line": len(before) - 1, "character": len(before[-1])}}
            hover = wire.request("textDocument/hover", place)
            expect("it shows a hover", "Pat" in json.dumps(hover.get("result")), hover)
            definition = wire.request("textDocument/definition", place)
            expect("it finds a class in the headers", "stand-in/" in json.dumps(definition.get("result")), definition)
            wire.request("shutdown")
            wire.send(method="exit")
        expect("it exits with 0", wire.process.returncode == 0, wire.process.returncode)


def uri_of(path: Path) -> str:
    """Spells a drive as VS Code does."""
    return re.sub("^file:///[A-Z]:", lambda drive: f"file:///{quote(drive[0][-2:].lower())}", path.as_uri())


def expect(claim: str, holds: bool, evidence: object) -> None:
    if not holds:
        sys.exit(f"FAILED: {claim}\n{evidence!a}")
    print(f"ok: {claim}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--compiled", action="store_true", help="fail unless its engine is compiled")
    parser.add_argument("program", help="td-lsp, or a Python")
    parser.add_argument("arguments", nargs=argparse.REMAINDER, help="such as `-m td_lsp`")
    options = parser.parse_args()
    # Before 3.12, Python adds Windows's extension only to a bare name.
    program = shutil.which(options.program) or shutil.which(f"{options.program}.exe")
    if program is None:
        parser.error(f"{options.program} is not an executable")
    with tempfile.TemporaryDirectory(prefix="td-lsp-", ignore_cleanup_errors=True) as scratch:
        trial = Trial([os.path.abspath(program), *options.arguments], Path(scratch).resolve())
        version = trial.run("--version").decode().strip()
        expect(f"it is {version}", version.endswith("(compiled)") or not options.compiled, "It must be compiled.")
        trial.try_command_line()
        trial.try_server()


if __name__ == "__main__":
    main()
