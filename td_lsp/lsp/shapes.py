"""The JSON that the server sends. Workers cannot afford to import lsprotocol for its classes."""

from collections.abc import Mapping, Sequence
from typing import Literal, NotRequired, TypeAlias, TypedDict

# Only a mapping to `object` takes in every TypedDict.
Json: TypeAlias = bool | int | float | str | Sequence["Json"] | Mapping[str, object] | None


class Position(TypedDict):
    line: int
    character: int


class Range(TypedDict):
    start: Position
    end: Position


class Location(TypedDict):
    uri: str
    range: Range


class Markup(TypedDict):
    kind: Literal["markdown"]
    value: str


class TextEdit(TypedDict):
    range: Range
    newText: str


class VersionedDocument(TypedDict):
    uri: str
    version: int | None
    """None for a file that is not open."""


class DocumentEdit(TypedDict):
    textDocument: VersionedDocument
    edits: list[TextEdit]


class WorkspaceEdit(TypedDict, total=False):
    """It has one of the two."""

    changes: dict[str, list[TextEdit]]
    documentChanges: list[DocumentEdit]


class RelatedInformation(TypedDict):
    location: Location
    message: str


class Diagnostic(TypedDict):
    range: Range
    severity: int
    code: str
    source: str
    message: str
    relatedInformation: list[RelatedInformation]


class PublishedDiagnostics(TypedDict):
    uri: str
    version: NotRequired[int]
    diagnostics: list[Diagnostic]


class CodeAction(TypedDict):
    title: str
    kind: Literal["quickfix"]
    diagnostics: list[Diagnostic]
    isPreferred: bool
    edit: NotRequired[WorkspaceEdit]
    disabled: NotRequired[dict[str, str]]


class Command(TypedDict):
    title: str
    command: str
    arguments: list[Json]


class CodeLens(TypedDict):
    range: Range
    command: Command


class Hover(TypedDict):
    contents: Markup
    range: NotRequired[Range]


class ItemData(TypedDict):
    """Comes back with an item, and names the file through whose root it was found."""

    uri: str
    kind: str


class CompletionItem(TypedDict):
    label: str
    kind: int
    detail: str
    sortText: str
    textEdit: TextEdit
    data: ItemData
    insertTextFormat: NotRequired[int]


class CompletionList(TypedDict):
    isIncomplete: bool
    items: list[CompletionItem]


class Parameter(TypedDict):
    label: str | list[int]


class Signature(TypedDict):
    label: str
    parameters: list[Parameter]
    documentation: NotRequired[Markup]


class SignatureHelp(TypedDict):
    signatures: list[Signature]
    activeSignature: int
    activeParameter: int


class InlayHint(TypedDict):
    position: Position
    label: str
    kind: int
    tooltip: str
    paddingRight: bool


class Highlight(TypedDict):
    range: Range
    kind: int


class RenameRange(TypedDict):
    range: Range
    placeholder: str


class SemanticTokens(TypedDict):
    data: list[int]


class Symbol(TypedDict):
    name: str
    kind: int


class SymbolInformation(Symbol):
    location: Location
    containerName: str


class DocumentSymbol(Symbol):
    detail: str
    range: Range
    selectionRange: Range
    children: list["DocumentSymbol"]


class TypeHierarchyItem(Symbol):
    uri: str
    range: Range
    selectionRange: Range
    data: ItemData


class FoldingRange(TypedDict):
    startLine: int
    endLine: int
    kind: NotRequired[str]


class SelectionRange(TypedDict):
    range: Range
    parent: NotRequired["SelectionRange"]


class DocumentLink(TypedDict):
    range: Range
    target: str


class ProgressValue(TypedDict):
    kind: Literal["begin", "report", "end"]
    title: NotRequired[str]
    cancellable: NotRequired[bool]
    message: NotRequired[str]
    percentage: NotRequired[int]


# What td-lsp adds to the protocol, as docs/server.md describes it.


class Headers(TypedDict):
    path: str
    release: int | None
    installed: bool


class Status(TypedDict):
    uri: str
    root: str
    release: int
    state: str
    message: str
    backends: list[str]
    headers: Headers | None
    warnings: list[str]
    notes: list[str]


class RootList(TypedDict):
    current: str
    roots: list[str]


class TextLink(TypedDict):
    line: int
    endLine: int
    location: Location


class LinkedText(TypedDict):
    text: str
    links: list[TextLink]


class GeneratedMatcher(TypedDict):
    output: str
    patterns: int


class LogProblem(TypedDict):
    line: int
    column: int
    message: str


class Drawing(TypedDict):
    dot: str
    svg: str | None
    warnings: NotRequired[list[str]]
