"""Follows the manual's examples on a copy of Kite, as a reader would."""

import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.support.manual import PAGES
from tests.support.marked import REPOSITORY
from tests.support.reference import Verdict, run_tblgen

TUTORIAL = REPOSITORY / "docs" / "tutorial.md"
CONSOLE = re.compile(r"```console\n(.*?)```", re.DOTALL)
STEP = re.compile(
    r"`(?P<extended>\S+)`:\n\n```(?:text|tablegen)\n(?P<addition>(?s:.*?))```"
    r"|In `(?P<changed>\S+)`, change (?P<changes>.*?`)\."
    r"|```console\n(?P<console>(?s:.*?))```"
)
EXAMPLES = [
    pytest.param(block, id=page.name)
    for page in PAGES
    if page != TUTORIAL
    for block in CONSOLE.findall(page.read_text("utf-8"))
    if " targets/Kite/" in block
]


@pytest.fixture
def follow(td_lsp):
    """Runs the commands of a console block, and compares what they print. `cat` shows a file, so it is written."""
    shutil.copytree(REPOSITORY / "targets", "targets")

    def run(block):
        for command, shown in re.findall(r"\$ (.*)\n((?:(?!\$ ).*\n)*)", block):
            program, *words = shlex.split(command)
            if program == "cat":
                Path(*words).write_text(shown, "utf-8")
                continue
            done = td_lsp(*words)
            printed = (done.stderr + done.stdout.decode()).replace(os.linesep, "\n").replace(os.sep, "/")
            assert re.fullmatch(expression_of(shown), printed), printed

    return run


def expression_of(shown):
    """An ellipsis stands for any lines if it stands alone, and otherwise for a part of its line."""
    lines = shown.splitlines(keepends=True)
    return "".join(r"(?:.*\n)*" if line in ("…\n", "...\n") else re.escape(line).replace("…", ".*") for line in lines)


def steps_of_tutorial(follow):
    """Takes each step, and yields the text of the new file wherever the reader checks it."""
    for step in STEP.finditer(TUTORIAL.read_text("utf-8")):
        if step["extended"]:
            with open(step["extended"], "a", encoding="utf-8") as file:
                file.write(step["addition"])
        elif step["changed"]:
            path = Path(step["changed"])
            for old, new in re.findall(r"`(.*?)` to `(.*?)`", step["changes"]):
                assert path.read_text().count(old) == 1
                path.write_text(path.read_text().replace(old, new))
        else:
            follow(step["console"])
            if step["console"].startswith("$ td-lsp check"):
                yield Path("targets/Kite/KiteMin.td").read_text()


@pytest.mark.parametrize("block", EXAMPLES)
def test_an_example_prints_what_it_shows(follow, block):
    follow(block)


def test_the_tutorial_holds(follow):
    """The reader's steps come first, since the rest is skipped where there is no llvm-tblgen."""
    identity = ["-c", "user.name=Reader", "-c", "user.email=reader@example.invalid", "-c", "commit.gpgsign=false"]
    for words in (["init"], ["add", "targets"], [*identity, "commit", "--message=Start"]):
        subprocess.run(["git", *words], check=True, capture_output=True)
    _, with_slips, with_wrong_result, _ = steps_of_tutorial(follow)

    for flag in ("-gen-disassembler", "-gen-asm-writer"):
        assert run_tblgen(f'include "Kite.td"\n{with_slips}', flag).verdict is Verdict.REJECTED
    for flag in ("-gen-disassembler", "-gen-asm-writer", "-gen-dag-isel"):
        assert run_tblgen(f'include "Kite.td"\n{with_wrong_result}', flag).verdict is Verdict.ACCEPTED
