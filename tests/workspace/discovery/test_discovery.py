import os

import pytest

from td_lsp.workspace.discovery.roots import Discovery
from td_lsp.workspace.settings.model import Settings
from td_lsp.workspace.storage.files import DiskFiles
from tests.support.links import link_or_skip
from tests.support.trees import backdate, checkout, hide_installed_llvm, target, write_tree

FOO = "llvm/lib/Target/Foo/"


@pytest.fixture(autouse=True)
def no_installed_llvm(monkeypatch):
    hide_installed_llvm(monkeypatch)


@pytest.fixture
def top(tmp_path):
    return tmp_path.resolve() / "a földer"


def discover(top, files, **settings):
    write_tree(top, files)
    return Discovery(DiskFiles(), [str(top)], Settings(**settings))


def relative(top, paths):
    return [os.path.relpath(path, top).replace(os.sep, "/") for path in paths]


def roots(discovery, top, name):
    return relative(top, discovery.roots_of(str(top / name)))


def foo_target(version=22):
    return checkout(version=version) | {
        FOO + "Foo.td": target("Foo", "Info.td", "GISel/Banks.td"),
        FOO + "Info.td": 'include "Formats.td"\n',
        FOO + "Formats.td": "",
        FOO + "GISel/Banks.td": "",
    }


@pytest.mark.parametrize("name", ["Foo.td", "Info.td", "Formats.td", "GISel/Banks.td"])
def test_an_included_file_is_analysed_through_its_target(top, name):
    project = discover(top, foo_target()).project_for(str(top / FOO / name))
    assert relative(top, [project.root]) == [FOO + "Foo.td"]
    assert relative(top, project.include_dirs) == [FOO[:-1], "llvm/include", "llvm/lib/Target"]


def test_a_checkout_is_found_without_a_workspace_folder(top):
    write_tree(top, foo_target())
    assert roots(Discovery(DiskFiles()), top, FOO + "GISel/Banks.td") == [FOO + "Foo.td"]


def test_of_several_roots_the_folders_own_target_comes_first_and_another_can_be_chosen(top):
    more = {FOO + "Bar.td": target("Bar", "Formats.td"), FOO + "AGISel.td": 'include "Foo.td"\n'}
    discovery = discover(top, foo_target() | more)
    assert roots(discovery, top, FOO + "Formats.td") == [FOO + "Foo.td", FOO + "Bar.td", FOO + "AGISel.td"]
    discovery.choose_root(str(top / FOO / "Formats.td"), str(top / FOO / "Bar.td"))
    assert discovery.project_for(str(top / FOO / "Formats.td")).root == str(top / FOO / "Bar.td")


def test_a_header_that_cannot_stand_alone_gets_a_distant_root(top):
    more = {"llvm/include/llvm/Extra/Combine.td": "", FOO + "Formats.td": 'include "llvm/Extra/Combine.td"\n'}
    discovery = discover(top, foo_target() | more)
    assert roots(discovery, top, "llvm/include/llvm/Extra/Combine.td") == [FOO + "Foo.td"]
    assert roots(discovery, top, "llvm/include/llvm/Target/Schedule.td") == ["llvm/include/llvm/Target/Target.td"]


@pytest.mark.parametrize(
    "text",
    [
        '// include "part.td"\n',
        '/* a /* b */\ninclude "part.td"\n*/',
        'def a { code c = [{\n#include "part.td"\n}]; }',
        '#ifdef NEVER\ninclude "part.td"\n#endif\n',
        '#ifndef NEVER\n#else\ninclude "part.td"\n#endif\n',
        'include "other/part.td"\n',
    ],
)
def test_what_only_looks_like_an_include_makes_no_root(top, text):
    assert roots(discover(top, {"main.td": text, "part.td": ""}), top, "part.td") == ["part.td"]


@pytest.mark.parametrize(
    "text",
    [
        b'\xef\xbb\xbfinclude "part.td"',
        b'// caf\xe9 /*\r\n\tinclude\t"./part.td"\r\n',
        b'#define A\n#ifdef A\nlet x = 1 in { include "part.td" }\n#endif',
    ],
)
def test_includes_are_found_however_they_are_written(top, text):
    assert roots(discover(top, {"main.td": text, "part.td": ""}), top, "part.td") == ["main.td"]


def test_files_that_include_each_other_still_have_a_root(top):
    discovery = discover(top, {"a.td": 'include "b.td"', "b.td": 'include "a.td"'})
    assert roots(discovery, top, "b.td") == ["a.td", "b.td"]


def test_mlir_finds_its_own_headers_llvms_and_generated_ones(top):
    files = {
        "mlir/include/mlir/IR/OpBase.td": "",
        "mlir/include/mlir/Dialect/Ops.td": 'include "mlir/IR/OpBase.td"\ninclude "mlir/Dialect/Made.td"\n',
        "build/tools/mlir/include/mlir/Dialect/Made.td": "",
    }
    project = discover(top, checkout(version=20) | files).project_for(str(top / "mlir/include/mlir/Dialect/Ops.td"))
    assert {"mlir/include", "llvm/include", "build/tools/mlir/include"} <= set(relative(top, project.include_dirs))
    assert project.llvm_version == 20


@pytest.mark.parametrize("place", ["work/third_party/llvm-project/", "work/llvm/", "llvm-project/"])
def test_an_out_of_tree_backend_finds_a_checkout_nearby(top, place):
    write_tree(top, checkout(place, 21) | {"work/lib/Foo.td": target("Foo")})
    project = Discovery(DiskFiles(), [str(top / "work")]).project_for(str(top / "work/lib/Foo.td"))
    assert (relative(top, project.include_dirs)[-1], project.llvm_version) == (place + "llvm/include", 21)


def test_another_workspace_folder_can_hold_the_headers(top):
    write_tree(top, checkout("far/fork/") | {"work/Foo.td": target("Foo")})
    discovery = Discovery(DiskFiles(), [str(top / "work")])
    assert relative(top, discovery.project_for(str(top / "work/Foo.td")).include_dirs) == ["work"]
    discovery.set_folders([str(top / "work"), str(top / "far/fork")])
    assert "far/fork/llvm/include" in relative(top, discovery.project_for(str(top / "work/Foo.td")).include_dirs)


def test_an_installed_llvm_is_found_from_the_path_and_only_when_needed(top, monkeypatch):
    installed = {
        "opt/x/bin/llvm-config": "",
        "opt/x/include/llvm/Target/Target.td": "",
        "opt/x/include/llvm/Config/llvm-config.h": "#define LLVM_VERSION_MAJOR 19\n",
    }
    write_tree(top, installed | {"work/Foo.td": target("Foo"), "work/plain.td": "def a;"})
    monkeypatch.setenv("PATH", str(top / "opt/x/bin"))
    discovery = Discovery(DiskFiles(), [str(top / "work")])
    assert discovery.project_for(str(top / "work/Foo.td")).llvm_version == 19
    assert discovery.project_for(str(top / "work/plain.td")).llvm_version == 22


@pytest.mark.parametrize(("tree", "nearest", "unsupported"), [(14, 15, 14), (20, 20, None), (25, 24, 25)])
def test_an_older_or_newer_tree_gets_the_nearest_release(top, tree, nearest, unsupported):
    project = discover(top, foo_target(tree)).project_for(str(top / FOO / "Foo.td"))
    assert (project.release.version, project.headers[0].release) == (nearest, tree)
    assert (f"LLVM {tree}" in project.release_doubt) if unsupported else not project.release_doubt


def test_an_old_tree_names_its_release_in_cmakelists_and_a_setting_overrides_it(top):
    files = foo_target() | {"llvm/CMakeLists.txt": "  set(LLVM_VERSION_MAJOR 17)\n"}
    del files["cmake/Modules/LLVMVersion.cmake"]
    assert discover(top, files).project_for(str(top / FOO / "Foo.td")).headers[0].release == 17
    project = discover(top, {}, llvm_version=21).project_for(str(top / FOO / "Foo.td"))
    assert (project.llvm_version, project.release_doubt) == (21, "")


def database(top, root, *folders):
    includes = ";".join(str(top / folder) for folder in folders)
    return f'--- !FileInfo:\n  filepath: "{top / root}"\n  includes: "{includes}"\n'


@pytest.mark.parametrize("place", ["", "build/", "build/Release/", "cmake-build-debug/"])
def test_the_compile_database_gives_includes_also_to_roots_that_it_lacks(top, place):
    files = checkout("odd/") | {"src/Foo.td": target("Foo"), "src/Bar.td": target("Bar")}
    files[place + "tablegen_compile_commands.yml"] = database(top, "src/Foo.td", "odd/llvm/include") * 2
    discovery = discover(top, files)
    for name in ("src/Foo.td", "src/Bar.td"):
        assert set(relative(top, discovery.project_for(str(top / name)).include_dirs)) == {"odd/llvm/include", "src"}


def test_sources_rank_as_editor_then_settings_file_then_database_then_layout(top):
    files = foo_target() | {
        "td-lsp.toml": 'include-dirs = ["from-file"]\ndefines = ["F"]\nllvm-version = 20\n[limits]\nnesting = 9\n',
        "build/tablegen_compile_commands.yml": database(top, FOO + "Foo.td", "from-build"),
    }
    discovery = discover(top, files, include_dirs=(str(top / "from-editor"),), defines=("E",), llvm_version=21)
    project = discovery.project_for(str(top / FOO / "Info.td"))
    assert relative(top, project.include_dirs)[:4] == ["from-editor", "from-file", "from-build", FOO[:-1]]
    assert (project.defines, project.llvm_version, project.limits.nesting) == (("E", "F"), 21, 9)


def test_a_configured_root_wins_where_it_takes_in_the_file(top):
    files = foo_target() | {"far/Top.td": 'include "Foo/Formats.td"\n', "td-lsp.toml": 'roots = ["far/Top.td"]'}
    discovery = discover(top, files)
    assert roots(discovery, top, FOO + "Formats.td") == ["far/Top.td", FOO + "Foo.td"]
    assert roots(discovery, top, FOO + "Info.td") == [FOO + "Foo.td"]


def test_explicit_includes_are_the_only_ones(top):
    discovery = discover(top, foo_target(19) | {"td-lsp.toml": 'defines = ["F"]\ninclude-dirs = ["x"]'})
    project = discovery.explicit(str(top / FOO / "Info.td"), [str(top / "llvm/include")])
    assert relative(top, [project.root, *project.include_dirs]) == [FOO + "Info.td", "llvm/include"]
    assert (project.defines, project.llvm_version) == ((), 19)


def test_a_faulty_settings_file_is_reported_until_it_is_mended(top):
    discovery = discover(top, {"a.td": "", "td-lsp.toml": 'defines = ["A"]\nroots = 3\n'})
    assert discovery.project_for(str(top / "a.td")).defines == ("A",)
    assert [problem.span.locate().line for problem in discovery.problems(str(top / "a.td"))] == [2]
    write_tree(top, {"td-lsp.toml": 'defines = ["A"]\n'})
    assert discovery.refresh()
    assert discovery.problems(str(top / "a.td")) == []


def test_new_deleted_and_unsaved_files_move_the_root(top):
    write_tree(top, {"part.td": ""})
    backdate(top)
    files = DiskFiles()
    discovery = Discovery(files, [str(top)])
    assert roots(discovery, top, "part.td") == ["part.td"]
    assert not discovery.refresh()
    write_tree(top, {"main.td": 'include "part.td"'})
    assert discovery.refresh() and roots(discovery, top, "part.td") == ["main.td"]
    (top / "main.td").unlink()
    assert discovery.refresh() and roots(discovery, top, "part.td") == ["part.td"]
    files.set_overlay(str(top / "unsaved.td"), 'include "part.td"')
    assert discovery.refresh() and roots(discovery, top, "part.td") == ["unsaved.td"]


def test_typing_that_leaves_the_includes_alone_changes_nothing(top):
    write_tree(top, {"main.td": 'include "part.td"', "part.td": ""})
    backdate(top)
    files = DiskFiles()
    files.set_overlay(str(top / "main.td"), 'include "part.td"')
    discovery = Discovery(files, [str(top)])
    assert roots(discovery, top, "part.td") == ["main.td"]
    files.set_overlay(str(top / "main.td"), 'def a;\ninclude "part.td"')
    assert not discovery.refresh()


def test_links_to_the_workspace_and_to_a_backend_are_followed(top):
    write_tree(top, checkout("real/") | {"far/away/Foo.td": target("Foo", "Info.td"), "far/away/Info.td": ""})
    (top / "real/llvm/lib/Target").mkdir(parents=True)
    link_or_skip(top / "real" / FOO, top / "far/away")
    link_or_skip(top / "link", top / "real")
    project = Discovery(DiskFiles(), [str(top / "link")]).project_for(str(top / "link" / FOO / "Info.td"))
    assert relative(top, [project.root, *project.include_dirs]) == ["far/away/Foo.td", "far/away", "real/llvm/include"]


def test_discovery_in_a_target_lists_no_unrelated_folder(top, monkeypatch):
    discovery = discover(top, foo_target() | {"llvm/test/deep/a.td": "", "llvm/lib/Target/Bar/Bar.td": ""})
    listed, scandir = [], os.scandir
    monkeypatch.setattr(os, "scandir", lambda folder: listed.append(folder) or scandir(folder))
    discovery.project_for(str(top / FOO / "Formats.td"))
    assert sorted(relative(top, listed)) == [".", "llvm", "llvm/lib", "llvm/lib/Target", FOO[:-1]]
