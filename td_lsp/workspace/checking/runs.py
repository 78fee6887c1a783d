"""Matches the runs of a project's build with the back ends that td-lsp knows."""

import os
import shlex
from difflib import get_close_matches
from typing import Final

from td_lsp.backends.dag_isel import DAG_ISEL
from td_lsp.backends.registry import BACKENDS
from td_lsp.base.diagnostics import Diagnostic
from td_lsp.base.rules.workspace import UNCHECKED_BACKEND
from td_lsp.base.spans import Span, span_in
from td_lsp.base.storage import Files
from td_lsp.checks.protocol import Run
from td_lsp.workspace.discovery.build_list import BUILD_LIST_NAME, read_build_list
from td_lsp.workspace.project import Project

_LIKENESS_OF_A_SLIP: Final = 0.88
_UNCHECKED: Final = "td-lsp does not check {}, so that run may fail although no error is shown"


class Runs:
    def __init__(self, project: Project) -> None:
        self._project = project
        self.known: list[Run] = [] if project.backends else [Run(DAG_ISEL, {}, is_listed=False)]
        self.unknown: list[str] = []
        """Their flags."""
        for line in project.backends:
            self._add(line, False)
        for line in project.extension.backends if project.extension else ():
            self._add(line, True)

    def checked(self, has_target: bool, target_name: str) -> list[str]:
        """Returns the flags of the back ends that are checked."""
        backends = [run.backend for run in self.known if run.is_listed or has_target]
        return list(dict.fromkeys(each.flag for each in backends if target_name not in each.special_targets))

    def needing_target(self) -> list[str]:
        """Returns the flags of the listed back ends that fail without a target."""
        listed = [run.backend for run in self.known if run.is_listed]
        release = self._project.release
        needing = [each.flag for each in listed if any(check.needs_target for check in each.checks_in(release))]
        return list(dict.fromkeys(needing))

    def notices(self, files: Files) -> list[Diagnostic]:
        """Names each back end that td-lsp does not know."""
        flags = [backend.flag for backend in BACKENDS]
        on_release = f" on LLVM {self._project.llvm_version}"
        notices = []
        for flag in self.unknown:
            if span := self._place_of(flag, files):
                message = _UNCHECKED.format(flag + on_release if flag in flags else flag)
                slips = [] if flag in flags else get_close_matches(flag, flags, 1, _LIKENESS_OF_A_SLIP)
                notes = tuple(f"Did you mean '{slip}'?" for slip in slips)
                notices.append(Diagnostic(UNCHECKED_BACKEND, span, message, notes=notes))
        return notices

    def special_notices(self, files: Files) -> dict[str, list[Diagnostic]]:
        """Names the back ends that are not checked if the target turns out to have a certain name."""
        notices: dict[str, list[Diagnostic]] = {}
        for backend in dict.fromkeys(run.backend for run in self.known if run.backend.special_targets):
            if span := self._place_of(backend.flag, files):
                for name in backend.special_targets:
                    message = _UNCHECKED.format(f"{backend.flag}, which has a generator of its own for {name}")
                    notices.setdefault(name, []).append(Diagnostic(UNCHECKED_BACKEND, span, message))
        return notices

    def _add(self, line: str, reads_extension: bool) -> None:
        given = [(name, value) for name, _, value in (word.lstrip("-").partition("=") for word in shlex.split(line))]
        options = dict(given)
        release = self._project.release
        known = [each for each in BACKENDS if each.flag.lstrip("-") in options and each.checks_in(release)]
        if not release.target.knows_every_backend:
            known = [backend for backend in known if backend is DAG_ISEL]
        for listed in [name for backend in known for name in backend.list_options if name in options]:
            options[listed] = ",".join(value for name, value in given if name == listed)
        self.known += [Run(backend, options, reads_extension=reads_extension) for backend in known]
        flag = next((f"-{name}" for name in options if name.startswith("gen-")), line)
        if not known and flag and flag not in self.unknown:
            self.unknown.append(flag)

    def _place_of(self, flag: str, files: Files) -> Span | None:
        """One that a setting or an option names is placed at the start of the root."""
        root = self._project.root
        listing = files.read(os.path.join(os.path.dirname(root), BUILD_LIST_NAME))
        if listing and (word := read_build_list(listing).places.get(flag.lstrip("-"))):
            return span_in(listing, word.start, word.end)
        source = files.read(root)
        return None if source is None else span_in(source, 0, 0)
