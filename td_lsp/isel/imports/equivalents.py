"""The records that say what stands for a node, a ComplexPattern or an SDNodeXForm in GlobalISel."""

from typing import Final

from td_lsp.analysis.faults import Fault
from td_lsp.analysis.program.program import Program
from td_lsp.analysis.records.reading import read_bit, read_dag, read_record
from td_lsp.analysis.records.record import Record

KEYS: Final = {
    "GINodeEquiv": "Node",
    "GIComplexPatternEquiv": "SelDAGEquivalent",
    "GISDNodeXFormEquiv": "SelDAGEquivalent",
}
"""For each class of equivalents, the field that names what it stands for."""


class Equivalents:
    def __init__(self, program: Program) -> None:
        self.nodes = _index(program, "GINodeEquiv")
        self.complex_patterns = _index(program, "GIComplexPatternEquiv")
        self.transforms = _index(program, "GISDNodeXFormEquiv")


def _index(program: Program, class_name: str) -> dict[Record, Record]:
    """Of two for the same thing, the later by name counts."""
    index: dict[Record, Record] = {}
    for equivalent in program.by_name(program.derived_with_extension(class_name)):
        try:
            index[read_record(equivalent, KEYS[class_name])] = equivalent
        except Fault:
            continue  # Its own check reports it.
    return index


class Opcode:
    """A generic instruction, with the positions of the operands that are pointers or immediates."""

    __slots__ = ("immediates", "name", "pointer_results", "pointers")

    def __init__(self, record: Record) -> None:
        self.name = record.name
        self.pointer_results = _positions(record, "OutOperandList", "IsPointer")
        self.pointers = _positions(record, "InOperandList", "IsPointer")
        self.immediates = _positions(record, "InOperandList", "IsImmediate")


def _positions(instruction: Record, field: str, flag: str) -> set[int]:
    return {
        position
        for position, operand in enumerate(read_dag(instruction, field).operands)
        if isinstance(operand, Record) and operand.derives("TypedOperand") and read_bit(operand, flag)
    }
