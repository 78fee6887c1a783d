"""From the engine's diagnostics to findings: whom to blame, what to show as one, and what to leave out."""

from collections.abc import Iterable, Sequence
from typing import Final

from td_lsp.base.diagnostics import Diagnostic, Label, Severity
from td_lsp.base.rules.language import UNDEFINED_NAME
from td_lsp.base.rules.syntax import UNREADABLE_FILE
from td_lsp.base.rules.workspace import INVALID_SETTINGS, NOT_INCLUDED
from td_lsp.base.spans import Location, Span
from td_lsp.base.storage import Cache, Files
from td_lsp.base.text import SourceText
from td_lsp.syntax.outline import Outline
from td_lsp.workspace.checking.findings import Finding, Related, distinct
from td_lsp.workspace.discovery.headers import missing_headers
from td_lsp.workspace.discovery.not_included import Host
from td_lsp.workspace.project import Project
from td_lsp.workspace.settings.suppression import Suppressions

_HEADER_FOLDERS: Final = ("llvm/", "mlir/IR/")
_MOST_CHAIN_LINKS: Final = 12
_MOST_OTHER_INSTANCES: Final = 3

Place = tuple[str, int, int]


class Reporter:
    """Keep one for each root: it remembers what it made of the files that have not changed."""

    def __init__(
        self,
        rules: Iterable[tuple[str, str]] = (),
        include_dirs: Sequence[str] = (),
        keep_errors: bool = False,
        host: Host | None = None,
    ) -> None:
        """With `keep_errors`, no setting or comment hides an error: output made from faulty input would be wrong."""
        self._levels = dict(rules)
        self._include_dirs = include_dirs
        self._keep_errors = keep_errors
        self._host = host
        self._suppressions = Suppressions()
        self._sources: dict[str, SourceText] = {}
        self._headers: set[str | None] = set()
        self._blamed: dict[int, _Blamed] = {}
        self._findings: dict[object, tuple[list[_Blamed], Finding]] = {}

    @staticmethod
    def of(project: Project, files: Files, cache: Cache | None, keep_errors: bool = False) -> "Reporter":
        host = None if project.host is None else Host(project.host, files, cache)
        return Reporter(project.rules, project.include_dirs, keep_errors, host)

    def report(self, outline: Outline, diagnostics: Iterable[Diagnostic]) -> list[Finding]:
        """Returns the findings for these diagnostics and the outline's own, sorted by place."""
        self._suppressions.update(outline)
        raw = [*outline.diagnostics, *diagnostics, *self._suppressions.problems()]
        headers = {link.target for link in outline.includes if link.name.startswith(_HEADER_FOLDERS)}
        lost_includes = [link.span.locate() for link in outline.includes if link.target is None]
        moved = {path for path, source in self._sources.items() if outline.sources.get(path) is not source}
        known = self._blamed if headers == self._headers else {}
        self._sources, self._headers, self._blamed = outline.sources, headers, {}
        groups: dict[object, list[_Blamed]] = {}
        for diagnostic in self._causes(outline, raw):
            severity = None if id(diagnostic) in self._blamed else self._severity(diagnostic)
            if severity is not None and not _follows_from(diagnostic, lost_includes):
                blamed = known.get(id(diagnostic))
                if blamed is None or not moved.isdisjoint(blamed.paths):
                    blamed = _Blamed(diagnostic, severity, headers)
                self._blamed[id(diagnostic)] = blamed
                groups.setdefault(blamed.group, []).append(blamed)
        self._findings = {key: (group, self._finding_of(key, group)) for key, group in groups.items()}
        return distinct([finding for _, finding in self._findings.values()])

    def _finding_of(self, key: object, group: "list[_Blamed]") -> Finding:
        known = self._findings.get(key)
        return known[1] if known is not None and known[0] == group else _finding(group.copy())

    def _causes(self, outline: Outline, raw: list[Diagnostic]) -> list[Diagnostic]:
        """Replaces all that follows from a fault of the set-up by that fault, unless it would not be shown."""
        cause = missing_headers(outline, self._include_dirs)
        if cause is None and self._host is not None:
            cause = self._host.not_included(outline, raw)
        if cause is None or self._severity(cause) is None:
            return raw
        kept = [each for each in raw if each.rule in (INVALID_SETTINGS, UNREADABLE_FILE)]
        if cause.rule is NOT_INCLUDED:
            kept += [*outline.diagnostics, *(each for piece in outline.pieces for each in piece.problems())]
        return [cause, *kept]

    def _severity(self, diagnostic: Diagnostic) -> Severity | None:
        if self._keep_errors and diagnostic.level is Severity.ERROR:
            return Severity.ERROR
        level = self._levels.get(diagnostic.rule.code)
        if level == "off" or self._suppressions.hides(diagnostic):
            return None
        return diagnostic.level if level is None or self._keep_errors else Severity(level)


def _follows_from(diagnostic: Diagnostic, lost_includes: list[Location]) -> bool:
    """Whether a file that was not found may be all that is wrong."""
    if diagnostic.rule is not UNDEFINED_NAME or not lost_includes:
        return False
    location = diagnostic.span.locate()
    return any(lost.path != location.path or lost.start < location.start for lost in lost_includes)


class _Blamed:
    """A diagnostic with the place to underline: its own, or the user's nearest use if its own is in LLVM's headers."""

    def __init__(self, diagnostic: Diagnostic, severity: Severity, headers: set[str | None]) -> None:
        self.diagnostic = diagnostic
        self.severity = severity
        self.origin = self.location = diagnostic.span.locate()
        if self.origin.path in headers:
            uses = (link.span.locate() for link in diagnostic.chain)
            self.location = next((use for use in uses if use.path not in headers), self.origin)
        self.paths = [link.span.anchor.source.path for link in diagnostic.labels + diagnostic.chain]
        """Of all the text that it points at."""
        self.paths.append(diagnostic.span.anchor.source.path)
        # Instances may word one fault differently, but each line of a `dump` counts.
        is_one_fault = bool(diagnostic.instance) and self.severity is not Severity.INFORMATION
        wording = "" if is_one_fault else diagnostic.message
        self.group: object = (diagnostic.rule.code, severity.value, _place(self.location), _place(self.origin), wording)

    def outermost(self) -> Span:
        chain = self.diagnostic.chain
        return chain[-1].span if chain else self.diagnostic.span

    def rank(self) -> tuple[Place, str, str]:
        """Orders a group without regard to the order in which its members were found."""
        return _place(self.outermost().locate()), self.diagnostic.instance, self.diagnostic.message


def _place(location: Location) -> Place:
    return location.path, location.start, location.end


def _finding(group: list[_Blamed]) -> Finding:
    group.sort(key=_Blamed.rank)
    # Several back ends may each find a fault, in the same instances.
    by_backends: dict[tuple[str, ...], list[_Blamed]] = {}
    for each in group:
        by_backends.setdefault(each.diagnostic.backends, []).append(each)
    backends = tuple(sorted({flag for flags in by_backends for flag in flags}))
    group = max(by_backends.values(), key=len)
    first, diagnostic = group[0], group[0].diagnostic
    count = len(group) if diagnostic.instance else 1
    message = diagnostic.message
    if count > 1:
        headline, line_end, rest = message.partition("\n")
        message = f"{headline} (in {count} instances, such as {diagnostic.instance}){line_end}{rest}"
    related = _related(group)
    return Finding(
        diagnostic.rule,
        first.severity,
        first.location,
        message,
        related,
        diagnostic.notes,
        diagnostic.fixes,
        count,
        backends,
    )


def _related(group: list[_Blamed]) -> tuple[Related, ...]:
    first, diagnostic = group[0], group[0].diagnostic
    related = [Related(label.span.locate(), label.message) for label in diagnostic.labels]
    if first.location is not first.origin:
        related.insert(0, Related(first.origin, "found here, in LLVM's headers"))
    chain = diagnostic.chain
    if len(group) == len(chain) == 1 and _leads_up_to(chain[0].span, diagnostic.span):
        chain = ()  # Nobody needs telling that a def's text is in that def.
    if len(chain) > _MOST_CHAIN_LINKS:
        chain = chain[: _MOST_CHAIN_LINKS // 2] + chain[-_MOST_CHAIN_LINKS // 2 :]
    others = {other.outermost(): other.diagnostic.instance for other in group[::-1] if other.diagnostic.chain}
    others.pop(first.outermost(), None)
    also = [Label(span, f"also in {instance}" if instance else "also here") for span, instance in others.items()]
    seen = {_place(first.location)}
    for link in [*chain, *also[::-1][:_MOST_OTHER_INSTANCES]]:
        location = link.span.locate()
        if _place(location) not in seen:
            seen.add(_place(location))
            related.append(Related(location, link.message))
    return tuple(related)


def _leads_up_to(earlier: Span, later: Span) -> bool:
    return earlier.anchor is later.anchor and earlier.start <= later.start
