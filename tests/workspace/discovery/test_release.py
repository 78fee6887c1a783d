import pytest

from td_lsp.releases.landmarks import LANDMARK_HEADER
from td_lsp.workspace.discovery.disk_view import DiskView
from td_lsp.workspace.discovery.release import release_of
from td_lsp.workspace.storage.files import DiskFiles
from tests.support.trees import install, write_tree

UP_TO_19 = (
    "IS_FPCLASS ATOMICRMW_FMAX INVOKE_REGION_START ATOMICRMW_UINC_WRAP FLDEXP CONSTANT_FOLD_BARRIER FEXP10 PREFETCH "
    "TRAP SCMP"
)
UP_TO_24 = (
    f"{UP_TO_19} FPTOSI_SAT ABDS ATOMICRMW_FMAXIMUM FMINIMUMNUM SET_ROUNDING FMODF CTLS CLMUL CLMULH "
    "VECREDUCE_FMINIMUMNUM"
)


def release(top, files):
    write_tree(top, files)
    return release_of(DiskView(DiskFiles()), str(top / "usr" / "include"))


@pytest.mark.parametrize("config", ["llvm-config.h", "llvm-config-x86_64.h", "llvm-config-64.h"])
def test_an_install_states_its_release_behind_any_stub(tmp_path, config):
    assert release(tmp_path, install("usr", 20, config)) == 20


def test_an_installs_cmake_package_states_it_too(tmp_path):
    assert release(tmp_path, {"usr/lib64/cmake/llvm/LLVMConfig.cmake": "set(LLVM_VERSION_MAJOR 20)"}) == 20


@pytest.mark.parametrize(
    ("opcodes", "expected"),
    [
        (UP_TO_19, 19),
        (UP_TO_19 + " FPTOSI_SAT ABDS", 20),
        (UP_TO_19 + " FPTOSI_SAT", None),
        (UP_TO_19 + " SET_ROUNDING FMODF", None),
        ("ADD", None),
        (UP_TO_24, 24),
        pytest.param(UP_TO_24 + "".join(f" NEW{number}" for number in range(300)), 25, id="more than the newest has"),
    ],
)
def test_bare_headers_show_a_release_only_if_they_fit_it_exactly(tmp_path, opcodes, expected):
    header = "".join(f"def G_{name} : GenericInstruction;\n" for name in opcodes.split())
    assert release(tmp_path, {f"usr/include/{LANDMARK_HEADER}": header}) == expected
