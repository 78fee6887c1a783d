"""Trees as text: as the `Src:` and `Dst:` notes of the table show them, and in short."""

from td_lsp.isel.patterns.trees import kinds
from td_lsp.isel.patterns.trees.tree import PatternNode
from td_lsp.machine.target import Target


def integer_of(node: PatternNode, target: Target) -> int:
    """Returns the value of a constant, or the number of an intrinsic."""
    record = node.operator.record
    return node.value if record is None else target.intrinsic_number(record)


def show(node: PatternNode, target: Target) -> str:
    parts: list[str] = []
    _write(node, target, parts)
    return "".join(parts)


def _write(node: PatternNode, target: Target, parts: list[str]) -> None:
    kind = node.operator.kind
    if kind < kinds.FIRST_LEAF:
        parts.append("(")
    is_number = kind == kinds.INTEGER or kind == kinds.INTRINSIC_ID
    parts.append(str(integer_of(node, target)) if is_number else node.operator.name)
    for types in node.types:
        parts.append(":")
        parts.append(types.text)
    if kind < kinds.FIRST_LEAF:
        separator = " "
        for child in node.children:
            parts.append(separator)
            separator = ", "
            _write(child, target, parts)
        parts.append(")")
    for call in node.calls:
        scope = "" if call.scope is None else f"{call.scope.number}:"
        parts.append(f"<<P:{scope}{call.predicate.name}>>")
    if node.transform is not None:
        parts.append(f"<<X:{node.transform.name}>>")
    if node.name:
        parts.append(":$")
        parts.append(node.name)
    for alias in node.aliases:
        parts.append(f":$pred:{alias.scope.number}:{alias.name}")


def sketch(node: PatternNode, with_types: bool = False) -> str:
    """Returns a tree for people to read, with the fragments whose predicates apply in angle brackets."""
    operator = node.operator
    head = str(node.value) if operator.kind == kinds.INTEGER else operator.label
    if with_types:
        head += "".join([":" + (types.text if types.only is None else types.only.name) for types in node.types])
    if node.calls:
        head += f"<{', '.join([call.predicate.record.label for call in node.calls])}>"
    operands = [sketch(child, with_types) for child in node.children if child.operator.kind != kinds.INTRINSIC_ID]
    if operands or operator.kind == kinds.INSTRUCTION:
        head = f"({head} {', '.join(operands)})" if operands else f"({head})"
    if operator.kind == kinds.BARE_NAME:
        return f"${node.name}"
    return f"{head}:${node.name}" if node.name else head
