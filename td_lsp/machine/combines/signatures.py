"""The operands that an operator takes in a combine rule, where results are written like inputs."""

from typing import Final

from td_lsp.analysis.faults import Fault
from td_lsp.analysis.records.reading import read_dag, read_optional_record, read_string
from td_lsp.analysis.records.record import Record
from td_lsp.machine.combines.patterns import ERASE_ROOT, HAS_ONE_USE, REPLACE_REGISTER, Fragment
from td_lsp.machine.target import Target


class Signature:
    """`names` has the results first. If it `is_variadic`, more inputs may follow, or else more results."""

    def __init__(
        self, names: list[str], num_results: int, is_variadic: bool = False, repeats_results: bool = False
    ) -> None:
        self.names = names
        self.num_results = num_results
        self.is_variadic = is_variadic
        self.repeats_results = repeats_results

    def results_among(self, count: int) -> int:
        return self.num_results + (max(count - len(self.names), 0) if self.repeats_results else 0)

    def slots(self, count: int) -> list[int | None]:
        """Returns, for each of that many operands, its index in `names`. The further ones have none."""
        start = self.num_results if self.repeats_results else len(self.names)
        slots: list[int | None] = [*range(len(self.names))]
        further: list[int | None] = [None] * (count - len(slots))
        return (slots[:start] + further + slots[start:])[:count]

    def labels(self) -> list[str]:
        labels = [f"${name}" for name in self.names]
        if self.is_variadic:
            labels.insert(self.num_results if self.repeats_results else len(labels), "...")
        return labels

    def form(self, operator: str) -> str:
        return f"({operator} {', '.join(self.labels())})" if self.labels() else f"({operator})"


_BUILTINS: Final = {
    REPLACE_REGISTER: Signature(["old", "new"], 1),
    ERASE_ROOT: Signature([], 0),
    HAS_ONE_USE: Signature(["result"], 0),
}


def builtin_signature(target: Target, record: Record) -> Signature | None:
    is_known = record.name != HAS_ONE_USE or target.release.combiners.tests_uses
    return _BUILTINS.get(record.name) if is_known else None


def fragment_signature(fragment: Fragment) -> Signature:
    return Signature([each.name.text for each in fragment.parameters], len(fragment.results()))


def instruction_signature(target: Target, record: Record) -> Signature:
    instruction = target.instruction(record)
    outs = read_dag(record, "OutOperandList").operands
    last = outs[-1] if outs else None
    ends_open = isinstance(last, Record) and last.name == "variable_ops"
    is_variadic = instruction.is_variadic and target.release.combiners.has_mir_patterns
    repeats_results = is_variadic and (ends_open or instruction.flag("variadicOpsAreDefs"))
    names = [operand.name for operand in instruction.operands]
    return Signature(names, instruction.num_defs, is_variadic, repeats_results)


def intrinsic_signature(target: Target, record: Record) -> Signature:
    """A combiner reads only the intrinsics that it uses, so the fault of one is for it to report."""
    for problem in target.signatures.problems(record):
        raise Fault(problem)
    intrinsic = target.intrinsic(record)
    results = [f"result{index}" for index in range(len(intrinsic.results))]
    return Signature(results + [f"argument{index}" for index in range(len(intrinsic.parameters))], len(results))


def type_groups(target: Target, record: Record, count: int) -> list[str]:
    """Names the group of each of an instruction's operands. Those of a generic group have one type."""
    operands = target.instruction(record).operands
    rest = read_optional_record(record, "variadicOpsType") if record.derives("GenericInstruction") else None
    slots = instruction_signature(target, record).slots(count)
    return [_group_of(rest if slot is None else operands[slot].record) for slot in slots]


def is_generic_group(group: str) -> bool:
    return group[:-1].endswith("OPERAND_GENERIC_")


def _group_of(operand: Record | None) -> str:
    if operand is None:
        return "further"
    if operand.has("OperandType"):
        return read_string(operand, "OperandType")
    return "OPERAND_REGISTER" if operand.derives("RegisterClass") else "OPERAND_UNKNOWN"
