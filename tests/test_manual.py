"""The manual's links lead somewhere, and it names all that is public, and nothing that is gone."""

import json
import re
from dataclasses import fields
from pathlib import Path

import pytest

import td_lsp
from td_lsp.backends.registry import BACKENDS
from td_lsp.base.limits import Limits
from td_lsp.cli.main import COMMANDS, run
from td_lsp.lsp.shapes import Status
from tests.support.manual import PAGES
from tests.support.marked import REPOSITORY

PACKAGE = Path(td_lsp.__file__).parent


def read(name):
    return (REPOSITORY / name).read_text("utf-8")


def prose_of(page):
    return re.sub(r"(?ms)^ *```.*?^ *```", "", page.read_text("utf-8"))


def anchors_of(page):
    headings = re.findall(r"(?m)^#+ (.*)", prose_of(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def first_column(page, expression):
    cells = re.findall(r"(?m)^\| (.*?) \|", read(f"docs/{page}"))
    return set(re.findall(expression, " ".join(cells)))


def in_source(expression):
    return {name for path in PACKAGE.rglob("*.py") for name in re.findall(expression, path.read_text("utf-8"))}


def test_links_lead_to_a_file_and_a_heading():
    anchors = {page: anchors_of(page) for page in PAGES}
    dead = []
    for page in PAGES:
        for name, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", re.sub(r"`.*?`", "", prose_of(page))):
            target = (page.parent / name).resolve() if name else page
            if not target.exists() or (anchor and anchor not in anchors[target]):
                dead.append(f"{page.name}: {name}#{anchor}")
    assert not dead


def test_each_python_file_that_is_named_exists():
    folders = [PACKAGE, *(REPOSITORY / name for name in ("benchmarks", "fuzz", "scripts", "tests"))]
    paths = "\n".join(path.as_posix() for folder in folders for path in folder.rglob("*.py")) + "\n"
    named = {name for page in PAGES for name in re.findall(r"`([\w/]+\.py)`", prose_of(page))}
    assert {name for name in named if f"/{name}\n" not in paths} == set()


def test_commands():
    assert first_column("command-line.md", r"`td-lsp (\w+)") == set(COMMANDS)


@pytest.mark.parametrize("command", COMMANDS)
def test_options(command, capsys):
    run([command, "--help"])
    options = set(re.findall(r"(?m)^  (--?[\w-]+)", capsys.readouterr().out)) - {"-h"}
    written = set(re.findall(r"(?<![\w-])-+([\w-]+)", "".join(page.read_text("utf-8") for page in PAGES)))
    assert {option.lstrip("-") for option in options} <= written


def test_commands_of_the_server():
    assert first_column("server.md", r"`(td-lsp\.\w+)`") == in_source(r'"(td-lsp\.(?!toml)\w+)"')


def test_members_of_the_status():
    example = re.search(r"(?s)## Status.*?```json(.*?)```", read("docs/server.md"))[1]
    assert set(json.loads(example)) == set(Status.__annotations__)


def test_variables_of_the_environment():
    assert first_column("command-line.md", r"TD_LSP_\w+") == in_source(r"TD_LSP_\w+")


def test_limits():
    limits = re.findall(r"(?m)^\| `([\w-]+)` \| ([\d,]+) \|", read("docs/configuration.md"))
    assert limits == [(field.name.replace("_", "-"), f"{getattr(Limits(), field.name):,}") for field in fields(Limits)]


def test_back_ends():
    flags = {backend.flag.removesuffix("-matchtable") for backend in BACKENDS}
    assert first_column("backends.md", r"`(-gen-[\w-]+)`") == flags


def test_commands_and_settings_of_vs_code():
    contributed = json.loads(read("editors/vscode/package.json"))["contributes"]
    assert [
        command["title"] for command in contributed["commands"] if command["title"] not in read("docs/editors.md")
    ] == []
    settings = set(re.findall(r'"((?:td-lsp|tablegen)\.[\w.]+)": \{', json.dumps(contributed["configuration"])))
    shared = re.findall(r"(?m)^\| `\S+` \| `(\w+)` \|", read("docs/configuration.md"))
    assert settings == first_column("editors.md", r"`(tablegen\.[\w.]+)`") | {f"td-lsp.{name}" for name in shared}


def test_commands_of_neovim():
    tags = set(re.findall(r"\*(:Td\w+)\*", read("editors/neovim/doc/td-lsp.txt")))
    assert set(re.findall(r":Td\w+", read("docs/editors.md"))) == tags
