"""Each subregister index that leads to nothing smaller takes one bit of a lane mask."""

from collections.abc import Iterator
from typing import ClassVar, Final

from td_lsp.analysis.records.record import Record
from td_lsp.base.diagnostics import Diagnostic, Rule, Severity
from td_lsp.checks.protocol import KITE, Check
from td_lsp.machine.registers.secondary import CompleteGraph
from td_lsp.machine.registers.subregister_indices import Index
from td_lsp.machine.registers.subregisters import GRAPH_CLASSES
from td_lsp.machine.rejection import rejection

TOO_MANY_LANES: Final = Rule(
    "too-many-lanes",
    Severity.ERROR,
    "There are more leaf subregister indices than bits in a lane mask",
    "A lane mask has 64 bits. An index takes one if no register that it leads to has subregisters, and so does one "
    "that is never used. The indices that llvm-tblgen composes for nested registers count too.",
    faulty=KITE + "foreach n = 0...63 in def slice#n : SubRegIndex<1, n>;",
    fixed=KITE + "foreach n = 0...31 in def slice#n : SubRegIndex<1, n>;",
)


class LanesCheck(Check):
    subjects: ClassVar[tuple[str, ...]] = GRAPH_CLASSES
    rules: ClassVar[tuple[Rule, ...]] = (TOO_MANY_LANES,)

    def check_whole(self) -> Iterator[list[Diagnostic]]:
        graph = self.target.subregisters()
        while graph.step():
            yield []
        most = self.target.release.target.most_lanes
        leaves = {number for number, index in enumerate(graph.table.indices) if number and not index.composites}
        if len(leaves) <= most or not graph.is_sound():
            return
        complete = CompleteGraph(graph)
        # The samples nearly always show every use of an index, which saves seconds on the largest targets.
        for register in [*graph.samples(), *graph.registers()]:
            found = complete.subregisters(register)
            leaves -= {number for number, sub in found.items() if graph.anatomy(sub).stated}
            if len(leaves) <= most:
                return
            yield []
        yield [self._overflow([graph.table.indices[number] for number in sorted(leaves)], most)]

    def _overflow(self, leaves: list[Index], most: int) -> Diagnostic:
        declared = [index.record for index in leaves if index.record is not None]
        record = max(declared or self.program.derived("SubRegIndex"), key=Record.order)
        name = record.label if len(declared) == len(leaves) else leaves[-1].name
        message = (
            f"Ran out of lanemask bits to represent subregister {name}: "
            f"{len(leaves)} indices lead to nothing smaller, and there is room for {most}"
        )
        note = f"{len(declared)} of them are declared. Delete those that are unused, or share them between registers."
        return rejection(TOO_MANY_LANES, record, record.span, message, notes=(note,)).diagnostic
