"""Reads a list of patterns. It leaves out what it can't make sense of, so that the editor can use the rest."""

from collections.abc import Callable

from td_lsp.analysis.faults import Fault, fault
from td_lsp.analysis.records.record import Record
from td_lsp.analysis.values.printing import brief
from td_lsp.analysis.values.value import Dag
from td_lsp.base.spans import Span
from td_lsp.machine.combines import signatures
from td_lsp.machine.combines.operands import name_at, read_flags, read_operand
from td_lsp.machine.combines.patterns import Fragment, Kind, Name, Operand, Pattern
from td_lsp.machine.combines.problems import Problems
from td_lsp.machine.combines.rules import INVALID_COMBINE_FRAGMENT, INVALID_COMBINE_PATTERN
from td_lsp.machine.combines.signatures import Signature
from td_lsp.machine.instructions.operands import has_operator
from td_lsp.machine.target import Target


def kind_of(target: Target, operator: Record) -> Kind | None:
    if operator.derives("Instruction"):
        return Kind.INSTRUCTION
    if operator.derives("Intrinsic") and target.release.combiners.has_intrinsics:
        return Kind.INTRINSIC
    if operator.derives("GICombinePatFrag"):
        return Kind.FRAGMENT
    if operator.derives("GIBuiltinInst"):
        return Kind.BUILTIN
    return Kind.OPCODES if operator.name == Kind.OPCODES.value else None


def signature_of(target: Target, kind: Kind, operator: Record, fragment: Fragment | None) -> Signature | None:
    if kind is Kind.INSTRUCTION:
        return signatures.instruction_signature(target, operator)
    if kind is Kind.INTRINSIC:
        return signatures.intrinsic_signature(target, operator)
    if kind is Kind.BUILTIN:
        return signatures.builtin_signature(target, operator)
    return None if fragment is None else signatures.fragment_signature(fragment)


class PatternReader:
    """`fragment_of` is None inside a fragment, which can't use another."""

    def __init__(self, target: Target, problems: Problems, fragment_of: Callable[[Record], Fragment] | None) -> None:
        self._target = target
        self._problems = problems
        self._fragment_of = fragment_of

    def expect(self, dag: Dag, operator: str) -> bool:
        if not has_operator(dag, operator):
            self._refuse(dag.origin.operator, f"Expected '{operator}' operator, not '{brief(dag.operator)}'")
        return has_operator(dag, operator)

    def patterns(self, listed: Dag) -> list[Pattern]:
        if not listed.operands:
            self._refuse(listed.origin.operator, f"The '{brief(listed.operator)}' pattern list is empty")
        patterns: list[Pattern] = []
        for position in range(len(listed.operands)):
            try:
                patterns.append(self._pattern(listed, position))
            except Fault as failure:
                self._take(failure)
        return patterns

    def _pattern(self, listed: Dag, position: int) -> Pattern:
        value, name, span = listed.operands[position], name_at(listed, position), listed.origin.operands[position]
        if isinstance(value, str):
            return Pattern(Kind.CODE, name, span, code=value)
        if isinstance(value, Dag) and isinstance(value.operator, Record):
            kind = kind_of(self._target, value.operator)
            if kind is Kind.OPCODES:
                return self._opcodes(value, name)
            if kind is not None:
                return self._operation(Pattern(kind, name, value.origin.operator, value.operator), value)
        what = brief(value.operator if isinstance(value, Dag) else value)
        message = (
            f"Failed to parse pattern '{what}': expected an instruction, a fragment or a builtin in brackets, or C++"
        )
        raise fault(INVALID_COMBINE_PATTERN, value.origin.operator if isinstance(value, Dag) else span, message)

    def _opcodes(self, dag: Dag, name: Name) -> Pattern:
        if not dag.operands:
            self._refuse(dag.origin.operator, "Empty wip_match_opcode: list the opcodes to match")
        for position, opcode in enumerate(dag.operands):
            if not isinstance(opcode, Record) or not opcode.derives("Instruction"):
                self._refuse(dag.origin.operands[position], "Arguments to wip_match_opcode must be instructions")
        return Pattern(Kind.OPCODES, name, dag.origin.operator)

    def _operation(self, pattern: Pattern, dag: Dag) -> Pattern:
        operator = pattern.record
        assert operator is not None
        if pattern.kind is Kind.FRAGMENT:
            if self._fragment_of is None:
                raise fault(INVALID_COMBINE_FRAGMENT, pattern.span, "nested GICombinePatFrag are not supported")
            pattern.fragment = self._fragment_of(operator)
        signature = signature_of(self._target, pattern.kind, operator, pattern.fragment)
        if signature is None:
            raise fault(INVALID_COMBINE_PATTERN, pattern.span, f"Unimplemented GIBuiltinInst def '{pattern.label}'")
        pattern.is_variadic = signature.is_variadic
        before = self._problems.count()
        self._read_operands(pattern, dag)
        for operand in pattern.operands[: signature.results_among(len(pattern.operands))]:
            operand.is_result = True
        if self._problems.count() == before and self._has_right_count(pattern, signature):
            for position, operand in enumerate(pattern.operands):
                self._check_role(pattern, operand, position, position < signature.num_results)
        return pattern

    def _read_operands(self, pattern: Pattern, dag: Dag) -> None:
        has_flags = False
        for position, value in enumerate(dag.operands):
            span = dag.origin.operands[position]
            try:
                if not self._target.release.combiners.has_mir_patterns:
                    pattern.operands.append(_named_operand(name_at(dag, position), span))
                elif not isinstance(value, Dag) or not has_operator(value, "MIFlags"):
                    pattern.operands.append(read_operand(dag, position))
                elif not pattern.is_instruction:
                    self._refuse(span, f"MIFlags are only allowed on an instruction, not on {pattern.kind.value}")
                elif has_flags:
                    self._refuse(span, "MIFlags can only be present once on an instruction")
                else:
                    has_flags = True
                    pattern.copied_flags = read_flags(value)
            except Fault as failure:
                self._take(failure)

    def _has_right_count(self, pattern: Pattern, signature: Signature) -> bool:
        given, wanted = len(pattern.operands), len(signature.names)
        if given == wanted or (given > wanted and signature.is_variadic):
            return True
        form = signature.form(pattern.label)
        least = "at least " if signature.is_variadic else ""
        span = pattern.operands[wanted].span if given > wanted else pattern.span
        self._refuse(span, f"'{pattern.label}' expected {least}{wanted} operands, got {given}: its form is {form}")
        return False

    def _check_role(self, pattern: Pattern, operand: Operand, position: int, is_fixed_result: bool) -> None:
        start = f"expected operand {position} of '{pattern.label}' to be"
        if pattern.fragment is not None:
            wants_immediate = pattern.fragment.parameters[position].kind == "gi_imm"
            if operand.is_immediate != wants_immediate or (operand.is_immediate and operand.name):
                wanted = "an immediate without a name" if wants_immediate else "a MachineOperand, written as $name"
                self._problems.add(INVALID_COMBINE_FRAGMENT, operand.span, f"{start} {wanted}")
        elif pattern.kind is Kind.BUILTIN and operand.is_immediate:
            self._refuse(operand.span, f"{start} a name")
        elif is_fixed_result and operand.is_immediate and operand.type is not None:
            self._refuse(operand.span, f"An out operand of '{pattern.label}' cannot be an immediate")

    def _refuse(self, span: Span, message: str) -> None:
        self._problems.add(INVALID_COMBINE_PATTERN, span, message)

    def _take(self, failure: Fault) -> None:
        if failure.reported:
            raise failure
        self._problems.take([failure.diagnostic])


def _named_operand(name: Name, span: Span) -> Operand:
    if not name.text:
        raise fault(INVALID_COMBINE_PATTERN, span, "Each operand needs a $name in this release: llvm-tblgen crashes")
    return Operand(name, span, False, None)
