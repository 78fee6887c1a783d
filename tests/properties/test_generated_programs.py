import re

from hypothesis import given

from td_lsp.analysis.program.program import Program
from td_lsp.analysis.records.printing import show_record
from td_lsp.base.limits import Limits
from td_lsp.releases.profile import NEWEST
from tests.support.generated import OPERATIONS, programs, seeded
from tests.support.outlines import outline_of
from tests.support.reference import reference_tblgen, run_tblgen

ANONYMOUS = re.compile(r"anonymous_\d+")


def our_records(text):
    program = Program(NEWEST, Limits(), True)
    program.update(outline_of(text).pieces)
    program.settle()
    found = [diagnostic for unit in program.units for diagnostic in unit.check()]
    assert [each.message for each in found if each.rule.code != "unused-template-argument"] == []
    return "".join(f"def {show_record(record)}" for record in program.by_name(program.records()))


def comparable(printed):
    """Anonymous records may trade numbers."""
    return sorted(ANONYMOUS.sub("anonymous", "\n" + printed.rstrip()).split("\ndef "))


def test_each_form_is_valid():
    assert all("def A {" in our_records(text) for text in OPERATIONS)


def test_valid_programs_give_the_records_of_the_reference():
    reference_tblgen()  # Hypothesis cannot skip from inside an example.

    @seeded(80)
    @given(programs())
    def compare(text):
        assert comparable(our_records(text)) == comparable(run_tblgen(text).defs())

    compare()
