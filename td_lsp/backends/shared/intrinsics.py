"""What both intrinsic back ends refuse."""

from collections.abc import Iterator
from typing import ClassVar

from td_lsp.backends.shared.headers import MISSING_CLASS, missing_header
from td_lsp.backends.shared.machine import IntrinsicsCheck
from td_lsp.base.diagnostics import Diagnostic, Rule


class IntrinsicsAloneCheck(IntrinsicsCheck):
    """Their root is LLVM's Intrinsics.td, which has no target."""

    rules: ClassVar[tuple[Rule, ...]] = (MISSING_CLASS,)
    needs_target: ClassVar[bool] = False

    def check_whole(self) -> Iterator[list[Diagnostic]]:
        yield missing_header(self.target, self.subjects, "llvm/IR/Intrinsics.td")
        yield from super().check_whole()
