"""What a back end or a lint has to say about itself, so that it can be run live and incrementally."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import ClassVar, Final

from td_lsp.analysis.records.record import Record
from td_lsp.base.diagnostics import Diagnostic, Rule
from td_lsp.machine.target import Target
from td_lsp.releases.profile import Release

Options = dict[str, str]
"""A run's flags besides `-gen-*`, without their dashes. One that is given no value has the empty string."""
KITE: Final = 'include "Kite.td"\n'
"""The start of a rule's example."""


class Check:
    """One for each root. It keeps what it works out in memos, and is run again for what an edit touched.

    A `Fault` that a method raises is its finding, unless the fault is marked as reported elsewhere. Then the
    user is told that the check is paused, and by which error.
    """

    subjects: ClassVar[tuple[str, ...]] = ()
    """The classes whose records it checks one at a time. A back end gets their `Class<arguments>` values too."""
    rules: ClassVar[tuple[Rule, ...]] = ()
    """The rules that it adds to the registry."""
    option_names: ClassVar[tuple[str, ...]] = ()
    """The options that it reads. Runs that agree on those share the check."""
    needs_backend: ClassVar[str] = ""
    """For a lint: the flag of a back end without which it makes no sense."""
    is_optional: ClassVar[bool] = False
    """For a lint: it runs only if a setting gives one of its rules a severity."""
    needs_target: ClassVar[bool] = True
    """If so, it runs once a target is begun. `Target.records` pauses it for as long as the def itself is missing."""

    def __init__(self, target: Target, options: Options) -> None:
        self.target = target
        self.program = target.program
        self.options = options

    def check_record(self, record: Record) -> list[Diagnostic]:
        """Is called once for each subject, and for all of them again if anything else that it read changes."""
        return []

    def check_whole(self) -> Iterator[list[Diagnostic]]:
        """Finds what lies between records, once all subjects are checked. It yields after each short step.

        It starts anew when a subject, or anything that it read, changes.
        """
        yield []

    def paused(self) -> str:
        """Says in a sentence what it leaves unchecked, and why. It is asked after each edit, so it must be quick."""
        return ""


@dataclass(frozen=True)
class Backend:
    flag: str
    checks: tuple[type[Check], ...]
    special_targets: tuple[str, ...] = ()
    """Names of Target defs for which llvm-tblgen runs other code under this flag. Such a run counts as unchecked."""
    skipped: Callable[[Release], tuple[type[Check], ...]] | None = None
    """Gives those of its checks that a release does not make. Where that is all, the run counts as unchecked."""
    list_options: tuple[str, ...] = ()
    """The options whose values add up, with commas between, when they are repeated. Of any other the last counts."""

    def checks_in(self, release: Release) -> list[type[Check]]:
        skipped = () if self.skipped is None else self.skipped(release)
        return [check for check in self.checks if check not in skipped]


@dataclass(frozen=True)
class Run:
    """One run of llvm-tblgen, such as `-gen-asm-writer -asmwriternum=1`."""

    backend: Backend
    options: Options
    is_listed: bool = True
    """False where nothing tells which runs the build makes, and this one is assumed."""
    reads_extension: bool = False
