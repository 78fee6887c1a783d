"""Lists the records of a class that make up a fact about the whole target."""

from td_lsp.analysis.program import Program
from td_lsp.analysis.record import Record


def with_instances(program: Program, class_name: str) -> list[Record]:
    """Returns the defs and the `Class<arguments>` values by name. The editor's program lists only the defs."""
    found = dict.fromkeys(program.derived(class_name))
    for unit in program.units:
        for record in unit.obtained or ():
            if record.derives(class_name):
                found[record] = None
    return program.by_name(list(found))
