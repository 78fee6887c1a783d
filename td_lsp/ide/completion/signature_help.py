"""The parameters of the class, multiclass, bang operator, instruction or node around the cursor."""

from dataclasses import dataclass

from td_lsp.analysis.symbols import occurrences as symbols
from td_lsp.base.text import SourceText
from td_lsp.ide.completion.combines import combine_operands
from td_lsp.ide.completion.cursor import Level, Role, cursor_at
from td_lsp.ide.completion.dag_operands import dag_operands
from td_lsp.ide.completion.surroundings import Surroundings
from td_lsp.ide.hover.symbols import documentation
from td_lsp.ide.source.declarations import parameters
from td_lsp.ide.source.operator_help import OPERATOR_HELP
from td_lsp.workspace.snapshot import Snapshot


@dataclass(frozen=True)
class Signature:
    opening: str
    parameters: list[str]
    closing: str
    active: int
    """It lies past the parameters if too many arguments are given."""
    markdown: str = ""


def signature_at(snapshot: Snapshot, source: SourceText, offset: int) -> Signature | None:
    """Returns the signature of the innermost bracket that has one."""
    around = Surroundings(snapshot, cursor_at(snapshot.outline, source, offset))
    for depth, level in reversed(list(enumerate(around.cursor.levels))):
        if level.holds_statements:
            break
        if found := _of_template(around, depth) or _of_operator(level) or _of_dag(snapshot, around, level):
            return found
    return None


def _of_template(around: Surroundings, depth: int) -> Signature | None:
    template = around.template(depth)
    if template is None:
        return None
    known, given = parameters(template), around.parameter(depth)
    active = next((index for index, each in enumerate(known) if given and each.symbol.name == given.name), len(known))
    comment = documentation(symbols.symbol_of(template))
    return Signature(f"{template.name}<", [each.text for each in known], ">", active, comment)


def _of_operator(level: Level) -> Signature | None:
    operator = OPERATOR_HELP.get(level.head[1:]) if level.role is Role.OPERANDS else None
    if operator is None:
        return None
    names = list(operator.parameters)
    return Signature(operator.opening, names, ")", _active(names, level), operator.summary)


def _of_dag(snapshot: Snapshot, around: Surroundings, level: Level) -> Signature | None:
    record = around.program.find_record(level.items[0][0].text) if level.role is Role.DAG and level.items[0] else None
    operands = None if record is None else combine_operands(snapshot, around, record) or dag_operands(record)
    if record is None or operands is None:
        return None
    comment = documentation(symbols.symbol_of(record))
    return Signature(f"({record.name}{' ' if operands else ''}", operands, ")", _active(operands, level), comment)


def _active(names: list[str], level: Level) -> int:
    position = len(level.items) - 1
    return min(position, names.index("...")) if "..." in names else position
