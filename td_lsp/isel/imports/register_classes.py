"""The register classes of a result's values. GlobalISel must know them to emit LLVM's subregister instructions."""

from td_lsp.analysis.faults import Fault
from td_lsp.analysis.records.reading import read_record
from td_lsp.analysis.records.record import Record
from td_lsp.isel.imports import obstacles, refusals
from td_lsp.isel.imports.attempt import Attempt
from td_lsp.isel.imports.verdict import Obstacle
from td_lsp.isel.patterns.trees import kinds
from td_lsp.isel.patterns.trees.tree import PatternNode
from td_lsp.machine.registers.class_algebra import ClassAlgebra, ClassSplit, RegisterClass, class_name


def stated_class(leaf: PatternNode) -> Record | None:
    """A class that depends on the HwMode does not count here."""
    record = leaf.operator.record
    if record is not None and leaf.operator.kind == kinds.REGISTER_OPERAND:
        record = read_record(record, "RegClass")
    return record if leaf.is_leaf and record is not None and record.derives("RegisterClass") else None


def any_mode_class(attempt: Attempt, operand: Record) -> Record | None:
    """Of a class that depends on the HwMode, the first that it lists stands for all."""
    record = read_record(operand, "RegClass") if operand.derives("RegisterOperand") else operand
    if record.derives("RegClassByHwMode"):
        pairs = attempt.context.target.hw_modes().pairs(record)
        return pairs[0][1] if pairs else None
    return record if record.derives("RegisterClass") else None


def need_stated_class(leaf: PatternNode, user: PatternNode) -> Record:
    stated = stated_class(leaf)
    if stated is None:
        raise obstacles.not_a_class(leaf, user)
    return stated


def need_index(attempt: Attempt, leaf: PatternNode, user: PatternNode) -> Record:
    record = leaf.operator.record
    if record is not None and leaf.operator.kind == kinds.SUBREGISTER_INDEX:
        return record
    if record is not None and leaf.is_leaf and attempt.traits.reads_any_def_as_index:
        raise Fault(refusals.no_index(leaf))
    raise obstacles.not_an_index(leaf, user)


def operand_class(attempt: Attempt, operand: PatternNode, user: PatternNode) -> RegisterClass:
    if operand.operator.kind == kinds.INSTRUCTION and operand.types:
        return _nested_class(attempt, operand)
    stated = stated_class(operand)
    if stated is None:
        raise obstacles.no_class(operand, user)
    return stated


def root_class(attempt: Attempt, root: PatternNode, position: int) -> RegisterClass:
    """Before LLVM 20 a subregister is taken to be in the bank of the whole, which must then have a def."""
    if root.operator.word != "EXTRACT_SUBREG" or attempt.traits.follows_subregisters:
        return _result_class(attempt, root, position)
    whole = operand_class(attempt, root.children[0], root)
    if not isinstance(whole, Record) and whole.is_inferred:
        raise Fault(refusals.crash(root.children[0], f"This is in the inferred class {whole.name}, which has no def"))
    return whole


def split(attempt: Attempt, whole: RegisterClass, index: PatternNode, user: PatternNode) -> ClassSplit | None:
    algebra, record = attempt.context.target.model(ClassAlgebra), need_index(attempt, index, user)
    # In a REG_SEQUENCE, a class that does not fit is itself an error.
    if attempt.is_hopeful and (user.operator.word != "REG_SEQUENCE" or algebra.surely_splits(whole, record)):
        return ClassSplit(True, whole)
    return algebra.split(whole, record)


def inserted_class(attempt: Attempt, insertion: PatternNode) -> RegisterClass:
    """The class of what is inserted into stands, if it has one."""
    try:
        return operand_class(attempt, insertion.children[0], insertion)
    except Obstacle:
        return class_by_type(attempt, insertion)


def class_by_type(attempt: Attempt, node: PatternNode) -> RegisterClass:
    """Returns the largest class with the node's type, and the index that is its last operand."""
    index, value_type = node.children[-1], attempt.type_of(node)
    algebra, record = attempt.context.target.model(ClassAlgebra), need_index(attempt, index, node)
    if attempt.is_hopeful:
        return record  # It only stands in for a class: nothing looks at it.
    found = None if value_type is None else algebra.largest_with(value_type, record)
    if found is None:
        raise obstacles.no_class_for_type(node, index)
    return found


def _nested_class(attempt: Attempt, node: PatternNode) -> RegisterClass:
    if not attempt.traits.follows_subregisters:
        if node.operator.word == "EXTRACT_SUBREG":
            return class_by_type(attempt, node)
        if node.operator.word == "SUBREG_TO_REG":
            raise obstacles.no_result_class(node)
    return _result_class(attempt, node, 0)


def _result_class(attempt: Attempt, node: PatternNode, position: int) -> RegisterClass:
    word, children = node.operator.word, node.children
    if word == "REG_SEQUENCE":
        return need_stated_class(children[0], node)
    if word == "COPY_TO_REGCLASS":
        return need_stated_class(children[1], node)
    if word == "INSERT_SUBREG":
        return inserted_class(attempt, node)
    if word == "SUBREG_TO_REG":
        return class_by_type(attempt, node)
    if word != "EXTRACT_SUBREG":
        return _listed_class(attempt, node, position)
    whole = operand_class(attempt, children[0], node)
    found = split(attempt, whole, children[1], node)
    if found is None:
        raise obstacles.lacks_index(children[1], class_name(whole))
    return found.part


def _listed_class(attempt: Attempt, node: PatternNode, position: int) -> Record:
    instruction = node.operator.instruction
    if instruction is not None and position < len(instruction.operands):
        found = any_mode_class(attempt, instruction.operands[position].record)
        if found is not None:
            return found
    raise obstacles.no_result_class(node)
