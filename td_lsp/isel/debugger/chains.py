"""The chains that enter a match from outside."""

from collections.abc import Sequence

from td_lsp.isel.debugger import opcodes
from td_lsp.isel.debugger.dag import ENTRY_TOKEN, DagNode, Value, operands_first


def input_chains(matched: Sequence[DagNode]) -> list[Value]:
    if len(matched) == 1:
        return matched[0].operands[:1]
    chains = []
    seen = set(matched)
    pending = [node.operands[0] for node in reversed(matched) if node.operands]
    while pending:
        chain = pending.pop()
        if chain.node not in seen and chain.node.name != ENTRY_TOKEN:
            seen.add(chain.node)
            if chain.node.opcode == opcodes.TOKEN_FACTOR:
                pending += reversed(chain.node.operands)
            else:
                chains.append(chain)
    return chains


def would_form_cycle(matched: Sequence[DagNode]) -> bool | None:
    """One instruction can't replace the nodes if something else must come after one of them and before another."""
    if len(matched) == 1:
        return False
    earlier = operands_first(chain.node for chain in input_chains(matched))
    if not set(earlier).isdisjoint(matched):
        return True
    return None if any(node.is_open for node in [*earlier, *matched]) else False
