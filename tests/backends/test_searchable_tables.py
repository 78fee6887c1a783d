import pytest

from td_lsp.machine.tables.rows import Rows
from tests.support.backends import assert_accepted, assert_refused, errors_of
from tests.support.reference import Verdict

FLAG = "-gen-searchable-tables"
HEADER = 'include "llvm/TableGen/SearchableTable.td"\n'
KINDS = 'class Kind; def k1 : Kind; def Kinds : GenericEnum { let FilterClass = "Kind"; } class Odd; def odd : Odd;\n'
PRIMARY = 'let PrimaryKeyName = "find"; let PrimaryKey = '
EARLY = "let PrimaryKeyEarlyOut = true;"


def row(field):
    return f"class Row {{ {field}; }} def one : Row;\n"


def table(fields='["A"]', body="", name="T"):
    return f'def {name} : GenericTable {{ let FilterClass = "Row"; let Fields = {fields}; {body} }}\n'


def enum(body):
    return f'def E : GenericEnum {{ let FilterClass = "Row"; {body} }}\n'


def index(body):
    return f"def I : SearchIndex {{ let Table = T; {body} }}\n"


def old(body, name="Old"):
    return f'class {name} : SearchableTable {{ string Name = "n"; {body} }}\n'


BIT, TEXT = row("bit A = 1"), row('string A = "a"')
REFUSED = {
    "unknown-table-name": [
        (BIT + table().replace('"Row"', '"|Rows"'), "Table FilterClass 'Rows' does not exist"),
        (enum("").replace('"Row"', '"|Row"'), "Enum FilterClass 'Row' does not exist"),
        (BIT + table('["|B", "A", "|C"]'), "do not have a field"),
        (BIT + enum('let NameField = "|B"; let ValueField = "|C";'), "do not have a field"),
        (BIT + table(body='string TypeOf_A = "|one";'), "invalid 'TypeOf_A'"),
        (BIT + table(body='string TypeOf_A = "|Nothing";'), "invalid 'TypeOf_A'"),
        (row("bit A = 1; bit B = 1") + table(body=PRIMARY + '["A", "|B"];'), "nonexistent field 'B'"),
        (BIT + table() + index('let Key = ["|B"];'), "nonexistent field 'B'"),
        ('class Of<string c> : GenericEnum { let FilterClass = c; } def E : Of<"|Row">;', "does not exist"),
        (old('let SearchableFields = []; let EnumValueField = "|V";') + "def o : Old;", "do not have a field"),
    ],
    "empty-table": [
        ("class Row;" + table().replace('"Row"', '"|Row"'), "has no entries"),
        (row("bit A = 0") + table(body='let FilterClassField = "A";').replace('"Row"', '"|Row"'), "and sets A"),
        (old("let SearchableFields = [];", "|Old"), "'OldsList' has no entries"),
        (old("let SearchableFields = [];") + "def o : Old; class |Heir : Old;", "'HeirsList' has no entries"),
    ],
    "invalid-table-entry": [
        (BIT + "def two : Row { let A = |?; }" + table(), "is missing field 'A'"),
        ("class Row { bits<2> A = {1, ?}; } def |one : Row;" + table(), "is missing field 'A'"),
        ("class Row; def one : Row { bit A = 1; } def |two : Row;" + table(), "is missing field 'A'"),
        (row("int A = 1") + table('["|A"]'), "invalid field type"),
        (row("list<bit> A = [1]") + table('["|A"]'), "invalid field type"),
        (KINDS + row("Kind A = k1") + table('["|A"]'), "invalid field type"),
        (row("list<bit> A = [1]") + table('["|A"]', PRIMARY + '["A"];'), "invalid field type"),
        ("class Row; def a : Row { bits<2> A = 1; } def b : Row { bits<3> A = |1; }" + table(), "incompatible type"),
        (KINDS + "class Row; def a : Row { Odd A = |odd; }" + table(body='string TypeOf_A = "Kinds";'), "be a Kind"),
        (KINDS + "class Row; def a : Row { bit A = |1; }" + table(body='string TypeOf_A = "Kinds";'), "incompatible"),
        ("class Row { bit A = 1; int B = 1; } def |a : Row;" + table(body='let FilterClassField = "B";'), "a bit"),
        ("class Row { int A = 1; } def |a : Row;" + enum('let NameField = "A";'), "does not have a string"),
        # Only a field asks for the second row, and only by way of another instance.
        (
            "class Row<bit a> { bit A = a; } def one : Row<1>; class Box<bit a> { Row R = Row<a>; }"
            + table()
            + "class User<bit a> { Box B = |Box<a>; } def user : User<?>;",
            "is missing field 'A'",
        ),
    ],
    "invalid-table-key": [
        (TEXT + table(body=PRIMARY + '["|A"];'), "use a secondary lookup method"),
        (TEXT + table() + index('let Key = ["|A"]; let EarlyOut = true;'), "early-out is not supported"),
        (row("bits<65> A = 1") + table(body=PRIMARY + '["|A"];'), "too large"),
    ],
    "missing-value": [
        ("def |E : GenericEnum;", "FilterClass"),
        (BIT + table("?", name="|T"), "Fields"),
        (BIT + table(body="let CppTypeName = ?;", name="|T"), "CppTypeName"),
        (BIT + table(body='let PrimaryKey = ["A"];', name="|T"), "PrimaryKeyName"),
        (BIT + table(body="int TypeOf_A = |1;"), "TypeOf_A"),
        ('def |I : SearchIndex { let Key = ["A"]; }', "Table"),
        ('def I : SearchIndex { let Table = |GenericTable<>; let Key = ["A"]; }', "FilterClass"),
        (old("", "|Old") + "def o : Old;", "SearchableFields"),
        ('class Old<string n> : SearchableTable { let SearchableFields = |[n]; } def o : Old<"A">;', "itself"),
    ],
}


@pytest.mark.parametrize(("code", "text", "words"), [(code, *case) for code in REFUSED for case in REFUSED[code]])
def test_refused(code, text, words):
    assert_refused(HEADER + text, FLAG, code, words)


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ("unknown-table-name", BIT + table(body='let FilterClassField = "|B";')),
        ("unknown-table-name", old('let SearchableFields = ["|B"];') + "def o : Old;"),
        ("invalid-table-key", BIT + table(body=PRIMARY + "|[];" + EARLY)),
    ],
)
def test_crashes(code, text):
    assert_refused(HEADER + text, FLAG, code, verdict=Verdict.CRASHED)


@pytest.mark.parametrize(
    "text",
    [
        "class Row; def a : Row { bit A = 1; } def b : Row { bits<1> A = 1; }" + table(body=PRIMARY + '["A"];' + EARLY),
        KINDS + row("Kind A = k1") + table(body='string TypeOf_A = "Kinds"; string TypeOf_B;' + PRIMARY + '["A"];'),
        row('bits<65> B; bits<65> A = B; string C = "c"') + table('["A", "C"]', 'string TypeOf_C = "code";'),
        row('bit A = 1; string B = "b"') + table('["A", "B"]') + index('let Key = ["A", "B"]; let EarlyOut = true;'),
        BIT + "def out : Row { let A = 0; int B; }" + table("[]", 'let FilterClassField = "A";' + PRIMARY + "[];"),
        "class Row;" + enum('let NameField = "A";') + "class Mixed : SearchableTable, Row;",
        "class Row<bit a> { bit A = a; } class User<bit a> { Row R = Row<a>; } def user : User<1>;" + table(),
        old('let SearchableFields = ["Name", "V"]; bits<2> V = 1; let EnumValueField = "V";') + "def o : Old;",
    ],
)
def test_accepted(text):
    assert_accepted(HEADER + text, FLAG)


def test_the_newest_release_also_crashes_on_a_row_without_its_filter():
    # It reads past the row's fields, so another order of the rows may pass by chance.
    text = "class Row { bit A = 1; } def a : Row { bit B = 1; } def |b : Row;" + table(
        body='let FilterClassField = "B";'
    )
    assert_refused(HEADER + text, FLAG, "invalid-table-entry", "missing field 'B'", 24, Verdict.CRASHED)


def test_a_table_may_be_written_in_place():
    made = 'class Of<string f> : GenericTable { let FilterClass = "Row"; let Fields = [f]; }'
    use = 'def I : SearchIndex { let Table = Of<"A">; let Key = ["A"]; }'
    assert_accepted(HEADER + BIT + made + use, FLAG)
    assert_refused(HEADER + BIT + made + use.replace('["A"]', '["|B"]'), FLAG, "unknown-table-name")


def test_the_header_is_needed():
    assert_refused("|def A;", FLAG, "missing-class", "The class 'GenericEnum' is not defined")


def test_instructions_need_a_target():
    assert_refused(HEADER + "class Instruction; |def I : Instruction;", FLAG, "missing-target")
    intrinsic = HEADER + "class Intrinsic; |def int_a : Intrinsic;"
    assert_refused(intrinsic, FLAG, "missing-target")
    assert_accepted(intrinsic.replace("|", ""), FLAG, 19)


def test_instructions_and_intrinsics_are_values():
    rows = 'include "Kite.td"\nclass Row<Instruction a, Intrinsic b> { Instruction A = a; Intrinsic B = b; }\n'
    rows += "def : Row<ADDrr, int_kite_clamp>;" + table('["A", "B"]', PRIMARY + '["A", "B"];')
    assert_accepted(rows, FLAG)
    assert_refused(rows + "def |spin : Intrinsic<[]>; def : Row<SUBrr, spin>;", FLAG, "invalid-intrinsic")


def test_older_releases():
    assert_accepted(HEADER + old("let SearchableFields = [];") + "def o : Old; class Heir : Old;", FLAG, 20)
    text = HEADER + "class Row { bits<2> A; } def |a : Row;" + enum('let ValueField = "A";')
    assert_refused(text, FLAG, "invalid-table-entry", version=19, verdict=Verdict.CRASHED)
    assert_accepted(text.replace("|", ""), FLAG, 20)


@pytest.mark.parametrize("broken", ["class Row { bit A = 1; } def one : Row<1>;", "class Row : Lost; def one : Row;"])
def test_a_broken_statement_causes_no_further_error(broken):
    assert len(errors_of(HEADER + broken + table(), FLAG)) == 1


def test_a_misspelt_name_is_mended():
    [error] = errors_of(HEADER + row("bit Enabled = 1") + table('["Enable"]'), FLAG)
    assert [fix.title for fix in error.fixes] == ["Change to Enabled"]


@pytest.mark.pure_python
def test_an_edit_reads_only_the_new_row(monkeypatch):
    text = HEADER + BIT + table()
    errors_of(text, FLAG)
    read, cell = [], Rows._cell
    monkeypatch.setattr(
        Rows, "_cell", lambda self, record, field: read.append(record.name) or cell(self, record, field)
    )
    assert errors_of(text + "def two : Row;\n", FLAG) == []
    assert read == ["two"]
