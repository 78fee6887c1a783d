"""Each variable of an alias's result is parsed once, and once more for each input that is tied to it."""

from typing import Final

from td_lsp.backends.asm_matcher.syntax import Syntax
from td_lsp.base.diagnostics import Diagnostic, Label, Rule, Severity
from td_lsp.checks.protocol import KITE
from td_lsp.machine.assembly.aliases import Alias
from td_lsp.machine.assembly.arguments import Binding
from td_lsp.machine.target import Target

UNMATCHED_ALIAS_OPERAND: Final = Rule(
    "unmatched-alias-operand",
    Severity.ERROR,
    "An operand of an alias's result is missing from its assembly string, or is there too often",
    "The matcher takes each `$name` of the result from the string. It compares two uses of a name only where the "
    "instruction ties them, and never if the AsmParser has `ReportMultipleNearMisses`.",
    faulty=KITE + 'def : InstAlias<"double $rd", (ADDrr GPR:$rd, GPR:$rs, GPR:$rs)>;',
    fixed=KITE + 'def : InstAlias<"double $rd, $rs", (ADDrr GPR:$rd, GPR:$rs, GPR:$rs)>;',
)


def check_occurrences(
    target: Target, alias: Alias, syntax: Syntax, written: list[str | None], checks_ties: bool
) -> list[Diagnostic]:
    """`written` has the operand of each token, or None for literal text, which passes for a variable with no name."""
    found: list[Diagnostic] = []
    tied = _tied_names(target, alias) if checks_ties else []
    for binding in alias.bindings:
        first = alias.variable(binding.name)
        if binding.type is None or first is None:
            continue
        tokens = [token for token, name in zip(syntax.tokens, written, strict=True) if (name or "") == binding.name]
        if not tokens or _part(binding) != (_part(first) if binding.name else None):
            found.append(_missing(alias, binding, syntax, bool(tokens)))
        elif binding is first and tied.count(binding.name) % (len(tokens) + 1) < len(tokens) - 1:
            message = f"Operand '{binding.name}' can never be matched: nothing would compare it with its earlier use"
            span = syntax.text.place(tokens[-1].start, tokens[-1].end) if binding.name else binding.argument.span
            found.append(Diagnostic(UNMATCHED_ALIAS_OPERAND, span, message))
    return found


def _part(binding: Binding) -> int | None:
    return None if binding.slot.is_whole else binding.slot.offset


def _tied_names(target: Target, alias: Alias) -> list[str]:
    """Returns, for each tie, the variable that fills its result."""
    instruction = alias.instruction
    ties = target.constraints(instruction.record).ties
    filled: list[Binding | None] = []
    names: list[str] = []
    for operand in instruction.operands if ties else []:
        result = ties.get(operand.number) if operand.width == 1 else None
        if result is not None:
            # llvm-tblgen counts arguments here, where it means machine operands.
            partner = filled[result] if result < len(filled) else None
            if partner is not None and partner.type is not None:
                names.append(partner.name)
            filled.append(None)
        filled += [binding for binding in alias.bindings if binding.slot.operand is operand]
    return names


def _missing(alias: Alias, binding: Binding, syntax: Syntax, is_written: bool) -> Diagnostic:
    message = f"Instruction '{alias.record.label}' has operand '${binding.name}' that doesn't appear in asm string"
    note = "Add it to the string, or write a fixed register or number here."
    if is_written:
        note = "The string's use of the name fills another position among sub-operands. Give this one its own name."
    elif any(reference.name == binding.name for reference in syntax.text.references()):
        note = "The matcher takes the string's use of the name for a register or a mnemonic. Choose another name."
    labels = (Label(syntax.text.place(0, len(syntax.text.text)), "the assembly string"),)
    return Diagnostic(UNMATCHED_ALIAS_OPERAND, binding.argument.name_span, message, labels, notes=(note,))
