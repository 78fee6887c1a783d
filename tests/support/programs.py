"""Evaluates TableGen text, with no target and no disk."""

from td_lsp.analysis.program.program import Program
from td_lsp.analysis.records.printing import show_record
from td_lsp.analysis.values.printing import show
from td_lsp.base.limits import Limits
from td_lsp.releases.profile import FUTURE, RELEASES
from tests.support.outlines import MemoryFiles, reader_of, text_at


class Evaluated:
    def __init__(self, text, exact=True, version=22, is_edited=False, **limits):
        self._files = MemoryFiles({})
        release = RELEASES.get(version, FUTURE)
        self._reader = reader_of(self._files, release=release)
        self.program = Program(release, Limits(**limits), exact, is_edited)
        self.edit(text)

    def edit(self, text):
        """Returns the text of each statement that had to run."""
        self._files.write("root.td", text)
        self.program.update(self._reader.read().pieces)
        self.program.settle()
        self.diagnostics = [problem for unit in self.program.units for problem in unit.check()]
        return [unit.piece.text for unit in self.program.take_change().added]

    def value(self, path):
        """Returns `Record.field`, printed."""
        name, field = path.split(".")
        return show(self.program.find_record(name).get(field))

    def names(self):
        return [record.name for record in self.program.records()]

    def printed(self):
        records = sorted(self.program.records(), key=lambda record: record.name)
        return "".join(f"def {show_record(record)}" for record in records)

    def findings(self):
        """Returns each diagnostic's code and the text that it underlines."""
        return [(problem.rule.code, text_at(problem.span)) for problem in self.diagnostics]
