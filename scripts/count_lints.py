"""Prints each lint's warnings and hints on the targets of an LLVM checkout, and how many patterns were evaluated.

Run it from the top of the repository: python -m scripts.count_lints LLVM_PROJECT [TARGET...] [--list CODE]
"""

import argparse
import gc
from collections import defaultdict
from pathlib import Path
from random import Random

from td_lsp.base.deep_stack import call_with_deep_stack
from td_lsp.base.diagnostics import Severity
from td_lsp.cli.options import add_project_options, open_builds
from td_lsp.isel.meaning.meanings import meanings_of
from td_lsp.isel.patterns.checker import PatternChecker
from td_lsp.lints.registry import LINTS
from td_lsp.machine.target import Target
from td_lsp.workspace.checking.checker import Checker

SAMPLE_SIZE = 30
Alarms = defaultdict[tuple[str, Severity], set[str]]


def coverage(target: Target) -> str:
    """Counts the records that have patterns, and those that `wrong-result` could try on some input."""
    with_patterns = sum(bool(checked.patterns) for checked in target.model(PatternChecker).checked.values())
    if not with_patterns:
        return "0 | 0"
    meanings = meanings_of(target)
    tested = sum(any(each.trials for each in meanings.verdicts(record)) for record in meanings.claims.entries)
    return f"{with_patterns:,} | {tested:,}"


def check_target(arguments: argparse.Namespace, root: Path, alarms: Alarms) -> None:
    """An alarm is a message at a place, so one in a header that targets share counts once."""
    for invocation in open_builds(arguments, [str(root)]):
        checker = Checker(invocation.project, invocation.files, invocation.cache, exact=True)
        while checker.step():
            pass
        for finding in invocation.findings(checker.outline, checker.diagnostics(shows_fixes=False)):
            place = f"{finding.location.path}:{finding.location.line}"
            alarms[finding.rule.code, finding.severity].add(f"{place}: {finding.message}")
        print(f"| {Path(invocation.project.root).stem} | {coverage(checker.target)} |", flush=True)


def print_sample(alarms: Alarms, code: str) -> None:
    for severity in (Severity.WARNING, Severity.HINT):
        found = sorted(alarms[code, severity])
        for alarm in sorted(Random(0).sample(found, min(len(found), SAMPLE_SIZE))):
            print(f"{severity.value}: {alarm}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("targets", nargs="*", help="folders of llvm/lib/Target; by default all")
    parser.add_argument("--list", metavar="CODE", help=f"also print up to {SAMPLE_SIZE} of its alarms, at random")
    add_project_options(parser)
    arguments = parser.parse_args()
    folder = arguments.checkout / "llvm/lib/Target"
    names = arguments.targets or sorted(each.name for each in folder.glob("*") if each.is_dir())
    # Where no file has the folder's name, as in PowerPC, any other leads to the root that includes it.
    roots = {
        name: min((folder / name).glob("*.td"), key=lambda path: path.stem != name, default=None) for name in names
    }
    if not roots or not all(roots[name] for name in arguments.targets):
        parser.error(f"there is no such target in {folder}")
    alarms: Alarms = defaultdict(set)
    print("| Root | Records with patterns | Tested |\n|---|--:|--:|")
    for root in filter(None, roots.values()):
        check_target(arguments, root, alarms)
        gc.collect()
    print("\n| Lint | Warnings | Hints |\n|---|--:|--:|")
    for code in [rule.code for lint in LINTS if not lint.is_optional for rule in lint.rules]:
        print(f"| `{code}` | {len(alarms[code, Severity.WARNING])} | {len(alarms[code, Severity.HINT])} |")
    if arguments.list:
        print_sample(alarms, arguments.list)


if __name__ == "__main__":
    gc.disable()
    call_with_deep_stack(main)
