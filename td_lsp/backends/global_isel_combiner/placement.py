"""Which patterns, names and types may stand on which side of a rule."""

from td_lsp.base.diagnostics import Label
from td_lsp.machine.combines.patterns import ERASE_ROOT, HAS_ONE_USE, CombineRule, Kind, Name, Pattern, Patterns
from td_lsp.machine.combines.problems import Problems
from td_lsp.machine.combines.rules import INVALID_COMBINE_OPERAND, INVALID_COMBINE_PATTERN
from td_lsp.machine.combines.types import RuleTypes, check_agreement, check_single_makers
from td_lsp.releases.combiners import CombinerTraits


def check_kinds(rule: CombineRule, traits: CombinerTraits, problems: Problems) -> None:
    for pattern in rule.match.listed:
        if pattern.kind is Kind.BUILTIN and not pattern.is_builtin(HAS_ONE_USE):
            _refuse(problems, pattern, f"'{pattern.label}' cannot be used in a 'match' pattern")
    for pattern in rule.match.of_kind(Kind.OPCODES)[1:]:
        _refuse(problems, pattern, "wip_match_opcode can only be present once: list all opcodes in the first")
    for position, pattern in enumerate(rule.apply.listed):
        if complaint := _complaint_about_applied(rule, pattern, position, traits):
            _refuse(problems, pattern, complaint)
    if traits.joins_code and not rule.applies_code():
        for name in rule.data:
            message = "GIDefMatchData can only be used if 'apply' is entirely written in C++"
            problems.add(INVALID_COMBINE_PATTERN, name.span, message)


def _complaint_about_applied(rule: CombineRule, pattern: Pattern, position: int, traits: CombinerTraits) -> str:
    is_code = pattern.kind is Kind.CODE
    if not traits.has_mir_patterns:
        return "" if is_code and not position else "Expected exactly 1 argument in 'apply' in this release: C++ code"
    if pattern.kind is Kind.OPCODES or pattern.kind is Kind.FRAGMENT or pattern.is_builtin(HAS_ONE_USE):
        return f"'{pattern.label}' is not supported in apply patterns: it can only be matched"
    if traits.joins_code and is_code != (rule.apply.listed[0].kind is Kind.CODE):
        return "'apply' patterns cannot mix C++ code with other types of patterns"
    if not is_code and rule.match.of_kind(Kind.OPCODES):
        return (
            "cannot use wip_match_opcode in combination with apply instruction patterns: match the instruction itself"
        )
    if pattern.is_builtin(ERASE_ROOT) and len(rule.apply.listed) > 1:
        return f"{ERASE_ROOT} must be the only 'apply' pattern"
    return ""


def check_names(rule: CombineRule, problems: Problems) -> None:
    for side, word in ((rule.match, "match"), (rule.apply, "apply")):
        _check_pattern_names(side, word, problems)
        check_single_makers(side, f"the '{word}' patterns", problems)
    for pattern in rule.match.listed:
        for name in pattern.copied_flags:
            message = "'match' patterns cannot refer to flags from other instructions"
            problems.add(INVALID_COMBINE_OPERAND, name.span, message)
    for pattern in rule.apply.listed:
        for name in pattern.copied_flags:
            _check_flag_source(rule.match, name, problems)


def _check_pattern_names(side: Patterns, word: str, problems: Problems) -> None:
    for pattern in side.listed:
        first = side.named.get(pattern.name, pattern)
        if first is not pattern:
            message = f"The {word} pattern '${pattern.name}' is defined more than once"
            problems.add(INVALID_COMBINE_OPERAND, pattern.name_span, message, Label(first.name_span, "first used here"))


def _check_flag_source(match: Patterns, name: Name, problems: Problems) -> None:
    source = match.named.get(name.text)
    if source is None:
        message = (
            f"unknown instruction '${name.text}' referenced in MIFlags: name a matched one, as in (...):${name.text}"
        )
        problems.add_unknown(INVALID_COMBINE_OPERAND, name, message, list(match.named))
    elif not source.is_instruction:
        message = f"'${name.text}' does not refer to an instruction in MIFlags, but to {source.kind.value}"
        problems.add(INVALID_COMBINE_OPERAND, name.span, message)


def check_types(rule: CombineRule, types: RuleTypes, problems: Problems) -> None:
    matched, applied = rule.match.all_operands(), rule.apply.all_operands()
    check_agreement(matched + applied, problems)
    for operand in matched + applied:
        followed = None if operand.type is None else operand.type.follows
        if followed is not None and (operand.name in rule.match.operands or operand in matched):
            message = "GITypeOf is not supported in 'match' patterns, nor on an operand that they match"
            problems.add(INVALID_COMBINE_OPERAND, operand.span, message)
        elif followed is not None and followed not in rule.match.operands:
            message = f"'${followed}' in GITypeOf does not refer to a matched operand"
            problems.add_unknown(INVALID_COMBINE_OPERAND, Name(followed, operand.span), message, [*rule.match.operands])
    for pattern in rule.match.listed + rule.apply.listed:
        _check_packs(pattern, pattern in rule.match.listed, types, problems)


def _check_packs(pattern: Pattern, is_matched: bool, types: RuleTypes, problems: Problems) -> None:
    for operand in pattern.operands:
        stated = types.stated(operand)
        if stated is None or not stated.is_pack:
            continue
        if operand.is_result:
            message = "GIVariadic cannot be used on defs"
        elif not pattern.is_variadic:
            message = f"cannot use a GIVariadic operand on the non-variadic instruction '{pattern.label}'"
        elif is_matched and operand is not pattern.operands[-1]:
            message = "GIVariadic can only be used on the last operand"
        else:
            continue
        problems.add(INVALID_COMBINE_OPERAND, operand.span, message)


def _refuse(problems: Problems, pattern: Pattern, message: str) -> None:
    problems.add(INVALID_COMBINE_PATTERN, pattern.span, message)
