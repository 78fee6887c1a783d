"""Tables need a target only where there are instructions or intrinsics, whether or not they hold any."""

from collections.abc import Iterator
from typing import ClassVar

from td_lsp.backends.shared.headers import place_for_root
from td_lsp.backends.shared.machine import TargetCheck
from td_lsp.base.diagnostics import Diagnostic
from td_lsp.checks.protocol import Check
from td_lsp.machine.completeness import extra_targets, missing_target
from td_lsp.machine.rejection import found_in


class OptionalTargetCheck(Check):
    needs_target: ClassVar[bool] = False

    def check_whole(self) -> Iterator[list[Diagnostic]]:
        target, program = self.target, self.program
        if not any(program.derived(name) for name in target.release.target.tables_read_target_for):
            return
        if not target.exists():
            is_lost = program.may_have_lost("Target")
            yield [] if is_lost else [missing_target(place_for_root(target), ["-gen-searchable-tables"])]
            return
        check = TargetCheck(target, {})
        records = dict.fromkeys([record for name in check.subjects for record in program.derived(name)])
        yield [found_in(record, each) for record in records for each in check.check_record(record)]
        yield extra_targets(target.records())
