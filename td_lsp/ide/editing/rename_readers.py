"""The names that back ends read.

One that serves any target can know only what LLVM's headers declare, and the encoding. One that was written for a
target or a project may know more, and only its source tells what.
"""

import os
from collections.abc import Iterable
from glob import escape, glob
from typing import Final

from td_lsp.analysis.records.record import Record
from td_lsp.analysis.records.templates import Class
from td_lsp.analysis.symbols.occurrences import Symbol
from td_lsp.backends.registry import BACKENDS
from td_lsp.base.spans import Location
from td_lsp.changes.tables import strings_in
from td_lsp.ide.editing.rename_cxx import first_in_code, sources_with
from td_lsp.ide.editing.rename_refusal import RenameRefused
from td_lsp.ide.source.declarations import place_name
from td_lsp.machine.assembly.dialects import variants_of
from td_lsp.machine.assembly.register_names import RegisterNames
from td_lsp.machine.target import Target
from td_lsp.workspace.checking.runs import Runs
from td_lsp.workspace.project import Project
from td_lsp.workspace.snapshot import Snapshot

_ENCODING_FIELDS: Final = ("Inst", "SoftFail")
"""Each target declares them itself, since it chooses their width."""
_FOR_ANY_TARGET: Final = frozenset({"-gen-dfa-packetizer", *(backend.flag for backend in BACKENDS)})
_GENERATOR_FOLDERS: Final = ("utils/*TableGen*", "lib/TableGen", "tools/*tblgen*", "*tblgen*")
"""Beside an `include` folder."""


def check_is_not_in_headers(project: Project, name: str, places: Iterable[Location]) -> None:
    if place := next((place for place in places if project.is_header(place.path)), None):
        raise RenameRefused(
            f"The name '{name}' belongs to LLVM's headers, at {place.short_name()}: "
            "back ends and other targets rely on it"
        )


def check_is_not_the_encoding(snapshot: Snapshot, *names: str) -> None:
    for name in names if snapshot.program.find_class("Instruction") is not None else ():
        if name in _ENCODING_FIELDS:
            raise RenameRefused(f"A back end reads '{name}' by name, as an instruction's encoding")


def check_no_back_end_reads(snapshot: Snapshot, symbol: Symbol, new_name: str) -> None:
    """The symbol is a class, a def or a field."""
    folders = _generator_folders(snapshot.project)
    for name in (symbol.name, new_name):
        for source in sources_with(f'"{name}"', folders):
            if place := first_in_code(source, f'"{name}"'):
                raise RenameRefused(f"A back end reads '{name}' by name, at {place.short_name()}")
        if symbol.kind == "field":
            _check_is_no_field_of_headers(snapshot, name)
    definition = symbol.definition
    if isinstance(definition, Record):
        _check_name_is_not_output(snapshot, definition)
    # Such generators take instructions' names apart, so not even their source tells.
    is_unknowable = not folders or (isinstance(definition, Record) and definition.derives("Instruction"))
    if is_unknowable and _may_be_asked_for(symbol) and (flags := _runs_for_this_target(snapshot)):
        raise RenameRefused(
            f"The build runs {flags[0]}, which is written for this target and may know '{symbol.name}' by name"
        )


def check_is_no_register(target: Target, operand: str) -> None:
    """Where registers are written `$sp`, the assembler takes that for the register even if an operand has the name."""
    prefixes = {variant.register_prefix for variant in variants_of(target.records()[0])}
    if "$" in prefixes and target.model(RegisterNames).owner(operand) is not None:
        raise RenameRefused(f"In an assembly string, the assembler takes '${operand}' for the register")


def _generator_folders(project: Project) -> list[str]:
    tops = dict.fromkeys(os.path.dirname(folder) for folder in project.include_dirs)
    found = (path for top in tops for folder in _GENERATOR_FOLDERS for path in glob(os.path.join(escape(top), folder)))
    return list(filter(os.path.isdir, found))


def _check_is_no_field_of_headers(snapshot: Snapshot, name: str) -> None:
    """Back ends look for some fields in whatever record they are given, as for a register class's `DecoderMethod`."""
    for source in snapshot.program.classes():
        if source.shape.field(name) is not None and snapshot.project.is_header(source.span.anchor.source.path):
            place = place_name(source.span)
            raise RenameRefused(f"A back end may read '{name}' by name: it is a field of {source.name}, at {place}")


def _check_name_is_not_output(snapshot: Snapshot, record: Record) -> None:
    place = place_name(record.span)
    if record.derives("Intrinsic") and not any(strings_in(record, "LLVMName")):
        raise RenameRefused(f"The intrinsic's name in LLVM IR is made from '{record.name}', at {place}")
    if record.derives("Register") and strings_in(record, "AsmName") == [""]:
        raise RenameRefused(f"The register at {place} has no AsmName, so it is printed as '{record.name}'")
    if snapshot.target is not None and record in snapshot.target.records():
        raise RenameRefused(f"Back ends name all their C++ classes after the target, at {place}")


def _may_be_asked_for(symbol: Symbol) -> bool:
    """A class that only passes its arguments on has nothing to tell llvm-tblgen."""
    source = symbol.definition
    if symbol.kind != "class" or not isinstance(source, Class) or not source.parameters:
        return True
    inherited = {name for parent in source.shape.ancestors.values() for name in parent.shape.fields()}
    return not inherited.issuperset(source.shape.fields())


def _runs_for_this_target(snapshot: Snapshot) -> list[str]:
    if snapshot.target is None:
        return []
    runs, name = Runs(snapshot.project), snapshot.target.name()
    special = [run.backend.flag for run in runs.known if name in run.backend.special_targets]
    return [flag for flag in runs.unknown if flag not in _FOR_ANY_TARGET] + special
