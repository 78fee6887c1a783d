"""What lies between the two sides of a CompressPat, and what the generated code needs of their operands."""

from typing import ClassVar, Final

from td_lsp.analysis.records.reading import read_bit, read_dag, read_int, read_optional_string
from td_lsp.analysis.records.record import Record
from td_lsp.analysis.substitution.identity import is_same_record
from td_lsp.backends.compress_inst_emitter.sides import INVALID_COMPRESSION, Side
from td_lsp.backends.shared.assembly import FlatConditions, instruction_problems
from td_lsp.backends.shared.machine import RegistersCheck, TargetCheck
from td_lsp.base.diagnostics import Diagnostic, Label, Rule, Severity
from td_lsp.base.rules.target import INVALID_TARGET
from td_lsp.checks.protocol import KITE, Backend, Check
from td_lsp.machine.assembly.arguments import Argument, instruction_in, unknown_name
from td_lsp.machine.assembly.dialects import writer_of
from td_lsp.machine.registers.relations import class_of

_SHORT: Final = """
let hasSideEffects = false in {
  def WAIT : KiteInst<(outs), (ins cycles:$count), "wait $count">;
  let Size = 2 in def WAITshort : KiteInst<(outs), (ins cycles:$count), "wait.s $count">;
}
def : CompressPat<(WAIT cycles:$count), (WAITshort cycles:$count)>;"""
_CYCLES: Final = "def cycles : Operand<i32>, ImmLeaf<i32, [{ return Imm < 8; }]>"
MISSING_OPERAND_PREDICATE: Final = Rule(
    "missing-operand-predicate",
    Severity.ERROR,
    "A CompressPat has an immediate whose range cannot be tested",
    "An Operand that is filled needs an MCOperandPredicate. One of the short instruction must also be an ImmLeaf.",
    faulty=KITE + _CYCLES + ";" + _SHORT,
    fixed=KITE + _CYCLES + " {\n  let MCOperandPredicate = [{ return MCOp.getImm() < 8; }];\n}" + _SHORT,
)


class SubtargetPassedCheck(Check):
    subjects: ClassVar[tuple[str, ...]] = ("Target",)
    option_names: ClassVar[tuple[str, ...]] = ("asmwriternum",)

    def check_record(self, record: Record) -> list[Diagnostic]:
        if record is not self.target.records()[0]:
            return []
        writer = writer_of(record, self.options.get("asmwriternum", "0"))
        if read_int(writer, "PassSubtarget"):
            return []
        message = f"'PassSubtarget' is false in '{writer.label}', but compression needs the subtarget's features"
        note = "List an AsmWriter with `let PassSubtarget = 1` in AssemblyWriters."
        labels = (Label(writer.span, "the AsmWriter"),)
        return [Diagnostic(INVALID_TARGET, record.span_of("AssemblyWriters"), message, labels, notes=(note,))]


class CompressionsCheck(Check):
    subjects: ClassVar[tuple[str, ...]] = ("CompressPat",)
    rules: ClassVar[tuple[Rule, ...]] = (INVALID_COMPRESSION, MISSING_OPERAND_PREDICATE)

    def check_record(self, record: Record) -> list[Diagnostic]:
        target = self.target
        long = instruction_in(record, "Input", INVALID_COMPRESSION, "Error in Dag 'Input'")
        short = instruction_in(record, "Output", INVALID_COMPRESSION, "Error in Dag 'Output'")
        found = instruction_problems(target, [long, short])
        if found:
            return found
        source = Side(target, record, "Input", target.instruction(long))
        result = Side(target, record, "Output", target.instruction(short))
        is_reversible = not read_bit(record, "isCompressOnly")
        found = source.problems + result.problems or _check_repeats(source) or _check_names(record, source, result)
        if not found:
            found = self._check_tests(result, ("MCOperandPredicate", "ImmediateCode"))
            found += self._check_tests(source, ("MCOperandPredicate",)) if is_reversible else []
        for user in [record, short, long] if is_reversible else [record, short]:
            found += target.model(FlatConditions).problems(user)
        return _check_sizes(record, long, short) + list(dict.fromkeys(found))

    def _check_tests(self, side: Side, fields: tuple[str, ...]) -> list[Diagnostic]:
        """The code that builds a side tests each immediate that it puts there."""
        by_stated_types = self.target.release.assembly.compresses_by_stated_types
        found: list[Diagnostic] = []
        for binding in side.bindings:
            stated = binding.type if by_stated_types else None
            if binding.argument.is_register or (binding.type and class_of(stated or binding.slot.record) is not None):
                continue
            for operand in dict.fromkeys([stated or binding.slot.record, binding.slot.record]):
                for field in [field for field in fields if read_optional_string(operand, field) is None]:
                    message = f"No {field} predicate on this operand at all: '{operand.label}'"
                    advice = (
                        "Make it an ImmLeaf too." if field == "ImmediateCode" else f"Give it `let {field} = [{{ }}]`."
                    )
                    labels = (Label(operand.span, "the operand is defined here"),)
                    span = binding.argument.span
                    found.append(Diagnostic(MISSING_OPERAND_PREDICATE, span, message, labels, notes=(advice,)))
        return found


def _check_sizes(pattern: Record, long: Record, short: Record) -> list[Diagnostic]:
    long_size, short_size = read_int(long, "Size"), read_int(short, "Size")
    if short_size < long_size:
        return []
    message = (
        f"Compressed instruction '{short.label}' is not strictly smaller than the uncompressed instruction "
        f"'{long.label}': their Size is {short_size} and {long_size}"
    )
    return [Diagnostic(INVALID_COMPRESSION, read_dag(pattern, "Output").origin.operator, message)]


def _check_repeats(source: Side) -> list[Diagnostic]:
    """A name that the input has twice asks for two equal registers."""
    found: list[Diagnostic] = []
    earlier: dict[str, Argument] = {}
    operands = source.instruction.operands
    for binding in source.bindings:
        argument = binding.argument
        first = earlier.setdefault(binding.name, argument)
        if first is argument or not binding.name:
            continue
        # llvm-tblgen takes the number of a machine operand for a position in the lists.
        operand = operands[min(binding.slot.number, len(operands) - 1)].record
        if not _have_one_type(first, argument):
            message = f"Input Operand '{binding.name}' has a mismatched tied operand: it is {first.describe()} before"
        elif class_of(operand) is not operand:
            message = f"Unexpected tied operand types: '{operand.label}' is no register class, so it can't be compared"
        else:
            continue
        found.append(Diagnostic(INVALID_COMPRESSION, argument.span, message, (Label(first.span, "first used here"),)))
    return found


def _check_names(pattern: Record, source: Side, result: Side) -> list[Diagnostic]:
    inputs = {argument.name: argument for argument in source.arguments if argument.name}
    outputs = {argument.name: argument for argument in result.arguments if argument.name}
    unused = [name for name in inputs if name not in outputs]
    found: list[Diagnostic] = []
    for binding in result.bindings:
        if binding.type is not None and binding.name not in inputs:
            message = f"Output Dag operand '{binding.name}' has no matching input Dag operand"
            found.append(unknown_name(INVALID_COMPRESSION, pattern, binding.argument, message, unused or list(inputs)))
    for name in [] if found else unused:
        message = f"Operand {name} defined in Input Dag but not used in Output Dag"
        found.append(Diagnostic(INVALID_COMPRESSION, inputs[name].name_span, message))
    for name, argument in outputs.items():
        if name in inputs and not _have_one_type(inputs[name], argument):
            message = f"Type mismatch between Input and Output Dag operand '{name}'"
            labels = (Label(inputs[name].span, f"the input has {inputs[name].describe()}"),)
            found.append(Diagnostic(INVALID_COMPRESSION, argument.span, message, labels))
    return found


def _have_one_type(first: Argument, second: Argument) -> bool:
    if first.record is None or second.record is None:
        return first.value == second.value
    return is_same_record(first.record, second.record)


COMPRESS_INST_EMITTER: Final = Backend(
    "-gen-compress-inst-emitter", (TargetCheck, RegistersCheck, SubtargetPassedCheck, CompressionsCheck)
)
