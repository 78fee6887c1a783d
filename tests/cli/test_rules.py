import json
from pathlib import Path

import pytest

from scripts.write_diagnostics_page import PAGE, pages
from td_lsp.lints.registry import LINTS
from td_lsp.workspace.settings.rules import RULES, RULES_BY_AREA
from tests.support.marked import INCLUDE_DIRS

# No text of a `.td` file causes these, so their own tests set them up.
WITHOUT_EXAMPLES = {
    "decoder-table",
    "new-operator",
    "unchecked-backend",
    "unknown-extension",
    "internal-error",
    "invalid-settings",
    "missing-headers",
    "not-included",
    "unreadable-log",
}
FAULTY_ENCODING = {"unreadable-file": "utf-16"}
OPTIONS = {"gen-global-isel-combiner": "-combiners=Combiner"}


@pytest.mark.parametrize("code", [code for code, rule in RULES.items() if rule.faulty])
def test_examples(td_lsp, code):
    areas = [area for area, rules in RULES_BY_AREA.items() if "gen-" in area and RULES[code] in rules]
    flags = [f"--backend=-{area} {OPTIONS.get(area, '')}" for area in areas]

    is_optional = any(lint.is_optional and RULES[code] in lint.rules for lint in LINTS)
    Path("td-lsp.toml").write_text(f'[rules]\n{code} = "warning"' if is_optional else "")

    def findings(example, encoding):
        Path("example.td").write_text(example, encoding=encoding)
        done = td_lsp("check", "--format=json", "example.td", *flags, *(f"-I{folder}" for folder in INCLUDE_DIRS))
        # Kite does not keep to the optional rules.
        entries = [each for each in json.loads(done.stdout) if not is_optional or each["file"].endswith("example.td")]
        return [(entry["code"], entry["message"]) for entry in entries]

    faults = findings(RULES[code].faulty, FAULTY_ENCODING.get(code, "utf-8"))
    assert {found for found, _ in faults} == {code}, faults
    assert findings(RULES[code].fixed, "utf-8") == []


def test_every_rule_has_examples():
    assert {code for code, rule in RULES.items() if not (rule.faulty and rule.fixed)} <= WITHOUT_EXAMPLES


def test_codes_are_distinct():
    assert len(RULES) == sum(map(len, RULES_BY_AREA.values()))


def test_the_pages_are_current():
    written = {path: path.read_text(encoding="utf-8") for path in [PAGE, *PAGE.with_suffix("").iterdir()]}
    assert written == pages(), "run: python -m scripts.write_diagnostics_page"
