"""Which statements may stand inside which."""

from td_lsp.base.rules.language import MISPLACED_STATEMENT
from td_lsp.syntax import nodes
from td_lsp.syntax.faults import ParseFailed, failure


def check_multiclass_body(body: list[nodes.Statement]) -> None:
    pending = body[::-1]
    while pending:
        statement = pending.pop()
        if isinstance(statement, (nodes.Class, nodes.Multiclass, nodes.Defset)):
            raise _misplaced(statement, "multiclass")
        if isinstance(statement, (nodes.Let, nodes.Foreach)):
            pending.extend(statement.body[::-1])
        elif isinstance(statement, nodes.If):
            pending.extend((statement.then + statement.otherwise)[::-1])
    for statement in body:
        if isinstance(statement, nodes.Deftype):
            raise _misplaced(statement, "multiclass")


def check_repeated_body(body: list[nodes.Statement], owner: str) -> None:
    """Checks the body of a `foreach` or an `if`. Those nested in it have been checked already."""
    for statement in body:
        if isinstance(statement, (nodes.Class, nodes.Multiclass)):
            raise _misplaced(statement, owner)
        if isinstance(statement, (nodes.Let, nodes.Defset)):
            check_repeated_body(statement.body, owner)


def _misplaced(statement: nodes.Statement, owner: str) -> ParseFailed:
    keyword = type(statement).__name__.lower()
    return failure(
        statement.start,
        statement.start + len(keyword),
        f"A {keyword} is not allowed inside {owner}",
        MISPLACED_STATEMENT,
    )
