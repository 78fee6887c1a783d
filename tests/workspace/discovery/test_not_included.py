import pytest

from td_lsp.workspace.discovery.roots import Discovery
from td_lsp.workspace.session import Session
from td_lsp.workspace.storage.files import DiskFiles
from tests.support.trees import checkout, write_tree

FOO = "llvm/lib/Target/Foo/"
HEAD = 'include "llvm/Target/Target.td"\n'
NEW = "def A : Schedule;\ndef B : Schedule;\n"


@pytest.fixture
def check(tmp_path):
    def findings(root, text=NEW, name="New.td", **others):
        top = tmp_path.resolve()
        files = {"Foo.td": root, "Old.td": "", name: text} | {f"{other}.td": each for other, each in others.items()}
        write_tree(top, checkout() | {FOO + path: content for path, content in files.items()})
        session = Session(Discovery(DiskFiles(), [str(top)]).project_for(str(top / FOO / name)), None, {})
        session.checker.run()
        return session.findings()

    return findings


@pytest.mark.parametrize(
    "marked",
    [
        HEAD + 'include "Old.td" // old|\ndef Later;\n',
        HEAD.replace("\n", "\r\n") + 'include "Old.td"|\r\n',
        HEAD + 'let X = 1 in {\ninclude "Old.td"\n}\n|',
        HEAD + '#ifndef X\ninclude "Old.td"\n#endif\n|',
        HEAD + 'def C {\ninclude "Old.td"\n}\n|',
        HEAD + 'include "Old.td" /* two\nlines */\n|',
        HEAD + "def Last; // no line end|",
    ],
)
def test_the_fix_adds_the_include_where_nothing_else_takes_it_in(check, marked):
    root = marked.replace("|", "")
    [finding] = check(root)
    [edit] = finding.fixes[0].edits
    assert (finding.rule.code, finding.location.line) == ("not-included", 1)
    offset = edit.span.locate().start
    assert offset == (len(HEAD) - 1 if "Last" in root else marked.index("|"))
    assert ("\r\n" in edit.text) == ("\r\n" in root)
    assert check(root[:offset] + edit.text + root[offset:]) == []


def test_the_include_follows_what_the_file_needs(check):
    root = HEAD + "class Late;"
    [finding] = check(root, "def A : Late;", "GISel/New.td")
    [edit] = finding.fixes[0].edits
    assert (edit.span.locate().start, edit.text) == (len(root), '\ninclude "GISel/New.td"\n')


def test_an_include_that_a_condition_skips_is_not_added_again(check):
    [finding] = check(HEAD + '#ifdef EXTRA\ninclude "New.td"\n#endif\n')
    assert (finding.rule.code, finding.fixes, finding.related[0].location.line) == ("not-included", (), 3)


def test_of_two_targets_the_folders_own_is_named(check):
    [finding] = check(HEAD, Bar=HEAD + "def Bar : Target;")
    assert finding.fixes[0].title == "Include New.td in Foo.td"


@pytest.mark.parametrize(
    ("text", "codes"),
    [
        ("class Own;\ndef A : Own;", []),
        ("class Own;\ndef A : Onw;", ["undefined-name"]),
        (HEAD + "def A : Late;", ["undefined-name"]),
        ('include "Old.td"\ndef A : Late;', ["undefined-name"]),
    ],
)
def test_a_file_that_stands_alone_keeps_its_own_verdict(check, text, codes):
    assert [each.rule.code for each in check(HEAD + 'include "Old.td"\nclass Late;', text)] == codes
