"""Reading the runs of llvm-tblgen from a `CMakeLists.txt`."""

import os

import pytest

from td_lsp.base.text import decode
from td_lsp.workspace.discovery.build_list import ListedRun, read_build_list
from td_lsp.workspace.storage.paths import canonical

FOLDER = canonical("/project")
ROOT = "set(LLVM_TARGET_DEFINITIONS Toy.td)\n"
WRITER = "-gen-asm-writer -asmwriternum=1"


def read(text, encoding="utf-8"):
    return read_build_list(decode(os.path.join(FOLDER, "CMakeLists.txt"), text.encode(encoding)))


def flags_by_root(text, encoding="utf-8"):
    return {os.path.basename(root): [run.flags for run in runs] for root, runs in read(text, encoding).runs.items()}


@pytest.mark.parametrize(
    "text",
    [
        f"{ROOT}tablegen(LLVM Out.inc {WRITER})",
        'SET ( LLVM_TARGET_DEFINITIONS "Toy.td" )\r\nTableGen (LLVM Out.inc\r\n\t"-gen-asm-writer" -asmwriternum="1")',
        f"{ROOT}tablegen(LLVM Out.inc # the second (and last) syntax\n {WRITER} DEPENDS intrinsics_gen)",
        f"{ROOT}# tablegen(LLVM A -gen-emitter)\n#[=[\ntablegen(LLVM B -gen-emitter)]=]tablegen(LLVM C {WRITER})",
        f'{ROOT}message("tablegen(LLVM A.inc -gen-emitter) # \\" ")\nif((A OR B) AND C)\ntablegen(LLVM C {WRITER})',
        "set(NAME Toy)\nset(LLVM_TARGET_DEFINITIONS ${CMAKE_CURRENT_SOURCE_DIR}/${NAME}.td)\n"
        "set(FLAGS -gen-asm-writer)\nlist(APPEND FLAGS [[-asmwriternum=1]])\ntablegen(LLVM ${OUT}.inc ${FLAGS})",
        f"\ufeff{ROOT}mlir_tablegen(A.inc -gen-op-decls)\ntablegen(MLIR B.inc -gen-op-defs)\ntablegen(LLVM C {WRITER})",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_every_way_to_write_a_run_reads_the_same(text, encoding):
    assert flags_by_root(text, encoding) == {"Toy.td": [WRITER]}


def test_roots_are_named_in_turn():
    text = f"{ROOT}tablegen(LLVM A -gen-emitter)\n{ROOT.replace('Toy', 'More')}tablegen(LLVM B -gen-global-isel)"
    assert flags_by_root(text) == {"Toy.td": ["-gen-emitter"], "More.td": ["-gen-global-isel"]}


def test_macros_and_folders_are_set_apart():
    text = f"{ROOT}set(LLVM_TABLEGEN_FLAGS -D B -I ${{UNKNOWN}})\ntablegen(LLVM A -gen-emitter -DA EXTRA_INCLUDES more)"
    assert [*read(text).runs.values()] == [[ListedRun("-gen-emitter", ("A", "B"), (os.path.join(FOLDER, "more"),))]]


@pytest.mark.parametrize("text", ["", "set(LLVM_TARGET_DEFINITIONS ${TOY})\n"])
def test_a_run_whose_root_is_unknown_is_named(text):
    found = read(text + "tablegen(LLVM A -gen-emitter)")
    assert (found.runs, [problem.span.locate().start for problem in found.problems]) == ({}, [len(text)])
