import json
from pathlib import Path

from tests.support.marked import INCLUDE_DIRS, KITE

INCLUDES = [f"-I{folder}" for folder in INCLUDE_DIRS]


def find(td_lsp, text, *words):
    Path("Main.td").write_text(text)
    return td_lsp("find", "Main.td", *INCLUDES, *words)


def test_json_names_the_instruction_and_its_place(td_lsp):
    text = KITE + 'def HALT : KiteInst<(outs), (ins), "halt">, Word<0xf0>;'
    done = find(td_lsp, text, "--encoding=0xf0", "--format=json")
    [entry] = json.loads(done.stdout)
    assert (done.status, entry["instruction"], Path(entry["file"]).name, entry["line"]) == (0, "HALT", "Main.td", 2)


def test_text_is_shown_beside_errors_and_cannot_steer_a_terminal(td_lsp):
    text = KITE + 'def HALT : KiteInst<(outs), (ins), "halt \x1b[2J">;\ndef : Unknown;'
    done = find(td_lsp, text, "--mnemonic", "halt")
    assert done.stdout == b'HALT  "halt \\x1b[2J"  // Main.td:2\n'
    assert done.status == 1 and "Unknown" in done.stderr


def test_wrong_usage(td_lsp):
    assert find(td_lsp, KITE, "--dag", "(add").status == 2
    assert find(td_lsp, KITE).status == 2
    done = find(td_lsp, "def A;", "--unselected")
    assert done.status == 1 and "describes no target" in done.stderr
