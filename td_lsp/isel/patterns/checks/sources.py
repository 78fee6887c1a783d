"""What any selector asks of a typed source."""

from dataclasses import replace

from td_lsp.base.diagnostics import Diagnostic, Edit, Fix
from td_lsp.base.rules.patterns import IMMEDIATE_ON_LEFT, INVALID_COMPLEX_PATTERN, OPERAND_COUNT
from td_lsp.base.spans import text_of
from td_lsp.isel.patterns.expanding.variants import immediate_on_left
from td_lsp.isel.patterns.trees.places import diagnostic_at, fault_at, whole_of
from td_lsp.isel.patterns.trees.tree import PatternNode, subject
from td_lsp.machine.operators.properties import ASSOCIATIVE


def misplaced_immediate(node: PatternNode) -> Diagnostic | None:
    for child in node.children:
        found = misplaced_immediate(child) if child.children else None
        if found is not None:
            return found
    immediate = immediate_on_left(node, node.children)
    if immediate is None:
        return None
    message = (
        "Pattern can never match: Immediate value must be on the RHS of commutative operators. "
        f"LLVM always moves a constant like {subject(immediate)} to the right of {node.operator.label}"
    )
    return diagnostic_at(IMMEDIATE_ON_LEFT, immediate, message, fixes=_swap_fixes(node, immediate))


def _swap_fixes(node: PatternNode, immediate: PatternNode) -> tuple[Fix, ...]:
    last = node.children[-1]
    operands = len(node.children) - (0 if node.operator.identifier is None else 1)
    if operands != 2 or immediate.extent is None or last.extent is None:
        return ()
    left, right = whole_of(immediate), whole_of(last)
    # Text outside the node, or an operand that a fragment's code reads, has other uses, which need not commute.
    if node.extent is None or not (node.extent.contains(left) and node.extent.contains(right)):
        return ()
    if immediate.aliases or last.aliases or (left.start < right.end and right.start < left.end):
        return ()
    title = f"Swap the operands of {(node.fragment or node.operator).label}"
    return (Fix(title, (Edit(left, text_of(right)), Edit(right, text_of(left)))),)


def with_agreed_fixes(diagnostics: list[Diagnostic], alternatives: int) -> list[Diagnostic]:
    """The alternatives of a fragment share the pattern's text, so each of them must ask for a fix of it."""
    asked = [fix.edits for diagnostic in diagnostics for fix in diagnostic.fixes]
    return [
        replace(each, fixes=tuple([fix for fix in each.fixes if asked.count(fix.edits) >= alternatives]))
        for each in diagnostics
    ]


def check_root(source: PatternNode) -> None:
    root = source.operator.complex
    if root is not None and not root.roots:
        message = (
            "ComplexPattern at root must specify list of opcodes it could match: "
            f"give '{root.record.label}' root nodes, such as [add, or]"
        )
        raise fault_at(INVALID_COMPLEX_PATTERN, source, message)


def check_pairs(node: PatternNode) -> None:
    """To make variants, llvm-tblgen reads two operands whether or not they are there."""
    operator = node.operator
    is_regrouped = operator.properties & ASSOCIATIVE != 0 and not (node.name or node.calls or node.transform)
    if (operator.is_commutative or is_regrouped) and len(node.children) < (2 if operator.identifier is None else 3):
        message = (
            f"'{operator.label}' is {'commutative' if operator.is_commutative else 'associative'}, "
            "so it needs at least two operands. llvm-tblgen reads past those that it has, and may crash"
        )
        raise fault_at(OPERAND_COUNT, node, message)
    for child in node.children:
        check_pairs(child)
