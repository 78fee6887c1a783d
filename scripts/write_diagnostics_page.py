"""Writes docs/diagnostics.md and a page for each area of rules: `python -m scripts.write_diagnostics_page`."""

import re
import shutil
from pathlib import Path

from td_lsp.base.diagnostics import Rule
from td_lsp.base.markup import markdown_block
from td_lsp.workspace.settings.rules import RULES_BY_AREA

PAGE = Path(__file__).resolve().parents[1] / "docs" / "diagnostics.md"

_FIRST_AREAS = ("syntax", "language", "target", "patterns")
_LONG_RUN = re.compile(r"(\S)\1{20,}")
_INTRODUCTION = """\
# Diagnostics

<!-- Generated from the rules in the source by `python -m scripts.write_diagnostics_page`. -->

Every diagnostic has a stable code, which `td-lsp check` and the editor both show. Examples that include `Kite.td` use
the [example target](example.md).

## Where a diagnostic points

- It underlines the text at fault. If that text is in LLVM's headers, it underlines your nearest instantiation instead.
  Related locations give the chain of defs and defms.
- A slip in a multiclass, class or loop is one diagnostic, which counts its instances.
- A statement that does not parse gets one error, and its users get none. After an include that is not found, undefined
  names are not reported.

## Turning a rule off

| For | Write |
|---|---|
| A statement, and all that it makes | `// td-lsp: ignore[code, code]` on its line, or alone above it |
| A file | `// td-lsp: ignore-file[code]` anywhere in it |
| A project | `code = "off"` under `[rules]` in [`td-lsp.toml`](configuration.md), or the editor's `rules` setting |

In settings, a rule can also be set to `error`, `warning`, `information` or `hint`. Commands that write output, such as
`matcher` and `records`, still stop at an error that is turned off.
"""


def pages() -> dict[Path, str]:
    index = [_INTRODUCTION.rstrip()]
    written = {}
    for area in dict.fromkeys([*_FIRST_AREAS, *RULES_BY_AREA]):
        rules = RULES_BY_AREA[area]
        title = f"`-{area}`" if area.startswith("gen-") else area.capitalize()
        rows = [_row(rule, f"{PAGE.stem}/{area}.md") for rule in rules]
        index += [f"## {title}", "\n".join(["| Code | Severity | Meaning |", "|---|---|---|", *rows])]
        parts = [f"# Diagnostics: {title}", *(part for rule in rules for part in _section(rule))]
        written[PAGE.with_suffix("") / f"{area}.md"] = "\n\n".join(parts) + "\n"
    return written | {PAGE: "\n\n".join(index) + "\n"}


def _summary(rule: Rule) -> str:
    return rule.summary.removesuffix(".") + "."


def _row(rule: Rule, page: str) -> str:
    summary = _summary(rule).replace("|", "\\|")
    return f"| [`{rule.code}`]({page}#{rule.code}) | {rule.severity.value} | {summary} |"


def _section(rule: Rule) -> list[str]:
    parts = [f"## {rule.code}", f"{_summary(rule)} {rule.explanation}".rstrip()]
    if rule.faulty:
        parts += ["Faulty:", _example(rule.faulty), "Fixed:", _example(rule.fixed)]
    return parts


def _example(text: str) -> str:
    shortened = _LONG_RUN.sub(lambda run: f"{run[1] * 3} /* {len(run[0])} in all */ ", text.strip("\n"))
    return markdown_block(shortened.replace("\ufeff", "<U+FEFF>"))


if __name__ == "__main__":
    shutil.rmtree(PAGE.with_suffix(""), ignore_errors=True)
    PAGE.with_suffix("").mkdir()
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8")
