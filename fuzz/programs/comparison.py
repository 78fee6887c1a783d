"""Holds one program's verdict and records, in both modes, against llvm-tblgen's."""

import re
from dataclasses import dataclass
from difflib import ndiff
from typing import Final

from td_lsp.analysis.records.printing import show_record
from td_lsp.analysis.records.record import ANONYMOUS_NAME
from td_lsp.base.diagnostics import Severity
from tests.support.programs import Evaluated
from tests.support.reference import TblgenRun, Verdict, run_tblgen

_PARTICULARS: Final = re.compile(r"'[^']*'|\"[^\"]*\"|[:(].*|\S*\d\S*")


@dataclass(frozen=True)
class Difference:
    kind: str
    """Names no part of the program, so that it stays the same as the program shrinks."""
    detail: str


def compare(text: str, release: int) -> tuple[Verdict, Difference | None]:
    """Where llvm-tblgen crashes it has no verdict, so only a crash of ours is a difference."""
    theirs = run_tblgen(text, version=release)
    for mode in ("exact", "editor"):
        difference = _difference(theirs, Evaluated(text, mode == "exact", release))
        if difference is not None:
            return theirs.verdict, Difference(f"{mode}: {difference.kind}", difference.detail)
    return theirs.verdict, None


def _difference(theirs: TblgenRun, ours: Evaluated) -> Difference | None:
    errors = [problem for problem in ours.diagnostics if problem.level is Severity.ERROR]
    for error in errors:
        if error.rule.code == "internal-error":
            return Difference("crash", error.message)
    if theirs.verdict is Verdict.REJECTED and not errors:
        message = theirs.messages.partition("error: ")[2].partition("\n")[0]
        return Difference(f"missed error: {_PARTICULARS.sub('', message).strip()}", message)
    if theirs.verdict is not Verdict.ACCEPTED:
        return None
    if errors:
        return Difference(f"false error: {errors[0].rule.code}", errors[0].message)
    if not ours.program.exact:
        return _apart_from_numbers(theirs.defs(), ours)
    if theirs.defs() == ours.printed():
        return None
    changed = [line for line in ndiff(theirs.defs().splitlines(), ours.printed().splitlines()) if line[0] in "+-"]
    kind = "records" if _apart_from_numbers(theirs.defs(), ours, False) else "anonymous numbers"
    return Difference(kind, " ".join(changed[:6]))


def _apart_from_numbers(expected: str, ours: Evaluated, with_instances: bool = True) -> Difference | None:
    """The editor makes instances only on demand, and numbers them as it likes."""
    expected = ANONYMOUS_NAME.sub("anonymous", expected)
    for record in ours.program.records():
        text = ANONYMOUS_NAME.sub("anonymous", f"def {show_record(record)}")
        if text not in expected and (with_instances or record.instance is None):
            return Difference("records", text)
    names = {ANONYMOUS_NAME.sub("anonymous", name) for name in ours.names()}
    missing = set(re.findall(r"^def (\S+) \{", expected, re.MULTILINE)) - names - {"anonymous"}
    return Difference("records", f"{min(missing)} is missing") if missing else None
