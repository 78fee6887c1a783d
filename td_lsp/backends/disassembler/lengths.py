"""The table of a variable-length target's lengths, which older releases overrun."""

from collections.abc import Callable
from dataclasses import replace

from td_lsp.analysis.records.record import Record
from td_lsp.backends.disassembler.candidates import Candidate
from td_lsp.backends.disassembler.jumps import DECODER_TABLE
from td_lsp.base.diagnostics import Diagnostic, Severity
from td_lsp.machine.encodings.encodings import Encodings, is_encoded
from td_lsp.machine.rejection import found_in
from td_lsp.machine.target import Target


def overrun_lengths(
    target: Target, candidates_of: Callable[[Record], list[Candidate]], copies_of: Callable[[Record], int]
) -> list[Diagnostic]:
    """`copies_of` tells how many modes get an instruction that has no `EncodingInfos`."""
    instructions = target.program.derived("Instruction")
    sources = {record: target.model(Encodings).by_mode(record) for record in instructions}
    by_mode = [record for record in instructions if sources[record] != [(None, record)]]
    additional = target.program.by_name(target.program.derived("AdditionalEncoding"))
    if not by_mode and not additional:
        return []
    counts = {each: copies_of(each) for each in instructions} | {each: len(sources[each]) for each in by_mode}
    numbered = filled = 0
    for record in [*sorted(instructions, key=lambda each: (is_encoded(each), each.name)), *additional]:
        numbered += counts.get(record, 1)
        if candidates_of(record):
            filled = numbered
    excess = filled - len(instructions)
    if excess <= 0:
        return []
    decoded = [record for record in additional if candidates_of(record)]
    blamed = max(decoded or by_mode or additional, key=Record.order)
    message = (
        f"With '{blamed.label}', a variable-length target has more encodings than instructions: "
        "llvm-tblgen writes past the end of its table of lengths"
    )
    error = found_in(blamed, Diagnostic(DECODER_TABLE, blamed.span, message, notes=("LLVM 22 does not.",)))
    if excess == 1 or (not decoded and target.release.encodings.survives_lengths_by_mode):
        return [replace(error, severity=Severity.WARNING, message=f"{message}, and may crash or write wrong ones")]
    return [replace(error, message=f"{message}, and most often crashes")]
