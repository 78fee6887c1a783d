"""Finds what a statement that does not parse seems to declare, so that its users get no errors of their own."""

from typing import Final

from td_lsp.syntax import lexer, nodes

_DECLARING: Final = ("class", "def", "defm", "defset", "deftype", "defvar", "multiclass")


def broken_statement(text: str) -> nodes.Broken:
    return nodes.Broken(0, len(text), _declared(text))


def broken_opening(text: str) -> nodes.BrokenOpening:
    declared = _declared(text)
    return nodes.BrokenOpening(0, len(text), declared[0][1] if declared else None)


def _declared(text: str) -> list[tuple[str, nodes.Name]]:
    tokens = [token for token in lexer.tokenize(text) if token.kind != "COMMENT"]
    declared: list[tuple[str, nodes.Name]] = []
    depth = 0
    is_local = False
    for index, token in enumerate(tokens):
        if token.kind == "{":
            depth += 1
        elif token.kind == "}":
            depth = max(0, depth - 1)
            is_local = is_local and depth > 0
        elif token.kind in _DECLARING and not is_local and not (token.kind == "defvar" and depth > 0):
            # What a multiclass holds gets its names only from a defm.
            is_local = token.kind == "multiclass"
            name = _defset_name(tokens, index) if token.kind == "defset" else _name_at(tokens, index + 1)
            if name is not None:
                declared.append((token.kind, name))
    # A misspelt keyword, as in `dfe ADD : ...`, still tells the name.
    if not declared and tokens and tokens[0].kind == "NAME" and (name := _name_at(tokens, 1)) is not None:
        declared = [(keyword, name) for keyword in ("class", "defm", "multiclass")]
    return declared


def _name_at(tokens: list[lexer.Token], index: int) -> nodes.Name | None:
    if index >= len(tokens) or tokens[index].kind not in ("NAME", "STRING"):
        return None
    token = tokens[index]
    return nodes.Name(token.start, token.end, token.text.strip('"'))


def _defset_name(tokens: list[lexer.Token], keyword: int) -> nodes.Name | None:
    """The name is the last one before the `=` or the brace."""
    for index in range(keyword + 1, len(tokens)):
        if tokens[index].kind in ("=", "{", "defset"):
            return _name_at(tokens, index - 1)
    return None
