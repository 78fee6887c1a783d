"""`-gen-intrinsic-enums`."""

from collections.abc import Iterator
from typing import ClassVar, Final

from td_lsp.backends.shared.headers import place_for_root
from td_lsp.backends.shared.intrinsics import IntrinsicsAloneCheck
from td_lsp.base.diagnostics import Diagnostic
from td_lsp.base.rules.target import INVALID_INTRINSIC
from td_lsp.checks.protocol import Backend, Check

_PREFIX: Final = "intrinsic-prefix"


class PrefixCheck(Check):
    option_names: ClassVar[tuple[str, ...]] = (_PREFIX,)
    needs_target: ClassVar[bool] = False

    def check_whole(self) -> Iterator[list[Diagnostic]]:
        prefix = self.options.get(_PREFIX, "")
        table = self.target.intrinsic_table()
        if not prefix or prefix in table.targets or self.program.find_class("Intrinsic") is None:
            return
        if table.is_complete and not self.program.may_have_lost("Intrinsic"):
            message = (
                f"-{_PREFIX} tried to generate intrinsics for unknown target {prefix}: "
                f'no intrinsic has `TargetPrefix = "{prefix}"`'
            )
            notes = (f"Known targets are: {', '.join(sorted(table.targets)) or 'none'}.",)
            yield [Diagnostic(INVALID_INTRINSIC, place_for_root(self.target), message, notes=notes)]


INTRINSIC_ENUMS: Final = Backend("-gen-intrinsic-enums", (IntrinsicsAloneCheck, PrefixCheck))
