"""Which instructions an InstRW overrides."""

from td_lsp.analysis.faults import Fault
from td_lsp.analysis.program.memos import RecordMap
from td_lsp.analysis.records.record import Record
from td_lsp.analysis.values.printing import brief
from td_lsp.analysis.values.value import Dag, ListValue, Value
from td_lsp.base.diagnostics import Diagnostic
from td_lsp.base.spans import Span
from td_lsp.base.spelling import did_you_mean, one_slip_away
from td_lsp.machine.instructions.instruction import OVERRIDE
from td_lsp.machine.rejection import found_in
from td_lsp.machine.scheduling.instregex import InstRegex, InstructionNames
from td_lsp.machine.scheduling.rules import INVALID_INSTRW
from td_lsp.machine.set_operators import SetError, combine, sequence_names, set_operand_count
from td_lsp.machine.target import Target


class Coverage:
    """The names of an InstRW's instructions, as far as its faults leave them known."""

    def __init__(self, generation: int) -> None:
        self.generation = generation
        self.names: frozenset[str] = frozenset()
        self.problems: list[Diagnostic] = []
        self.matches: dict[str, list[str]] = {}
        """Those of each `instregex` string."""
        self.is_whole = True
        """Whether no fault, its own or not, hides any of them."""
        self.is_lasting = True
        """Whether it holds for as long as those matches do."""


class InstRWs:
    def __init__(self, target: Target) -> None:
        self._instructions = target.model(InstructionNames)
        self._known: RecordMap[Coverage] = RecordMap(target.program)

    def coverage(self, instrw: Record) -> Coverage:
        generation = self._instructions.generation()
        known = self._known.entries.get(instrw)
        if known is None or (known.generation != generation and not self._still_holds(known)):
            known = self._known.put(instrw, Coverage(generation))
            _Reader(self._instructions, instrw, known).read()
        known.generation = generation
        return known

    def is_known(self, instrw: Record) -> bool:
        known = self._known.entries.get(instrw)
        return known is not None and known.generation == self._instructions.generation()

    def _still_holds(self, coverage: Coverage) -> bool:
        matching = self._instructions.matching
        if not coverage.is_whole or not coverage.is_lasting:
            return False
        return all(matching(pattern) is names for pattern, names in coverage.matches.items())

    def place_of(self, instrw: Record, name: str) -> Span:
        """Returns the operand that brings in that instruction."""
        dag = instrw.get("Instrs")
        if isinstance(dag, Dag) and isinstance(dag.operator, Record):
            reader = _Reader(self._instructions, instrw, Coverage(0))
            evaluate = reader.regex if dag.operator.name == "instregex" else reader.evaluate
            for index, span in enumerate(dag.origin.operands):
                if name in evaluate(dag.operands[index], span):
                    return span
        return instrw.span


class _Reader:
    def __init__(self, instructions: InstructionNames, instrw: Record, coverage: Coverage) -> None:
        self._instructions = instructions
        self._instrw = instrw
        self._coverage = coverage
        self._strangers: dict[str, Span] = {}
        self._expanding: set[Record] = set()

    def read(self) -> None:
        try:
            names = frozenset(self.evaluate(self._instrw, self._instrw.span))
        except Fault as fault:
            self._coverage.is_whole = False
            if not fault.reported:
                self._coverage.problems.append(fault.diagnostic)
            return
        for name, span in self._strangers.items():
            if name in names:
                self._refuse(span, f"No sched class for instruction: '{name}' is no Instruction with an opcode")
        if not names and not self._coverage.problems:
            dag = self._instrw.get("Instrs")
            span = dag.origin.span if isinstance(dag, Dag) else self._instrw.span
            self._refuse(span, "No matching instruction opcodes: this InstRW overrides nothing")
        self._coverage.names = names.difference(self._strangers)

    def evaluate(self, value: Value, span: Span) -> list[str]:
        if isinstance(value, Record):
            return self._of_record(value, span)
        if isinstance(value, ListValue):
            return combine("add", [self.evaluate(item, span) for item in value.items], [])
        if not isinstance(value, Dag):
            return self._refuse(span, f"Invalid set element: {brief(value)} is no instruction")
        if not isinstance(value.operator, Record):
            return self._refuse(value.origin.operator, "Bad set expression: expected instrs or instregex")
        try:
            return self._apply(value.operator.name, value)
        except SetError as error:
            return self._refuse(value.origin.span, str(error))

    def regex(self, pattern: Value, span: Span) -> list[str]:
        if not isinstance(pattern, str):
            return self._refuse(span, f"instregex requires pattern string, not {brief(pattern)}: use instrs for a def")
        names = self._coverage.matches[pattern] = self._instructions.matching(pattern)
        return names or self._refuse(span, f"instregex has no matches: {pattern}", self._hints(pattern))

    def _of_record(self, record: Record, span: Span) -> list[str]:
        if record.derives("InstRW"):
            if record in self._expanding:
                return []
            self._expanding.add(record)
            names = self.evaluate(record.get("Instrs"), record.span_of("Instrs"))
            self._expanding.discard(record)
            return names
        if not record.derives("Instruction") or record.derives(OVERRIDE):
            self._strangers[record.name] = span
        return [record.name]

    def _apply(self, operator: str, dag: Dag) -> list[str]:
        operands, spans = list(dag.operands), dag.origin.operands
        if operator == "instregex":
            return combine("add", [self.regex(operands[index], spans[index]) for index in range(len(operands))], [])
        if operator == "sequence":
            self._coverage.is_lasting = False
            names: list[str] = []
            for name in sequence_names(operands):
                if name not in self._instructions.by_name():
                    raise SetError(f"No def named '{name}' is an instruction, but this sequence includes it")
                names.append(name)
            return names
        operator = "add" if operator == "instrs" else operator
        count = set_operand_count(operator, len(operands))
        sets = [self.evaluate(operands[index], spans[index]) for index in range(count)]
        return combine(operator, sets, operands[count:])

    def _hints(self, pattern: str) -> tuple[str, ...]:
        flaw = InstRegex(pattern).flaw()
        if flaw:
            return (f"It is no valid regular expression: {flaw}.",)
        known = self._instructions.by_name()
        close = one_slip_away(pattern.strip("^$"), lambda name: name in known)
        return did_you_mean(close) or ("It must match from the start of a def's name.",)

    def _refuse(self, span: Span, message: str, notes: tuple[str, ...] = ()) -> list[str]:
        self._coverage.is_whole = False
        self._coverage.problems.append(found_in(self._instrw, Diagnostic(INVALID_INSTRW, span, message, notes=notes)))
        return []
