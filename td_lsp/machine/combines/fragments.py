"""Reads a GICombinePatFrag, and finds what is wrong with it wherever it is used."""

from typing import Final

from td_lsp.analysis.records.reading import read_dag, read_list
from td_lsp.analysis.records.record import Record
from td_lsp.analysis.values.value import UNSET, Dag
from td_lsp.base.diagnostics import Label
from td_lsp.base.spans import Span
from td_lsp.machine.combines.operands import name_at
from td_lsp.machine.combines.patterns import Fragment, Kind, Parameter, Patterns
from td_lsp.machine.combines.problems import Problems
from td_lsp.machine.combines.reading import PatternReader
from td_lsp.machine.combines.rules import INVALID_COMBINE_FRAGMENT
from td_lsp.machine.combines.types import check_agreement, check_single_makers
from td_lsp.machine.target import Target

_OF_RESULTS: Final = ("root", "gi_mo")
_OF_INPUTS: Final = ("gi_mo", "gi_imm")


def read_fragment(target: Target, record: Record, problems: Problems) -> Fragment:
    reader = PatternReader(target, problems, None)
    outs, ins = read_dag(record, "OutOperands"), read_dag(record, "InOperands")
    reader.expect(outs, "outs")
    reader.expect(ins, "ins")
    parameters = _parameters(outs, True, problems) + _parameters(ins, False, problems)
    alternatives: list[Patterns] = []
    for listed in read_list(record, "Alternatives"):
        if not isinstance(listed, Dag):
            _refuse(problems, record.span, "Each alternative must be a dag: (pattern ...)")
        elif reader.expect(listed, "pattern"):
            alternatives.append(Patterns(reader.patterns(listed)))
    fragment = Fragment(record, parameters, alternatives)
    if not problems.count():
        _check_parameters(fragment, problems)
    for alternative in [] if problems.count() else alternatives:
        _check_patterns(alternative, problems)
        _check_definitions(fragment, alternative, problems)
    return fragment


def _parameters(listed: Dag, are_results: bool, problems: Problems) -> list[Parameter]:
    allowed = _OF_RESULTS if are_results else _OF_INPUTS
    parameters: list[Parameter] = []
    for position, value in enumerate(listed.operands):
        name, span = name_at(listed, position), listed.origin.operands[position]
        kind = "gi_mo" if value is UNSET else value.name if isinstance(value, Record) else ""
        if not name.text:
            _refuse(problems, span, "All operands of a GICombinePatFrag must be named")
        elif kind not in allowed:
            role = "output" if are_results else "input"
            _refuse(problems, span, f"The {role} parameter '${name.text}' must be '{allowed[0]}' or '{allowed[1]}'")
        parameters.append(Parameter(name, kind, are_results))
    return parameters


def _check_parameters(fragment: Fragment, problems: Problems) -> None:
    firsts: dict[str, Parameter] = {}
    for each in fragment.parameters:
        first = firsts.setdefault(each.name.text, each)
        if first is not each:
            label = Label(first.name.span, "first declared here")
            problems.add(INVALID_COMBINE_FRAGMENT, each.name.span, f"duplicate parameter '${each.name.text}'", label)
    results, roots = fragment.results(), fragment.roots()
    if results and not roots:
        _refuse(problems, results[0].name.span, "A GICombinePatFrag must have one root in its 'out' operands")
    for root in roots[1:]:
        _refuse(problems, root.name.span, "A GICombinePatFrag can only have one root")


def _check_patterns(alternative: Patterns, problems: Problems) -> None:
    for pattern in alternative.of_kind(Kind.OPCODES) + alternative.of_kind(Kind.BUILTIN):
        _refuse(problems, pattern.span, f"{pattern.label} cannot be used in a GICombinePatFrag")
    for operand in alternative.all_operands():
        if operand.type is not None and (operand.type.is_pack or operand.type.follows is not None):
            _refuse(problems, operand.span, f"{operand.type.text} is not supported in a GICombinePatFrag")
    check_single_makers(alternative, "one alternative", problems)
    check_agreement(alternative.all_operands(), problems)


def _check_definitions(fragment: Fragment, alternative: Patterns, problems: Problems) -> None:
    for parameter in fragment.parameters:
        name = parameter.name.text
        maker = alternative.makers.get(name)
        declared = Label(parameter.name.span, "declared here")
        if maker is None and parameter.is_result:
            span, message = (
                alternative.listed[0].span,
                f"output parameter '${name}' must be defined by all alternatives",
            )
        elif maker is not None and not parameter.is_result:
            span, message = alternative.result(name).name_span, f"input parameter '${name}' cannot be redefined"
        elif maker is not None and parameter.kind == "root" and len(maker.results()) != 1:
            span, message = maker.span, f"An instruction that defines the root '${name}' can only have a single output"
        else:
            continue
        problems.add(INVALID_COMBINE_FRAGMENT, span, message, declared)


def _refuse(problems: Problems, span: Span, message: str) -> None:
    problems.add(INVALID_COMBINE_FRAGMENT, span, message)
