"""Fuzzes the reading and checking of `.td` text: `python -m fuzz.td_parser CORPUS_FOLDER -max_total_time=1200`."""

import gc
import os
import sys
import zlib
from pathlib import Path
from types import FunctionType

os.environ["TD_LSP_PURE_PYTHON"] = "1"  # Compiled modules give no coverage.

import atheris

from td_lsp.workspace.settings.rules import RULES
from tests.support import text_properties
from tests.support.generated import FRAGMENTS, OPERATIONS, PRELUDE
from tests.syntax.test_grammar import ALL_SAMPLES

_LONGEST_INPUT = 200


def read_anything(data: bytes) -> None:
    text_properties.assert_parses_soundly(data)
    text_properties.assert_is_checked_without_a_crash(data)
    checksum = zlib.crc32(data)
    start = checksum % (len(data) + 1)
    text_properties.assert_rereads_as_from_scratch(data[:start] + data[start + 1 + (checksum >> 29) :], data)


def _instrument() -> None:
    """Takes coverage of our own code only: that of the standard library would just slow each run."""
    for function in gc.get_objects():
        if isinstance(function, FunctionType) and function.__globals__.get("__name__", "").startswith("td_lsp."):
            atheris.instrument_func(function)


def main() -> None:
    corpus = Path(sys.argv[1])
    corpus.mkdir(parents=True, exist_ok=True)
    examples = [example for rule in RULES.values() for example in (rule.faulty, rule.fixed) if "Kite" not in example]
    operations = [program.removeprefix(PRELUDE) for program in OPERATIONS]
    for number, sample in enumerate([*ALL_SAMPLES, *examples, PRELUDE, *operations]):
        (corpus / f"sample-{number}").write_text(sample, encoding="utf-8")
    dictionary = corpus.with_suffix(".dict")
    spelt = ("".join(f"\\x{byte:02x}" for byte in fragment.encode()) for fragment in FRAGMENTS)
    dictionary.write_text("".join(f'"{fragment}"\n' for fragment in spelt), encoding="ascii")
    read_anything(b"def A;")  # Imports all that is imported late, so that it is instrumented too.
    _instrument()
    defaults = ["-timeout=10", f"-max_len={_LONGEST_INPUT}", f"-dict={dictionary}"]
    atheris.Setup([sys.argv[0], *defaults, *sys.argv[1:]], read_anything)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
