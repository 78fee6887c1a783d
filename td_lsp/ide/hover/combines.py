"""Hover in a combine rule: the form of an opcode, and what a `$name` stands for."""

from td_lsp.analysis.faults import Fault
from td_lsp.base.markup import markdown_block, markdown_code
from td_lsp.ide.hover.section import HoverSection
from td_lsp.ide.source.combines import CombineAt, Meaning, combine_at
from td_lsp.ide.source.dag_names import dag_name_at
from td_lsp.ide.source.spot import spot_at
from td_lsp.machine.combines.patterns import Kind, Operand, Pattern
from td_lsp.machine.combines.reading import signature_of
from td_lsp.machine.combines.signatures import Signature, is_generic_group, type_groups
from td_lsp.machine.combines.types import RuleTypes, stated_types
from td_lsp.workspace.snapshot import Snapshot


def combine_hover(snapshot: Snapshot, path: str, offset: int) -> HoverSection | None:
    spot = spot_at(snapshot, path, offset)
    here = None if spot is None else combine_at(spot)
    if spot is None or here is None:
        return None
    mention = next((each for each in dag_name_at(spot) if each.start - 1 <= spot.offset <= each.end), None)
    try:
        if mention is None:
            return _operator_hover(here)
        meaning = here.meanings().get(mention.text)
        markdown = "" if meaning is None else _describe(here, meaning)
    except Fault:
        return None
    return HoverSection(markdown, spot.piece.locate(mention.start, mention.end)) if markdown else None


def _operator_hover(here: CombineAt) -> HoverSection | None:
    pattern = next((each for each in here.patterns() if each.span.contains(here.position)), None)
    signature = None if pattern is None else _signature(here, pattern)
    if pattern is None or signature is None:
        return None
    results = ", ".join(markdown_code(f"${name}") for name in signature.names[: signature.num_results])
    lines = [markdown_block(signature.form(pattern.label)), f"Defines {results}." if results else "Defines nothing."]
    if pattern.kind is Kind.INSTRUCTION and pattern.record is not None:
        alike: dict[str, list[str]] = {}
        for name, group in zip(
            signature.names, type_groups(here.target, pattern.record, len(signature.names)), strict=True
        ):
            alike.setdefault(group, []).append(markdown_code(f"${name}"))
        groups = [names for group, names in alike.items() if is_generic_group(group) and len(names) > 1]
        lines[-1] += "".join(f" {', '.join(names)} have one type." for names in groups)
    return HoverSection("\n\n".join(lines), pattern.span.locate())


def _describe(here: CombineAt, meaning: Meaning) -> str:
    name = meaning.name.text
    stated = _type_text(here, meaning)
    role = _role(here, meaning)
    if here.rule is not None and here.rule.root is not None and here.rule.root.text == name:
        role += " It is the root, where matching starts."
    return "\n\n".join(filter(None, [markdown_block(f"{stated}:${name}" if stated else f"${name}"), role, _slot(here)]))


def _role(here: CombineAt, meaning: Meaning) -> str:
    pattern, operand, rule = meaning.pattern, meaning.operand, here.rule
    if pattern is None and rule is not None:
        return f"Match data: a C++ variable of type {markdown_code(rule.data[meaning.name])}."
    if pattern is None:
        parameter = next(each for each in here.parameters if each.name == meaning.name)
        return (
            f"{'A result' if parameter.is_result else 'An input'} of the fragment, as {markdown_code(parameter.kind)}."
        )
    is_applied = rule is not None and pattern in rule.apply.listed
    what = f"the {'applied' if is_applied else 'matched'} {markdown_code(pattern.label)}"
    if operand is None:
        return f"The instruction of {what}. In C++ it is a `MachineInstr *`."
    if is_applied:
        return f"A new register, defined by {what}." if operand.is_result else ""
    role = f"A result of {what}." if operand.is_result else f"A live-in, which {what} reads."
    again = None if rule is None else rule.apply.makers.get(operand.name)
    return role if again is None else f"{role} {markdown_code(again.label)} replaces it."


def _type_text(here: CombineAt, meaning: Meaning) -> str:
    operands: list[Operand] = [operand for side in here.sides for operand in side.all_operands()]
    typed = stated_types(operands).get(meaning.name.text) if meaning.operand or not meaning.pattern else None
    found = None if typed is None else typed.type
    if here.rule and meaning.operand and meaning.operand.is_result and meaning.pattern in here.rule.apply.listed:
        found = RuleTypes(here.target, here.rule).of_new_register(meaning.operand)
    return "" if found is None else found.text


def _slot(here: CombineAt) -> str:
    """Says which operand of its pattern the name is given for."""
    place = here.operand()
    signature = None if place is None else _signature(here, place[0])
    if place is None or signature is None:
        return ""
    pattern, position = place
    slot = signature.slots(len(pattern.operands))[position]
    which = "one of the further operands" if slot is None else markdown_code(f"${signature.names[slot]}")
    return f"Here it is {which} of {markdown_code(pattern.label)}."


def _signature(here: CombineAt, pattern: Pattern) -> Signature | None:
    return None if pattern.record is None else signature_of(here.target, pattern.kind, pattern.record, pattern.fragment)
