"""Who knows a name besides TableGen's own text: LLVM's back ends, and the C++ that uses what they generate.

No list of such names is kept. A back end reads a name if its source has it as a string.
"""

import ast
import os
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Final

import td_lsp
from td_lsp.analysis.records.record import Record
from td_lsp.analysis.records.templates import Class
from td_lsp.analysis.symbols.occurrences import Symbol
from td_lsp.base.spans import Location, Span
from td_lsp.base.text import SourceText, decode
from td_lsp.changes.respelling import camel_case
from td_lsp.changes.tables import filter_classes, strings_in
from td_lsp.ide.editing.rename_links import Linked
from td_lsp.ide.editing.rename_refusal import RenameRefused
from td_lsp.ide.source.declarations import place_name
from td_lsp.syntax import nodes
from td_lsp.syntax.piece import Piece
from td_lsp.syntax.walk import walk
from td_lsp.workspace.project import Project
from td_lsp.workspace.snapshot import Snapshot
from td_lsp.workspace.storage.files import read_bytes

_OWN_BACK_ENDS: Final = ("machine", "backends", "isel/patterns", "isel/matcher")
_TREE_BACK_ENDS: Final = ("utils/TableGen", "lib/TableGen", "tools/mlir-tblgen")
"""Beside an `include` folder of a checkout."""
_CXX: Final = (".cpp", ".h", ".def")
_MOST_FOLDERS: Final = 200
# What back ends put around a def's name to make a C++ name of it.
_PREFIXES: Final = "Decode|Feature_|Predicate_|GET_"
_SUFFIXES: Final = "RegClass(?:ID)?|RegisterClass|ID|Bit|_SaveList|_RegMask|_DECL|_IMPL"


def check_is_not_in_headers(project: Project, name: str, places: Iterable[Location]) -> None:
    if place := next((place for place in places if project.is_header(place.path)), None):
        raise RenameRefused(
            f"The name '{name}' belongs to LLVM's headers, at {place.short_name()}: "
            "back ends and other targets rely on it"
        )


def check_nothing_else_reads(snapshot: Snapshot, symbol: Symbol, new_name: str) -> None:
    if symbol.kind not in ("class", "def", "field"):
        return
    for name in (symbol.name, new_name):
        if reader := _back_end_reading(snapshot, name):
            raise RenameRefused(f"A back end reads '{name}' by name{reader}")
    definition = symbol.definition
    if isinstance(definition, Record):
        _check_def(snapshot, definition)
    elif isinstance(definition, Class) and _names_a_table(snapshot, definition):
        _check_is_not_in_cxx(snapshot, symbol.name, rf"\b(?:lookup)?{symbol.name}(?:By\w+|sList)?\b", False)


def check_operand_is_not_in_cxx(snapshot: Snapshot, name: str, linked: Linked) -> None:
    if linked.has_instructions:
        _check_is_not_in_cxx(snapshot, name, rf"\bOpName::{name}\b", True)
    elif snapshot.target is None:
        for site in linked.sites:
            if use := next(_uses_in_code(site, name), None):
                raise RenameRefused(f"The C++ at {place_name(use)} uses a name that is generated from '${name}'")


def _back_end_reading(snapshot: Snapshot, name: str) -> str:
    """Returns words that say where, or none if no back end reads the name."""
    tops = dict.fromkeys(os.path.dirname(folder) for folder in snapshot.project.include_dirs)
    folders = [os.path.join(top, folder) for top in tops for folder in _TREE_BACK_ENDS]
    for source in _sources_with(f'"{name}"', folders, _CXX):
        if place := _first_in_code(source, f'"{name}"'):
            return f", at {place.short_name()}"
    if any(map(snapshot.project.is_header, snapshot.outline.sources)):
        folders = [os.path.join(os.path.dirname(td_lsp.__file__), folder) for folder in _OWN_BACK_ENDS]
        for source in _sources_with(f'"{name}"', folders, (".py",)):
            if name in _strings_of(source):
                return ", so llvm-tblgen would read the files differently"
    return ""


def _strings_of(module: SourceText) -> set[object]:
    """Those of `__slots__` name its own attributes."""
    strings: set[object] = set()
    pending: list[ast.AST] = [ast.parse(module.text)]
    for node in pending:
        if isinstance(node, ast.Constant):
            strings.add(node.value)
        elif not (isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) == "__slots__"):
            pending += ast.iter_child_nodes(node)
    return strings


def _names_a_table(snapshot: Snapshot, source: Class) -> bool:
    return "SearchableTable" in source.shape.parents or source.name in filter_classes(snapshot.program)


def _check_def(snapshot: Snapshot, record: Record) -> None:
    name, target = record.name, snapshot.target
    if record.derives("Intrinsic") and not any(strings_in(record, "LLVMName")):
        raise RenameRefused(f"The intrinsic's name in LLVM IR is made from '{name}', at {place_name(record.span)}")
    if target is None:
        return
    if record in target.records():
        raise RenameRefused(f"Back ends name all their C++ classes after the target, at {place_name(record.span)}")
    own_spaces = [space for space in strings_in(record, "Namespace") if space]
    spaces = "|".join(map(re.escape, [*own_spaces, target.name()]))
    qualified = rf"\b(?:{spaces})::(?:\w+::)?{name}(?:{_SUFFIXES})?\b"
    _check_is_not_in_cxx(snapshot, name, qualified, True)
    is_bare = bool(own_spaces) or record.derives("CallingConv")
    affixed = rf"(?:{_PREFIXES}){name}(?:{_SUFFIXES})?|{name}(?:{_SUFFIXES}){'?' * is_bare}"
    _check_is_not_in_cxx(snapshot, name, rf"(?<!::)\b(?:{affixed})\b", False)


def _check_is_not_in_cxx(snapshot: Snapshot, name: str, pattern: str, is_unmistakable: bool) -> None:
    """Looks at the C++ under the root's folder and, if no TableGen name can look like this, at that in `.td` files."""
    sources = [each for each in snapshot.outline.sources.values() if is_unmistakable and name in each.text]
    for source in (*sources, *_sources_with(name, [os.path.dirname(snapshot.project.root)], _CXX)):
        if place := _first_in_code(source, pattern):
            used = source.text[place.start : place.end]
            raise RenameRefused(f"The C++ at {place.short_name()} uses {used}, which is generated from '{name}'")


def _first_in_code(source: SourceText, pattern: str) -> Location | None:
    for found in re.finditer(pattern, source.text):
        line_start = source.text.rfind("\n", 0, found.start()) + 1
        if "//" not in source.text[line_start : found.start()]:
            return Location(source, *found.span())
    return None


def _sources_with(text: str, folders: list[str], suffixes: tuple[str, ...]) -> Iterator[SourceText]:
    wanted = text.encode()
    for top in folders:
        for folder, _, names in islice(os.walk(top), _MOST_FOLDERS):
            for path in (os.path.join(folder, name) for name in sorted(names) if name.endswith(suffixes)):
                data = read_bytes(path) or b""
                if wanted in data:
                    yield decode(path, data)


def _uses_in_code(site: Span, name: str) -> Iterator[Span]:
    """MLIR makes accessors of an operand's name, and a C++ parameter of that in a builder's or a method's dag."""
    piece = site.anchor
    assert isinstance(piece, Piece)
    accessor = re.compile(rf"\b[gs]et{camel_case(name)}(?![a-z])")
    bare = re.compile(rf"(?<![$\w]){name}\b")
    for node in walk(piece.parse()):
        span = Span(piece, node.start, node.end)
        if not site.contains(span):
            continue
        if isinstance(node, (nodes.String, nodes.CodeBlock)) and accessor.search(node.text):
            yield span
        elif isinstance(node, nodes.Instantiation):
            values = [argument.value for argument in node.arguments]
            dags = [value for value in values if isinstance(value, nodes.DagLiteral)]
            if any(item.name is not None and item.name.text == name for dag in dags for item in dag.operands):
                bodies = [value for value in values if isinstance(value, nodes.CodeBlock) and value.start > dags[0].end]
                yield from (Span(piece, body.start, body.end) for body in bodies if bare.search(body.text))
