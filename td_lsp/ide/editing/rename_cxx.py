"""The C++ that uses what back ends generate from a name. A rename can't edit that, so it refuses."""

import os
import re
from collections.abc import Iterable, Iterator
from typing import Final

from td_lsp.analysis.program.usage import dependents
from td_lsp.analysis.records.record import Record
from td_lsp.analysis.records.templates import Class
from td_lsp.base.spans import Location, Span
from td_lsp.base.text import SourceText, decode
from td_lsp.changes.respelling import camel_case
from td_lsp.changes.tables import filter_classes, strings_in, tables_of
from td_lsp.ide.editing.rename_links import Linked
from td_lsp.ide.editing.rename_lit_tests import check_lit_tests
from td_lsp.ide.editing.rename_refusal import RenameRefused
from td_lsp.ide.source.declarations import place_name
from td_lsp.syntax import nodes
from td_lsp.syntax.piece import Piece
from td_lsp.syntax.walk import walk
from td_lsp.workspace.snapshot import Snapshot
from td_lsp.workspace.storage.files import read_bytes
from td_lsp.workspace.storage.paths import is_within

_CXX: Final = (".cpp", ".cc", ".cxx", ".h", ".hpp", ".def")
_MOST_FOLDERS: Final = 50_000
# What back ends put around a def's name to make a C++ name of it.
_PREFIXES: Final = "Decode|Feature_|Predicate_|GET_|MCK_"
_SUFFIXES: Final = "RegClass(?:ID)?|RegisterClass|ID|Bit|_SaveList|_RegMask|_DECL|_IMPL"
# Back ends join these names into those of tuples, inferred classes, composite indices and scheduling classes.
_JOINED: Final = ("Register", "RegisterClass", "SubRegIndex", "SchedReadWrite", "InstrItinClass")
_GENERATED_ANYWAY: Final = frozenset(
    {
        "INSTRUCTION_LIST_END",
        "NoRegister",
        "NoSubRegister",
        "NumSubtargetFeatures",
        "NUM_TARGET_REGS",
        "NUM_TARGET_SUBREGS",
        "OpName",
        "Sched",
    }
)
_NOT_A_CXX_NAME: Final = re.compile(
    r"\d\w*|align(as|of)|and(_eq)?|asm|auto|bit(and|or)|bool|break|case|catch|char|class|compl|const(expr)?|continue"
    r"|decltype|default|delete|do|double|else|enum|explicit|export|extern|false|float|for|friend|goto|if|inline|int"
    r"|long|mutable|namespace|new|noexcept|not(_eq)?|nullptr|operator|x?or(_eq)?|private|protected|public|register"
    r"|return|short|(un)?signed|sizeof|static(_assert)?|struct|switch|template|this|throw|true|try|type(def|id|name)"
    r"|union|using|virtual|void|volatile|while|(const|dynamic|reinterpret|static)_cast"
)


class Cxx:
    """A name that can't be mistaken is sought in the whole workspace folder, and any other under the root's folder."""

    def __init__(self, snapshot: Snapshot, workspace_folders: Iterable[str] = ()) -> None:
        self._snapshot = snapshot
        own = os.path.dirname(snapshot.project.root)
        self._near = [own]
        self._far = [own, *(folder for folder in workspace_folders if is_within(own, folder))]

    def check_def(self, record: Record, new_name: str) -> None:
        name, target = record.name, self._snapshot.target
        if record.derives("Intrinsic"):
            self._check(name.removeprefix("int_"), rf"\bIntrinsic::{name.removeprefix('int_')}\b", self._far)
        elif target is None:
            # Other generators join names with `_` or in camel case, and MLIR's drop an operation's prefix.
            word = _class_name(record) if record.derives("Op") else name
            self._check(word, rf"(?<![A-Za-z0-9])(?:create)?{word}(?![a-z0-9])", self._far, in_td=False)
        else:
            own_spaces = list(filter(None, strings_in(record, "Namespace")))
            is_bare = bool(own_spaces) or record.derives("CallingConv") or self._is_in_a_table(record)
            spaces = "|".join(map(re.escape, [*own_spaces, target.name()]))
            if is_bare or record.derives("SubtargetFeature"):
                self._check_is_free(new_name, spaces)
            whole = rf"(?:\w+_)?{name}(?:_\w+)?" if any(map(record.derives, _JOINED)) else name
            self._check(name, rf"\b(?:{spaces})::(?:\w+::)?{whole}(?:{_SUFFIXES})?\b", self._far)
            affixed = rf"\b(?:(?:{_PREFIXES}){name}(?:{_SUFFIXES})?|{name}(?:{_SUFFIXES}))\b"
            self._check(name, affixed, self._near)
            if is_bare:
                self._check(name, rf"(?<!::)\b{name}\b", self._near, in_td=False)
            check_lit_tests(record, self._near[0], self._far)

    def check_class(self, source: Class) -> None:
        if "SearchableTable" in source.shape.parents or source.name in filter_classes(self._snapshot.program):
            self._check(source.name, rf"\b(?:lookup)?{source.name}(?:By\w+|sList)?\b", self._near, in_td=False)

    def check_operand(self, name: str, new_name: str, linked: Linked) -> None:
        if linked.has_instructions:
            self._check(name, rf"\bOpName::{name}\b", self._far)
            if any(_has_named_operands(record) for record in self._records_of(linked)):
                _check_is_a_cxx_name(new_name)
        elif self._snapshot.target is None:
            for site in linked.sites:
                if use := next(_uses_in_code(site, name), None):
                    raise RenameRefused(f"The C++ at {place_name(use)} uses a name that is generated from '${name}'")
            self._check_accessors(name, linked)

    def check_no_range_ends_at(self, record: Record, passed: list[Record]) -> None:
        """C++ may ask whether an opcode lies between two others, or count on from one."""
        names = {each.name for each in passed}
        for space in filter(None, strings_in(record, "Namespace")) if passed else ():
            used = rf"\b{re.escape(space)}::(\w+)"
            for source in sources_with(f"{space}::", self._near):
                for found in re.finditer(rf" (?:[<>]=?|[-+]) {used}|{used} (?:[<>]=?|[-+]) ", source.text):
                    if (other := found[1] or found[2]) in names:
                        place = Location(source, *found.span()).short_name()
                        raise RenameRefused(
                            f"Opcodes are numbered by name: {record.name} would pass {other}, "
                            f"on whose number the C++ at {place} relies"
                        )

    def _check_is_free(self, name: str, spaces: str) -> None:
        """No def has the name, so what the C++ means by it is declared by hand, or generated from something else."""
        _check_is_a_cxx_name(name)
        if name in _GENERATED_ANYWAY:
            raise RenameRefused(f"Back ends write a C++ name '{name}' of their own")
        for source in sources_with(name, self._near):
            if place := first_in_code(source, rf"\b(?:{spaces})::{name}\b|#\s*define\s+{name}\b"):
                raise RenameRefused(f"The name '{name}' is taken in the C++ at {place.short_name()}")

    def _is_in_a_table(self, record: Record) -> bool:
        program = self._snapshot.program
        return record in tables_of(program) or any(map(record.derives, filter_classes(program)))

    def _records_of(self, linked: Linked) -> Iterator[Record]:
        pieces = {site.anchor for site in linked.sites if isinstance(site.anchor, Piece)}
        starts = filter(None, map(self._snapshot.program.unit_of, pieces))
        return (record for unit in {user for start in starts for user in dependents(start)} for record in unit.records)

    def _check_accessors(self, name: str, linked: Linked) -> None:
        """Many operations have a `getLhs()`, so it counts in files that name one of those that are renamed."""
        records = list(self._records_of(linked))
        owners = [_class_name(record) for record in records if record.derives("Op")]
        owners += [owner for record in records for owner in strings_in(record, "cppClassName") if owner]
        names_an_owner = re.compile(rf"\b(?:{'|'.join(map(re.escape, owners))})(?:Adaptor)?\b").search
        for source in filter(lambda each: names_an_owner(each.text), sources_with(camel_case(name), self._far)):
            if owners and (place := first_in_code(source, _accessor(name))):
                raise _used_at(place, f"${name}")

    def _check(self, name: str, pattern: str, folders: list[str], in_td: bool = True) -> None:
        """`in_td` says whether it can only be C++ where a string of a `.td` file has it."""
        search = re.compile(pattern).search
        for piece in self._snapshot.outline.pieces if in_td else ():
            for node in walk(piece.parse()) if name in piece.text and search(piece.text) else ():
                is_text = isinstance(node, (nodes.String, nodes.CodeBlock))
                if is_text and (found := search(piece.text, node.start, node.end)):
                    raise _used_at(piece.locate(*found.span()), name)
        for source in sources_with(name, folders):
            if place := first_in_code(source, pattern):
                raise _used_at(place, name)


def first_in_code(source: SourceText, pattern: str) -> Location | None:
    for found in re.finditer(pattern, source.text):
        line_start = source.text.rfind("\n", 0, found.start()) + 1
        if "//" not in source.text[line_start : found.start()]:
            return Location(source, *found.span())
    return None


def sources_with(text: str, folders: list[str]) -> Iterator[SourceText]:
    """Leaves out hidden folders, builds, and the inputs of lit tests, unless one of these is given."""
    wanted = text.encode()
    pending = list(dict.fromkeys(folders))
    given = set(pending)
    for top in pending:
        for count, (folder, subfolders, names) in enumerate(os.walk(top)):
            if count > _MOST_FOLDERS:
                raise RenameRefused(f"{top} has too many folders to search for C++ that uses the name")
            if folder != top and (folder in given or "CMakeCache.txt" in names or "lit.cfg.py" in names):
                subfolders.clear()
                continue
            subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
            for path in (os.path.join(folder, name) for name in sorted(names) if name.endswith(_CXX)):
                data = read_bytes(path) or b""
                if wanted in data:
                    yield decode(path, data)


def _used_at(place: Location, name: str) -> RenameRefused:
    used = place.source.text[place.start : place.end]
    return RenameRefused(f"The C++ at {place.short_name()} uses {used}, which is generated from '{name}'")


def _check_is_a_cxx_name(name: str) -> None:
    if _NOT_A_CXX_NAME.fullmatch(name):
        raise RenameRefused(f"Back ends would write '{name}' as a C++ name, which it can't be")


def _has_named_operands(record: Record) -> bool:
    field = record.shape.field("UseNamedOperandTable")
    return field is not None and record.outcome(field) is True


def _class_name(operation: Record) -> str:
    return operation.name.partition("_")[2] or operation.name


def _accessor(name: str) -> str:
    return rf"\b[gs]et{camel_case(name)}(?![a-z])"


def _uses_in_code(site: Span, name: str) -> Iterator[Span]:
    """MLIR makes accessors of an operand's name, and a C++ parameter of that in a builder's or a method's dag."""
    piece = site.anchor
    assert isinstance(piece, Piece)
    accessor = re.compile(_accessor(name))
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
