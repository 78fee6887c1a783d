"""Holds one program's verdict and records, in both modes, against llvm-tblgen's."""

import re
from dataclasses import dataclass
from difflib import ndiff
from typing import Final

from td_lsp.analysis.records.printing import show_record
from td_lsp.base.diagnostics import Severity
from tests.support.programs import Evaluated
from tests.support.reference import TblgenRun, Verdict, run_tblgen

_NUMBER: Final = re.compile(r"(?<=mous)_\d+", re.IGNORECASE)
_NAME: Final = re.compile(r"^def (\S+) \{", re.MULTILINE)
_EXPRESSION: Final = re.compile(
    r"^(  .*? = ).*(?:!\w+[(<]|\bC\d+[<:]|[\w)\]]\.[a-z]|[\w\]]\[|(?<![$\w\"])[a-z]\d?[;,\])]).*", re.MULTILINE
)
"""A field whose value did not fold. We promise that it stays unresolved, not how the rest of it is spelt."""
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
    exact = ours.program.exact
    expected = _EXPRESSION.sub(r"\1...", theirs.defs())
    records = sorted(ours.program.records(), key=lambda record: record.name)
    actual = [_EXPRESSION.sub(r"\1...", f"def {show_record(record)}") for record in records]
    if exact and expected == "".join(actual):
        return None
    # The editor makes instances only on demand, and numbers them as it likes.
    expected_apart, actual_apart = _NUMBER.sub("", expected), [_NUMBER.sub("", text) for text in actual]
    for text in actual_apart:
        if text not in expected_apart:
            return Difference("records", _changes(expected, "".join(actual)))
    if exact:
        return Difference("anonymous numbers", _changes(expected, "".join(actual)))
    missing = set(_NAME.findall(expected_apart)) - set(_NAME.findall("".join(actual_apart))) - {"anonymous"}
    return Difference("records", f"{min(missing)} is missing") if missing else None


def _changes(expected: str, actual: str) -> str:
    changed = [line for line in ndiff(expected.splitlines(), actual.splitlines()) if line[0] in "+-"]
    return " ".join(changed[:6])
