from td_lsp.ide.views.generated_records import show_records
from tests.support.snapshots import snapshot_of

TEXT = """\
class Op<int n> { int size = n; }
multiclass |Pair { def a : Op<1>; defm b : Missing; }
multiclass Two { def a : Op<1> { Op helper = Op<9>; } def |b : Op<2>; }
def Broken : <;
defm X : Two;
foreach i = 0...2 in defm Y#i : Two;
if 1 then { def lone; defm Z : Two; }
"""


def names(result):
    return [line.split()[1] for line in result["text"].splitlines() if line.startswith("def ")]


def lenses(document):
    return [lens for lens in document.request("codeLens") if lens["command"]["command"] == "td-lsp.showRecords"]


def test_a_lens_counts_what_a_defm_or_foreach_makes_and_its_command_shows_them(editor):
    found = lenses(editor.show(TEXT))
    counts = [(lens["range"]["start"]["line"], lens["command"]["title"]) for lens in found]
    assert counts == [(4, "2 records"), (5, "6 records"), (6, "2 records")]
    results = [editor.command("td-lsp.showRecords", **lens["command"]["arguments"][0]) for lens in found]
    assert [names(result) for result in results[::2]] == [["Xa", "Xb"], ["Za", "Zb"]]
    assert len(names(results[1])) == 6 and "  int size = 2;" in results[0]["text"]
    assert {link["location"]["range"]["start"]["line"] for link in results[0]["links"]} == {0, 2}


def test_each_field_leads_to_what_set_it():
    text = """class A { string text = ""; int kept = 0; int size = 0; field int open = 0; }
    let size = 1 in
    def |a : A {
      let text = [{ one
      int kept = 5; }];
    }"""
    document = show_records(*snapshot_of(text).at())
    linked = [(document.lines[link.line].strip(), link.location.line) for link in document.links]
    assert linked[1:5] == [
        ("field int open = 0;", 1),
        ("code text = [{ one", 4),
        ("int kept = 0;", 1),
        ("int size = 1;", 2),
    ]


def test_a_def_in_a_multiclass_shows_its_instances_and_a_file_all_of_its_records(editor):
    document = editor.show(TEXT)
    assert names(document.command("td-lsp.showRecords", 1)) == ["Xb", "Y0b", "Y1b", "Y2b", "Zb"]
    assert len(names(editor.command("td-lsp.showRecords", uri=document.uri))) == 11


def test_a_record_with_a_faulty_field_does_not_hide_the_others(editor):
    document = editor.show("|foreach i = [0, 1] in def a#i { int f = !div(1, i); }")
    text = document.command("td-lsp.showRecords")["text"]
    assert "def a0;  // A field has an error" in text and "int f = 1;" in text
