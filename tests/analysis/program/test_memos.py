"""A memo is worked out again exactly when something that it read has changed."""

import pytest

from td_lsp.analysis.program.memos import ByGroup, ByRecord, ByShape, Groups, Once
from tests.support.programs import Evaluated

TEXT = """
class Tool<int size> { int Size = size; }
class Box<int size> { int Size = size; }
class Holder<Box box> { Box Held = box; }
def Saw : Tool<1>;
def Axe : Tool<1>;
def Awl : Tool<2>;
def Crate : Box<9>;
def Shelf : Holder<Box<5>>;
"""


@pytest.fixture
def evaluated():
    return Evaluated(TEXT, exact=False)


def counted(compute, calls):
    def wrapper(*arguments):
        calls.append(arguments)
        return compute(*arguments)

    return wrapper


def total_size(program, class_name):
    return sum(record.get("Size") for record in program.derived(class_name))


def test_a_result_lasts_until_a_record_of_a_class_that_it_read_changes(evaluated):
    program, calls = evaluated.program, []
    total = Once(program, counted(lambda: total_size(program, "Tool"), calls))
    assert total.get() == 4
    evaluated.edit(TEXT.replace("Box<9>", "Box<8>"))
    assert (total.get(), len(calls)) == (4, 1)
    evaluated.edit(TEXT + "def Adze : Tool<10>;")
    assert (total.get(), len(calls)) == (14, 2)


def test_a_memo_goes_with_the_memos_that_it_read(evaluated):
    program = evaluated.program
    total = Once(program, lambda: total_size(program, "Tool"))
    total.get()
    rest = ByRecord(program, lambda box: box.get("Size") - total.get())
    assert rest.get(program.find_record("Crate")) == 5
    evaluated.edit(TEXT.replace("Tool<2>", "Tool<3>"))
    assert rest.get(program.find_record("Crate")) == 4


@pytest.mark.parametrize(
    ("ask", "addition"),
    [
        (lambda program: program.find_record("Adze") is not None, "def Adze;"),
        (lambda program: program.find_class("Bag") is not None, "class Bag { int Size; }"),
        (lambda program: program.is_lost("Adze"), "def Adze : Missing;"),
        (lambda program: len(program.records()) > 6, "def Adze;"),
    ],
)
def test_what_was_not_found_counts_as_read(evaluated, ask, addition):
    answer = Once(evaluated.program, lambda: ask(evaluated.program))
    assert not answer.get()
    evaluated.edit(TEXT + addition)
    assert answer.get()
    evaluated.edit(TEXT)
    assert not answer.get()


def test_records_and_instances_leave_when_they_die(evaluated):
    program = evaluated.program
    sizes = ByRecord(program, lambda record: record.get("Size"))
    for record in (*program.derived("Tool"), program.find_record("Shelf").get("Held")):
        sizes.get(record)
    evaluated.edit(TEXT.replace("Tool<2>", "Tool<3>").replace("Box<5>", "Box<6>"))
    assert [record.name for record in sizes.entries] == ["Saw", "Axe"]


def test_a_part_takes_the_whole_with_it(evaluated):
    program = evaluated.program
    whole = Once(program, lambda: [Once(program, lambda: total_size(program, "Tool"))])
    first = whole.get()
    first[0].get()
    evaluated.edit(TEXT + "def Adze : Tool<10>;")
    assert whole.get() is not first


def test_the_records_of_one_statement_share_a_result():
    evaluated, calls = Evaluated("foreach n = 1...3 in def R#n { int Size = 7; }", exact=False), []
    sizes = ByShape(evaluated.program, counted(lambda record: record.get("Size"), calls))
    assert ([sizes.get(record) for record in evaluated.program.records()], len(calls)) == ([7, 7, 7], 1)


def test_only_the_group_that_changed_is_worked_out_again(evaluated):
    program, calls = evaluated.program, []
    groups = Groups(program)
    names = ByGroup(program, groups, counted(lambda _, members: [member.name for member in members], calls))

    def all_names():
        for record in reversed(program.derived("Tool")):
            groups.file(record, [record.get("Size")])
        return {size: names.get(size) for size in groups.all_keys()}

    assert all_names() == {1: ["Saw", "Axe"], 2: ["Awl"]}
    calls.clear()
    evaluated.edit(TEXT.replace("def Axe : Tool<1>;", ""))
    assert all_names() == {1: ["Saw"], 2: ["Awl"]}
    assert [size for size, _ in calls] == [1]
