"""Which patterns compete: those whose roots have the same opcode, or call the same intrinsic."""

from td_lsp.analysis.records.record import Record
from td_lsp.isel.matcher.context import MatcherContext
from td_lsp.isel.patterns.trees import kinds
from td_lsp.isel.patterns.trees.tree import PatternNode
from td_lsp.machine.operators.nodes import SDNode


def implied_opcodes(root: PatternNode, context: MatcherContext) -> list[SDNode]:
    """Returns the opcodes of a root that names none. Checking them first lets it join the outermost switch."""
    operator = root.operator
    if operator.complex is not None:
        return [context.target.node(record) for record in operator.complex.roots]
    if operator.kind == kinds.INTEGER:
        return [context.target.node(context.builtin("imm", root))]
    if operator.kind == kinds.ALL_ONES or operator.kind == kinds.ALL_ZEROS:
        vector = next(iter(root.types[0].by_mode.values()), None)
        name = "splat_vector" if vector is not None and vector.is_scalable else "build_vector"
        return [context.target.node(context.builtin(name, root))]
    return []


def root_keys(root: PatternNode, context: MatcherContext) -> list[str]:
    operator = root.operator
    if operator.intrinsic is not None:
        return [operator.label]
    if operator.sdnode is not None:
        return [operator.sdnode.opcode]
    return [node.opcode for node in implied_opcodes(root, context)] or ["any opcode"]


def records_by_root(context: MatcherContext) -> dict[str, list[Record]]:
    """Indexes the records that have been checked so far."""
    index: dict[str, list[Record]] = {}
    for record, checked in context.checker.checked_for_table().items():
        for pattern in checked.patterns:
            for key in root_keys(pattern.source, context):
                records = index.get(key)
                if records is None:
                    index[key] = [record]
                elif records[-1] is not record:
                    records.append(record)
    return index
