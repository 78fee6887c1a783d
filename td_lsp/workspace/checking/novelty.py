"""Tells new findings from those that an earlier version had too, wherever these have moved."""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from typing import Final

from td_lsp.workspace.checking.findings import Finding

_LINE_NUMBER: Final = re.compile(r"(?<=\.td):\d+")
_INSTANCES: Final = re.compile(r" \(in \d+ instances, such as .*")


def new_findings(earlier: Sequence[Finding], now: Sequence[Finding]) -> list[Finding]:
    """Each earlier one excuses one of today's: one on an equal line if there is any, else one on equal words."""
    for key in (_with_line, _with_words):
        earlier, now = _besides(earlier, now, key), _besides(now, earlier, key)
    # A fault that some instances have lost is not new.
    fewer = {(_gist(each), _underlined(each)): each.count for each in earlier if each.count > 1}
    return [each for each in now if each.count >= fewer.get((_gist(each), _underlined(each)), 0)]


def _besides(
    findings: Sequence[Finding], others: Sequence[Finding], key: Callable[[Finding], Hashable]
) -> list[Finding]:
    excuses = Counter(map(key, others))
    left = []
    for finding in findings:
        excuses[key(finding)] -= 1
        if excuses[key(finding)] < 0:
            left.append(finding)
    return left


def _gist(finding: Finding) -> Hashable:
    return finding.rule.code, finding.severity, _INSTANCES.sub("", _LINE_NUMBER.sub("", finding.message))


def _underlined(finding: Finding) -> str:
    place = finding.location
    return "".join(place.source.text[place.start : place.end].split())


def _with_words(finding: Finding) -> Hashable:
    return _gist(finding), finding.count, _underlined(finding)


def _with_line(finding: Finding) -> Hashable:
    place = finding.location
    return _with_words(finding), place.path, place.source.line_text(place.line - 1).strip()
