"""Where matching starts, and which applied patterns take the root's place."""

from td_lsp.base.diagnostics import Label
from td_lsp.base.spans import Span
from td_lsp.machine.combines.patterns import ERASE_ROOT, REPLACE_REGISTER, CombineRule, Kind, Name, Operand, Pattern
from td_lsp.machine.combines.problems import Problems
from td_lsp.machine.combines.rules import INVALID_COMBINE_ROOT


def find_root(rule: CombineRule, name: Name, problems: Problems) -> Pattern | None:
    root, match = rule.root_pattern(), rule.match
    if root is None and name.text in match.operands:
        message = f"Cannot use live-in operand '${name.text}' as match pattern root: no matched pattern defines it"
        _refuse(problems, name.span, message)
    elif root is None:
        message = f"Cannot find root '${name.text}' in match patterns: it must name a pattern, or a result of one"
        problems.add_unknown(INVALID_COMBINE_ROOT, name, message, [*match.named, *match.makers])
    return root


def find_replacements(rule: CombineRule, root: Pattern, name: Name, problems: Problems) -> list[Pattern]:
    """Returns the applied patterns from which all others must be reached."""
    for builtin in rule.apply.of_kind(Kind.BUILTIN):
        _check_builtin(rule, root, builtin, problems)
    if rule.applies_code() or any(each.is_builtin(ERASE_ROOT) for each in rule.apply.listed) or problems.count():
        return []
    if root.kind is Kind.CODE:
        return []
    named = rule.apply.named.get(name.text)
    if not root.results():
        if named is None or named.kind is Kind.CODE:
            message = (
                f"Cannot find root '${name.text}' in apply patterns: '{root.label}' has no result, "
                f"so name the instruction that replaces it, as in (...):${name.text}"
            )
            _refuse(problems, rule.apply.listed[0].span, message)
        return [] if named is None else [named]
    makers = [_replacement(rule, result, problems) for result in _replaced_results(root)]
    if named is not None and named not in makers:
        message = (
            f"The apply pattern '${name.text}' is supposed to be a root, but redefines no result of the match root"
        )
        _refuse(problems, named.name_span, message)
    return [maker for maker in makers if maker is not None]


def _replaced_results(root: Pattern) -> list[Operand]:
    if root.fragment is None:
        return root.results()
    return [root.operands[index] for index, each in enumerate(root.fragment.parameters) if each.kind == "root"]


def _replacement(rule: CombineRule, result: Operand, problems: Problems) -> Pattern | None:
    maker = rule.apply.makers.get(result.name)
    if maker is None:
        last = rule.apply.listed[-1]
        span = last.results()[0].name_span if last.results() else last.span
        message = f"'${result.name}' must be redefined in the 'apply' pattern, since the root is erased"
        problems.add(INVALID_COMBINE_ROOT, span, message, Label(result.name_span, "a result of the root"))
    return maker


def _check_builtin(rule: CombineRule, root: Pattern, builtin: Pattern, problems: Problems) -> None:
    if builtin.is_builtin(ERASE_ROOT) and not root.is_instruction:
        _refuse(problems, builtin.span, f"{ERASE_ROOT} can only be used if the root is an instruction or an intrinsic")
    elif builtin.is_builtin(ERASE_ROOT) and root.results():
        message = f"{ERASE_ROOT} can only be used on roots that have no output operand, and '{root.label}' has one"
        _refuse(problems, builtin.span, message)
    elif builtin.is_builtin(REPLACE_REGISTER) and rule.match.makers.get(builtin.operands[0].name) is not root:
        old = builtin.operands[0]
        message = f"{REPLACE_REGISTER} cannot replace '${old.name}': it can only replace a result of the match root"
        results = [each.name for each in root.results()]
        problems.add_unknown(INVALID_COMBINE_ROOT, Name(old.name, old.name_span), message, results)


def refuse_unreachable(pattern: Pattern, problems: Problems) -> None:
    reason = "nothing that is reached uses its result" if pattern.results() else "it has no result to use"
    _refuse(problems, pattern.span, f"The pattern '{pattern.label}' is unreachable from the pattern root: {reason}")


def _refuse(problems: Problems, span: Span, message: str) -> None:
    problems.add(INVALID_COMBINE_ROOT, span, message)
