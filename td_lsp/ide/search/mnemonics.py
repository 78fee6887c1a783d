"""Finds instructions and aliases by the first word of their assembly."""

from dataclasses import dataclass
from fnmatch import fnmatchcase

from td_lsp.analysis.program.memos import ByRecord
from td_lsp.analysis.records.reading import read_dag, read_string
from td_lsp.analysis.records.record import Record
from td_lsp.ide.search.results import Hit, Skipped, one_line
from td_lsp.machine.assembly.text import AssemblyText
from td_lsp.machine.instructions.instruction import is_generic
from td_lsp.machine.target import Target


@dataclass(frozen=True)
class Spelling:
    """How an instruction or an InstAlias is written in one variant of the syntax."""

    mnemonic: str
    assembly: str
    record: Record


class Mnemonics:
    def __init__(self, target: Target) -> None:
        self._program = target.program
        self._spellings: ByRecord[list[Spelling]] = ByRecord(target.program, _spellings_of)

    def index(self, skipped: Skipped) -> dict[str, list[Spelling]]:
        """Its keys are in lower case."""
        found: dict[str, list[Spelling]] = {}
        records = [*self._program.derived("Instruction"), *self._program.derived("InstAlias")]
        for spelling in skipped.collect(records, self._spellings.get):
            found.setdefault(spelling.mnemonic.lower(), []).append(spelling)
        return found


def find_mnemonic(target: Target, query: str, skipped: Skipped) -> list[Hit]:
    """The query may have wildcards, as in a shell."""
    wanted = query.strip().lower()

    def is_wanted(mnemonic: str) -> bool:
        return mnemonic.lower() == wanted or fnmatchcase(mnemonic.lower(), wanted)

    def replacement(alias: Record) -> list[str]:
        return [read_string(alias, "ToMnemonic").lower()] if is_wanted(read_string(alias, "FromMnemonic")) else []

    index = target.model(Mnemonics).index(skipped)
    keys = [*filter(is_wanted, index), *skipped.collect(target.program.derived("MnemonicAlias"), replacement)]
    spellings = {each.record: each for key in reversed(keys) for each in index.get(key, [])}
    ordered = sorted(spellings, key=lambda record: (not record.derives("Instruction"), record.order()))
    return skipped.collect(ordered, lambda record: [_hit(spellings[record])])


def _instruction_name(record: Record) -> str:
    """Takes an instruction or an InstAlias."""
    result = record if record.derives("Instruction") else read_dag(record, "ResultInst").operator
    return result.label if isinstance(result, Record) else "?"


def _hit(spelling: Spelling) -> Hit:
    record, assembly = spelling.record, one_line(spelling.assembly)
    is_alias = not record.derives("Instruction")
    summary = f'"{assembly}"  alias' if is_alias else f'"{assembly}"'
    return Hit(_instruction_name(record), record, summary, {"assembly": assembly, "alias": is_alias})


def _spellings_of(record: Record) -> list[Spelling]:
    if record.derives("Instruction") and is_generic(record):
        return []
    written = read_string(record, "AsmString")
    # No `{a|b}` has more sides than there are bars, and few have over three.
    texts = [AssemblyText(record, variant) for variant in range(min(written.count("|"), 3) + 1)]
    firsts = {text.mnemonic(): text.text for text in reversed(texts)}
    return [Spelling(mnemonic, assembly, record) for mnemonic, assembly in firsts.items() if mnemonic]
